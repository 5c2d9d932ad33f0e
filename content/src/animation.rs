//! Keyframed movement of nodes.

use std::sync::Arc;

use nalgebra::{Quaternion, UnitQuaternion, Vector4};

/// A clip that moves a model's nodes, and loops.
#[derive(Clone, Debug, Default)]
pub struct Animation {
    /// The artist's name for it, or else its number.
    pub name: String,
    /// The length of one loop, in seconds.
    pub duration: f32,
    /// What moves.
    pub tracks: Vec<Track>,
}

/// The part of a node that a [`Track`] drives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Property {
    /// X, Y and Z.
    Translation,
    /// A quaternion's X, Y, Z and W.
    Rotation,
    /// X, Y and Z.
    Scale,
    /// The weights of up to four morph targets, from this one on.
    Weights(usize),
}

/// How a [`Track`] gets from one key to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Interpolation {
    /// It jumps.
    Step,
    /// At a steady rate.
    #[default]
    Linear,
    /// Along a Hermite curve. Each key has three values: in-tangent, value and out-tangent.
    CubicSpline,
}

/// The keys of one property of one node.
#[derive(Clone, Debug)]
pub struct Track {
    /// An index into [`Model::nodes`](crate::Model::nodes).
    pub node: usize,
    /// What it drives.
    pub property: Property,
    /// How it moves between keys.
    pub interpolation: Interpolation,
    /// When each key is, in seconds: at least one, and never falling.
    pub times: Arc<[f32]>,
    /// The keys.
    pub values: Vec<[f32; 4]>,
}

impl Track {
    /// The value at a time. Before the first key and after the last, it holds still.
    pub fn sample(&self, time: f32) -> Vector4<f32> {
        let next = self.times.partition_point(|&key_time| key_time <= time);
        let last = next.saturating_sub(1);
        if next == last || next == self.times.len() {
            return self.key(last);
        }
        let span = self.times[next] - self.times[last];
        let t = (time - self.times[last]) / span;
        let (from, to) = (self.key(last), self.key(next));
        match (self.interpolation, self.property) {
            (Interpolation::Step, _) => from,
            (Interpolation::Linear, Property::Rotation) => slerp(from, to, t),
            (Interpolation::Linear, _) => from.lerp(&to, t),
            (Interpolation::CubicSpline, _) => {
                let leaving = Vector4::from(self.values[3 * last + 2]) * (1.0 - t);
                let arriving = Vector4::from(self.values[3 * next]) * t;
                from.lerp(&to, t * t * (3.0 - 2.0 * t))
                    + (leaving - arriving) * span * t * (1.0 - t)
            }
        }
    }

    fn key(&self, index: usize) -> Vector4<f32> {
        let has_tangents = self.interpolation == Interpolation::CubicSpline;
        self.values[if has_tangents { 3 * index + 1 } else { index }].into()
    }
}

/// The rotation that a quaternion of any length stands for.
pub(crate) fn rotation_from(xyzw: Vector4<f32>) -> UnitQuaternion<f32> {
    UnitQuaternion::try_new(Quaternion::from(xyzw), 1e-12).unwrap_or_default()
}

fn slerp(from: Vector4<f32>, to: Vector4<f32>, t: f32) -> Vector4<f32> {
    let to = if from.dot(&to) < 0.0 { -to } else { to };
    let angle = from.dot(&to).min(1.0).acos();
    if angle < 1e-2 {
        return from.lerp(&to, t);
    }
    (from * (angle * (1.0 - t)).sin() + to * (angle * t).sin()) / angle.sin()
}

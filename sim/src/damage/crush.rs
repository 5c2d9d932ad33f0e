//! The shape of a dent: how far each node moves when something is driven into the body.

use crumple_content::rig::DeformProfile;
use nalgebra::{Point3, Vector3};

use super::{Face, Grid};
use crate::random::Random;

/// The crushed zone is this many times as long as the dent is deep. With the falloff in
/// [`Crush::step`], that packs the metal at the face into a third of its length.
const ZONE_PER_DEPTH: f32 = 2.3;
/// Beyond the dragged metal the panel lifts, out to this many times its radius.
const RIM: f32 = 1.35;
/// Metal this far ahead of the point of contact, in metres, is struck in full.
const STRUCK_AHEAD: f32 = 0.3;

/// A dent, ready to be sampled at nodes.
pub(super) struct Crush {
    origin: Point3<f32>,
    direction: Vector3<f32>,
    axes: [Vector3<f32>; 2],
    face: Face,
    depth: f32,
    /// How far behind the face the metal still moves.
    length: f32,
    /// How far beside the face the metal is dragged in.
    radius: f32,
    bulge: f32,
    crease: f32,
    fold_length: f32,
    center: Point3<f32>,
    half_size: Vector3<f32>,
    seed: u64,
}

impl Crush {
    /// A dent `depth` deep at `origin`, where the metal has already been pushed `before` in.
    pub fn new(
        (origin, direction, face): (Point3<f32>, Vector3<f32>, Face),
        [before, depth]: [f32; 2],
        grid: &Grid,
        profile: &DeformProfile,
        seed: u64,
    ) -> Self {
        let cell = grid.cell();
        let cell_along = cell.component_mul(&direction).norm();
        // Packed metal is stiff: it passes a second blow on to what lies behind and beside it.
        let total = depth + 0.6 * before;
        Self {
            origin,
            direction,
            axes: Face::axes(&direction),
            face,
            depth,
            length: (ZONE_PER_DEPTH * total).max(2.5 * cell_along),
            radius: (profile.spread * (0.12 + 1.25 * total)).max(1.3 * cell.max()),
            bulge: 0.2 * profile.bulge * depth,
            crease: profile.crease * (0.3 * depth).min(0.4 * cell.min()) * depth / total,
            fold_length: 2.4 * cell_along,
            center: grid.bounds.center(),
            half_size: grid.bounds.size() / 2.0,
            seed,
        }
    }

    /// How far the node that is at `now`, and was made at `rest`, moves.
    #[inline]
    pub fn step(&self, node: usize, rest: Point3<f32>, now: Point3<f32>) -> Option<Vector3<f32>> {
        let from_origin = now - self.origin;
        let behind = from_origin.dot(&self.direction);
        // Metal well ahead of the point, such as the hood before a windscreen, was not struck.
        if behind >= self.length || behind <= -2.0 * STRUCK_AHEAD - self.depth {
            return None;
        }
        let beyond = |axis: &Vector3<f32>, [low, high]: [f32; 2]| {
            let at = from_origin.dot(axis);
            larger(larger(low - at, at - high), 0.0)
        };
        let across = beyond(&self.axes[0], self.face.across);
        let up = beyond(&self.axes[1], self.face.up);
        let aside_squared = across * across + up * up;
        if aside_squared >= RIM * RIM * self.radius * self.radius {
            return None;
        }
        let aside = aside_squared.sqrt() / self.radius;
        let struck = ((behind + STRUCK_AHEAD) / (self.depth + STRUCK_AHEAD) + 1.0).min(1.0);

        // Each node has its own weakness, so a second blow deepens the same creases.
        let noise = Random::signed_at(self.seed, node as u64);
        let into_zone = larger(behind / self.length, 0.0);
        let dragged = falloff(aside * (1.0 + 0.3 * noise.x));
        let lifted = 0.07 * hump((aside - 0.7) / (RIM - 0.7));
        let pushed = (dragged * (1.0 + 0.07 * noise.y) - lifted) * falloff(into_zone);

        let strained = (1.0 - aside / RIM) * hump(0.12 + 0.88 * into_zone);
        let outward = self.outward(rest);
        let slant = rest.coords.dot(&self.axes[0]).abs() * 0.45 + 0.07 * noise.z;
        let fold = zigzag((rest.coords.dot(&self.direction) + slant) / self.fold_length);
        let swell = outward * (self.bulge + self.crease * fold);
        let crumple = noise.zxy() * (0.45 * self.crease);
        Some((self.direction * (self.depth * pushed) + (swell + crumple) * strained) * struck)
    }

    /// Away from the line of the blow through the middle, where crushed metal has room to go.
    #[inline]
    fn outward(&self, rest: Point3<f32>) -> Vector3<f32> {
        let mut outward = (rest - self.center).component_div(&self.half_size);
        // The floor is stiff, whereas the hood and the roof tent up.
        outward.y = (outward.y + 0.7).clamp(0.0, 1.0);
        outward - self.direction * outward.dot(&self.direction)
    }
}

/// One instruction, where `max` also looks out for NaN.
#[inline]
fn larger(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// From 1 at 0 to 0 at 1, with a sharp peak: sheet metal folds where rubber would curve.
#[inline]
fn falloff(at: f32) -> f32 {
    let left = larger(1.0 - at, 0.0);
    left * left.sqrt()
}

/// An arch of height 1 between 0 and 1.
#[inline]
fn hump(at: f32) -> f32 {
    larger(4.0 * at * (1.0 - at), 0.0)
}

/// A triangle wave between -1 and 1, of period 1.
#[inline]
fn zigzag(at: f32) -> f32 {
    let at = at.abs();
    4.0 * (at - (at as u32) as f32 - 0.5).abs() - 1.0
}

//! The editable description of a rig. Lengths are metres in the body's space: Y is up, +Z is
//! forward, +X is to the left, and the origin is on the ground under the middle.

use nalgebra::Point3;
use serde::{Deserialize, Serialize};

use super::check;
use crate::Aabb;

/// A rig file. Whatever it leaves out is detected from the model.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RigFile {
    /// The model's path relative to this file, or `car` for the built-in one.
    pub model: String,
    /// A deform profile's path relative to this file.
    pub profile: Option<String>,
    /// How the model is turned and scaled into the body's space.
    pub orientation: Option<Orientation>,
    /// How it drives.
    pub handling: Option<Handling>,
    /// How finely it dents.
    pub lattice: Option<LatticeFit>,
    /// What it rolls on.
    pub wheels: Option<Vec<Wheel>>,
    /// Its glass.
    pub panes: Option<Vec<Pane>>,
    /// What can come loose.
    pub parts: Option<Vec<Part>>,
    /// What it collides with.
    pub collision: Option<Vec<Block>>,
}

/// How a model stands in its own file.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Orientation {
    /// Towards the roof, in the model's space.
    #[serde(deserialize_with = "check::direction")]
    pub up: [f32; 3],
    /// Towards the nose, in the model's space.
    #[serde(deserialize_with = "check::direction")]
    pub forward: [f32; 3],
    /// Metres for each of the model's units.
    #[serde(deserialize_with = "check::scale")]
    pub scale: f32,
}

/// Mass, engine, tyres and springs.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Handling {
    /// In kilograms.
    #[serde(deserialize_with = "check::mass")]
    pub mass: f32,
    /// At the wheels, in kilowatts.
    #[serde(deserialize_with = "check::power")]
    pub power: f32,
    /// The tyres' coefficient of friction.
    #[serde(deserialize_with = "check::factor")]
    pub grip: f32,
    /// How far the wheels steer at a standstill, in degrees.
    #[serde(deserialize_with = "check::steer_angle")]
    pub steer_angle: f32,
    /// How fast the body bounces on its springs, in hertz.
    #[serde(deserialize_with = "check::spring_frequency")]
    pub spring_frequency: f32,
    /// The dampers' share of critical damping.
    #[serde(deserialize_with = "check::share")]
    pub spring_damping: f32,
    /// How far a wheel rises or drops from rest.
    #[serde(deserialize_with = "check::length")]
    pub spring_travel: f32,
    /// How far a tyre flattens under the standing car, as a share of its radius. It is a look alone.
    #[serde(deserialize_with = "check::tyre_squash")]
    pub tyre_squash: f32,
}

impl Default for Handling {
    fn default() -> Self {
        Self {
            mass: 1400.0,
            power: 140.0,
            grip: 1.05,
            steer_angle: 34.0,
            spring_frequency: 1.6,
            spring_damping: 0.45,
            spring_travel: 0.12,
            tyre_squash: 0.05,
        }
    }
}

/// The grid that carries dents, which spans the whole body.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LatticeFit {
    /// Nodes along X, Y and Z.
    #[serde(deserialize_with = "check::resolution")]
    pub resolution: [u32; 3],
    /// Longer edges of the mesh are split, so that it can follow the lattice.
    #[serde(deserialize_with = "check::max_edge")]
    pub max_edge: f32,
    /// Where the stiff cabin starts and ends along Z.
    #[serde(default, deserialize_with = "check::span")]
    pub cabin: Option<[f32; 2]>,
}

/// A cylinder. The meshes inside it turn as one wheel.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Wheel {
    /// The middle of the tyre.
    #[serde(deserialize_with = "check::point")]
    pub center: [f32; 3],
    /// The axle as modelled. A wheel that the artist left steered is straightened.
    #[serde(deserialize_with = "check::direction")]
    pub axle: [f32; 3],
    /// To the tread.
    #[serde(deserialize_with = "check::length")]
    pub radius: f32,
    /// Across the tread.
    #[serde(deserialize_with = "check::length")]
    pub width: f32,
    /// Whether it steers. The handbrake locks those that do not.
    pub steers: bool,
    /// Whether the engine turns it.
    pub drives: bool,
}

/// A box along the body's axes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Region {
    /// One corner.
    #[serde(deserialize_with = "check::point")]
    pub min: [f32; 3],
    /// The opposite corner.
    #[serde(deserialize_with = "check::point")]
    pub max: [f32; 3],
}

impl From<Region> for Aabb {
    fn from(region: Region) -> Self {
        Self::from_points([region.min, region.max].map(Point3::from))
    }
}

impl From<Aabb> for Region {
    fn from(bounds: Aabb) -> Self {
        Self { min: rounded(bounds.min), max: rounded(bounds.max) }
    }
}

/// A sheet of glass.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pane {
    /// What `inspect` calls it.
    pub name: String,
    /// The box round it.
    pub region: Region,
    /// How it breaks.
    #[serde(default)]
    pub kind: GlassKind,
    /// The effect that throws its shards, in place of the project's.
    pub shard_effect: Option<String>,
    /// What its shards are drawn as: built-in meshes, or models relative to the rig file.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub shard_meshes: Vec<String>,
}

crate::fx::values::words! {
    /// How a pane breaks.
    GlassKind {
        /// It bursts into shards, and leaves a ragged rim.
        Tempered,
        /// It crazes all over, and stays.
        Laminated,
    }
}

/// A door, hood, boot lid or bumper.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Part {
    /// What `inspect` calls it.
    pub name: String,
    /// It holds these nodes of the model, with their descendants.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub nodes: Vec<String>,
    /// A point on its hinge.
    #[serde(deserialize_with = "check::point")]
    pub pivot: [f32; 3],
    /// It opens counter-clockwise about this.
    #[serde(deserialize_with = "check::direction")]
    pub axis: [f32; 3],
    /// How far it swings, in degrees.
    #[serde(deserialize_with = "check::open_angle")]
    pub open_angle: f32,
    /// A dent this deep makes it swing.
    #[serde(deserialize_with = "check::length")]
    pub loosen_dent: f32,
    /// A dent this deep tears it off.
    #[serde(deserialize_with = "check::length")]
    pub detach_dent: f32,
    /// It falls off once it has swung this many degrees in all.
    #[serde(deserialize_with = "check::travel")]
    pub shake_off_travel: f32,
    /// It also holds every connected mesh that lies wholly in this box.
    pub region: Option<Region>,
}

/// A convex collision shape: a box whose corners move freely.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Block {
    /// Bits 0, 1 and 2 of a corner's index say that it is on the +X, +Y and +Z side.
    #[serde(deserialize_with = "check::corners")]
    pub corners: [[f32; 3]; 8],
}

/// How a body's metal gives way.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct DeformProfile {
    /// The fastest crash that leaves no dent, in m/s.
    #[serde(deserialize_with = "check::speed")]
    pub yield_speed: f32,
    /// The further speed that each metre of crush takes, in m/s.
    #[serde(deserialize_with = "check::stiffness")]
    pub stiffness: f32,
    /// How many times stiffer the cabin is.
    #[serde(deserialize_with = "check::ratio")]
    pub cabin_stiffness: f32,
    /// The deepest dent, as a share of the body's extent in its direction.
    #[serde(deserialize_with = "check::share")]
    pub max_crush: f32,
    /// Scales how far a dent drags in the metal beside it.
    #[serde(deserialize_with = "check::factor")]
    pub spread: f32,
    /// Scales how far crushed metal swells outwards.
    #[serde(deserialize_with = "check::factor")]
    pub bulge: f32,
    /// Scales the folds in crushed metal.
    #[serde(deserialize_with = "check::factor")]
    pub crease: f32,
    /// Scales how easily the paint scratches.
    #[serde(deserialize_with = "check::factor")]
    pub scratch: f32,
    /// Whether this body's collision follows its dents, where the project allows it.
    pub deform_collision: bool,
}

impl Default for DeformProfile {
    fn default() -> Self {
        Self {
            yield_speed: 1.0,
            stiffness: 26.0,
            cabin_stiffness: 1.5,
            max_crush: 0.35,
            spread: 1.0,
            bulge: 1.0,
            crease: 1.0,
            scratch: 1.0,
            deform_collision: true,
        }
    }
}

/// Rounds to a thousandth, so that a written rig is easy to read and loads as it was detected.
pub(super) fn round(value: f32) -> f32 {
    // Adding zero turns -0 into 0.
    (value * 1000.0).round() / 1000.0 + 0.0
}

/// [`round`] for a point or a vector.
pub(super) fn rounded(vector: impl Into<[f32; 3]>) -> [f32; 3] {
    vector.into().map(round)
}

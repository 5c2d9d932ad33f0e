//! All that is known of one wish for an effect.

use std::sync::Arc;

use crumple_content::Aabb;
use crumple_content::fx::{Appearance, EffectEvent, Power};
use nalgebra::{Point3, UnitQuaternion, Vector3};

use crate::BodyId;

/// How many meshes a request can bring.
pub const MESH_SLOTS: usize = 6;

/// A wish for an effect. Whoever asks fills in what happened, and the world fills in the rest,
/// from `effect` on. Places and directions are in world space.
#[derive(Clone, Debug, PartialEq)]
pub struct Request {
    /// What happened.
    pub event: EffectEvent,
    /// What a custom event is called.
    pub custom_name: String,
    /// The body that it happened to.
    pub source: Option<BodyId>,
    /// Where.
    pub location: Point3<f32>,
    /// Out of the struck surface.
    pub normal: Vector3<f32>,
    /// The way that the hit was going.
    pub direction: Vector3<f32>,
    /// The speed of the event, in m/s.
    pub speed: f32,
    /// The power of the hit.
    pub power: Power,
    /// Scales how many particles there are, and how fast. For a hit, it follows the power.
    pub strength: f32,
    /// Picks the variation, and every particle's fate. With none, the world draws one.
    pub seed: Option<u32>,
    /// Where splinters start.
    pub splinter_origin: Point3<f32>,
    /// Which way they burst.
    pub splinter_direction: Vector3<f32>,
    /// The box round the intact object. Its bottom is the floor that the object stood on.
    pub bounds: Aabb,
    /// What the object looks like, if it has a colour texture.
    pub appearance: Option<Arc<Appearance>>,
    /// How the source is moving, in m/s.
    pub velocity: Vector3<f32>,
    /// For how many seconds particles go on being born, as the source moves.
    pub duration: f32,
    /// Half the sides of a patch round `location`, for emitters that start on an area.
    pub area: [Vector3<f32>; 2],
    /// Up to [`MESH_SLOTS`] meshes, for emitters that take them.
    pub meshes: Vec<String>,

    /// The effect that was picked.
    pub effect: Option<String>,
    /// Its place among the event's variations.
    pub variation: Option<usize>,
    /// From the effect's own axes to the world's.
    pub rotation: UnitQuaternion<f32>,
    /// Scales the effect's lengths and speeds.
    pub scale: f32,
    /// Whether built-in spawning was switched on.
    pub spawn_requested: bool,
    /// Whether the effect was handed to the particle system.
    pub spawn_attempted: bool,
    /// Whether the frame's budget kept it from that.
    pub spawn_suppressed: bool,
}

impl Request {
    /// An event of medium power, straight into a surface.
    pub fn new(event: EffectEvent, location: Point3<f32>, normal: Vector3<f32>) -> Self {
        Self {
            event,
            custom_name: String::new(),
            source: None,
            location,
            normal,
            direction: -normal,
            speed: 0.0,
            power: Power::Medium,
            strength: 1.0,
            seed: None,
            splinter_origin: location,
            splinter_direction: normal,
            bounds: Aabb::from_points([location]),
            appearance: None,
            velocity: Vector3::zeros(),
            duration: 0.0,
            area: [Vector3::zeros(); 2],
            meshes: Vec::new(),
            effect: None,
            variation: None,
            rotation: UnitQuaternion::identity(),
            scale: 1.0,
            spawn_requested: false,
            spawn_attempted: false,
            spawn_suppressed: false,
        }
    }

    /// A custom event. Unless its source is a breakable prop, `name` is also the effect to spawn.
    pub fn custom(name: &str, location: Point3<f32>, normal: Vector3<f32>) -> Self {
        Self { custom_name: name.to_owned(), ..Self::new(EffectEvent::Custom, location, normal) }
    }

    /// With a power, and the strength that goes with it.
    pub fn with_power(self, power: Power) -> Self {
        Self { power, strength: power.strength(), ..self }
    }

    /// The hit's direction blended with the normal: along the surface and out of it.
    pub fn impact_direction(&self) -> Vector3<f32> {
        let unit = |vector: Vector3<f32>| vector.try_normalize(1e-6);
        let (normal, direction) =
            (unit(self.normal).unwrap_or(Vector3::y()), unit(self.direction).unwrap_or_default());
        unit(direction + normal * (0.5 - direction.dot(&normal).min(0.0))).unwrap_or(normal)
    }
}

//! A hit on a prop, and the effects that it asks for.

use crumple_content::fx::{EffectEvent, Power};
use nalgebra::{Point3, Vector3};

use crate::Request;

/// The speeds of a vehicle, in m/s, from which it hits with each power.
const VEHICLE_SPEEDS: [f32; 5] = [0.7, 1.4, 2.2, 3.5, 7.0];
/// A post, or the ground that a prop falls on, must be this many times faster.
const LIGHTER: f32 = 2.2;
/// The mass behind a hit that has only a power, in kilograms.
const HAMMER: f32 = 30.0;

/// One blow on a prop, in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// Where it lands.
    pub point: Point3<f32>,
    /// The unit normal of the struck face.
    pub normal: Vector3<f32>,
    /// The unit direction of the swing.
    pub direction: Vector3<f32>,
    /// How hard it is.
    pub power: Power,
    /// How fast it closes, in m/s.
    pub speed: f32,
    /// In N·s.
    pub impulse: f32,
    /// The velocity of what strikes, if that goes on and carries the pieces with it.
    pub velocity: Vector3<f32>,
}

impl Hit {
    /// A blow with the speed and the impulse that are typical of its power.
    pub fn new(
        point: Point3<f32>,
        normal: Vector3<f32>,
        direction: Vector3<f32>,
        power: Power,
    ) -> Self {
        let speed = LIGHTER * VEHICLE_SPEEDS[power as usize];
        Self {
            point,
            normal,
            direction,
            power,
            speed,
            impulse: HAMMER * speed,
            velocity: Vector3::zeros(),
        }
    }

    /// The power of a blow or a fall at this speed, unless it is too gentle to count.
    pub fn power_at(speed: f32) -> Option<Power> {
        Self::power_of_vehicle(speed / LIGHTER)
    }

    pub(super) fn power_of_vehicle(speed: f32) -> Option<Power> {
        VEHICLE_SPEEDS.iter().rposition(|least| speed >= *least).map(|level| Power::ALL[level].1)
    }

    pub(super) fn request(&self, event: EffectEvent) -> Request {
        let Self { point, normal, direction, power, speed, velocity, .. } = *self;
        // Whatever of the swing points into the object is left out.
        let past_face = |way: Vector3<f32>| way - normal * way.dot(&normal).min(0.0);
        let burst = past_face(Vector3::y()) + 0.7 * past_face(direction) + 0.35 * normal;
        let splinter_direction = burst.normalize();
        Request {
            direction,
            speed,
            velocity,
            splinter_direction,
            ..Request::new(event, point, normal).with_power(power)
        }
    }
}

//! Suspension, steering and tyres: each wheel is a ray to the road.

use std::f32::consts::TAU;

use crumple_content::Aabb;
use crumple_content::rig::{Handling, Rig, Wheel};
use nalgebra::{Isometry3, Point3, UnitQuaternion, Vector3};
use serde::{Deserialize, Serialize};

use crate::physics::{self, GRAVITY, Motion, Physics, Ray, SCENERY, Surroundings};
use crate::{Damage, Error, STEP};

/// Full locks a second.
const STEER_RATE: f32 = 4.0;
/// Steering lock halves at this speed, in m/s, which keeps a key press from spinning the car.
const STEER_FADE_SPEED: f32 = 14.0;
const REVERSE_SPEED: f32 = 12.0;
/// With the throttle closed, the brakes hold below this speed.
const HOLD_SPEED: f32 = 0.3;
const ROLLING_RESISTANCE: f32 = 0.013;
/// Air drag, in m/s² for each (m/s)².
const DRAG: f32 = 3e-4;
/// The slip angle at which a tyre gives all its grip, in radians.
const PEAK_SLIP: f32 = 0.11;
/// How far a bent mount may turn a wheel, in radians.
const MAX_BEND: f32 = 0.2;
/// A tyre that is flattened by this share of its radius is down on its rim.
const MAX_SQUASH: f32 = 0.18;

/// What the driver is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Controls {
    /// From -1, full reverse, to 1.
    pub throttle: f32,
    /// From -1, full left, to 1, full right.
    pub steer: f32,
    /// From 0 to 1.
    pub brake: f32,
    /// Locks the wheels that do not steer.
    pub handbrake: bool,
}

impl Controls {
    pub(crate) fn check(&self) -> Result<(), Error> {
        let inputs = [
            ("throttle", -1.0, self.throttle),
            ("steer", -1.0, self.steer),
            ("brake", 0.0, self.brake),
        ];
        match inputs.into_iter().find(|(_, low, value)| !(*low..=1.0).contains(value)) {
            Some((what, low, value)) => Err(Error::Range { what, low, value }),
            None => Ok(()),
        }
    }
}

/// How one wheel stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct WheelState {
    /// How far it has risen from rest, in metres.
    pub lift: f32,
    /// How far it is steered to the left, in radians.
    pub steer: f32,
    /// How far it has rolled, in radians from 0 to a full turn.
    pub roll: f32,
    /// How fast it rolls, in radians a second.
    pub roll_rate: f32,
    /// The force with which it presses on the road, in newtons.
    pub load: f32,
    /// How dents have moved and turned its mount.
    pub bent: Isometry3<f32>,
    /// Where it stands, unless it is in the air.
    pub road: Option<Road>,
}

/// The ground under a wheel, in the world.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Road {
    /// The middle of the contact patch.
    pub point: Point3<f32>,
    /// Out of the ground, of unit length.
    pub normal: Vector3<f32>,
    /// Which of the world's solids it is. The floor under them all is none.
    pub solid: Option<usize>,
}

/// The force on each wheel of a vehicle at rest.
fn standing_load(rig: &Rig) -> f32 {
    rig.handling.mass * GRAVITY / rig.wheels.len() as f32
}

/// The middle of an undamaged wheel at rest.
pub(crate) fn hub(wheel: &Wheel) -> Point3<f32> {
    Point3::new(wheel.center[0], wheel.radius, wheel.center[2])
}

impl WheelState {
    /// One of a rig's wheels, on a body that stands level at `pose`.
    pub(crate) fn standing(rig: &Rig, wheel: &Wheel, pose: &Isometry3<f32>) -> Self {
        let point = pose * (hub(wheel) - Vector3::y() * wheel.radius);
        let road = Some(Road { point, normal: pose * Vector3::y(), solid: None });
        Self { load: standing_load(rig), road, ..Self::default() }
    }

    /// How far its tyre is flattened, as a share of its radius. Rubber stiffens as it gives.
    pub fn squash(&self, rig: &Rig) -> f32 {
        let load = self.load / standing_load(rig);
        (rig.handling.tyre_squash * 3.0 * load / (2.0 + load)).min(MAX_SQUASH)
    }

    /// Where the wheel is on its body, leaving out its roll.
    pub fn body_from_hub(&self, wheel: &Wheel) -> Isometry3<f32> {
        let center = hub(wheel).coords + self.bent.translation.vector + Vector3::y() * self.lift;
        let steer = UnitQuaternion::from_axis_angle(&Vector3::y_axis(), self.steer);
        Isometry3::from_parts(center.into(), self.bent.rotation * steer)
    }

    /// The line along which it feels for the road, on its body: from above its highest hub to under
    /// its lowest tread.
    fn sweep(&self, wheel: &Wheel, handling: &Handling) -> [Point3<f32>; 2] {
        let (hub, travel) = (hub(wheel) + self.bent.translation.vector, handling.spring_travel);
        [travel + wheel.radius / 2.0, -travel - wheel.radius].map(|rise| hub + Vector3::y() * rise)
    }

    pub(crate) fn follow_mount(&mut self, wheel: &Wheel, damage: &Damage) {
        let across = |along: Vector3<f32>| {
            let [ahead, behind] =
                [1.0, -1.0].map(|side| damage.offset(hub(wheel) + along * side * wheel.radius));
            // The suspension is stiffer than the panels round it.
            (0.25 * (ahead.x - behind.x) / wheel.radius).clamp(-MAX_BEND, MAX_BEND)
        };
        let (toe, camber) = (across(Vector3::z()), -across(Vector3::y()));
        // The spring takes up any rise.
        let shift = damage.offset(hub(wheel)).component_mul(&Vector3::new(1.0, 0.0, 1.0));
        self.bent = Isometry3::new(shift, Vector3::new(0.0, 0.4 * toe, camber));
    }
}

/// The wheels of one vehicle, and its driver's inputs.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Chassis {
    pub controls: Controls,
    pub wheels: Vec<WheelState>,
    /// The steering wheel, which lags behind the input.
    pub steering: f32,
}

/// What each wheel of a vehicle needs to know of the whole.
struct Carried<'a> {
    handling: &'a Handling,
    motion: &'a Motion,
    controls: Controls,
    /// The mass on one wheel.
    mass: f32,
    /// The engine's force at one driven wheel.
    drive: f32,
}

impl Chassis {
    /// Moves the wheels on by a step, and returns the force and torque on the body.
    pub fn advance(&mut self, rig: &Rig, motion: &Motion, physics: &Physics) -> [Vector3<f32>; 2] {
        let handling = &rig.handling;
        let speed = motion.velocity.dot(&(motion.pose * Vector3::z()));
        let turn = STEER_RATE * STEP;
        self.steering += (self.controls.steer - self.steering).clamp(-turn, turn);
        let lock = handling.steer_angle.to_radians() / (1.0 + (speed / STEER_FADE_SPEED).powi(2));
        let driven = rig.wheels.iter().filter(|wheel| wheel.drives).count().max(1);
        let carried = Carried {
            handling,
            motion,
            controls: self.controls,
            mass: handling.mass / rig.wheels.len() as f32,
            drive: engine_force(handling, self.controls.throttle, speed) / driven as f32,
        };

        let sweeps =
            self.wheels.iter().zip(&rig.wheels).map(|(it, wheel)| it.sweep(wheel, handling));
        let swept = Aabb::from_points(sweeps.flatten());
        let ground = physics.surroundings(&swept, &motion.pose, physics::only(SCENERY));

        let mut force = -motion.velocity * (motion.velocity.norm() * DRAG * handling.mass);
        let mut torque = Vector3::zeros();
        for (state, wheel) in self.wheels.iter_mut().zip(&rig.wheels) {
            state.steer = if wheel.steers { -self.steering * lock } else { 0.0 };
            for (push, at) in carried.roll(state, wheel, &ground).into_iter().flatten() {
                force += push;
                torque += (at - motion.center_of_mass).cross(&push);
            }
            state.roll = (state.roll + state.roll_rate * STEP).rem_euclid(TAU);
        }
        [force, torque]
    }
}

fn engine_force(handling: &Handling, throttle: f32, speed: f32) -> f32 {
    if throttle < 0.0 && speed < -REVERSE_SPEED {
        return 0.0;
    }
    let first_gear = 0.7 * handling.grip * handling.mass * GRAVITY;
    throttle * (1000.0 * handling.power / speed.abs().max(1.0)).min(first_gear)
}

impl Carried<'_> {
    /// The spring's and the tyre's forces with the points where they act, if the wheel is on the road.
    fn roll(
        &self,
        state: &mut WheelState,
        wheel: &Wheel,
        ground: &Surroundings,
    ) -> Option<[(Vector3<f32>, Point3<f32>); 2]> {
        let (pose, travel) = (&self.motion.pose, self.handling.spring_travel);
        let up = pose * Vector3::y();
        let [top, bottom] = state.sweep(wheel, self.handling).map(|end| pose * end);
        let road = ground.probe(Ray { origin: top, direction: bottom - top });
        let Some(road) = road.filter(|road| road.normal.dot(&up) > 0.5) else {
            (state.lift, state.load) = ((state.lift - 2.0 * STEP).max(-travel), 0.0);
            state.road = None;
            state.roll_rate *= if self.controls.brake > 0.0 { 0.0 } else { 0.99 };
            return None;
        };
        let contact = top.lerp(&bottom, road.distance);
        let lift = (contact - bottom).dot(&up) - travel;
        let velocity = self.motion.velocity_at(contact);
        state.lift = lift.min(travel);
        state.road = Some(Road { point: contact, normal: road.normal, solid: road.solid });
        state.load = self.spring(lift, velocity.dot(&road.normal));

        let axle = (pose * state.body_from_hub(wheel)) * Vector3::x();
        let forward = axle.cross(&road.normal).try_normalize(1e-3)?;
        let grip = self.tyre(state, wheel, velocity, [forward, road.normal.cross(&forward)]);
        // Acting part of the way up to the centre of mass stands in for an anti-roll bar.
        let raised = contact + up * (0.55 * (self.motion.center_of_mass - contact).dot(&up));
        Some([(road.normal * state.load, contact), (grip, raised)])
    }

    /// The spring is preloaded to carry its share of the weight where the artist drew the wheel.
    fn spring(&self, lift: f32, rising: f32) -> f32 {
        let Handling { spring_frequency, spring_damping, spring_travel, .. } = *self.handling;
        let rate = TAU * spring_frequency;
        let bump_stop = 600.0 * (lift - 0.8 * spring_travel).max(0.0);
        let acceleration =
            GRAVITY + rate * rate * lift + bump_stop - 2.0 * spring_damping * rate * rising;
        self.mass * acceleration.clamp(0.0, 8.0 * GRAVITY)
    }

    fn tyre(
        &self,
        state: &mut WheelState,
        wheel: &Wheel,
        velocity: Vector3<f32>,
        [forward, left]: [Vector3<f32>; 2],
    ) -> Vector3<f32> {
        let Controls { throttle, brake, handbrake, .. } = self.controls;
        let (rolling, sliding) = (velocity.dot(&forward), velocity.dot(&left));
        let is_locked = handbrake && !wheel.steers;
        let is_held = throttle == 0.0 && self.motion.velocity.norm() < HOLD_SPEED;
        let grip = self.handling.grip * state.load;
        // The force that stops motion along an axis within a few steps, on a slope too.
        let arrest = |axis: Vector3<f32>, speed: f32, limit: f32| {
            (self.mass * (GRAVITY * axis.y - 0.4 * speed / STEP)).max(-limit).min(limit)
        };
        let braking = if is_locked || is_held { 1.0 } else { brake };
        let drive = if wheel.drives && !is_locked { self.drive * (1.0 - brake) } else { 0.0 };
        let along =
            drive + arrest(forward, rolling, braking * grip + ROLLING_RESISTANCE * state.load);
        let slip = ((sliding.abs() + 0.05) / (PEAK_SLIP * rolling.abs())).min(1.0);
        let across = arrest(left, sliding, grip * slip * if is_locked { 0.45 } else { 1.0 });
        state.roll_rate = if is_locked { 0.0 } else { rolling / wheel.radius };
        (forward * along + left * across).cap_magnitude(grip.max(1e-6))
    }
}

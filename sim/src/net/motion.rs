//! Where bodies are. A body that another machine owns goes on under its last controls, and is
//! eased towards each report.

use nalgebra::{Isometry3, Quaternion, UnitQuaternion, Vector3};
use serde::{Deserialize, Serialize};

use crate::physics::Motion;
use crate::{Body, BodyId, Controls, MAX_DISTANCE, MAX_SPEED, STEP};

/// Steps in a unit of a quaternion, of a velocity in m/s and of a spin in rad/s.
const TURN_STEPS: f32 = 32767.0;
const VELOCITY_STEPS: f32 = 64.0;
const SPIN_STEPS: f32 = 256.0;
/// A report is carried forward by its age, but by no more than this many seconds.
const MAX_AGE: f32 = 0.3;
/// The share of what is left of an error that each step takes away.
const EASING: f32 = 0.15;

/// One body's motion and controls.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Moving {
    pub body: BodyId,
    position: [f32; 3],
    rotation: [i16; 4],
    velocity: [i16; 3],
    spin: [i16; 3],
    pedals: [i8; 3],
    handbrake: bool,
}

impl Moving {
    pub fn of(body: &Body) -> Self {
        Self::new(body.id(), body.motion, body.controls())
    }

    pub fn new(body: BodyId, motion: Motion, controls: Controls) -> Self {
        let Motion { pose, velocity, spin, .. } = motion;
        let Controls { throttle, steer, brake, handbrake } = controls;
        let steps = |value: f32| value.round() as i16;
        Self {
            body,
            position: pose.translation.into(),
            rotation: (pose.rotation.coords * TURN_STEPS).map(steps).into(),
            velocity: (velocity * VELOCITY_STEPS).map(steps).into(),
            spin: (spin * SPIN_STEPS).map(steps).into(),
            pedals: [throttle, steer, brake].map(|it| (it * 127.0).round() as i8),
            handbrake,
        }
    }

    /// Still, with its brakes on.
    pub fn halted(self) -> Self {
        Self { velocity: [0; 3], spin: [0; 3], pedals: [0, self.pedals[1], 127], ..self }
    }

    pub fn controls(&self) -> Controls {
        let [throttle, steer, brake] = self.pedals.map(|it| (f32::from(it) / 127.0).max(-1.0));
        Controls { throttle, steer, brake: brake.max(0.0), handbrake: self.handbrake }
    }

    /// The pose, velocity and spin `age` seconds on, unless they are absurd.
    pub fn after(&self, age: f32) -> Option<(Isometry3<f32>, Vector3<f32>, Vector3<f32>)> {
        let age = age.clamp(-MAX_AGE, MAX_AGE);
        let velocity = Vector3::from(self.velocity.map(f32::from)) / VELOCITY_STEPS;
        let spin = Vector3::from(self.spin.map(f32::from)) / SPIN_STEPS;
        let rotation =
            UnitQuaternion::try_new(Quaternion::from(self.rotation.map(f32::from)), 1.0)?;
        let position = Vector3::from(self.position) + velocity * age;
        let pose =
            Isometry3::from_parts(position.into(), UnitQuaternion::new(spin * age) * rotation);
        let is_sane = position.norm() <= MAX_DISTANCE && velocity.norm() <= MAX_SPEED;
        is_sane.then_some((pose, velocity, spin))
    }
}

/// How far a body is from where its owner has it: a shift, and a turn as a scaled axis.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Drift {
    shift: Vector3<f32>,
    turn: Vector3<f32>,
}

impl Drift {
    pub fn between(from: &Isometry3<f32>, to: &Isometry3<f32>) -> Self {
        let turn = (to.rotation * from.rotation.inverse()).scaled_axis();
        Self { shift: to.translation.vector - from.translation.vector, turn }
    }

    /// Whether it is too small to see.
    pub fn is_slight(&self) -> bool {
        self.shift.norm() < 0.005 && self.turn.norm() < 0.003
    }

    /// Whether it is too large to hide, as after a reset.
    pub fn is_gross(&self) -> bool {
        self.shift.norm() > 6.0 || self.turn.norm() > 1.2
    }

    /// Moves a pose by this step's share.
    pub fn ease(&mut self, mut pose: Isometry3<f32>) -> Isometry3<f32> {
        pose.translation.vector += self.shift * EASING;
        pose.rotation = UnitQuaternion::new(self.turn * EASING) * pose.rotation;
        pose.rotation.renormalize();
        (self.shift, self.turn) = (self.shift * (1.0 - EASING), self.turn * (1.0 - EASING));
        pose
    }
}

/// Tells how old a report is. The round trip gives the usual age, and the sender's count of steps
/// shows how much earlier or later than usual this one came.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Lateness {
    /// In seconds.
    pub round_trip: f32,
    /// By how many steps the receiver's count usually leads the one in a report.
    usual_lead: Option<f64>,
}

impl Lateness {
    /// Beyond this many steps it is not jitter: one of the two has stalled.
    const MAX_JITTER: f64 = 6.0;

    /// Learns from a report that was made at the sender's step `sent`, and is read at step `now`.
    pub fn observe(&mut self, sent: u64, now: u64) {
        let lead = now as f64 - sent as f64;
        let usual = self.usual_lead.filter(|usual| (lead - usual).abs() <= Self::MAX_JITTER);
        self.usual_lead = Some(usual.map_or(lead, |usual| usual + 0.04 * (lead - usual)));
    }

    /// In seconds.
    pub fn age(&self, sent: u64, now: u64) -> f32 {
        let late = self.usual_lead.map_or(0.0, |usual| now as f64 - sent as f64 - usual);
        self.round_trip / 2.0 + late as f32 * STEP
    }
}

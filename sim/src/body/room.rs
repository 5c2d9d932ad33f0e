//! A repair makes a crushed body longer again, and what crushed it may still be there.

use nalgebra::{Translation3, Vector3};

use super::Body;
use crate::physics::{self, BODIES, Motion, PROPS, Physics, SCENERY};

/// It looks for room in this many strides of this many metres.
const STRIDES: u8 = 20;
const STRIDE: f32 = 0.1;
/// Lifts it off ground that it only rests on, in metres.
const LIFT: f32 = 0.03;

impl Body {
    /// Moves it the least way, level and along its own axes, that frees its undamaged shape.
    /// Left to the solver, two cars would climb into each other.
    pub(super) fn back_off(&mut self, physics: &mut Physics) {
        let pose = self.motion.pose;
        let others = physics::only(SCENERY | BODIES | PROPS).exclude_rigid_body(self.handle);
        let around = self.design.rig().bounds.grown(STRIDE * f32::from(STRIDES));
        let near = physics.surroundings(&around, &pose, others);

        let ways = [-Vector3::z(), Vector3::z(), Vector3::x(), -Vector3::x()]
            .map(|way| (pose * way).component_mul(&Vector3::new(STRIDE, 0.0, STRIDE)));
        let mut strides = (1..=STRIDES).flat_map(|count| ways.map(|way| way * f32::from(count)));
        let is_free = |shift: &Vector3<f32>| {
            let lifted = Translation3::from(shift + Vector3::y() * LIFT) * pose;
            !near.meets(&*self.design.hull, &lifted)
        };
        if !is_free(&Vector3::zeros())
            && let Some(shift) = strides.find(is_free)
        {
            let rigid = &mut physics.bodies[self.handle];
            rigid.set_position(physics::to_pose(&(Translation3::from(shift) * pose)), true);
            self.motion = Motion::of(rigid);
            self.previous_pose = self.motion.pose;
        }
    }
}

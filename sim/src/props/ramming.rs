//! Vehicles that run into props. The hit is found a step ahead, so that a prop that breaks is
//! gone before the solver can stop the car against it.

use rapier3d::parry::query::{ShapeCastOptions, cast_shapes};

use super::{Hit, Prop};
use crate::physics::{self, Physics, from_glam, to_glam};
use crate::world::Context;
use crate::{Blow, Body, Face, MAX_SPEED, STEP};

/// Steps after a bump in which pressing on is not another.
const BUMP_STEPS: u64 = 30;
/// The share of a broken prop's mass that the vehicle has to push along.
const CARRIED: f32 = 0.35;
/// The mass that tearing a prop from its anchor counts as, for each point of health, in kilograms.
const ANCHOR: f32 = 60.0;

impl Prop {
    pub(super) fn can_be_bumped(&self, context: &Context) -> bool {
        self.bumped_at.is_none_or(|step| context.steps >= step + BUMP_STEPS)
    }

    /// Takes the hit that a vehicle is about to give it, if any.
    pub(crate) fn meet(&mut self, body: &mut Body, physics: &mut Physics, context: &mut Context) {
        let Some(hit) = self.coming_hit(body, physics) else { return };
        // A vehicle that hits harder than the last bump is not merely pressing on.
        if !self.can_be_bumped(context) && hit.power.damage() < self.health() {
            return;
        }
        self.bumped_at = Some(context.steps);
        self.strike(&hit, physics, context);
        if self.is_broken() {
            let anchor = if self.is_anchored { ANCHOR * self.design.profile().health } else { 0.0 };
            let (own, other) =
                (body.design().rig().handling.mass, CARRIED * self.design.whole.mass + anchor);
            slow_down(body, &hit, other / (own + other), physics, context);
        }
    }

    fn coming_hit(&self, body: &Body, physics: &Physics) -> Option<Hit> {
        let velocity = body.motion.velocity - self.motion.velocity;
        let reach =
            body.design().rig().bounds.radius() + self.design.fractured().bounds.radius() + 1.0;
        let is_near = (body.motion.center_of_mass - self.motion.center_of_mass).norm()
            < reach + 2.0 * STEP * velocity.norm();
        Hit::power_of_vehicle(velocity.norm()).filter(|_| is_near && !self.is_broken())?;

        let (own, other) =
            (physics::to_pose(&self.motion.pose), physics::to_pose(&body.motion.pose));
        let options = ShapeCastOptions {
            target_distance: 0.03,
            ..ShapeCastOptions::with_max_time_of_impact(1.5 * STEP)
        };
        let shape = physics.colliders[body.collider].shape();
        let touch = cast_shapes(
            &own,
            Default::default(),
            &*self.design.whole.shape,
            &other,
            to_glam(velocity),
            shape,
            options,
        )
        .ok()??;
        let (point, normal) = (
            self.motion.pose * nalgebra::Point3::from(from_glam(touch.witness1)),
            self.motion.pose * from_glam(touch.normal1),
        );
        let speed = -velocity.dot(&normal);
        let hit = Hit::new(point, normal, velocity.normalize(), Hit::power_of_vehicle(speed)?);
        Some(Hit {
            speed,
            impulse: speed * body.design().rig().handling.mass,
            velocity: body.motion.velocity,
            ..hit
        })
    }
}

/// Takes a share of the closing speed from a vehicle, and dents it by that much.
fn slow_down(body: &mut Body, hit: &Hit, share: f32, physics: &mut Physics, context: &mut Context) {
    let (pose, lost) = (body.motion.pose, hit.speed * share);
    body.motion.velocity += hit.normal * lost;
    physics.bodies[body.handle].set_linvel(to_glam(body.motion.velocity), true);
    if context.settings.body.contact_damage {
        let (point, direction) =
            (pose.inverse_transform_point(&hit.point), pose.inverse_transform_vector(&hit.normal));
        // These numbers are finite, so the blow cannot be refused.
        _ = body.strike(
            &Blow { point, direction, speed: (1.5 * lost).min(MAX_SPEED), face: Face::POST },
            context,
        );
    }
}

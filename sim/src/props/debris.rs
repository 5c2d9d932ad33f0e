//! The pieces of a broken prop: they fly, collide, sleep and are cleared.

use crumple_content::fx::EffectEvent;
use nalgebra::{Isometry3, Vector3};
use rapier3d::prelude::{RigidBodyBuilder, RigidBodyHandle};
use serde::{Deserialize, Serialize};

use super::{Hit, Prop};
use crate::physics::{self, BODIES, DEBRIS, GRAVITY, Motion, PROPS, Physics, SCENERY, to_glam};
use crate::random::Random;
use crate::world::Context;
use crate::{Request, STEP};

/// Steps for which pieces pass through each other, since they start out touching.
const PARTING_STEPS: u64 = 14;
/// A piece squeezed under a car, which is infinitely heavy to it, would shoot out. In m/s.
const MAX_SPEED: f32 = 35.0;
/// How fast a hit of strength 1 throws the pieces next to it, in m/s.
const THROW: f32 = 2.6;
/// Heavier pieces than this, in kilograms, are thrown less.
const LIGHT: f32 = 4.0;
/// Collisions slower than this, in m/s, make no sound.
const QUIET: f32 = 1.5;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Debris {
    /// An index into the design's fragments.
    pub fragment: usize,
    /// From the prop's own space.
    pub motion: Motion,
    pub previous_pose: Isometry3<f32>,
    /// It has none until its first step, by when the budget may have cleared it.
    pub handle: Option<RigidBodyHandle>,
    /// How many effects it has asked for, and when the last was.
    pub effects: (u32, f64),
}

impl Debris {
    pub fn new(fragment: usize, motion: Motion) -> Self {
        let effects = (0, f64::NEG_INFINITY);
        Self { fragment, motion, previous_pose: motion.pose, handle: None, effects }
    }

    pub fn remove(self, physics: &mut Physics) {
        if let Some(handle) = self.handle {
            physics.remove_body(handle);
        }
    }
}

impl Prop {
    /// Every piece, flying from a hit.
    pub(super) fn scatter(&self, hit: &Hit, seed: u64) -> Vec<Debris> {
        let (pose, reach) = (self.motion.pose, self.design.fractured().bounds.radius());
        let piece = |(fragment, solid): (usize, &super::design::Solid)| {
            let center = pose * solid.center;
            let [jitter, spin] =
                [0, 1].map(|stream| Random::signed_at(seed, 2 * fragment as u64 + stream));
            let nearness = 1.0 / (1.0 + ((center - hit.point).norm() / reach).powi(2) * 2.0);
            let outward =
                (center - self.motion.center_of_mass).try_normalize(1e-3).unwrap_or_default();
            let throw = THROW
                * hit.power.strength()
                * nearness
                * (LIGHT / solid.mass).min(1.0).sqrt().sqrt();
            let heading = 0.8 * hit.direction + 0.6 * outward + 0.45 * jitter + Vector3::y() * 0.7;
            let carried = hit.velocity * (nearness * (1.05 + 0.25 * jitter.y));
            let velocity = self.motion.velocity_at(center) + heading * throw + carried;
            let spin = spin * (2.2 * throw + 0.5 * carried.norm());
            Debris::new(fragment, Motion { pose, center_of_mass: center, velocity, spin })
        };
        self.design.pieces.iter().enumerate().map(piece).collect()
    }

    /// Hands new pieces to the solver, and lets them meet each other once they have parted.
    pub(super) fn prepare_debris(&mut self, physics: &mut Physics, steps: u64) {
        let age = steps.saturating_sub(self.broken_at.unwrap_or(steps));
        let others = SCENERY | BODIES | PROPS;
        let groups =
            physics::groups(DEBRIS, if age < PARTING_STEPS { others } else { others | DEBRIS });
        for piece in
            self.debris.iter_mut().filter(|piece| piece.handle.is_none() || age == PARTING_STEPS)
        {
            let Motion { pose, velocity, spin, .. } = piece.motion;
            let handle = *piece.handle.get_or_insert_with(|| {
                // A lower dominance than the vehicles' makes their contacts one-way.
                let rigid =
                    RigidBodyBuilder::dynamic().dominance_group(-1).pose(physics::to_pose(&pose));
                let rigid = rigid
                    .linvel(to_glam(velocity))
                    .angvel(to_glam(spin))
                    .linear_damping(0.1)
                    .angular_damping(0.7);
                physics.insert(rigid, self.design.pieces[piece.fragment].collider()).0
            });
            let collider = physics.bodies[handle].colliders()[0];
            physics.colliders[collider].set_collision_groups(groups);
        }
    }

    /// Takes the result of a step.
    pub(super) fn follow_debris(&mut self, physics: &mut Physics, context: &mut Context) {
        for index in 0..self.debris.len() {
            let piece = &mut self.debris[index];
            piece.previous_pose = piece.motion.pose;
            let Some(handle) = piece.handle.filter(|&it| !physics.bodies[it].is_sleeping()) else {
                continue;
            };
            let before = std::mem::replace(&mut piece.motion, Motion::of(&physics.bodies[handle]));
            if piece.motion.velocity.norm() > MAX_SPEED.max(before.velocity.norm() + 1.0) {
                piece.motion.velocity = piece.motion.velocity.cap_magnitude(MAX_SPEED);
                physics.bodies[handle].set_linvel(to_glam(piece.motion.velocity), false);
            }
            let change = piece.motion.velocity - before.velocity + Vector3::y() * (GRAVITY * STEP);
            // Lying on the ground changes its velocity by one step of gravity.
            if change.norm() > 3.0 * GRAVITY * STEP {
                self.report_collision(index, before.velocity, change, context);
            }
        }
    }

    fn report_collision(
        &mut self,
        index: usize,
        velocity: Vector3<f32>,
        change: Vector3<f32>,
        context: &mut Context,
    ) {
        let (piece, profile) = (&mut self.debris[index], self.design.profile());
        let (normal, location) = (change.normalize(), piece.motion.center_of_mass);
        let speed = change.norm().max(-velocity.dot(&normal));
        if change.norm() > QUIET {
            context.effects.sound(profile.sound, location, (0.04 * speed).min(0.3));
        }
        let ((count, last), rules) = (piece.effects, &profile.effects);
        if speed >= rules.debris_speed
            && count < rules.debris_limit
            && context.time() - last >= f64::from(rules.debris_cooldown)
        {
            piece.effects = (count + 1, context.time());
            let request = Request::new(EffectEvent::DebrisImpact, location, normal);
            let direction = velocity.try_normalize(1e-3).unwrap_or(-normal);
            self.request(Request { speed, direction, ..request }, context);
        }
    }
}

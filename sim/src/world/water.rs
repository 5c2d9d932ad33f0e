//! What water does to the things in it, and they to it.

use std::sync::Arc;

use crumple_content::{Aabb, Ripple, Spacer, WaterBody};
use nalgebra::{Point3, Vector3};
use rapier3d::prelude::RigidBody;

use super::World;
use crate::physics::{self, GRAVITY, Motion, from_glam, to_glam};
use crate::{Body, Request, STEP};

/// In kg/m³.
const WATER_DENSITY: f32 = 1000.0;
/// A car's lift over its weight, when it is wholly under. It leaks, and so it sinks.
const VEHICLE_LIFT: f32 = 0.6;
/// Lighter things would bob faster than a step can follow.
const MOST_LIFT: f32 = 2.5;
/// Something wholly under loses this share of its speed in a second, and more for each m/s.
const DRAG: f32 = 0.9;
const DRAG_PER_SPEED: f32 = 0.3;
/// Steps between two ripples, splashes and rinses of one thing.
const TURN_STEPS: u64 = 5;
/// Slower things leave the surface calm, and throw no spray, in m/s.
const RIPPLE_SPEED: f32 = 0.2;
const SPRAY_SPEED: f32 = 1.8;
const MOST_RIPPLES: usize = 2048;

#[derive(Clone, Default)]
pub(super) struct Waters {
    bodies: Arc<[WaterBody]>,
    spacers: Arc<[Spacer]>,
    /// Oldest first. They are a look, and so are neither hashed nor saved.
    pub ripples: Vec<Ripple>,
}

impl Waters {
    /// The height of the water that a box in the world dips into.
    fn level(&self, bounds: &Aabb) -> Option<f32> {
        let bottom = Point3::new(bounds.center().x, bounds.min.y, bounds.center().z);
        let near =
            self.bodies.iter().filter(|it| it.bounds.min <= bounds.max && bottom <= it.bounds.max);
        let surface = near
            .filter_map(|it| it.surface_at(bounds.center()))
            .find(|it| it.point.y > bottom.y)?;
        (!self.spacers.iter().any(|spacer| spacer.contains(surface.point)))
            .then_some(surface.point.y)
    }

    fn disturb(&mut self, center: Point3<f32>, radius: f32, speed: f32, time: f64) {
        if speed > RIPPLE_SPEED {
            let strength = (0.12 + 0.3 * speed * radius).min(1.0);
            self.ripples.push(Ripple { center, radius, born: time, strength });
        }
    }
}

impl World {
    /// Replaces the water, and the spaces that it keeps out of.
    pub fn set_water(&mut self, bodies: Vec<WaterBody>, spacers: &[Spacer]) {
        self.waters =
            Waters { bodies: bodies.into(), spacers: spacers.into(), ripples: Vec::new() };
    }

    /// The rings that things have pushed on the water, oldest first.
    pub fn ripples(&self) -> &[Ripple] {
        &self.waters.ripples
    }

    /// Lifts and slows all that is in water. Debris also ripples it.
    pub(super) fn float(&mut self) {
        let Self { waters, physics, bodies, context, .. } = self;
        if waters.bodies.is_empty() {
            return;
        }
        let physics = &mut **physics;
        let moves = |rigid: &RigidBody| {
            rigid.is_dynamic() && !rigid.is_sleeping() && rigid.gravity_scale() > 0.0
        };
        let moving: Vec<_> = physics
            .bodies
            .iter()
            .filter(|(_, rigid)| moves(rigid))
            .map(|(handle, _)| handle)
            .collect();
        for (turn, handle) in (context.steps..).zip(moving) {
            let rigid = &physics.bodies[handle];
            let Some(collider) = rigid.colliders().first().map(|&it| &physics.colliders[it]) else {
                continue;
            };
            let body = physics::body_of(collider).and_then(|id| bodies.get(&id));
            let (hull, lift) = match body {
                Some(body) => (body.design().rig().bounds, VEHICLE_LIFT),
                None => {
                    let pose = collider.position_wrt_parent().copied().unwrap_or_default();
                    let hull = collider.shape().compute_aabb(&pose);
                    let [min, max] = [hull.mins, hull.maxs].map(|corner| from_glam(corner).into());
                    (Aabb { min, max }, (WATER_DENSITY / collider.density()).min(MOST_LIFT))
                }
            };
            let motion = Motion::of(rigid);
            let bounds = hull.transformed(&motion.pose.to_homogeneous());
            let Some(level) = waters.level(&bounds) else { continue };
            if body.is_none() && bounds.max.y > level && turn.is_multiple_of(2 * TURN_STEPS) {
                let center = Point3::new(bounds.center().x, level, bounds.center().z);
                waters.disturb(
                    center,
                    bounds.radius() / 2.0,
                    motion.velocity.norm(),
                    context.time(),
                );
            }
            push(&mut physics.bodies[handle], &motion, &hull, level, lift);
        }
    }

    /// Rinses the bodies that are in water, and makes their wakes and spray.
    pub(super) fn wade(&mut self) {
        let Self { waters, bodies, context, .. } = self;
        if waters.bodies.is_empty() {
            return;
        }
        let time = context.time();
        let dead =
            waters.ripples.partition_point(|it| time - it.born > f64::from(Ripple::LIFETIME));
        waters.ripples.drain(..dead.max(waters.ripples.len().saturating_sub(MOST_RIPPLES)));
        for (id, body) in bodies {
            if !(context.steps + u64::from(id.0)).is_multiple_of(TURN_STEPS) {
                continue;
            }
            let (pose, hull) = (body.motion.pose, body.design().rig().bounds);
            let bounds = hull.transformed(&pose.to_homogeneous());
            let Some(level) = waters.level(&bounds) else { continue };
            body.dirt.soak(&pose, level, TURN_STEPS as f32 * STEP);
            let size = hull.size();
            for corner in [[1.0, 1.0], [-1.0, 1.0], [1.0, -1.0], [-1.0, -1.0]] {
                let offset =
                    Vector3::new(0.42 * corner[0] * size.x, 0.0, 0.33 * corner[1] * size.z);
                let mut place = pose * (hull.center() + offset);
                let breaks_surface = (place.y - level).abs() < size.y / 2.0;
                place.y = level;
                let speed = body.motion.velocity_at(place).norm();
                if breaks_surface {
                    waters.disturb(place, 0.3 * size.x, speed, time);
                }
                if breaks_surface && speed > SPRAY_SPEED {
                    context.request(spray(body, place, corner[0]), "splash");
                }
            }
        }
    }
}

/// Pushes on each eighth of a box by how much of it is under, so that it also rights itself.
fn push(rigid: &mut RigidBody, motion: &Motion, hull: &Aabb, level: f32, lift: f32) {
    let cell = hull.size() / 2.0;
    let cell_height =
        motion.pose.inverse_transform_vector(&Vector3::y()).abs().dot(&cell).max(0.02);
    let (mut acceleration, mut turning) = (Vector3::zeros(), Vector3::zeros());
    for index in 0..8 {
        let side = Vector3::from_fn(|axis, _| (index >> axis & 1) as f32 - 0.5);
        let offset = motion.pose * side.component_mul(&cell);
        let point = motion.pose * hull.center() + offset;
        let under = ((level - point.y) / cell_height + 0.5).clamp(0.0, 1.0) / 8.0;
        let velocity = motion.velocity + motion.spin.cross(&offset);
        let drag =
            ((DRAG + DRAG_PER_SPEED * velocity.norm()) * lift / VEHICLE_LIFT).min(0.5 / STEP);
        let share = (Vector3::y() * GRAVITY * lift - velocity * drag) * under;
        acceleration += share;
        turning += offset.cross(&share);
    }
    let impulse = rigid.mass() * STEP;
    rigid.apply_impulse(to_glam(acceleration * impulse), false);
    rigid.apply_torque_impulse(to_glam(turning * impulse), false);
}

/// Up and outwards from one side of a body.
fn spray(body: &Body, place: Point3<f32>, side: f32) -> Request {
    let speed = body.velocity().norm();
    let normal = (Vector3::y() + body.motion.pose * Vector3::x() * 0.7 * side).normalize();
    Request {
        source: Some(body.id()),
        speed,
        strength: (speed / 6.0).min(2.0),
        velocity: body.velocity().component_mul(&Vector3::new(1.0, 0.0, 1.0)),
        duration: TURN_STEPS as f32 * STEP,
        ..Request::custom("splash", place, normal)
    }
}

//! Turns the solver's contacts into dents and scratches.

use std::collections::BTreeMap;

use nalgebra::{Isometry3, Point3, Vector3};
use rapier3d::prelude::{Collider, ColliderHandle, ContactPair};

use super::World;
use crate::damage::Scrape;
use crate::physics::{self, DEBRIS, GRAVITY, Physics, Ray, from_glam, to_glam};
use crate::{Blow, BodyId, Face, MAX_SPEED, STEP, Touch};

/// A rigid contact stops a car within one step, where real metal takes a tenth of a second. So
/// a hard crash hands back this share of its speed, and the car runs on into the room that its
/// dent has made.
const FOLLOW_THROUGH: f32 = 0.3;
/// The closing speed from which a crash follows through, in m/s.
const HARD_CRASH: f32 = 6.0;
/// Slower sliding leaves no scratch, in m/s.
const SCRAPE_SPEED: f32 = 0.4;

/// Bodies that overlap by more than this many metres, beyond what their closing speed covers in
/// [`OVERLAP_STEPS`], were put there, as by a spawn. Pushing them apart is no crash.
const OVERLAP: f32 = 0.03;
const OVERLAP_STEPS: f32 = 3.0;

/// All that two colliders did to each other in one step, in world space.
struct Impact {
    sides: [Side; 2],
    /// From the first side into the second.
    normal: Vector3<f32>,
    impulse: f32,
    /// The first side's velocity against the second, before the step.
    velocity: Vector3<f32>,
}

#[derive(Clone, Copy)]
struct Side {
    collider: ColliderHandle,
    body: Option<BodyId>,
    point: Point3<f32>,
}

/// What one step's contacts will do to one body.
#[derive(Default)]
pub(super) struct Harms {
    pub scrapes: Vec<Scrape>,
    pub collisions: Vec<Collision>,
}

/// An impact that will dent one of its sides, in world space.
pub(super) struct Collision {
    point: Point3<f32>,
    inward: Vector3<f32>,
    speed: f32,
    obstacle: Side,
}

impl Collision {
    /// What it does to a body that is at `pose`.
    pub fn blow(&self, pose: &Isometry3<f32>, physics: &Physics) -> Blow {
        let direction = pose.inverse_transform_vector(&self.inward);
        let axes = Face::axes(&direction).map(|axis| pose * axis);
        let Side { collider, point, .. } = self.obstacle;
        let face = measure_face(&physics.colliders[collider], point, self.inward, axes);
        Blow {
            point: pose.inverse_transform_point(&self.point),
            direction,
            speed: self.speed,
            face,
        }
    }
}

impl World {
    /// What the contacts of the step just taken will do. Bodies must still have their motion from
    /// before it.
    pub(super) fn harms(&mut self) -> BTreeMap<BodyId, Harms> {
        let mut harms = BTreeMap::new();
        if self.context.settings.body.contact_damage {
            self.impacts().iter().for_each(|impact| self.apply(impact, &mut harms));
        }
        harms
    }

    fn impacts(&self) -> Vec<Impact> {
        let pairs = self.physics.narrow_phase.contact_pairs();
        pairs
            .filter(|pair| pair.has_any_active_contact())
            .filter_map(|pair| self.impact(pair))
            .collect()
    }

    fn impact(&self, pair: &ContactPair) -> Option<Impact> {
        let handles = [pair.collider1, pair.collider2];
        let colliders =
            [self.physics.colliders.get(handles[0])?, self.physics.colliders.get(handles[1])?];
        let is_awake =
            |it: &&Collider| it.parent().is_some_and(|it| !self.physics.bodies[it].is_sleeping());
        let is_debris = |it: &&Collider| it.collision_groups().memberships == DEBRIS;
        if colliders.iter().any(is_debris) || !colliders.iter().any(is_awake) {
            return None;
        }
        let (mut points, mut weight) = ([Vector3::zeros(); 2], 0.0);
        for manifold in pair.solver_manifolds() {
            for contact in &manifold.data.solver_contacts {
                let impulse = manifold
                    .points
                    .get(contact.contact_indices()[0] as usize)?
                    .data
                    .impulse
                    .max(0.0);
                let (first, second) =
                    manifold.data.solver_contact_world_points(contact, &self.physics.bodies);
                points[0] += from_glam(first) * impulse;
                points[1] += from_glam(second) * impulse;
                weight += impulse;
            }
        }
        let total = from_glam(pair.total_impulse());
        let normal = total.try_normalize(1e-3).filter(|_| weight > 0.0)?;
        let sides = [0, 1].map(|side| Side {
            collider: handles[side],
            body: physics::body_of(colliders[side]),
            point: (points[side] / weight).into(),
        });
        let [first, second] = sides.map(|side| {
            side.body.map_or(Vector3::zeros(), |id| self.bodies[&id].motion.velocity_at(side.point))
        });
        let depth = pair.find_deepest_contact().map_or(0.0, |(_, contact)| -contact.dist);
        let closed = (first - second).dot(&normal).max(0.0) * OVERLAP_STEPS * STEP;
        let impact = Impact { sides, normal, impulse: total.norm(), velocity: first - second };
        (depth < OVERLAP + closed).then_some(impact)
    }

    fn apply(&mut self, impact: &Impact, harms: &mut BTreeMap<BodyId, Harms>) {
        let closing = impact.velocity.dot(&impact.normal);
        let yields = |id: BodyId| self.bodies[&id].can_rebuild(&self.context);
        let follows =
            closing > HARD_CRASH && impact.sides.iter().filter_map(|it| it.body).any(yields);
        let returned = if follows { FOLLOW_THROUGH } else { 0.0 };
        let [first, second] = impact.sides;
        for (own, other, sign) in [(first, second, -1.0), (second, first, 1.0)] {
            let Some(id) = own.body else { continue };
            let harms = harms.entry(id).or_default();
            harms.scrapes.extend(self.scrape(id, impact, own));
            let (point, inward) = (own.point, impact.normal * sign);
            let speed = self.blow_speed(id, impact, other, returned);
            harms.collisions.extend(speed.map(|speed| Collision {
                point,
                inward,
                speed,
                obstacle: other,
            }));
            if follows {
                let push = to_glam(impact.normal * (-sign * returned * impact.impulse));
                let rigid = &mut self.physics.bodies[self.bodies[&id].handle];
                rigid.apply_impulse_at_point(push, to_glam(own.point), true);
            }
        }
    }

    /// What sliding does to one side of an impact, which throws its sparks at once.
    fn scrape(&mut self, id: BodyId, impact: &Impact, own: Side) -> Option<Scrape> {
        let sliding = impact.velocity - impact.normal * impact.velocity.dot(&impact.normal);
        let body = (sliding.norm() > SCRAPE_SPEED).then(|| &self.bodies[&id])?;
        let pose = physics::from_pose(self.physics.bodies[body.handle].position());
        let (point, slide) = (
            pose.inverse_transform_point(&own.point),
            pose.inverse_transform_vector(&sliding) * STEP,
        );
        let load = impact.impulse / (body.design().rig().handling.mass * GRAVITY * STEP);
        Scrape::new(point, slide, load)
            .inspect(|_| body.throw_sparks(point, slide, &mut self.context))
    }

    /// The speed of the blow that one side of an impact takes, if that dents it.
    fn blow_speed(
        &mut self,
        id: BodyId,
        impact: &Impact,
        other: Side,
        returned: f32,
    ) -> Option<f32> {
        let body = self.bodies.get_mut(&id)?;
        let speed_change = impact.impulse / body.design().rig().handling.mass;
        let closing = impact.velocity.dot(&impact.normal);
        // Two bodies share the energy. A blow off the centre takes more than its change of speed shows.
        let share = if other.body.is_some() { 0.5 } else { 1.0 };
        let speed =
            (speed_change * speed_change.max(share * closing) * (1.0 - returned * returned)).sqrt();
        let (slot, _) = other.collider.into_raw_parts();
        let touch =
            Touch { other: slot.into(), impulse: impact.impulse, speed: impact.velocity.norm() };
        let is_admitted =
            body.gate.admits(touch, self.context.time(), STEP, &self.context.settings.contact);
        let dents = is_admitted && speed > body.profile(&self.context.default_profile).yield_speed;
        dents.then_some(speed.min(MAX_SPEED))
    }
}

/// Feels along an obstacle from a point on it for how far its face reaches: a wall flattens a
/// nose, whereas a post buries itself in it.
fn measure_face(
    obstacle: &Collider,
    point: Point3<f32>,
    normal: Vector3<f32>,
    axes: [Vector3<f32>; 2],
) -> Face {
    const STAND_OFF: f32 = 0.3;
    const RELIEF: f32 = 0.2;
    let reach = |along: Vector3<f32>| {
        let is_face = |distance: &f32| {
            let ray =
                Ray { origin: point + along * *distance + normal * STAND_OFF, direction: -normal };
            obstacle.shape().intersects_ray(obstacle.position(), &ray.into(), STAND_OFF + RELIEF)
        };
        [0.3, 0.7, 1.2, 2.0].into_iter().take_while(is_face).last().unwrap_or(0.08)
    };
    let [across, up] = axes.map(|axis| [-reach(-axis), reach(axis)]);
    Face { across, up }
}

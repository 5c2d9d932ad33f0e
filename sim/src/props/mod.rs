//! Props that take hits, and break into rigid debris.

mod debris;
mod design;
mod hit;
mod ramming;
mod saving;

use std::sync::Arc;

use crumple_console::settings;
use crumple_content::Aabb;
use crumple_content::fx::EffectEvent;
use nalgebra::{Isometry3, Matrix4, Vector3};
use rapier3d::prelude::{Group, RigidBodyBuilder, RigidBodyHandle};
use xxhash_rust::xxh3::Xxh3;

pub(crate) use self::debris::Debris;
pub use self::design::PropDesign;
pub use self::hit::Hit;
pub(crate) use self::saving::PropSolver;
use crate::body::between;
use crate::physics::{self, GRAVITY, Motion, PROPS, Physics, Ray, from_glam, to_glam};
use crate::world::Context;
use crate::{BodyId, EffectSettings, EventKind, Request, STEP};

/// The seconds in which debris shrinks away.
const SHRINK_TIME: f32 = 0.5;
/// A prop stays exactly as it was placed while the solver moves it less than this, in metres.
const SETTLING: f32 = 0.004;

settings! {
    /// How much debris there is, and for how long.
    pub struct DebrisSettings {
        /// The most pieces of broken props. Beyond that the oldest are cleared, the smallest first.
        "Debris.MaxPieces" => max_pieces: u32 = 400, range(0.0, 100_000.0), sim();
        /// How long a broken prop's pieces last. 0: until the budget clears them.
        "Debris.Lifetime" => lifetime: f32 = 30.0, range(0.0, 86_400.0), unit("s"), sim();
    }
}

/// A breakable prop in a world. It keeps its id once it is broken.
#[derive(Clone)]
pub struct Prop {
    pub(crate) id: BodyId,
    pub(crate) design: Arc<PropDesign>,
    /// Whether it is fixed in place until it breaks.
    pub(crate) is_anchored: bool,
    /// Where it was placed, and is put back by a repair.
    pub(crate) home: Isometry3<f32>,
    pub(crate) motion: Motion,
    pub(crate) previous_pose: Isometry3<f32>,
    /// While it is intact.
    pub(crate) handle: Option<RigidBodyHandle>,
    pub(crate) damage: f32,
    pub(crate) last_hit: Option<Hit>,
    /// The steps at which it last ran into something, and at which it broke.
    pub(crate) bumped_at: Option<u64>,
    pub(crate) broken_at: Option<u64>,
    /// The largest first.
    pub(crate) debris: Vec<Debris>,
}

impl Prop {
    pub(crate) fn new(
        id: BodyId,
        design: Arc<PropDesign>,
        pose: Isometry3<f32>,
        is_anchored: bool,
        physics: &mut Physics,
    ) -> Self {
        let rigid =
            if is_anchored { RigidBodyBuilder::fixed() } else { RigidBodyBuilder::dynamic() };
        let collider = design.whole.collider().collision_groups(physics::groups(PROPS, Group::ALL));
        let (handle, _) = physics.insert(rigid.pose(physics::to_pose(&pose)), collider);
        let (velocity, spin) = Default::default();
        Self {
            id,
            is_anchored,
            home: pose,
            motion: Motion { pose, center_of_mass: pose * design.whole.center, velocity, spin },
            previous_pose: pose,
            handle: Some(handle),
            damage: 0.0,
            last_hit: None,
            bumped_at: None,
            broken_at: None,
            debris: Vec::new(),
            design,
        }
    }

    /// What names it.
    pub fn id(&self) -> BodyId {
        self.id
    }

    /// What it was made from.
    pub fn design(&self) -> &Arc<PropDesign> {
        &self.design
    }

    /// Where it is, or was when it broke. Its origin is under its middle.
    pub fn world_from_prop(&self) -> Isometry3<f32> {
        self.motion.pose
    }

    /// The box round it in the world, as it is or as it was when it broke.
    pub fn bounds(&self) -> Aabb {
        self.design.fractured().bounds.transformed(&self.motion.pose.to_homogeneous())
    }

    /// Whether it is fixed in place until it breaks.
    pub fn is_anchored(&self) -> bool {
        self.is_anchored
    }

    /// The damage that it can still take. It is 0 once it is broken.
    pub fn health(&self) -> f32 {
        (self.design.profile().health - self.damage).max(0.0)
    }

    /// Whether it has broken.
    pub fn is_broken(&self) -> bool {
        self.broken_at.is_some()
    }

    /// The middle and the velocity of each piece that is left.
    pub fn debris(&self) -> impl ExactSizeIterator<Item = (nalgebra::Point3<f32>, Vector3<f32>)> {
        self.debris.iter().map(|piece| (piece.motion.center_of_mass, piece.motion.velocity))
    }

    /// What is drawn at a moment of the latest step: the whole, or else each piece that is left
    /// by its index among the design's fragments.
    pub(crate) fn placements(
        &self,
        blend: f32,
        context: &Context,
    ) -> impl Iterator<Item = (Option<usize>, Matrix4<f32>)> {
        let whole = self
            .handle
            .map(|_| (None, between(self.previous_pose, self.motion.pose, blend).to_homogeneous()));
        let scale =
            ((self.time_left(context) + (1.0 - blend) * STEP) / SHRINK_TIME).clamp(0.01, 1.0);
        let pieces = self.debris.iter().map(move |piece| {
            let shrunk = Matrix4::new_nonuniform_scaling_wrt_point(
                &Vector3::repeat(scale),
                &self.design.pieces[piece.fragment].center,
            );
            (
                Some(piece.fragment),
                between(piece.previous_pose, piece.motion.pose, blend).to_homogeneous() * shrunk,
            )
        });
        whole.into_iter().chain(pieces)
    }

    /// The seconds until its debris is cleared.
    fn time_left(&self, context: &Context) -> f32 {
        let lifetime = context.settings.debris.lifetime;
        let age = self.broken_at.map(|step| context.steps.saturating_sub(step) as f32 * STEP);
        age.filter(|_| lifetime > 0.0).map_or(f32::INFINITY, |age| lifetime - age)
    }

    /// How far along a ray in the world it begins, if it is intact, and its normal there.
    pub(crate) fn cast(&self, ray: Ray) -> Option<(f32, Vector3<f32>)> {
        let (shape, pose) = (&self.design.surface, physics::to_pose(&self.motion.pose));
        let hit = shape
            .cast_ray_and_get_normal(&pose, &ray.into(), f32::MAX, true)
            .filter(|_| !self.is_broken())?;
        Some((
            hit.time_of_impact,
            from_glam(hit.normal).try_normalize(0.1).unwrap_or(-ray.direction),
        ))
    }

    /// Takes a hit while it is intact, and breaks if that is too much.
    pub(crate) fn strike(&mut self, hit: &Hit, physics: &mut Physics, context: &mut Context) {
        let Some(handle) = self.handle else { return };
        let profile = self.design.profile();
        // A vehicle meets the hull, which spans the air under a table.
        let nearest = self.design.surface.project_point(
            &physics::to_pose(&self.motion.pose),
            to_glam(hit.point),
            false,
        );
        let nearest = nalgebra::Point3::from(from_glam(nearest.point));
        let hit = &Hit {
            point: if (nearest - hit.point).norm() > 0.01 { nearest } else { hit.point },
            ..*hit
        };
        let is_heavy = hit.power >= profile.effects.heavy_power
            || hit.impulse >= profile.effects.heavy_impulse;
        self.request(
            hit.request(if is_heavy { EffectEvent::HeavyImpact } else { EffectEvent::LightImpact }),
            context,
        );
        self.damage += hit.power.damage();
        self.last_hit = Some(*hit);
        let breaks = self.damage >= profile.health;
        context.effects.sound(
            profile.sound,
            hit.point,
            hit.power.strength() * if breaks { 0.8 } else { 0.4 },
        );
        if breaks {
            self.request(hit.request(EffectEvent::Break), context);
            self.debris = self.scatter(hit, context.steps ^ u64::from(self.id.0) << 40);
            // What stood on it must wake, and fall.
            physics.bodies[handle].wake_up(true);
            physics.remove_body(handle);
            (self.handle, self.broken_at) = (None, Some(context.steps));
            context.report(self.id, EventKind::Broke);
        }
    }

    /// Asks for an effect, with what the prop knows of itself, and picks from its profile.
    pub(crate) fn request(&self, request: Request, context: &mut Context) {
        let (rules, world) = (&self.design.profile().effects, &context.settings.effects);
        let settings = EffectSettings {
            requests: world.requests && rules.requests,
            spawns: world.spawns && rules.spawn,
            ..*world
        };
        let appearance = self.design.fractured().appearance.clone();
        let request =
            Request { source: Some(self.id), bounds: self.bounds(), appearance, ..request };
        let (variations, time) = (rules.variations(request.event), context.time());
        context.effects.emit(request, variations, time, &settings);
    }

    pub(crate) fn set_velocity(&mut self, velocity: Vector3<f32>, physics: &mut Physics) {
        if let Some(handle) = self.handle.filter(|_| !self.is_anchored) {
            physics.bodies[handle].set_linvel(to_glam(velocity), true);
            self.motion.velocity = velocity;
        }
    }

    pub(crate) fn before_step(&mut self, physics: &mut Physics, context: &Context) {
        if self.time_left(context) <= 0.0 {
            self.keep_pieces(0, physics);
        }
        self.prepare_debris(physics, context.steps);
    }

    /// Takes the result of a step. A sudden stop is a hit.
    pub(crate) fn after_step(&mut self, physics: &mut Physics, context: &mut Context) {
        self.follow_debris(physics, context);
        self.previous_pose = self.motion.pose;
        let is_moving =
            |it: &RigidBodyHandle| !self.is_anchored && !physics.bodies[*it].is_sleeping();
        let Some(handle) = self.handle.filter(is_moving) else { return };
        let now = Motion::of(&physics.bodies[handle]);
        let has_stirred = (now.center_of_mass - self.motion.center_of_mass).norm() > SETTLING;
        if self.motion.pose == self.home && self.motion.velocity == Vector3::zeros() && !has_stirred
        {
            return;
        }
        let before = std::mem::replace(&mut self.motion, now);
        let change = self.motion.velocity - before.velocity + Vector3::y() * (GRAVITY * STEP);
        // On a client, corrections would read as blows.
        let can_be_hurt = self.can_be_bumped(context) && !context.is_guest();
        if let Some(power) = Hit::power_at(change.norm()).filter(|_| can_be_hurt) {
            let (normal, reach) = (-change.normalize(), self.design.fractured().bounds.radius());
            let from = self.motion.center_of_mass + normal * (2.0 * reach);
            let depth = self
                .cast(Ray { origin: from, direction: -normal })
                .map_or(reach, |(distance, _)| distance);
            let hit = Hit::new(from - normal * depth, normal, -normal, power);
            self.bumped_at = Some(context.steps);
            self.strike(
                &Hit {
                    speed: change.norm(),
                    impulse: change.norm() * self.design.whole.mass,
                    ..hit
                },
                physics,
                context,
            );
        }
    }

    pub(crate) fn keep_pieces(&mut self, count: usize, physics: &mut Physics) {
        self.debris.drain(count.min(self.debris.len())..).for_each(|piece| piece.remove(physics));
    }

    pub(crate) fn remove(mut self, physics: &mut Physics) {
        self.keep_pieces(0, physics);
        if let Some(handle) = self.handle {
            physics.remove_body(handle);
        }
    }

    pub(crate) fn hash_wear(&self, hasher: &mut Xxh3) {
        hasher.update(&self.id.0.to_le_bytes());
        hasher.update(&self.damage.to_le_bytes());
        hasher.update(&[self.is_broken().into()]);
    }

    pub(crate) fn hash(&self, hasher: &mut Xxh3) {
        self.hash_wear(hasher);
        for motion in self.debris.iter().map(|piece| &piece.motion).chain([&self.motion]) {
            let Motion { pose, velocity, spin, .. } = motion;
            for numbers in [
                pose.translation.vector.as_slice(),
                pose.rotation.coords.as_slice(),
                velocity.as_slice(),
                spin.as_slice(),
            ] {
                hasher.update(bytemuck::cast_slice(numbers));
            }
        }
    }
}

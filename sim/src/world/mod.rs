//! The world: bodies on scenery, moved in fixed steps.

mod aftermath;
mod context;
mod ground;
mod impacts;
mod moving;
mod placing;
mod props;
mod requests;
mod saving;
mod scenery;
mod sharing;
mod water;

use std::collections::BTreeMap;
use std::sync::Arc;

use crumple_content::Solid;
use crumple_content::rig::DeformProfile;
use nalgebra::{Point3, Vector3};
use xxhash_rust::xxh3::Xxh3;

pub(crate) use context::Context;
pub use context::{Event, EventKind};
use ground::Ground;
pub use ground::Rolling;
use scenery::Scenery;
pub use scenery::triangles_of;

use crate::damage::{Scrape, unit};
use crate::hull::Hull;
use crate::physics::{self, Physics, Ray};
use crate::save::schema::Action;
use crate::{
    Blow, Body, BodyId, Controls, Dent, Design, Dirt, Error, Face, MAX_SPEED, Prop, SimSettings,
};

/// How many steps make a second.
pub const STEPS_PER_SECOND: u32 = 60;
/// The length of a step, in seconds.
pub const STEP: f32 = 1.0 / STEPS_PER_SECOND as f32;
/// Further from the origin than this, in metres, floats are too coarse for a car.
pub const MAX_DISTANCE: f32 = 50_000.0;

/// Vehicles and props on solid scenery. The same calls give the same state, and a clone goes on
/// exactly as the original does.
#[derive(Clone)]
pub struct World {
    physics: Physics,
    scenery: Scenery,
    waters: water::Waters,
    ground: Ground,
    bodies: BTreeMap<BodyId, Body>,
    props: BTreeMap<BodyId, Prop>,
    spawned: u32,
    pub(crate) context: Context,
}

impl Default for World {
    fn default() -> Self {
        Self::new()
    }
}

impl World {
    /// A world with nothing in it but a floor at y = 0.
    pub fn new() -> Self {
        let (mut physics, mut scenery) = (Physics::default(), Scenery::default());
        scenery.replace(&[], &mut physics);
        Self {
            physics,
            scenery,
            waters: Default::default(),
            ground: Ground::default(),
            bodies: BTreeMap::new(),
            props: BTreeMap::new(),
            spawned: 0,
            context: Context::default(),
        }
    }

    /// Takes new settings. A world that has joined a server keeps that server's `sim` cvars.
    pub fn configure(&mut self, settings: SimSettings) {
        if settings == self.context.settings {
            return;
        }
        let before = self.rules();
        self.context.settings = settings;
        self.follow_rule_change(&before);
    }

    /// The settings in effect.
    pub fn settings(&self) -> &SimSettings {
        &self.context.settings
    }

    /// Sets the deform profile of the bodies whose rig names none.
    pub fn set_default_profile(&mut self, profile: DeformProfile) {
        if profile != self.context.default_profile {
            let before = self.rules();
            self.context.default_profile = profile;
            self.follow_rule_change(&before);
        }
    }

    /// The deform profile of the bodies whose rig names none.
    pub fn default_profile(&self) -> DeformProfile {
        self.context.default_profile
    }

    /// Replaces the scenery. The floor moves down to the lowest solid.
    pub fn set_solids(&mut self, solids: &[Solid]) {
        self.scenery.replace(solids, &mut self.physics);
        self.context.cut();
    }

    /// How many steps it has taken.
    pub fn steps(&self) -> u64 {
        self.context.steps
    }

    /// Simulated seconds.
    pub fn time(&self) -> f64 {
        self.context.time()
    }

    /// Moves time on by [`STEP`].
    pub fn step(&mut self) {
        self.context.effects.begin_frame();
        self.props_before_step();
        let Self { physics, bodies, context, .. } = self;
        for body in bodies.values_mut() {
            body.review_parts(physics, context);
            body.rebuild_collision(physics, context);
            body.ease(physics);
            body.push_on_wheels(physics);
        }
        bodies.values_mut().for_each(|body| body.land_collision(physics));
        self.float();

        self.step_solver();
        self.context.steps += 1;
        self.follow_step();

        let is_guest = self.context.is_guest();
        let Self { physics, bodies, context, .. } = self;
        let repair_delay =
            if is_guest { 0.0 } else { f64::from(context.settings.body.repair_delay) };
        for body in bodies.values_mut() {
            body.advance_parts(physics, context);
            body.flush_scrape(context);
            if repair_delay > 0.0
                && body.harmed_at.is_some_and(|at| context.time() - at >= repair_delay)
            {
                body.repair(physics, context);
            }
            if !context.settings.collision.defers() {
                body.review_parts(physics, context);
            }
            body.rebuild_collision(physics, context);
        }
        self.props_after_step();
        self.advance_dirt();
        self.wade();
    }

    /// Sets a new body at rest on the ground at or below `position`, turned by `yaw` radians about Y.
    pub fn spawn(
        &mut self,
        design: Arc<Design>,
        position: Point3<f32>,
        yaw: f32,
    ) -> Result<BodyId, Error> {
        check_place(position, yaw)?;
        self.check_host()?;
        self.context.cut();
        self.spawned += 1;
        let id = BodyId(self.spawned);
        let (pose, is_level) = self.scenery.set_down(design.rig(), position, yaw, &self.physics);
        let mut body = Body::new(id, design, pose, &mut self.physics, &self.context.settings);
        if !is_level {
            body.unpark(&mut self.physics);
        }
        self.bodies.insert(id, body);
        Ok(id)
    }

    /// Gives a body a new design. It keeps its motion, and its damage if the lattice is the same.
    pub fn refit(&mut self, id: BodyId, design: Arc<Design>) -> Result<(), Error> {
        self.check_host()?;
        let mut old = self.bodies.remove(&id).ok_or(Error::NoBody(id))?;
        self.context.cut();
        let mut body =
            Body::new(id, design, old.motion.pose, &mut self.physics, &self.context.settings);
        body.inherit(&mut old, &mut self.physics);
        old.remove(&mut self.physics);
        self.bodies.insert(id, body);
        Ok(())
    }

    /// Takes a body away, with its parts.
    pub fn remove(&mut self, id: BodyId) -> Result<(), Error> {
        self.check_host()?;
        self.body(id).map(drop).or_else(|_| self.prop(id).map(drop))?;
        self.discard(id);
        self.context.note(Action::Remove(id));
        Ok(())
    }

    pub(crate) fn discard(&mut self, id: BodyId) {
        self.remove_prop(id);
        if let Some(body) = self.bodies.remove(&id) {
            body.remove(&mut self.physics);
            self.context.effects.clear(id);
        }
    }

    /// Every body, oldest first.
    pub fn bodies(&self) -> impl Iterator<Item = &Body> {
        self.bodies.values()
    }

    /// One body.
    pub fn body(&self, id: BodyId) -> Result<&Body, Error> {
        self.bodies.get(&id).ok_or(self.missing(id))
    }

    fn body_mut(&mut self, id: BodyId) -> Result<(&mut Body, &mut Physics, &mut Context), Error> {
        let missing = self.missing(id);
        let body = self.bodies.get_mut(&id).ok_or(missing)?;
        Ok((body, &mut self.physics, &mut self.context))
    }

    /// A body's dirt on this machine. What is done to it here is neither recorded nor replicated.
    pub fn dirt_mut(&mut self, id: BodyId) -> Result<&mut Dirt, Error> {
        Ok(&mut self.body_mut(id)?.0.dirt)
    }

    /// Dents a body where a ray in its own space first meets it, as if it ran into a post at
    /// `speed`. The body stays put.
    pub fn hit(&mut self, id: BodyId, ray: Ray, speed: f32) -> Result<Dent, Error> {
        self.check_owner(id)?;
        let (body, physics, context) = self.body_mut(id)?;
        check_place(ray.origin, 0.0)?;
        let direction = unit(ray.direction)?;
        let distance = body.cast(Ray { direction, ..ray }).ok_or(Error::Miss(id))?;
        let point = ray.origin + direction * distance;
        let dent = body.strike(&Blow { point, direction, speed, face: Face::POST }, context)?;
        body.review_parts(physics, context);
        let (origin, direction) = (ray.origin.into(), ray.direction.into());
        context.note(Action::Hit { body: id, origin, direction, speed });
        Ok(dent)
    }

    /// Scratches a body's paint round a point of its own space, along a direction.
    pub fn scratch(
        &mut self,
        id: BodyId,
        point: Point3<f32>,
        along: Vector3<f32>,
    ) -> Result<(), Error> {
        const SLIDE: f32 = 0.045;
        self.check_owner(id)?;
        check_place(point, 0.0)?;
        let (body, _, context) = self.body_mut(id)?;
        let scrape = Scrape::new(point, unit(along)? * SLIDE, 1.5);
        if scrape.is_some_and(|scrape| body.rub(scrape, context)) {
            context.report(id, EventKind::Scratched(point));
        }
        context.note(Action::Scratch { body: id, point: point.into(), along: along.into() });
        Ok(())
    }

    /// The first body that a ray in the world meets, with the ray in that body's space.
    pub fn pick(&self, ray: Ray) -> Option<(BodyId, Ray)> {
        let direction = unit(ray.direction).ok()?;
        let hits = self.bodies().filter_map(|body| {
            let body_from_world = body.motion.pose.inverse();
            let ray = Ray {
                origin: body_from_world * ray.origin,
                direction: body_from_world * direction,
            };
            Some((body.cast(ray)?, body.id(), ray))
        });
        let props = self.props().filter_map(|prop| {
            let (distance, _) = prop.cast(Ray { direction, ..ray })?;
            let prop_from_world = prop.world_from_prop().inverse();
            Some((
                distance,
                prop.id(),
                Ray {
                    origin: prop_from_world * ray.origin,
                    direction: prop_from_world * direction,
                },
            ))
        });
        hits.chain(props).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, id, ray)| (id, ray))
    }

    /// Undoes a body's dents and scratches, and puts its parts back. Its dirt stays.
    pub fn repair(&mut self, id: BodyId) -> Result<(), Error> {
        if let Some(prop) = self.props.get(&id) {
            return self.renew_prop(id, prop.design().clone());
        }
        self.check_keeper(id)?;
        let (body, physics, context) = self.body_mut(id)?;
        body.repair(physics, context);
        context.note(Action::Repair(id));
        Ok(())
    }

    /// Sets a body's velocity, in the world.
    pub fn launch(&mut self, id: BodyId, velocity: Vector3<f32>) -> Result<(), Error> {
        if !(0.0..=MAX_SPEED).contains(&velocity.norm()) {
            return Err(Error::Speed(velocity.norm()));
        }
        if let Some(prop) = self.props.get_mut(&id).filter(|_| !self.context.is_guest()) {
            prop.set_velocity(velocity, &mut self.physics);
        } else {
            self.check_owner(id)?;
            let (body, physics, _) = self.body_mut(id)?;
            body.set_velocity(velocity, body.motion.spin, physics);
        }
        self.context.note(Action::Launch(id, velocity.into()));
        Ok(())
    }

    /// Holds a vehicle's controls until they are changed.
    pub fn drive(&mut self, id: BodyId, controls: Controls) -> Result<(), Error> {
        self.check_owner(id)?;
        let (body, physics, context) = self.body_mut(id)?;
        controls.check()?;
        if body.wheels().is_empty() {
            return Err(Error::NoWheels(id));
        }
        body.set_controls(controls, physics);
        context.note(Action::Drive(id, controls));
        Ok(())
    }

    /// Stands a body back on its wheels, as near to where it is as there is room, still, and facing the way it was.
    pub fn reset(&mut self, id: BodyId) -> Result<(), Error> {
        self.check_owner(id)?;
        self.context.note(Action::Reset(id));
        let body = self.body(id)?;
        let (position, nose) =
            (body.motion.pose.translation.vector, body.motion.pose * Vector3::z());
        let rig = body.design().rig();
        let pose =
            self.scenery.set_down_clear(rig, position.into(), nose.x.atan2(nose.z), &self.physics);
        let (body, physics, _) = self.body_mut(id)?;
        physics.bodies[body.handle].set_position(physics::to_pose(&pose), true);
        body.set_velocity(Vector3::zeros(), Vector3::zeros(), physics);
        Ok(())
    }

    /// The edges of each convex block that a body now collides with, in its own space.
    pub fn collision_edges(&self, id: BodyId) -> Result<Vec<Vec<[Point3<f32>; 2]>>, Error> {
        Ok(crate::hull::edges(self.physics.colliders[self.body(id)?.collider].shape()))
    }

    /// The memory that a body's dents, scratches, glass, dirt and collision take, and that which
    /// the parts that came off it take with theirs.
    pub fn damage_bytes(&self, id: BodyId) -> Result<[usize; 2], Error> {
        let body = self.body(id)?;
        let (hull, [own, fallen]) = (body.hull(&self.physics), body.damage_bytes());
        Ok([own + hull.map_or(0, Hull::bytes), fallen])
    }

    /// Takes what has happened since the last call, oldest first.
    pub fn take_events(&mut self) -> impl Iterator<Item = Event> + '_ {
        self.context.events.drain(..)
    }

    /// A hash of the time and of every body's motion, damage and parts. Dirt is left out.
    pub fn state_hash(&self) -> u64 {
        let mut hasher = Xxh3::new();
        hasher.update(&self.context.steps.to_le_bytes());
        self.bodies().for_each(|body| body.hash(&mut hasher));
        self.props().for_each(|prop| prop.hash(&mut hasher));
        hasher.digest()
    }
}

fn check_place(position: Point3<f32>, yaw: f32) -> Result<(), Error> {
    let is_sane = position.coords.norm() <= MAX_DISTANCE && yaw.abs() <= MAX_DISTANCE;
    if is_sane { Ok(()) } else { Err(Error::Position) }
}

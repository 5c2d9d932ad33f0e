//! A world's breakable props: placing and striking them, and keeping their debris within budget.

use std::collections::BTreeMap;
use std::sync::Arc;

use crumple_content::fx::Power;
use nalgebra::{Isometry3, Matrix4, Point3, Vector3};

use super::{World, check_place};
use crate::damage::unit;
use crate::physics::Ray;
use crate::save::schema::Action;
use crate::{BodyId, Error, EventKind, Hit, Prop, PropDesign};

/// A prop is set on another whose top is no further than this above the place given, in metres.
const STACKING: f32 = 0.02;

impl World {
    /// Sets a prop at rest on the ground, or on the prop, at or below `position`. An anchored one
    /// cannot be pushed about.
    pub fn place_prop(
        &mut self,
        design: Arc<PropDesign>,
        position: Point3<f32>,
        yaw: f32,
        is_anchored: bool,
    ) -> Result<BodyId, Error> {
        check_place(position, yaw)?;
        self.check_host()?;
        self.context.cut();
        self.spawned += 1;
        let (id, pose) = (BodyId(self.spawned), self.prop_pose(&design, position, yaw));
        self.props.insert(id, Prop::new(id, design, pose, is_anchored, &mut self.physics));
        Ok(id)
    }

    /// The pose of a prop that stands on the ground, or on the prop, at or below `position`.
    pub(super) fn prop_pose(
        &self,
        design: &PropDesign,
        position: Point3<f32>,
        yaw: f32,
    ) -> Isometry3<f32> {
        let bounds = design.fractured().bounds;
        let ray = Ray { origin: position + Vector3::y() * bounds.max.y, direction: -Vector3::y() };
        let ground =
            self.physics.probe(ray).map_or(self.scenery.floor(), |it| ray.origin.y - it.distance);
        let footprint = bounds
            .transformed(&Isometry3::new(position.coords, Vector3::y() * yaw).to_homogeneous());
        let below = self.props().filter(|it| !it.is_broken()).map(Prop::bounds).filter(|it| {
            it.max.y <= position.y + STACKING
                && it.min.xz() < footprint.max.xz()
                && footprint.min.xz() < it.max.xz()
        });
        // Rounding hides the ray's error.
        let height = below.map(|it| it.max.y).fold((ground * 1e4).round() / 1e4 + 0.0, f32::max);
        Isometry3::new(Vector3::new(position.x, height, position.z), Vector3::y() * yaw)
    }

    /// Every breakable prop, oldest first.
    pub fn props(&self) -> impl Iterator<Item = &Prop> {
        self.props.values()
    }

    /// One breakable prop.
    pub fn prop(&self, id: BodyId) -> Result<&Prop, Error> {
        self.props.get(&id).ok_or(if self.bodies.contains_key(&id) {
            Error::Unbreakable(id)
        } else {
            Error::NoBody(id)
        })
    }

    /// What is drawn of a prop at a moment of the latest step: the whole, or else each piece by its
    /// index among the design's fragments.
    pub fn prop_placements(
        &self,
        prop: &Prop,
        blend: f32,
    ) -> impl Iterator<Item = (Option<usize>, Matrix4<f32>)> {
        prop.placements(blend, &self.context)
    }

    /// The hit of this power where a ray in the world first meets a prop.
    pub fn aim_at_prop(&self, id: BodyId, ray: Ray, power: Power) -> Result<Hit, Error> {
        check_place(ray.origin, 0.0)?;
        let (prop, direction) = (self.intact_prop(id)?, unit(ray.direction)?);
        let (distance, normal) = prop.cast(Ray { direction, ..ray }).ok_or(Error::Miss(id))?;
        Ok(Hit::new(ray.origin + direction * distance, normal, direction, power))
    }

    /// Hits a prop, and says whether that broke it.
    pub fn strike(&mut self, id: BodyId, hit: Hit) -> Result<bool, Error> {
        self.check_host()?;
        self.intact_prop(id)?;
        check_place(hit.point, 0.0)?;
        let action = Action::Strike(id, hit.into());
        let speed = hit.velocity.norm() + hit.speed.abs();
        let hit = Hit { normal: unit(hit.normal)?, direction: unit(hit.direction)?, ..hit };
        (speed <= crate::MAX_SPEED).then_some(()).ok_or(Error::Speed(speed))?;
        let prop = self.props.get_mut(&id).ok_or(Error::NoBody(id))?;
        prop.strike(&hit, &mut self.physics, &mut self.context);
        let is_broken = prop.is_broken();
        self.keep_debris_budget();
        self.context.note(action);
        Ok(is_broken)
    }

    /// Makes a prop whole, where it was placed, from a design that may be new.
    pub fn renew_prop(&mut self, id: BodyId, design: Arc<PropDesign>) -> Result<(), Error> {
        let &Prop { home, is_anchored, .. } = self.prop(id)?;
        self.check_host()?;
        self.context.cut();
        self.remove_prop(id);
        self.props.insert(id, Prop::new(id, design, home, is_anchored, &mut self.physics));
        self.context.report(id, EventKind::Repaired);
        Ok(())
    }

    /// Says whether there was one.
    pub(super) fn remove_prop(&mut self, id: BodyId) -> bool {
        let Some(prop) = self.props.remove(&id) else { return false };
        prop.remove(&mut self.physics);
        self.context.effects.clear(id);
        true
    }

    pub(super) fn props_before_step(&mut self) {
        let Self { props, bodies, physics, context, .. } = self;
        for prop in props.values_mut().filter(|prop| !prop.is_broken()) {
            bodies.values_mut().for_each(|body| prop.meet(body, physics, context));
        }
        self.keep_debris_budget();
        self.props.values_mut().for_each(|prop| prop.before_step(&mut self.physics, &self.context));
    }

    pub(super) fn props_after_step(&mut self) {
        self.props
            .values_mut()
            .for_each(|prop| prop.after_step(&mut self.physics, &mut self.context));
        self.keep_debris_budget();
    }

    /// Why an id is not that of a vehicle.
    pub(super) fn missing(&self, id: BodyId) -> Error {
        if self.props.contains_key(&id) { Error::Breakable(id) } else { Error::NoBody(id) }
    }

    fn intact_prop(&self, id: BodyId) -> Result<&Prop, Error> {
        self.prop(id)
            .and_then(|prop| if prop.is_broken() { Err(Error::Broken(id)) } else { Ok(prop) })
    }

    /// The newest debris has first claim. Props that broke in one step share alike.
    fn keep_debris_budget(&mut self) {
        let mut room = self.context.settings.debris.max_pieces as usize;
        if self.props().map(|prop| prop.debris.len()).sum::<usize>() <= room {
            return;
        }
        let mut by_step: BTreeMap<Option<u64>, Vec<&mut Prop>> = BTreeMap::new();
        self.props
            .values_mut()
            .for_each(|prop| by_step.entry(prop.broken_at).or_default().push(prop));
        for mut props in by_step.into_values().rev() {
            props.sort_by_key(|prop| prop.debris.len());
            for (waiting, prop) in (1..=props.len()).rev().zip(props) {
                prop.keep_pieces(room / waiting, &mut self.physics);
                room -= prop.debris.len();
            }
        }
    }
}

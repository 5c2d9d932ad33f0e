//! Damage to a body, and what follows from it: bent mounts, loose parts and new collision.

use std::sync::{Arc, OnceLock};

use crumple_content::rig::{DeformProfile, Role};
use nalgebra::{Point3, Vector3};
use rapier3d::prelude::SharedShape;

use super::Body;
use crate::damage::Scrape;
use crate::hull::Build;
use crate::net::Change;
use crate::parts::{Hold, Mounted, PartState};
use crate::physics::{Motion, Physics, Ray};
use crate::world::Context;
use crate::{Blow, CollisionSettings, Dent, Error, EventKind};

impl Body {
    /// Where a ray in its own space first meets it: as it was undamaged, and as it is now.
    pub fn touch(&self, ray: Ray) -> Option<[Point3<f32>; 2]> {
        let direction = crate::damage::unit(ray.direction).ok()?;
        let point = ray.origin + direction * self.cast(Ray { direction, ..ray })?;
        Some([self.damage.undeform(point), point])
    }

    /// How far along a ray, in the body's space, its dented surface begins.
    pub(crate) fn cast(&self, ray: Ray) -> Option<f32> {
        let is_there = |role| !matches!(role, Role::Part(part) if !self.parts[part].is_on_body());
        // The dented surface is met where the undamaged one meets a ray moved back by the dent.
        let (mut offset, mut found) = (Vector3::zeros(), None);
        for _ in 0..3 {
            let moved = Ray { origin: ray.origin - offset, ..ray };
            let Some(distance) = self.design.cast(moved, is_there) else { break };
            let rest = moved.origin + ray.direction * distance;
            let next = self.damage.offset(rest);
            let along = next.dot(&ray.direction);
            found = Some(distance + along);
            let aside = next - ray.direction * along;
            if (aside - std::mem::replace(&mut offset, aside)).norm() < 0.01 {
                break;
            }
        }
        found
    }

    pub(crate) fn strike(&mut self, blow: &Blow, context: &mut Context) -> Result<Dent, Error> {
        match context.share {
            Some(_) => self.strike_shared(blow, context),
            None => self.take_blow(blow, context),
        }
    }

    pub(super) fn take_blow(&mut self, blow: &Blow, context: &mut Context) -> Result<Dent, Error> {
        let profile = *self.profile(&context.default_profile);
        let rest = self.damage.undeform(blow.point);
        let dent = self.damage.strike(blow, &profile)?;
        if dent.depth > 0.0 {
            self.harmed_at = Some(context.time());
            self.note_dent(dent.depth);
            context.report(self.id, EventKind::Dented(dent));
        }
        self.break_things((blow, rest), dent, context);
        Ok(dent)
    }

    pub(crate) fn scrape(
        &mut self,
        point: Point3<f32>,
        slide: Vector3<f32>,
        load: f32,
        context: &mut Context,
    ) {
        let Some(scrape) = Scrape::new(point, slide, load) else { return };
        self.throw_sparks(point, slide, context);
        match context.share {
            Some(_) if self.link.is_remote => {}
            Some(_) => self.gather_scrape(scrape, context),
            None => self.take_scrape(scrape, context),
        }
    }

    pub(super) fn take_scrape(&mut self, scrape: Scrape, context: &mut Context) {
        let profile = *self.profile(&context.default_profile);
        if self.damage.scratch(scrape, &profile) {
            self.harmed_at = Some(context.time());
            context.report(self.id, EventKind::Scratched(scrape.point));
        }
    }

    pub(super) fn note_dent(&mut self, depth: f32) {
        self.stale_by += depth;
        self.needs_review = true;
        for (state, wheel) in self.chassis.wheels.iter_mut().zip(&self.design.rig().wheels) {
            state.follow_mount(wheel, &self.damage);
        }
    }

    /// The part of a repair that needs no physics.
    pub(super) fn mend(&mut self) {
        self.damage.repair();
        self.glass.repair();
    }

    pub(crate) fn repair(&mut self, physics: &mut Physics, context: &mut Context) {
        self.mend();
        self.report(Change::Repair, context);
        context.effects.clear(self.id);
        self.note_dent(0.0);
        self.parts.iter_mut().for_each(|part| part.reset(physics));
        (self.stale_by, self.built_at, self.needs_cut) = (0.0, f64::NEG_INFINITY, false);
        (self.build, self.harmed_at) = (None, None);
        physics.colliders[self.collider].set_shape(self.design.hull.clone());
        if !self.is_parked {
            self.unpark(physics);
        }
        context.report(self.id, EventKind::Repaired);
    }

    /// Loosens or tears off the parts that have been dented since the last review.
    pub(crate) fn review_parts(&mut self, physics: &mut Physics, context: &mut Context) {
        if std::mem::take(&mut self.needs_review) {
            self.change_parts(context, |mounted, state| mounted.review(state, physics));
        }
    }

    pub(crate) fn advance_parts(
        &mut self,
        before: &Motion,
        physics: &mut Physics,
        context: &mut Context,
    ) {
        self.change_parts(context, |mounted, state| mounted.advance(state, before, physics));
    }

    fn change_parts(
        &mut self,
        context: &mut Context,
        mut change: impl FnMut(Mounted, &mut PartState),
    ) {
        let mut parts = std::mem::take(&mut self.parts);
        for (index, state) in parts.iter_mut().enumerate() {
            let (hold, was_on_body) = (state.hold(), state.is_on_body());
            change(self.mounted(index, context), state);
            if state.hold() == Hold::Loose && hold == Hold::Firm {
                context.report(self.id, EventKind::PartLoosened(index));
                self.report(Change::Loosen(index as u8), context);
            } else if state.hold() != hold {
                self.report(Change::Tear(index as u8), context);
            }
            if was_on_body && !state.is_on_body() {
                self.needs_cut = true;
                context.report(self.id, EventKind::PartDetached(index));
            }
        }
        self.parts = parts;
    }

    pub(super) fn mounted<'a>(&'a self, part: usize, context: &'a Context) -> Mounted<'a> {
        Mounted {
            part: &self.design.rig().parts[part],
            shape: &self.design.parts[part],
            damage: &self.damage,
            body: self.handle,
            motion: &self.motion,
            deforms_collision: self.deforms_collision(&context.default_profile),
            is_remote: self.link.is_remote,
            settings: &context.settings.parts,
        }
    }

    fn deforms_collision(&self, default: &DeformProfile) -> bool {
        self.may_deform_collision && self.profile(default).deform_collision
    }

    /// Whether a deep enough dent now would reach its collision before the next step.
    pub(crate) fn can_rebuild(&self, context: &Context) -> bool {
        let pause = f64::from(context.settings.collision.rebuild_pause);
        self.deforms_collision(&context.default_profile) && context.time() - self.built_at >= pause
    }

    /// Starts to build its collision again if that is due, and finishes unless builds are deferred.
    pub(crate) fn rebuild_collision(&mut self, physics: &mut Physics, context: &Context) {
        let settings = &context.settings.collision;
        let is_stale = self.stale_by > 0.0 && self.stale_by * 100.0 >= settings.rebuild_distance;
        // A part that has left must not wait out the pause inside the old shape.
        let is_cut = self.needs_cut && self.deforms_collision(&context.default_profile);
        if !(is_cut || is_stale && self.can_rebuild(context)) {
            return;
        }
        (self.stale_by, self.built_at, self.needs_cut) = (0.0, context.time(), false);
        let build = Arc::new(self.plan_build(settings.clone(), OnceLock::new()));
        self.build = Some(Arc::clone(&build));
        if settings.defers() {
            rayon::spawn(move || _ = build.shape());
        } else {
            self.land_collision(physics);
        }
    }

    pub(super) fn plan_build(
        &self,
        settings: CollisionSettings,
        shape: OnceLock<SharedShape>,
    ) -> Build {
        let torn = (0..self.parts.len()).filter(|&part| !self.parts[part].is_on_body()).collect();
        Build {
            design: Arc::clone(&self.design),
            damage: self.damage.clone(),
            torn,
            settings,
            shape,
        }
    }

    /// Puts a started build on the body, waiting for it if need be.
    pub(crate) fn land_collision(&mut self, physics: &mut Physics) {
        if let Some(build) = self.build.take() {
            physics.colliders[self.collider].set_shape(build.shape().clone());
        }
    }
}

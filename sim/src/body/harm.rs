//! Damage to a body, and what follows from it: bent mounts, loose parts and new collision.

use std::sync::{Arc, OnceLock};

use crumple_content::Aabb;
use crumple_content::rig::{DeformProfile, Role};
use nalgebra::{Point3, Vector3};
use rapier3d::prelude::SharedShape;

use super::Body;
use crate::damage::Scrape;
use crate::hull::{Build, Hull};
use crate::net::Change;
use crate::parts::{Hold, Mounted, PartState};
use crate::physics::{self, Motion, Physics, Ray};
use crate::world::Context;
use crate::{CollisionSettings, Damage, EventKind};

/// Slower than this, in m/s and radians a second, a body's loose parts feel for what is round them
/// only once in so many steps, until they touch something.
const CALM_SPEED: f32 = 2.0;
const CALM_STEPS: u64 = 4;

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

    /// Scratches its paint, and says whether that left a mark. In a shared world that waits for the report.
    pub(crate) fn rub(&mut self, scrape: Scrape, context: &Context) -> bool {
        match context.share {
            Some(_) if self.link.is_remote => {}
            Some(_) => self.gather_scrape(scrape, context),
            None => return self.take_scrape(scrape, context),
        }
        false
    }

    pub(super) fn take_scrape(&mut self, scrape: Scrape, context: &Context) -> bool {
        let profile = *self.profile(&context.default_profile);
        let is_marked = self.damage.scratch(scrape, &profile);
        if is_marked {
            self.harmed_at = Some(context.time());
        }
        is_marked
    }

    /// Follows a change of its dents that may be anywhere.
    pub(super) fn note_dent(&mut self, depth: f32) {
        let everywhere = Aabb { min: [f32::MIN; 3].into(), max: [f32::MAX; 3].into() };
        self.note_dent_within(depth, everywhere);
    }

    pub(super) fn note_dent_within(&mut self, depth: f32, moved: Aabb) {
        self.stale_by += depth;
        self.needs_review = true;
        for (bend, part) in self.bends.iter_mut().zip(&self.design.parts) {
            if part.meets(&moved) {
                *bend = part.bend(&self.damage);
            }
        }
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
        self.share_out_dirt();
        (self.stale_by, self.built_at, self.needs_cut) = (0.0, f64::NEG_INFINITY, false);
        (self.build, self.harmed_at) = (None, None);
        if self.hull(physics).is_some() && !self.link.is_remote {
            self.back_off(physics);
        }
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

    pub(crate) fn swinging_parts(&self) -> usize {
        self.parts.iter().filter(|part| matches!(part, PartState::Swinging(_))).count()
    }

    /// Swings its loose parts for a step, in which it went from `before` to its present motion.
    pub(crate) fn swing_parts(&mut self, before: &Motion, physics: &Physics, context: &Context) {
        let (mut parts, mut surroundings) = (std::mem::take(&mut self.parts), None);
        let is_calm =
            self.motion.velocity.norm() < CALM_SPEED && self.motion.spin.norm() < CALM_SPEED;
        let feels = !is_calm || (context.steps + u64::from(self.id.0)).is_multiple_of(CALM_STEPS);
        for (index, part) in parts.iter_mut().enumerate() {
            if let PartState::Swinging(swing) = part {
                self.mounted(index, context).swing(swing, before, feels, |ray, among| {
                    let others = physics::only(among).exclude_rigid_body(self.handle);
                    let near =
                        || physics.surroundings(&self.design.swept, &self.motion.pose, others);
                    surroundings.get_or_insert_with(near).probe(ray)
                });
            }
        }
        self.parts = parts;
    }

    /// Lets go of the parts that are due to fall, and follows those that have.
    pub(crate) fn advance_parts(&mut self, physics: &mut Physics, context: &mut Context) {
        if self.parts.iter().any(PartState::is_falling) {
            self.change_parts(context, |mounted, state| mounted.advance(state, physics));
        }
    }

    fn change_parts(
        &mut self,
        context: &mut Context,
        mut change: impl FnMut(Mounted, &mut PartState),
    ) {
        let (mut parts, mut has_shed) = (std::mem::take(&mut self.parts), false);
        for (index, state) in parts.iter_mut().enumerate() {
            let (hold, was_on_body) = (state.hold(), state.is_on_body());
            let had_own_grid = state.own_damage().is_some();
            change(self.mounted(index, context), state);
            has_shed |= had_own_grid != state.own_damage().is_some();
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
        if has_shed {
            self.share_out_dirt();
        }
    }

    /// Follows any change in which parts lie by themselves.
    pub(super) fn share_out_dirt(&mut self) {
        self.dirt.follow_parts(self.parts.iter().map(|it| it.own_damage().map(Damage::grid)));
    }

    /// Its collision, if that has followed dents.
    pub(crate) fn hull<'a>(&self, physics: &'a Physics) -> Option<&'a Hull> {
        physics.colliders[self.collider].shape().as_shape()
    }

    /// The memory that its dents, scratches, glass and dirt take, and that of its fallen parts.
    pub(crate) fn damage_bytes(&self) -> [usize; 2] {
        let panes = self.glass.0.iter().map(|it| size_of_val(it) + size_of_val(&it.cracks[..]));
        let fallen = self.parts.iter().enumerate().filter_map(|(index, part)| {
            Some(part.own_damage()?.bytes() + self.dirt.layers(Some(index)).bytes())
        });
        let lattice = self.damage.bytes() + self.dirt.layers(None).bytes();
        [lattice + panes.sum::<usize>() + size_of_val(&self.parts[..]), fallen.sum()]
    }

    pub(super) fn mounted<'a>(&'a self, part: usize, context: &'a Context) -> Mounted<'a> {
        Mounted {
            part: &self.design.rig().parts[part],
            shape: &self.design.parts[part],
            bend: self.bends[part],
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

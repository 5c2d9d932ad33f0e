//! One vehicle or prop in a world.

mod blows;
mod breakage;
mod harm;
mod room;
mod saving;
mod sharing;
mod view;

use std::sync::Arc;

use crumple_content::rig::DeformProfile;
use nalgebra::{Isometry3, Vector3};
use rapier3d::prelude::{
    ColliderBuilder, ColliderHandle, Group, MassProperties, RigidBodyBuilder, RigidBodyHandle,
};
use serde::{Deserialize, Serialize};

pub(crate) use blows::Struck;
pub(crate) use saving::{Audience, BodySolver};
use sharing::Link;
pub(crate) use view::between;
pub use view::{Placement, Tyre};

use crate::hull::Build;
use crate::parts::{Bend, PartState};
use crate::physics::{self, BODIES, Motion, Physics, to_glam};
use crate::wheels::Chassis;
use crate::{
    ContactGate, Controls, Damage, Design, Dirt, Glass, Grid, SimSettings, Spray, WheelState,
};

/// A parked body that is pushed harder than this, in m/s or metres, starts to move.
const NUDGE: f32 = 0.02;

/// Names a body for as long as its world lasts. The first is 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct BodyId(pub u32);

/// A vehicle or a prop.
#[derive(Clone)]
pub struct Body {
    id: BodyId,
    design: Arc<Design>,
    pub(crate) handle: RigidBodyHandle,
    pub(crate) collider: ColliderHandle,
    pub(crate) motion: Motion,
    /// Where it was a step ago.
    previous_pose: Isometry3<f32>,
    /// A parked body is weightless and so exactly still, until something moves it.
    is_parked: bool,
    pub(crate) chassis: Chassis,
    damage: Damage,
    pub(crate) dirt: Dirt,
    pub(crate) spray: Arc<Spray>,
    pub(crate) glass: Glass,
    pub(crate) parts: Vec<PartState>,
    pub(crate) gate: ContactGate,
    /// When it was last damaged.
    pub(crate) harmed_at: Option<f64>,
    /// What its dents have done to each part.
    bends: Vec<Bend>,
    /// Whether a dent may have loosened a part.
    needs_review: bool,
    /// Whether the project let collision follow dents when this body was made.
    may_deform_collision: bool,
    /// How far it has been dented since its collision was built, and when that was.
    stale_by: f32,
    built_at: f64,
    /// Whether a part has left since then.
    needs_cut: bool,
    build: Option<Arc<Build>>,
    pub(crate) link: Link,
}

impl Body {
    pub(crate) fn new(
        id: BodyId,
        design: Arc<Design>,
        pose: Isometry3<f32>,
        physics: &mut Physics,
        settings: &SimSettings,
    ) -> Self {
        let grid = Grid::new(design.rig().bounds, design.rig().lattice.resolution);
        let grid = grid.within_slot(settings.body.slot_width, settings.body.slot_height);
        Self::on_grid(id, design, (pose, grid), physics, settings)
    }

    fn on_grid(
        id: BodyId,
        design: Arc<Design>,
        (pose, grid): (Isometry3<f32>, Grid),
        physics: &mut Physics,
        settings: &SimSettings,
    ) -> Self {
        let rigid = RigidBodyBuilder::dynamic().pose(physics::to_pose(&pose)).angular_damping(0.1);
        let rigid = rigid.additional_mass_properties(design.mass_properties()).gravity_scale(0.0);
        let collider = ColliderBuilder::new(design.hull.clone()).friction(0.3);
        // Weightless, since the rig gives the mass. A density of 0 would weigh each new shape.
        let collider = collider.mass_properties(MassProperties::default());
        let collider = collider.collision_groups(physics::groups(BODIES, Group::ALL));
        let (handle, collider) = physics.insert(rigid, collider.user_data(id.0.into()));
        let physics = &mut **physics;
        physics.bodies[handle].recompute_mass_properties_from_colliders(&physics.colliders);

        let rig = design.rig();
        let spray = design.sprays.get(grid, &rig.wheels);
        Self {
            id,
            handle,
            collider,
            motion: Motion::of(&physics.bodies[handle]),
            previous_pose: pose,
            is_parked: true,
            chassis: Chassis {
                wheels: rig.wheels.iter().map(|it| WheelState::standing(rig, it, &pose)).collect(),
                ..Chassis::default()
            },
            damage: Damage::new(grid, rig.lattice.cabin, id.0.into()),
            dirt: Dirt::for_spray(&spray),
            spray,
            glass: Glass::new(rig.panes.len()),
            parts: vec![PartState::Attached; rig.parts.len()],
            gate: ContactGate::default(),
            harmed_at: None,
            bends: design.parts.iter().map(|part| Bend { depth: 0.0, pivot: part.pivot }).collect(),
            needs_review: false,
            may_deform_collision: settings.collision.deform,
            stale_by: 0.0,
            built_at: f64::NEG_INFINITY,
            needs_cut: false,
            build: None,
            link: Link::default(),
            design,
        }
    }

    /// Takes over the motion and the driver of the body that this one replaces, and its damage and
    /// dirt if they still fit.
    pub(crate) fn inherit(&mut self, old: &mut Self, physics: &mut Physics) {
        (self.chassis.controls, self.chassis.steering) =
            (old.chassis.controls, old.chassis.steering);
        if !old.is_parked {
            self.set_velocity(old.motion.velocity, old.motion.spin, physics);
        }
        self.link = old.link.clone();
        let fits = self.damage.grid() == old.damage.grid();
        self.damage.succeed(&old.damage, fits);
        self.dirt.succeed(&old.dirt, fits);
        if fits && self.glass.0.len() == old.glass.0.len() {
            self.glass = old.glass.clone();
        }
        if fits && self.parts.len() == old.parts.len() {
            std::mem::swap(&mut self.parts, &mut old.parts);
        }
        self.share_out_dirt();
        self.needs_cut = self.parts.iter().any(|part| !part.is_on_body());
        self.harmed_at = old.harmed_at.filter(|_| fits);
        self.note_dent(self.damage.max_dent());
    }

    pub(crate) fn remove(mut self, physics: &mut Physics) {
        self.parts.iter_mut().for_each(|part| part.reset(physics));
        physics.remove_body(self.handle);
    }

    pub(crate) fn profile<'a>(&'a self, default: &'a DeformProfile) -> &'a DeformProfile {
        self.design.rig().profile.as_ref().unwrap_or(default)
    }

    pub(crate) fn unpark(&mut self, physics: &mut Physics) {
        self.is_parked = false;
        let rigid = &mut physics.bodies[self.handle];
        rigid.set_gravity_scale(1.0, false);
        rigid.wake_up(true);
    }

    pub(crate) fn set_velocity(
        &mut self,
        velocity: Vector3<f32>,
        spin: Vector3<f32>,
        physics: &mut Physics,
    ) {
        self.unpark(physics);
        let rigid = &mut physics.bodies[self.handle];
        rigid.set_linvel(to_glam(velocity), true);
        rigid.set_angvel(to_glam(spin), true);
        self.motion = Motion::of(rigid);
        self.previous_pose = self.motion.pose;
    }

    pub(crate) fn set_controls(&mut self, controls: Controls, physics: &mut Physics) {
        if std::mem::replace(&mut self.chassis.controls, controls) != controls {
            self.unpark(physics);
        }
    }

    /// Hands the springs' and tyres' forces to the coming step.
    pub(crate) fn push_on_wheels(&mut self, physics: &mut Physics) {
        let is_driven = self.chassis.controls.throttle != 0.0;
        let is_asleep = physics.bodies[self.handle].is_sleeping() && !is_driven;
        if self.is_parked || is_asleep || self.chassis.wheels.is_empty() {
            return;
        }
        let [force, torque] = self.chassis.advance(self.design.rig(), &self.motion, physics);
        let rigid = &mut physics.bodies[self.handle];
        rigid.reset_forces(false);
        rigid.reset_torques(false);
        rigid.add_force(to_glam(force), is_driven);
        rigid.add_torque(to_glam(torque), false);
    }

    /// Takes the result of a step, and returns the motion before it.
    pub(crate) fn follow_physics(&mut self, physics: &mut Physics) -> Motion {
        let (before, now) = (self.motion, Motion::of(&physics.bodies[self.handle]));
        self.previous_pose = before.pose;
        let moved = now.center_of_mass - before.center_of_mass;
        if self.is_parked && [now.velocity, now.spin, moved].iter().any(|it| it.norm() > NUDGE) {
            self.unpark(physics);
        }
        if !self.is_parked {
            self.motion = now;
        }
        before
    }
}

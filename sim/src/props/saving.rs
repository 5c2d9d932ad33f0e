//! A prop to and from its saved state, and in a world that several machines share.

use std::sync::Arc;

use rapier3d::prelude::RigidBodyHandle;
use serde::{Deserialize, Serialize};

use super::{Debris, Hit, Prop, PropDesign};
use crate::body::{Audience, between};
use crate::net::{Drift, Moving};
use crate::physics::{self, Motion, Physics, to_glam};
use crate::save::schema::{Pose, Real, SavedProp};
use crate::world::Context;

/// What portable state leaves out of a prop.
#[derive(Serialize, Deserialize)]
pub(crate) struct PropSolver {
    handle: Option<RigidBodyHandle>,
    motion: Motion,
    debris: Vec<Debris>,
}

impl Prop {
    /// A peer is told neither where the files are kept nor where the pieces lie.
    pub(crate) fn to_saved(&self, audience: Audience) -> SavedProp {
        let is_private = audience == Audience::File;
        let debris = self.debris.iter().filter(|_| is_private);
        let public_names =
            || [self.design.fractured().model.name.clone(), "the server has it".into()];
        SavedProp {
            id: self.id,
            design: if is_private { self.design.names.clone() } else { public_names() },
            design_hash: self.design.hash(),
            is_anchored: self.is_anchored,
            home: Pose(self.home),
            motion: (&self.motion).into(),
            damage: Real::new(self.damage),
            bumped_at: self.bumped_at,
            broken_at: self.broken_at,
            debris: debris.map(|piece| (piece.fragment, (&piece.motion).into())).collect(),
        }
    }

    pub(crate) fn from_saved(
        saved: &SavedProp,
        design: Arc<PropDesign>,
        physics: &mut Physics,
        steps: u64,
    ) -> Self {
        let motion = saved.motion.about(design.whole.center);
        let mut prop = Self::new(saved.id, design, motion.pose, saved.is_anchored, physics);
        prop.set_motion(motion, physics);
        (prop.home, prop.damage) = (saved.home.0, saved.damage.into());
        [prop.bumped_at, prop.broken_at] =
            [saved.bumped_at, saved.broken_at].map(|it| it.map(|at| at.min(steps)));
        if let Some(handle) = prop.handle.take_if(|_| saved.broken_at.is_some()) {
            physics.remove_body(handle);
            let pieces = saved.debris.iter().filter_map(|(fragment, motion)| {
                Some(Debris::new(
                    *fragment,
                    motion.about(prop.design.pieces.get(*fragment)?.center),
                ))
            });
            prop.debris = pieces.collect();
        }
        prop
    }

    fn set_motion(&mut self, motion: Motion, physics: &mut Physics) {
        if let Some(handle) = self.handle.filter(|_| !self.is_anchored) {
            let rigid = &mut physics.bodies[handle];
            rigid.set_position(physics::to_pose(&motion.pose), true);
            rigid.set_linvel(to_glam(motion.velocity), true);
            rigid.set_angvel(to_glam(motion.spin), true);
            self.motion = motion;
        }
    }

    pub(crate) fn solver(&self) -> PropSolver {
        PropSolver { handle: self.handle, motion: self.motion, debris: self.debris.clone() }
    }

    /// Returns whether the snapshot fits this prop and `physics`.
    pub(crate) fn take_solver(&mut self, solver: PropSolver, physics: &Physics) -> bool {
        PropSolver { handle: self.handle, motion: self.motion, debris: self.debris } = solver;
        let mut handles =
            self.debris.iter().map(|piece| piece.handle).chain([self.handle]).flatten();
        handles.all(|handle| physics.bodies.contains(handle))
            && self.debris.iter().all(|piece| piece.fragment < self.design.pieces.len())
    }

    /// Goes halfway to where a report of this age, in seconds, says that it now is.
    pub(crate) fn follow(&mut self, moving: &Moving, age: f32, physics: &mut Physics) {
        let Some((pose, velocity, spin)) = moving.after(age) else { return };
        if !Drift::between(&self.motion.pose, &pose).is_slight() {
            let pose = between(self.motion.pose, pose, 0.5);
            self.set_motion(
                Motion { pose, center_of_mass: pose * self.design.whole.center, velocity, spin },
                physics,
            );
        }
    }

    /// Takes the server's hit, which left it with `damage`, unless it has foreseen as much.
    pub(crate) fn catch_up(
        &mut self,
        hit: &Hit,
        damage: f32,
        physics: &mut Physics,
        context: &mut Context,
    ) {
        let breaks = damage >= self.design.profile().health;
        if !self.is_broken() && self.damage < damage {
            self.damage = if breaks { damage } else { f32::NEG_INFINITY };
            self.strike(hit, physics, context);
            self.damage = damage;
        } else if breaks {
            self.damage = damage;
        }
    }

    /// Undoes the hits that the server never had, so that it is whole where it last was.
    pub(crate) fn roll_back(&mut self, damage: f32, physics: &mut Physics) {
        if self.is_broken() {
            let whole = Self::new(
                self.id,
                self.design.clone(),
                self.motion.pose,
                self.is_anchored,
                physics,
            );
            let whole = Self { home: self.home, ..whole };
            std::mem::replace(self, whole).remove(physics);
        }
        self.damage = damage;
    }
}

//! A body to and from its saved state.

use std::sync::Arc;

use crumple_content::Aabb;
use nalgebra::Point3;
use rapier3d::prelude::{ColliderHandle, RigidBodyHandle, SharedShape};
use serde::{Deserialize, Serialize};

use super::Body;
use crate::damage::{OFFSETS, Precision, SHARES};
use crate::hull::Hull;
use crate::parts::{Footing, PartState, Swing};
use crate::physics::{Motion, Physics};
use crate::save::encoding::{pack, unpack};
use crate::save::schema::{
    Marks, Real, SavedBody, SavedDirt, SavedGrid, SavedPane, SavedPart, SavedWheel,
};
use crate::wheels::Chassis;
use crate::world::Context;
use crate::{
    Coat, ContactGate, Crack, Damage, Design, FileError, Grid, Layers, MAX_CRACKS, PaneState,
};

const COVER: Precision = Precision(65535.0);
const RANKS: Precision = Precision(3.0);

/// Whom a body's state is for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Audience {
    File,
    /// It gives the parts that came off the body's own dents and dirt, which keeps it small.
    Peer,
}

/// What portable state leaves out of a body.
#[derive(Serialize, Deserialize)]
pub(crate) struct BodySolver {
    handle: RigidBodyHandle,
    collider: ColliderHandle,
    motion: Motion,
    chassis: Chassis,
    gate: ContactGate,
    needs_review: bool,
    may_deform_collision: bool,
    stale_by: f32,
    built_at: f64,
    needs_cut: bool,
    /// Its collision, and that which is about to land, if they have followed dents.
    hull: Option<Hull>,
    built: Option<Hull>,
    /// Those of the parts that swing, and of those that came off.
    swings: Vec<Swing>,
    footings: Vec<Footing>,
}

impl BodySolver {
    /// The shape that its collider lacks in rapier's own snapshot.
    pub fn take_hull(&mut self) -> Option<(ColliderHandle, SharedShape)> {
        Some((self.collider, SharedShape::new(self.hull.take()?)))
    }
}

impl Body {
    pub(crate) fn to_saved(&self, physics: &Physics, audience: Audience) -> SavedBody {
        let (rig, grid) = (self.design.rig(), self.damage.grid());
        let wheels = self.wheels().iter().zip(self.dirt.wheels()).map(|(wheel, coat)| SavedWheel {
            lift: Real::new(wheel.lift),
            steer: Real::new(wheel.steer),
            roll: Real::new(wheel.roll),
            roll_rate: Real::new(wheel.roll_rate),
            load: Real::new(wheel.load / 1000.0),
            dirt: [coat.cover, coat.ranks].map(Real::all),
        });
        let panes = rig.panes.iter().zip(&self.glass.0).filter(|it| *it.1 != PaneState::default());
        let panes = panes.map(|(pane, state)| SavedPane {
            name: pane.name.clone(),
            cracks: state
                .cracks
                .iter()
                .map(|it| Real::all(it.point.coords.push(it.radius)))
                .collect(),
            has_failed: state.has_failed,
            strain: Real::new(state.strain),
        });
        let parts = rig.parts.iter().enumerate().filter_map(|(index, part)| {
            Some((part.name.clone(), self.saved_part(index, physics, audience)?))
        });
        SavedBody {
            id: self.id,
            design: self.design.asset(),
            motion: (&self.motion).into(),
            is_parked: self.is_parked,
            controls: self.chassis.controls,
            steering: Real::new(self.chassis.steering),
            wheels: wheels.collect(),
            lattice: saved_grid(&grid).0,
            resolution: grid.resolution,
            marks: saved_marks(&self.damage),
            dirt: saved_dirt(self.dirt.layers(None)),
            harmed_at: self.harmed_at,
            panes: panes.collect(),
            parts: parts.collect(),
        }
    }

    fn saved_part(&self, index: usize, physics: &Physics, audience: Audience) -> Option<SavedPart> {
        Some(match &self.parts[index] {
            PartState::Attached => return None,
            PartState::Swinging(swing) if !swing.is_torn => {
                let [angle, rate, travel, age] =
                    Real::all([swing.angle, swing.rate, swing.travel, swing.age]);
                SavedPart::Swinging { angle, rate, travel, age }
            }
            PartState::Swinging(_) | PartState::Held => SavedPart::Held,
            PartState::Detached(debris) => SavedPart::Detached {
                motion: (&debris.motion(physics)).into(),
                age: Real::new(debris.age),
                looks: (audience == Audience::File).then(|| {
                    (saved_marks(&debris.damage), saved_dirt(self.dirt.layers(Some(index))))
                }),
                lattice: (audience == Audience::File).then(|| saved_grid(&debris.damage.grid())),
            },
            PartState::Gone => SavedPart::Gone,
        })
    }

    /// The design may have changed since: panes and parts go by name, and the lattice stays as saved.
    pub(crate) fn from_saved(
        saved: &SavedBody,
        design: Arc<Design>,
        physics: &mut Physics,
        context: &Context,
    ) -> Result<Self, FileError> {
        let grid = restored_grid((saved.lattice, saved.resolution))?;
        saved.controls.check().map_err(FileError::damaged)?;
        let Motion { pose, velocity, spin, .. } = saved.motion.about(Point3::origin());
        let mut body = Self::on_grid(saved.id, design, (pose, grid), physics, &context.settings);
        if !saved.is_parked {
            body.set_velocity(velocity, spin, physics);
        }
        body.damage = marked(&body.damage, grid, &saved.marks)?;
        body.dirt.set_layers(None, layers(&saved.dirt, &grid)?);
        body.restore_wheels(saved);
        saved.panes.iter().for_each(|pane| body.restore_pane(pane));
        for (name, part) in &saved.parts {
            let parts = body.design.rig().parts.iter().zip(&body.parts);
            let mut namesakes =
                parts.map(|(it, state)| it.name == *name && matches!(state, PartState::Attached));
            if let Some(index) = namesakes.position(|is_it| is_it) {
                body.parts[index] = body.restored_part(index, part, physics, context)?;
            }
        }
        body.share_out_dirt();
        body.harmed_at = saved.harmed_at;
        body.needs_cut = body.parts.iter().any(|part| !part.is_on_body());
        body.note_dent(body.damage.max_dent());
        Ok(body)
    }

    fn restore_wheels(&mut self, saved: &SavedBody) {
        self.chassis.controls = saved.controls;
        self.chassis.steering = f32::from(saved.steering).clamp(-1.0, 1.0);
        for (wheel, saved) in self.chassis.wheels.iter_mut().zip(&saved.wheels) {
            [wheel.lift, wheel.steer, wheel.roll, wheel.roll_rate] =
                Real::floats([saved.lift, saved.steer, saved.roll, saved.roll_rate]);
            wheel.load = f32::from(saved.load).max(0.0) * 1000.0;
            wheel.road = wheel.road.filter(|_| wheel.load > 0.0);
        }
        let coats = saved.wheels.iter().map(|wheel| wheel.dirt.map(Real::floats));
        self.dirt.set_wheels(coats.map(|[cover, ranks]| Coat { cover, ranks }));
    }

    fn restore_pane(&mut self, saved: &SavedPane) {
        let mut panes = self.design.rig().panes.iter().zip(&mut self.glass.0);
        let crack = |&[x, y, z, radius]: &[Real; 4]| Crack {
            point: Real::floats([x, y, z]),
            radius: radius.into(),
        };
        if let Some((_, state)) =
            panes.find(|it| it.0.name == saved.name && *it.1 == PaneState::default())
        {
            state.cracks = saved.cracks.iter().take(MAX_CRACKS).map(crack).collect();
            (state.has_failed, state.strain) = (saved.has_failed, saved.strain.into());
        }
    }

    fn restored_part(
        &mut self,
        index: usize,
        saved: &SavedPart,
        physics: &mut Physics,
        context: &Context,
    ) -> Result<PartState, FileError> {
        Ok(match saved {
            &SavedPart::Swinging { angle, rate, travel, age } => {
                let mut swing = Swing::ajar(&context.settings.parts);
                [swing.angle, swing.previous_angle, swing.rate, swing.travel, swing.age] =
                    Real::floats([angle, angle, rate, travel, age]);
                PartState::Swinging(swing)
            }
            SavedPart::Held => PartState::Held,
            SavedPart::Detached { motion: saved, age, looks, lattice } => {
                let mut damage = self.damage.clone();
                if let Some((marks, dirt)) = looks {
                    let grid = lattice.map_or(Ok(damage.grid()), restored_grid)?;
                    damage = marked(&damage, grid, marks)?;
                    self.dirt.set_layers(Some((index, grid)), layers(dirt, &grid)?);
                }
                let (mut mounted, motion) =
                    (self.mounted(index, context), saved.about(Point3::origin()));
                (mounted.damage, mounted.motion) = (&damage, &motion);
                let mut debris = mounted.debris(motion.pose, physics);
                debris.age = (*age).into();
                if looks.is_some() {
                    debris.damage = damage;
                }
                PartState::Detached(debris)
            }
            SavedPart::Gone => PartState::Gone,
        })
    }

    pub(crate) fn solver(&self, physics: &Physics) -> BodySolver {
        let (mut swings, mut footings) = (Vec::new(), Vec::new());
        for part in &self.parts {
            match part {
                PartState::Swinging(swing) => swings.push(*swing),
                PartState::Detached(debris) => footings.push(debris.footing),
                _ => {}
            }
        }
        let Self { handle, collider, motion, may_deform_collision, .. } = *self;
        BodySolver {
            handle,
            collider,
            motion,
            chassis: self.chassis.clone(),
            gate: self.gate.clone(),
            needs_review: self.needs_review,
            may_deform_collision,
            stale_by: self.stale_by,
            built_at: self.built_at,
            needs_cut: self.needs_cut,
            hull: self.hull(physics).cloned(),
            built: self.build.as_ref().and_then(|build| build.shape().as_shape().cloned()),
            swings,
            footings,
        }
    }

    /// Returns whether the snapshot fits this body and `physics`.
    pub(crate) fn take_solver(&mut self, solver: BodySolver, physics: &Physics) -> bool {
        let mut fits = physics.bodies.contains(solver.handle)
            && physics.colliders.contains(solver.collider)
            && solver.chassis.wheels.len() == self.chassis.wheels.len();
        let (mut swings, mut footings) = (solver.swings.into_iter(), solver.footings.into_iter());
        for part in &mut self.parts {
            fits &= match part {
                PartState::Swinging(swing) => swings.next().map(|it| *swing = it).is_some(),
                PartState::Detached(debris) => footings
                    .next()
                    .filter(|it| it.fits(physics))
                    .map(|it| debris.footing = it)
                    .is_some(),
                _ => true,
            };
        }
        (self.handle, self.collider, self.motion) = (solver.handle, solver.collider, solver.motion);
        (self.chassis, self.gate) = (solver.chassis, solver.gate);
        (self.needs_review, self.needs_cut) = (solver.needs_review, solver.needs_cut);
        (self.stale_by, self.built_at) = (solver.stale_by, solver.built_at);
        self.may_deform_collision = solver.may_deform_collision;
        self.build = solver.built.map(|hull| {
            Arc::new(self.plan_build(Default::default(), SharedShape::new(hull).into()))
        });
        fits
    }
}

fn saved_marks(damage: &Damage) -> Marks {
    Marks { dents: pack(damage.dents(), OFFSETS), scratches: pack(damage.scratches(), SHARES) }
}

fn marked(damage: &Damage, grid: Grid, marks: &Marks) -> Result<Damage, FileError> {
    let dents = unpack(&marks.dents, &grid, OFFSETS)?;
    Ok(damage.with_nodes(grid, dents, unpack(&marks.scratches, &grid, SHARES)?))
}

fn saved_grid(grid: &Grid) -> SavedGrid {
    ([grid.bounds.min, grid.bounds.max].map(Real::all), grid.resolution)
}

fn restored_grid((ends, resolution): SavedGrid) -> Result<Grid, FileError> {
    let [min, max] = ends.map(Real::floats);
    let grid = Grid::new(Aabb { min, max }, resolution);
    let is_sane = grid.cell().min() > 0.0 && grid.bounds.size().max() <= 1000.0;
    is_sane.then_some(grid).ok_or_else(|| FileError::damaged("a lattice has an impossible size"))
}

fn saved_dirt(layers: &Layers) -> SavedDirt {
    SavedDirt { cover: pack(&layers.cover, COVER), ranks: pack(&layers.ranks, RANKS) }
}

fn layers(saved: &SavedDirt, grid: &Grid) -> Result<Layers, FileError> {
    Ok(Layers {
        cover: unpack(&saved.cover, grid, COVER)?,
        ranks: unpack(&saved.ranks, grid, RANKS)?,
    })
}

//! A world to and from its saved state.

use std::collections::{BTreeMap, BTreeSet};
use std::panic::{self, AssertUnwindSafe};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Scenery, World};
use crate::body::{Audience, BodySolver};
use crate::physics::{self, Physics};
use crate::props::PropSolver;
use crate::save::encoding;
use crate::save::schema::{Action, Asset, Rules, SavedWorld};
use crate::{Body, Designs, Fidelity, FileError, Prop, Save};

/// Over a century, and far from overflowing.
const MAX_STEPS: u64 = 1 << 38;

/// All that portable state leaves out, but for the shapes of the scenery, which may be huge.
#[derive(Serialize, Deserialize)]
struct Snapshot {
    physics: Physics,
    scenery: Scenery,
    bodies: Vec<BodySolver>,
    props: Vec<PropSolver>,
}

impl World {
    pub(crate) fn to_saved(&self, scene: &str) -> SavedWorld {
        let bodies =
            self.bodies.par_iter().map(|(_, body)| body.to_saved(&self.physics, Audience::File));
        SavedWorld {
            scene: self.scene_asset(scene),
            steps: self.context.steps,
            spawned: self.spawned,
            rules: self.rules(),
            bodies: bodies.collect(),
            props: self.props().map(|prop| prop.to_saved(Audience::File)).collect(),
            state_hash: self.state_hash(),
        }
    }

    pub(crate) fn scene_asset(&self, name: &str) -> Asset {
        Asset { name: name.to_owned(), hash: self.scenery.hash }
    }

    /// Appends the snapshot to `bytes`.
    pub(crate) fn solver_snapshot(&self, bytes: Vec<u8>) -> Vec<u8> {
        let bodies = self.bodies().map(|body| body.solver(&self.physics)).collect();
        let snapshot = Snapshot {
            physics: self.physics.without_shapes(self.scenery.colliders()),
            scenery: self.scenery.clone(),
            bodies,
            props: self.props().map(Prop::solver).collect(),
        };
        postcard::to_extend(&snapshot, bytes).expect("plain data encodes")
    }

    pub(crate) fn rules(&self) -> Rules {
        let cvars = self.context.settings.shared_cvars();
        Rules { cvars, default_profile: self.context.default_profile }
    }

    pub(crate) fn obey(&mut self, rules: &Rules) -> Result<(), FileError> {
        let settings = self.context.settings.with_shared_cvars(&rules.cvars);
        self.context.settings = settings.map_err(FileError::damaged)?;
        self.context.default_profile = rules.default_profile;
        Ok(())
    }

    /// A client goes back to its server's rules, and a recording hears of new ones.
    pub(super) fn follow_rule_change(&mut self, before: &Rules) {
        let rules = self.rules();
        if rules != *before && !(self.context.is_guest() && self.obey(before).is_ok()) {
            self.context.note(Action::Configure(rules));
        }
    }

    /// Takes the time, the bodies and the `sim` settings of a save, or fails and changes nothing.
    /// Give the world the save's scenery first, and offer all of its [designs](Save::designs).
    pub fn restore(&mut self, save: &Save, designs: &Designs) -> Result<Fidelity, FileError> {
        let mut world = self.restored(&save.world, designs)?;
        let bodies = save
            .world
            .bodies
            .iter()
            .filter(|it| world.bodies[&it.id].design().asset() != it.design);
        let props = save
            .world
            .props
            .iter()
            .filter(|it| world.props[&it.id].design().hash() != it.design_hash);
        let changed = bodies.map(|it| &it.design.name).chain(props.map(|it| &it.design[0])).next();
        let obstacle = match (&save.solver, changed) {
            (_, Some(name)) => Some(format!("`{name}` has changed")),
            _ if save.world.scene.hash != self.scenery.hash => Some("the scene has changed".into()),
            (Some(solver), _) if world.take_solver(solver, save.world.state_hash) => None,
            (Some(_), _) => Some("its solver snapshot does not fit it".into()),
            (None, _) => Some("another release of Crumple wrote it".into()),
        };
        self.adopt(world);
        self.context.cut();
        Ok(obstacle.map_or(Fidelity::Exact, Fidelity::Portable))
    }

    /// Whether [`restore`](Self::restore) would succeed.
    pub fn check(save: &Save, designs: &Designs) -> Result<(), FileError> {
        Self::new().restored(&save.world, designs).map(drop)
    }

    fn restored(&self, saved: &SavedWorld, designs: &Designs) -> Result<Self, FileError> {
        let mut world = self.emptied();
        world.obey(&saved.rules)?;
        world.context.has_snapshot = false;
        (world.context.steps, world.spawned) = (saved.steps, saved.spawned);
        let mut ids = BTreeSet::new();
        let mut all = saved.bodies.iter().map(|it| it.id).chain(saved.props.iter().map(|it| it.id));
        if !all.all(|id| id.0 <= saved.spawned && ids.insert(id)) {
            return Err(FileError::damaged("a body has an impossible id"));
        }
        for body in &saved.bodies {
            let design = designs.body(&body.design.name)?;
            world.bodies.insert(
                body.id,
                Body::from_saved(body, design, &mut world.physics, &world.context)?,
            );
        }
        for prop in &saved.props {
            world.props.insert(
                prop.id,
                Prop::from_saved(prop, designs.prop(prop)?, &mut world.physics, saved.steps),
            );
        }
        let is_sane = saved.steps <= MAX_STEPS && saved.spawned < u32::MAX / 2;
        is_sane.then_some(world).ok_or_else(|| FileError::damaged("it is impossibly old"))
    }

    /// The same scenery and settings, with no bodies.
    pub(crate) fn emptied(&self) -> Self {
        let mut physics = Physics::default();
        let scenery = self.scenery.copied(&self.physics, &mut physics);
        let (ground, waters, context) =
            (self.ground.clone(), self.waters.clone(), self.context.clone());
        Self {
            physics,
            scenery,
            ground,
            waters,
            bodies: BTreeMap::new(),
            props: BTreeMap::new(),
            spawned: 0,
            context,
        }
    }

    /// Lays a snapshot over the portable state, if that gives the hash that was saved.
    fn take_solver(&mut self, snapshot: &[u8], state_hash: u64) -> bool {
        // Rapier trusts its own state, so the only test of a snapshot is to try it on a copy.
        let exact = panic::catch_unwind(AssertUnwindSafe(|| {
            let mut exact =
                self.with_solver(snapshot).filter(|it| it.state_hash() == state_hash)?;
            exact.context.has_snapshot = true;
            exact.physics.clone().try_out();
            Some(exact)
        }));
        exact.ok().flatten().map(|exact| *self = exact).is_some()
    }

    fn with_solver(&self, snapshot: &[u8]) -> Option<Self> {
        let Snapshot { physics, scenery, mut bodies, props } =
            encoding::from_compact(snapshot).ok()?;
        let physics = scenery.fits(&self.scenery, &physics).then(|| {
            let own = self.scenery.colliders().map(|it| &self.physics.colliders[it]);
            let solids = scenery.colliders().zip(own.map(|it| it.shared_shape().clone()));
            physics.revived(solids.chain(bodies.iter_mut().filter_map(BodySolver::take_hull)))
        })?;
        let (mut own_bodies, mut own_props) = (self.bodies.clone(), self.props.clone());
        let fits = (bodies.len(), props.len()) == (own_bodies.len(), own_props.len())
            && own_bodies.values_mut().zip(bodies).all(|(it, its)| it.take_solver(its, &physics))
            && own_props.values_mut().zip(props).all(|(it, its)| it.take_solver(its, &physics))
            && physics.has_no_loops()
            && physics.colliders.iter().all(|(handle, collider)| {
                let owner = physics::body_of(collider).map(|id| own_bodies.get(&id));
                owner.is_none_or(|body| body.is_some_and(|body| body.collider == handle))
            });
        let (bodies, props, spawned) = (own_bodies, own_props, self.spawned);
        fits.then(|| Self { physics, scenery, bodies, props, spawned, ..self.emptied() })
    }

    /// A flaw in a snapshot may show long after it was tried. Then the solver starts afresh.
    pub(super) fn step_solver(&mut self) {
        if !self.context.has_snapshot {
            return self.physics.step();
        }
        if panic::catch_unwind(AssertUnwindSafe(|| self.physics.step())).is_err() {
            let designs = Designs {
                bodies: self.bodies().map(|body| body.design().clone()).collect(),
                props: self.props().map(|prop| prop.design().clone()).collect(),
            };
            if let Ok(afresh) = self.restored(&self.to_saved(""), &designs) {
                self.adopt(afresh);
                self.context.cut();
            }
        }
    }

    /// Becomes another world, but for what is local: listeners, surfaces, water and settings of looks.
    pub(crate) fn adopt(&mut self, other: Self) {
        let Self { physics, scenery, bodies, props, spawned, context, ground: _, waters: _ } =
            other;
        self.waters.ripples.clear();
        self.bodies.keys().for_each(|&id| self.context.effects.clear(id));
        (self.physics, self.scenery, self.bodies, self.spawned) =
            (physics, scenery, bodies, spawned);
        self.props = props;
        let shared = context.settings.shared_cvars();
        let settings = self.context.settings.with_shared_cvars(&shared).unwrap_or(context.settings);
        (self.context.steps, self.context.settings) = (context.steps, settings);
        self.context.default_profile = context.default_profile;
        self.context.has_snapshot = context.has_snapshot;
    }
}

//! What a server and its clients do to a world.

use xxhash_rust::xxh3::Xxh3;

use super::World;
use crate::body::Audience;
use crate::net::{Change, Moving, News};
use crate::save::encoding;
use crate::save::schema::{SavedBody, SavedProp};
use crate::{Body, BodyId, Designs, Error, Hit, JoinError, Prop};

/// Twice what the finest lattice takes.
const MAX_BODY_BYTES: usize = 24 << 20;

impl World {
    /// A hash of what replication keeps the same on every machine: which bodies there are, their
    /// dents, scratches and glass, and which of their parts are loose or off, and what props have taken.
    pub fn damage_hash(&self) -> u64 {
        let mut hasher = Xxh3::new();
        self.bodies().for_each(|body| body.hash_wear(&mut hasher));
        self.props().for_each(|prop| prop.hash_wear(&mut hasher));
        hasher.digest()
    }

    /// Refuses what only a server may do.
    pub(super) fn check_host(&self) -> Result<(), Error> {
        if self.context.is_guest() { Err(Error::Guest) } else { Ok(()) }
    }

    /// Refuses what only a body's owner may do.
    pub(super) fn check_owner(&self, id: BodyId) -> Result<(), Error> {
        if self.body(id)?.link.is_remote { Err(Error::NotOwner(id)) } else { Ok(()) }
    }

    /// Refuses what only the server may do, and a body's owner within its rate.
    pub(super) fn check_keeper(&mut self, id: BodyId) -> Result<(), Error> {
        if !self.context.is_guest() {
            return Ok(());
        }
        self.check_owner(id)?;
        let (body, _, context) = self.body_mut(id)?;
        body.may_report(context).then_some(()).ok_or(Error::TooOften)
    }

    /// Leaves it to another machine to decide what happens to a body.
    pub(crate) fn hand_over(&mut self, id: BodyId) {
        self.bodies.entry(id).and_modify(|body| body.link.is_remote = true);
    }

    pub(crate) fn take_back_all(&mut self) {
        self.context.share = None;
        self.bodies.values_mut().for_each(|body| body.link = Default::default());
    }

    pub(crate) fn take_changes(&mut self) -> Vec<(BodyId, Change)> {
        self.context.share.as_mut().map(|it| std::mem::take(&mut it.changes)).unwrap_or_default()
    }

    /// Applies a change that another machine decided on, and says whether it could.
    pub(crate) fn apply_change(&mut self, id: BodyId, change: Change) -> bool {
        // It is not news from here.
        let share = self.context.share.take();
        let is_applied = self.body_mut(id).is_ok_and(|(body, physics, context)| match change {
            Change::Repair => {
                body.repair(physics, context);
                true
            }
            change => body.apply(change, context),
        });
        self.context.share = share;
        is_applied
    }

    /// Gives a body the damage of its shadow.
    pub(crate) fn take_wear(&mut self, shadow: &Body) {
        if let Ok((body, physics, context)) = self.body_mut(shadow.id()) {
            body.take_wear(shadow, physics, context);
        }
    }

    /// Heads a body for where a report of this age, in seconds, says that it now is.
    pub(crate) fn follow(&mut self, moving: &Moving, age: f32) {
        if let Ok((body, physics, _)) = self.body_mut(moving.body) {
            body.follow(moving, age, physics);
        } else if let Some(prop) = self.props.get_mut(&moving.body) {
            prop.follow(moving, age, &mut self.physics);
        }
    }

    pub(crate) fn body_news(&self, body: &Body) -> News {
        let state = encoding::portable(&body.to_saved(&self.physics, Audience::Peer));
        News::Body { design: body.design().name().into(), state: encoding::deflate(&state).into() }
    }

    /// Adds the body of some news. One that is here with the same design only takes its damage.
    pub(crate) fn take_body(
        &mut self,
        state: &[u8],
        designs: &Designs,
        own: Option<BodyId>,
    ) -> Result<&Body, JoinError> {
        let saved: SavedBody = encoding::from_portable(&encoding::inflate(state, MAX_BODY_BYTES)?)?;
        let design = designs.body(&saved.design.name)?;
        if design.asset() != saved.design {
            return Err(JoinError::Mismatch(saved.design.name));
        }
        let mut body = Body::from_saved(&saved, design, &mut self.physics, &self.context)?;
        body.link.is_remote = own != Some(saved.id);
        let is_same = |old: &Body| {
            old.design().asset() == saved.design && old.damage().grid() == body.damage().grid()
        };
        if self.bodies.get(&saved.id).is_some_and(is_same) {
            self.take_wear(&body);
            body.remove(&mut self.physics);
        } else {
            self.discard(saved.id);
            self.bodies.insert(saved.id, body);
        }
        self.spawned = self.spawned.max(saved.id.0);
        Ok(&self.bodies[&saved.id])
    }

    /// Adds the prop of some news, in place of any with its id.
    pub(crate) fn take_prop(
        &mut self,
        state: &[u8],
        designs: &Designs,
    ) -> Result<&Prop, JoinError> {
        let saved: SavedProp = encoding::from_compact(state)?;
        let design = designs.prop(&saved)?;
        self.discard(saved.id);
        self.spawned = self.spawned.max(saved.id.0);
        let prop = Prop::from_saved(&saved, design, &mut self.physics, self.context.steps);
        Ok(self.props.entry(saved.id).or_insert(prop))
    }

    /// Brings a prop to the server's damage: by the hit that did it, or else by undoing its own.
    pub(crate) fn correct_prop(&mut self, id: BodyId, damage: f32, hit: Option<Hit>) {
        match (self.props.get_mut(&id), hit) {
            (Some(prop), Some(hit)) => {
                prop.catch_up(&hit, damage, &mut self.physics, &mut self.context)
            }
            (Some(prop), None) => prop.roll_back(damage, &mut self.physics),
            (None, _) => {}
        }
    }
}

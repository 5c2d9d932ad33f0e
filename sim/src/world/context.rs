//! What every body of a world shares: the clock, the settings and the queue of events.

use std::collections::VecDeque;

use crumple_content::rig::DeformProfile;
use nalgebra::Point3;

use crumple_content::fx::Variation;

use crate::net::Share;
use crate::save::{Journal, schema::Action};
use crate::{BodyId, Dent, Effects, Request, STEPS_PER_SECOND, SimSettings};

/// If nobody takes the events, only this many of the newest are kept.
const MAX_EVENTS: usize = 8192;

/// Something that happened to a body.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Event {
    /// When, in simulated seconds.
    pub time: f64,
    /// To which body.
    pub body: BodyId,
    /// What.
    pub kind: EventKind,
}

/// What can happen to a body.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum EventKind {
    /// It was dented.
    Dented(Dent),
    /// Its paint was scratched, at this point of its own space.
    Scratched(Point3<f32>),
    /// This one of its rig's parts began to swing.
    PartLoosened(usize),
    /// This one of its rig's parts came off.
    PartDetached(usize),
    /// This one of its rig's panes got a crack, or a longer one.
    PaneCracked(usize),
    /// This one of its rig's panes crazed all over, or burst.
    PaneFailed(usize),
    /// The mean dirt of one of its sides has changed.
    DirtChanged,
    /// It is a breakable prop, and has broken.
    Broke,
    /// It is as new.
    Repaired,
}

#[derive(Clone, Default)]
pub(crate) struct Context {
    pub steps: u64,
    pub settings: SimSettings,
    pub default_profile: DeformProfile,
    pub events: VecDeque<Event>,
    pub effects: Effects,
    /// While the world is recorded or played back.
    pub journal: Option<Journal>,
    /// Whether its physics goes back to a snapshot, which may have been forged.
    pub has_snapshot: bool,
    /// While the world is served or joined.
    pub share: Option<Share>,
}

impl Context {
    pub fn time(&self) -> f64 {
        self.steps as f64 / f64::from(STEPS_PER_SECOND)
    }

    /// Whether the world has joined a server.
    pub fn is_guest(&self) -> bool {
        self.share.as_ref().is_some_and(|share| share.is_guest)
    }

    /// Tells any recording what the host has just done.
    pub fn note(&mut self, action: Action) {
        if let Some(journal) = &mut self.journal {
            journal.actions.push(action);
        }
    }

    /// Tells any recording that the host has done something that no action describes.
    pub fn cut(&mut self) {
        if let Some(journal) = &mut self.journal {
            journal.is_cut = true;
        }
    }

    /// Asks for one effect, at its own size.
    pub fn request(&mut self, request: Request, effect: &str) {
        let only = Variation { min_scale: 1.0, max_scale: 1.0, ..Variation::of(effect) };
        self.effects.emit(request, &[only], self.time(), &self.settings.effects);
    }

    pub fn report(&mut self, body: BodyId, kind: EventKind) {
        if self.events.len() == MAX_EVENTS {
            self.events.pop_front();
        }
        self.events.push_back(Event { time: self.time(), body, kind });
    }
}

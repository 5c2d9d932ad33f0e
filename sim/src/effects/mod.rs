//! The one path that every effect is asked for by: selection, the budget, listeners and statistics.

mod request;
mod select;

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use crumple_console::settings;
use crumple_content::fx::{Noise, Variation};
use nalgebra::Point3;

pub use request::{MESH_SLOTS, Request};
pub use select::{Selection, select_variation};

use crate::BodyId;

/// Of what nobody takes, only this many of the newest are kept.
const MAX_FOR_A_LISTENER: usize = 65_536;
const MAX_CUES: usize = 4096;
const MAX_SOUNDS: usize = 64;

settings! {
    /// Whether effects are asked for and spawned.
    pub struct EffectSettings {
        /// Whether effects are requested at all.
        "fx.Requests" => requests: bool = true;
        /// Whether a request also spawns its particles. Listeners get it either way.
        "fx.Spawn" => spawns: bool = true, saved();
        /// The most effects that one step spawns. Listeners get every request all the same.
        "fx.MaxSpawnsPerFrame" => budget: u32 = 64, saved();
    }
}

/// What has been asked for since the last reset.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct EffectStats {
    /// Requests.
    pub requests: u64,
    /// Effects handed to the particle system.
    pub spawn_attempts: u64,
    /// Effects that the budget kept from it.
    pub suppressed: u64,
    /// Spawn attempts since the latest step began.
    pub attempts_this_frame: u32,
}

/// What the particle system is to do.
#[derive(Clone, Debug, PartialEq)]
pub enum Cue {
    /// Start a request's effect, at this simulated time.
    Spawn(f64, Arc<Request>),
    /// End the particles of a body that has been repaired or removed.
    Clear(BodyId),
}

/// A sound that is made once.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sound {
    /// What it sounds like.
    pub noise: Noise,
    /// Where, in the world.
    pub location: Point3<f32>,
    /// About 1 for a hard crash.
    pub loudness: f32,
}

/// Names a queue of requests.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Listener(u64);

/// A world's effects. They are looks alone: nothing here feeds into physics or the state hash.
#[derive(Clone, Debug, Default)]
pub struct Effects {
    stats: EffectStats,
    /// Apart from the statistics, which can be reset.
    spent_this_frame: u32,
    seeds_drawn: u32,
    last: Option<Arc<Request>>,
    listeners: BTreeMap<Listener, (Option<BodyId>, VecDeque<Arc<Request>>)>,
    listeners_made: u64,
    cues: VecDeque<Cue>,
    sounds: VecDeque<Sound>,
}

impl Effects {
    /// Starts to queue the requests of one body, or with `None` of the whole world.
    pub fn listen(&mut self, source: Option<BodyId>) -> Listener {
        self.listeners_made += 1;
        self.listeners.insert(Listener(self.listeners_made), (source, VecDeque::new()));
        Listener(self.listeners_made)
    }

    /// Takes a listener's requests, oldest first.
    pub fn take_requests(&mut self, listener: Listener) -> impl Iterator<Item = Arc<Request>> {
        self.listeners.get_mut(&listener).into_iter().flat_map(|(_, queue)| queue.drain(..))
    }

    /// Ends a listener.
    pub fn stop_listening(&mut self, listener: Listener) {
        self.listeners.remove(&listener);
    }

    /// Takes what the particle system is to do, oldest first.
    pub fn take_cues(&mut self) -> impl Iterator<Item = Cue> {
        self.cues.drain(..)
    }

    /// Takes the sounds that have been made, oldest first.
    pub fn take_sounds(&mut self) -> impl Iterator<Item = Sound> {
        self.sounds.drain(..)
    }

    /// The counts since the last reset.
    pub fn stats(&self) -> EffectStats {
        self.stats
    }

    /// The newest request since the last reset.
    pub fn last_request(&self) -> Option<&Request> {
        self.last.as_deref()
    }

    /// Clears the counts and the last request.
    pub fn reset_stats(&mut self) {
        (self.stats, self.last) = Default::default();
    }

    pub(crate) fn begin_frame(&mut self) {
        (self.spent_this_frame, self.stats.attempts_this_frame) = (0, 0);
    }

    pub(crate) fn clear(&mut self, body: BodyId) {
        push(&mut self.cues, Cue::Clear(body), MAX_CUES);
    }

    pub(crate) fn sound(&mut self, noise: Noise, location: Point3<f32>, loudness: f32) {
        push(&mut self.sounds, Sound { noise, location, loudness }, MAX_SOUNDS);
    }

    /// Completes a request and delivers it, unless requests are switched off.
    pub(crate) fn emit(
        &mut self,
        mut request: Request,
        variations: &[Variation],
        time: f64,
        settings: &EffectSettings,
    ) -> Option<Arc<Request>> {
        if !settings.requests {
            return None;
        }
        self.seeds_drawn = self.seeds_drawn.wrapping_add(1);
        let seed = *request.seed.get_or_insert(self.seeds_drawn);
        let selection = select_variation(variations, seed, request.normal, request.direction);
        request.variation = selection.map(|it| it.index);
        request.effect = selection.map(|it| variations[it.index].effect.trim().to_owned());
        (request.scale, request.rotation) =
            selection.map_or((1.0, Default::default()), |it| (it.scale, it.rotation));
        request.meshes.truncate(MESH_SLOTS);

        let would_spawn = settings.spawns && selection.is_some();
        request.spawn_requested = settings.spawns;
        request.spawn_attempted = would_spawn && self.spent_this_frame < settings.budget;
        request.spawn_suppressed = would_spawn && !request.spawn_attempted;
        let request = Arc::new(request);
        self.deliver(&request, time);
        Some(request)
    }

    fn deliver(&mut self, request: &Arc<Request>, time: f64) {
        self.stats.requests += 1;
        self.stats.suppressed += u64::from(request.spawn_suppressed);
        if request.spawn_attempted {
            self.spent_this_frame += 1;
            self.stats.spawn_attempts += 1;
            self.stats.attempts_this_frame += 1;
            push(&mut self.cues, Cue::Spawn(time, request.clone()), MAX_CUES);
        }
        for (source, queue) in self.listeners.values_mut() {
            if source.is_none() || *source == request.source {
                push(queue, request.clone(), MAX_FOR_A_LISTENER);
            }
        }
        self.last = Some(request.clone());
    }
}

fn push<T>(queue: &mut VecDeque<T>, item: T, most: usize) {
    if queue.len() == most {
        queue.pop_front();
    }
    queue.push_back(item);
}

//! Turns a world's effect requests into bursts of particles.

mod bursts;
mod loader;

use std::path::PathBuf;
use std::sync::Arc;
use std::task::Poll;
use std::thread::JoinHandle;

use crumple_content::fx::{Appearance, Assets, Effect, Emitter, ParticleMesh};
use crumple_content::{Error, Solid};
use crumple_renderer::{Burst, ModelId, Obstacles, Particles};
use crumple_sim::{BodyId, Cue, Request, World, triangles_of};

use self::bursts::Spawn;
pub use self::loader::LoadNews;
use self::loader::{Loaded, Loader};

/// The effects that a stage has loaded, and the bursts that are under way.
pub struct EffectPlayer {
    /// Where effects are looked for, before the built-in ones.
    pub assets: Assets,
    effects: Loader<Vec<Arc<Emitter>>>,
    meshes: Loader<ParticleMesh>,
    news: LoadNews,
    /// Built when the first effect is asked for.
    obstacles: Option<Arc<Obstacles>>,
    obstacle_job: Option<JoinHandle<Obstacles>>,
    /// Requests whose files are still loading. They start late, and catch up.
    waiting: Vec<(f64, Arc<Request>)>,
    bursts: Vec<Burst>,
    /// One for each burst.
    sources: Vec<Option<BodyId>>,
}

impl Default for EffectPlayer {
    fn default() -> Self {
        Self {
            assets: Assets::default(),
            effects: Loader::new(load_effect),
            meshes: Loader::new(load_mesh),
            news: LoadNews::default(),
            obstacles: None,
            obstacle_job: None,
            waiting: Vec::new(),
            bursts: Vec::new(),
            sources: Vec::new(),
        }
    }
}

fn load_effect(name: &str, assets: &Assets) -> Loaded<Vec<Arc<Emitter>>> {
    let Effect { emitters, files } = Effect::open(name, assets)?;
    Ok((emitters.into_iter().map(Arc::new).collect(), files))
}

fn load_mesh(name: &str, assets: &Assets) -> Loaded<ParticleMesh> {
    let mesh = ParticleMesh::built_in(name)
        .map_or_else(|| ParticleMesh::open(&assets.locate(name)), Ok)?;
    Ok((mesh, assets.places_of(name)))
}

impl EffectPlayer {
    /// Loads again, in the background, whatever was made from files that `is_changed` picks.
    pub fn reload(&mut self, is_changed: impl Fn(&[PathBuf]) -> bool) {
        self.effects.reload(&is_changed, &self.assets);
        self.meshes.reload(&is_changed, &self.assets);
    }

    /// Takes the files to watch, and the count of reloads, since the last call.
    pub fn take_news(&mut self) -> LoadNews {
        std::mem::take(&mut self.news)
    }

    /// Why files are not in effect, in order.
    pub fn errors(&self) -> Vec<String> {
        let mut errors: Vec<_> =
            self.effects.errors().chain(self.meshes.errors()).map(Error::to_string).collect();
        errors.sort();
        errors
    }

    /// Ends every burst.
    pub(super) fn restart(&mut self) {
        self.waiting.clear();
        self.retain(|_, _| false);
    }

    pub(super) fn forget_scenery(&mut self) {
        (self.obstacles, self.obstacle_job) = (None, None);
    }

    /// Takes the world's cues, and starts those whose files are there. With `wait`, that is all.
    pub(super) fn update(
        &mut self,
        world: &mut World,
        solids: &[Solid],
        model_of: impl Fn(&Arc<Appearance>) -> Option<ModelId>,
        wait: bool,
    ) {
        let now = world.time();
        // Time runs back when a save is loaded.
        self.retain(|burst, _| {
            burst.start <= now && now < burst.end() + f64::from(crumple_sim::STEP)
        });
        for cue in world.effects_mut().take_cues() {
            match cue {
                Cue::Spawn(time, request) => self.waiting.push((time, request)),
                Cue::Clear(body) => {
                    self.waiting.retain(|(_, request)| request.source != Some(body));
                    self.retain(|_, source| source != Some(body));
                }
            }
        }
        if !self.waiting.is_empty() && self.obstacles.is_none() && self.obstacle_job.is_none() {
            let solids = solids.to_vec();
            self.obstacle_job =
                Some(std::thread::spawn(move || Obstacles::new(triangles_of(&solids))));
        }
        // The first round starts the loads that the second waits for.
        for wait in [false, wait] {
            self.land(wait);
            let mut waiting = std::mem::take(&mut self.waiting);
            waiting.retain(|(time, request)| self.spawn(*time, request, &model_of).is_pending());
            self.waiting = waiting;
        }
    }

    pub(super) fn particles(&self, time: f64) -> Particles<'_> {
        Particles { time, bursts: &self.bursts, obstacles: self.obstacles.as_ref() }
    }

    fn land(&mut self, wait: bool) {
        self.effects.land(wait, &mut self.news);
        self.meshes.land(wait, &mut self.news);
        if let Some(job) = self.obstacle_job.take_if(|job| wait || job.is_finished()) {
            self.obstacles =
                Some(Arc::new(job.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))));
        }
    }

    fn spawn(
        &mut self,
        time: f64,
        request: &Request,
        model_of: impl Fn(&Arc<Appearance>) -> Option<ModelId>,
    ) -> Poll<()> {
        let effect = self.effects.get(request.effect.as_deref().unwrap_or_default(), &self.assets);
        let meshes: Vec<_> =
            request.meshes.iter().map(|name| self.meshes.get(name, &self.assets)).collect();
        let (emitters, mut slots) = (std::task::ready!(effect), Vec::new());
        for mesh in meshes {
            slots.extend(std::task::ready!(mesh));
        }
        if self.obstacles.is_none() {
            return Poll::Pending;
        }
        let spawn = Spawn {
            request,
            time,
            slots: &slots,
            model: request.appearance.as_ref().and_then(model_of),
        };
        for (emitter, number) in emitters.iter().flat_map(|it| it.iter()).zip(0..) {
            self.bursts.extend(spawn.bursts(emitter, number));
        }
        self.sources.resize(self.bursts.len(), request.source);
        Poll::Ready(())
    }

    fn retain(&mut self, keeps: impl Fn(&Burst, Option<BodyId>) -> bool) {
        let all = self.bursts.drain(..).zip(self.sources.drain(..));
        (self.bursts, self.sources) = all.filter(|(burst, source)| keeps(burst, *source)).unzip();
    }
}

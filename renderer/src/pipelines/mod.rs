//! Pipelines, made when a pass first needs them and made again when their shaders change.

mod job;
mod key;
mod reload;
mod stand_ins;
mod tunables;
mod versions;

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use crumple_shaders::{BindingKind, Library, Shader};
use rayon::prelude::*;

use self::key::ShaderKey;
pub use self::key::{PipelineKey, Program, Switches};
use self::reload::{Failure, Reloads};
use self::stand_ins::Awaited;
use self::tunables::Tunables;
pub use self::versions::Versions;
use crate::FastMap;
use crate::backend::{Device, Pipeline, PipelineCache, SetLayout};
use crate::error::{Error, Result};

type Shaders = HashMap<ShaderKey, Arc<Shader>>;
type Built = Vec<(PipelineKey, Arc<Pipeline>)>;

/// What a frame does about a variant that has not been compiled yet.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Patience {
    /// It waits, so that the picture is exact.
    Wait,
    /// It goes on with a stand-in, where there is one.
    Hurry,
}

pub struct Pipelines {
    pipelines: FastMap<PipelineKey, Arc<Pipeline>>,
    layouts: FastMap<Vec<(&'static str, BindingKind)>, Arc<SetLayout>>,
    shaders: Shaders,
    reloads: Reloads,
    awaited: Option<Awaited>,
    tunables: Tunables,
    versions: Versions,
    library: Arc<Library>,
    cache: Arc<PipelineCache>,
    device: Arc<Device>,
}

impl Pipelines {
    pub fn new(device: &Arc<Device>, library: Arc<Library>, cache: Option<&Path>) -> Result<Self> {
        crate::shared::define_includes(&library);
        Ok(Self {
            pipelines: Default::default(),
            shaders: HashMap::new(),
            layouts: Default::default(),
            reloads: Reloads::default(),
            awaited: None,
            tunables: Tunables::new(&library),
            versions: Versions::default(),
            library,
            cache: Arc::new(PipelineCache::open(device, cache)?),
            device: device.clone(),
        })
    }

    pub fn set_layout(
        &mut self,
        bindings: Vec<(&'static str, BindingKind)>,
    ) -> Result<Arc<SetLayout>> {
        if let Some(layout) = self.layouts.get(&bindings) {
            return Ok(layout.clone());
        }
        let layout = SetLayout::new(&self.device, bindings.clone())?;
        self.layouts.insert(bindings, layout.clone());
        Ok(layout)
    }

    /// The pipeline for each key. New ones are compiled in parallel.
    pub fn resolve(
        &mut self,
        keys: &[PipelineKey],
        patience: Patience,
    ) -> Result<Vec<Arc<Pipeline>>> {
        self.land_awaited()?;
        if let Some(all) = keys.iter().map(|key| self.pipelines.get(key).cloned()).collect() {
            return Ok(all);
        }
        let new: HashSet<_> = keys.iter().filter(|key| !self.pipelines.contains_key(key)).collect();
        let can_wait =
            |key: &PipelineKey| patience == Patience::Hurry && self.stand_in(key).is_some();
        let (later, now): (Vec<_>, Vec<_>) = new.into_iter().cloned().partition(can_wait);
        // The thread pool may be busy with `later` of an earlier frame, so it is not asked idly.
        if !now.is_empty() {
            self.compile_shaders_of(&now)?;
            self.pipelines.extend(build(&self.cache, now, &self.shaders)?);
        }
        self.build_later(later);
        let best = |key| self.pipelines.get(key).or_else(|| self.stand_in(key)).cloned();
        Ok(keys.iter().map(|key| best(key).expect("it was built, or has a stand-in")).collect())
    }

    /// Where a user's file is broken from the start, the built-in one stands in for it.
    fn compile_shaders_of(&mut self, keys: &[PipelineKey]) -> Result<()> {
        let needed = keys.iter().flat_map(PipelineKey::shaders);
        let new: HashSet<_> = needed.filter(|key| !self.shaders.contains_key(key)).collect();
        let compile = |key: ShaderKey| {
            let result = key.compile(&self.library, false);
            (key, result)
        };
        for (key, result) in new.into_par_iter().map(compile).collect::<Vec<_>>() {
            let shader = result.or_else(|error| {
                self.reloads.fail(Failure::new(HashSet::from([key.clone()]), error));
                key.compile(&self.library, true).map_err(|error| Error::Shader(error.message))
            })?;
            self.shaders.insert(key, Arc::new(shader));
        }
        Ok(())
    }

    pub fn costs(&self) -> Vec<crate::ShaderCost> {
        self.shaders.iter().map(|(key, shader)| key.cost(shader)).collect()
    }

    pub fn set_tunable(&mut self, slot: usize, value: &[f32]) {
        if self.tunables.set(slot, value) {
            let readers = self.shaders.iter().filter(|(_, shader)| shader.tunables.contains(&slot));
            self.versions.advance(readers.map(|(key, _)| key));
        }
    }

    pub fn tunable_values(&self) -> &[[f32; 4]] {
        self.tunables.values()
    }

    pub fn versions(&self) -> &Versions {
        &self.versions
    }
}

fn build(cache: &PipelineCache, keys: Vec<PipelineKey>, shaders: &Shaders) -> Result<Built> {
    let build_one = |key: PipelineKey| {
        let stages: Vec<_> = key.shaders().map(|shader| &*shaders[&shader]).collect();
        let Program { shaders: paths, features, .. } = key.program;
        let name = format!("{} {features:#x}", paths.join(" "));
        let start = std::time::Instant::now();
        let pipeline = Pipeline::new(cache, &name, &stages, features, &key.sets, key.raster)?;
        log::debug!("built {name} in {:.0?}", start.elapsed());
        Ok((key, pipeline))
    };
    // One at a time, since a few large variants take most of the time.
    keys.into_par_iter().with_max_len(1).map(build_one).collect()
}

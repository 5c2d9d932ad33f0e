//! Keeping the window smooth through a first dent or spark: while the variant that draws it
//! compiles, one that shows less damage stands in, and passes that can wait are left out.

use std::collections::HashSet;
use std::sync::Arc;

use super::job::Job;
use super::{Built, PipelineKey, Pipelines, Shaders, build};
use crate::backend::Pipeline;
use crate::error::Result;
use crate::shared::feature::{
    CRACKS, DENTS, DIRT, DIRT_ORDER, DIRT_RANKS, Features, RINGS, SCRATCHES, TYRE, WHEEL_DIRT,
};

const STACKING: Features = DIRT_ORDER | DIRT_RANKS;
/// What a stand-in may leave out, in any combination, the least missed first.
const OMISSIONS: [Features; 7] =
    [RINGS, STACKING, TYRE, SCRATCHES, CRACKS, DIRT | WHEEL_DIRT | STACKING, DENTS];

/// Variants that are compiling.
pub(super) struct Awaited {
    /// They are of no use if shaders have been reloaded since.
    accepted_files: u64,
    job: Job<Outcome>,
}

struct Outcome {
    shaders: Shaders,
    built: Result<Built>,
    /// Those with a shader that does not compile.
    broken: Vec<PipelineKey>,
}

impl Pipelines {
    pub(super) fn stand_in(&self, key: &PipelineKey) -> Option<&Arc<Pipeline>> {
        let omitted = |set: u32| {
            (0..)
                .zip(OMISSIONS)
                .filter(move |(at, _)| set >> at & 1 == 1)
                .fold(0, |all, (_, bits)| all | bits)
        };
        (1..1 << OMISSIONS.len()).find_map(|set| {
            let program = key.program.with_features(key.program.features & !omitted(set));
            self.pipelines.get(&PipelineKey { program, ..key.clone() })
        })
    }

    pub fn is_compiling(&self) -> bool {
        self.awaited.is_some()
    }

    /// Whether these pipelines can be had with no wait. If not, it starts on them.
    pub fn are_ready(&mut self, keys: &[PipelineKey]) -> Result<bool> {
        self.land_awaited()?;
        let new: HashSet<_> =
            keys.iter().filter(|key| !self.pipelines.contains_key(key)).cloned().collect();
        let are_ready = new.is_empty();
        self.build_later(new.into_iter().collect());
        Ok(are_ready)
    }

    /// Starts on these variants, unless others are compiling: the next frame asks again.
    pub(super) fn build_later(&mut self, keys: Vec<PipelineKey>) {
        if self.awaited.is_some() || keys.is_empty() {
            return;
        }
        let (library, cache, mut shaders) =
            (self.library.clone(), self.cache.clone(), self.shaders.clone());
        let job = Job::start(move || {
            for key in keys.iter().flat_map(PipelineKey::shaders) {
                if !shaders.contains_key(&key)
                    && let Ok(shader) = key.compile(&library, false)
                {
                    shaders.insert(key, Arc::new(shader));
                }
            }
            let (whole, broken): (Vec<_>, Vec<_>) =
                keys.into_iter().partition(|key| key.shaders().all(|it| shaders.contains_key(&it)));
            Outcome { built: build(&cache, whole, &shaders), shaders, broken }
        });
        self.awaited = Some(Awaited { accepted_files: self.accepted_files(), job });
    }

    pub(super) fn land_awaited(&mut self) -> Result<()> {
        if let Some(awaited) = self.awaited.take_if(|awaited| awaited.job.is_finished())
            && awaited.accepted_files == self.accepted_files()
        {
            let Outcome { shaders, built, broken } = awaited.job.wait();
            self.shaders.extend(shaders);
            self.pipelines.extend(built?);
            // This reports their errors, and takes the built-in files in their place.
            if !broken.is_empty() {
                self.compile_shaders_of(&broken)?;
            }
        }
        Ok(())
    }
}

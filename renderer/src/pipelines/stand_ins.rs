//! Keeping the window smooth through a first dent: while the variant that draws it compiles,
//! one that shows less damage stands in.

use std::sync::Arc;

use super::job::Job;
use super::{Built, PipelineKey, Pipelines, build};
use crate::backend::Pipeline;
use crate::error::Result;
use crate::shared::feature::{DENTS, DIRT, Features, SCRATCHES, TYRE};

/// What a stand-in may leave out, the least missed first.
const OMISSIONS: [Features; 9] = [
    TYRE,
    SCRATCHES,
    DIRT,
    DENTS,
    DIRT | TYRE,
    SCRATCHES | DIRT,
    SCRATCHES | DENTS,
    DIRT | DENTS,
    SCRATCHES | DIRT | DENTS,
];

/// Variants that are compiling.
pub(super) struct Awaited {
    /// They are of no use if shaders have been reloaded since.
    accepted_files: u64,
    job: Job<Result<Built>>,
}

impl Pipelines {
    pub(super) fn stand_in(&self, key: &PipelineKey) -> Option<&Arc<Pipeline>> {
        OMISSIONS.into_iter().find_map(|omitted| {
            let program = key.program.with_features(key.program.features & !omitted);
            self.pipelines.get(&PipelineKey { program, ..key.clone() })
        })
    }

    /// Starts on these variants, unless others are compiling: the next frame asks again.
    pub(super) fn build_later(&mut self, keys: Vec<PipelineKey>) {
        if self.awaited.is_none() && !keys.is_empty() {
            let (cache, shaders) = (self.cache.clone(), self.shaders.clone());
            let job = Job::start(move || build(&cache, keys, &shaders));
            self.awaited = Some(Awaited { accepted_files: self.accepted_files(), job });
        }
    }

    pub(super) fn land_awaited(&mut self) -> Result<()> {
        if let Some(awaited) = self.awaited.take_if(|awaited| awaited.job.is_finished())
            && awaited.accepted_files == self.accepted_files()
        {
            self.pipelines.extend(awaited.job.wait()?);
        }
        Ok(())
    }
}

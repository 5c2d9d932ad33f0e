//! Compiling changed shaders off the frame thread.
//!
//! All that depends on one save lands together or not at all, so a vertex shader never meets
//! a fragment shader from another version of the include that they share.

use std::collections::{BTreeSet, HashSet, VecDeque};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use crumple_shaders::Library;
use rayon::prelude::*;

use super::job::Job;
use super::{Built, PipelineKey, Pipelines, ShaderKey, Shaders, build};
use crate::backend::PipelineCache;

#[derive(Default)]
pub(super) struct Reloads {
    /// Saves that wait for the running job, each as the names of its files.
    waiting: VecDeque<HashSet<String>>,
    running: Option<Running>,
    failures: Vec<Failure>,
    pub accepted_files: u64,
}

impl Reloads {
    pub fn fail(&mut self, failure: Failure) {
        if self.failures.iter().all(|standing| standing.message != failure.message) {
            log::error!("{}", failure.message);
        }
        self.failures.push(failure);
    }
}

/// Shaders that are out of date because one of them does not compile.
pub(super) struct Failure {
    shaders: HashSet<ShaderKey>,
    /// The files that the broken one read or looked for.
    files: Vec<String>,
    message: String,
}

impl Failure {
    pub fn new(shaders: HashSet<ShaderKey>, error: crumple_shaders::Error) -> Self {
        Self { shaders, files: error.files, message: error.message }
    }
}

struct Running {
    changed_files: u64,
    stale: HashSet<ShaderKey>,
    job: Job<Result<Rebuilt, crumple_shaders::Error>>,
}

struct Rebuilt {
    shaders: Shaders,
    pipelines: Built,
}

impl Pipelines {
    /// Starts to compile what depends on these files. Other files are ignored.
    pub fn reload(&mut self, changed: &[PathBuf]) {
        self.reload_named(changed.iter().filter_map(|path| self.library.name_of(path)).collect());
    }

    /// Starts to compile what depends on the users' looks.
    pub fn reload_looks(&mut self) {
        self.reload_named(HashSet::from([crumple_shaders::LOOKS_FILE.to_owned()]));
    }

    fn reload_named(&mut self, names: HashSet<String>) {
        if !names.is_empty() && !self.reloads.waiting.contains(&names) {
            self.reloads.waiting.push_back(names);
        }
        self.land_reloads(false);
    }

    /// Swaps in finished work and starts the next. With `wait`, goes on until none is left.
    pub fn land_reloads(&mut self, wait: bool) {
        while let Some(running) = self.reloads.running.take().or_else(|| self.start_next()) {
            if !wait && !running.job.is_finished() {
                self.reloads.running = Some(running);
                return;
            }
            self.land(running);
        }
    }

    pub fn accepted_files(&self) -> u64 {
        self.reloads.accepted_files
    }

    pub fn errors(&self) -> Vec<String> {
        let messages = self.reloads.failures.iter().map(|failure| failure.message.clone());
        messages.collect::<BTreeSet<_>>().into_iter().collect()
    }

    fn start_next(&mut self) -> Option<Running> {
        let mut changed = HashSet::new();
        while changed.is_empty() {
            changed = self.reloads.waiting.pop_front()?;
            changed.retain(|name| self.is_source(name));
        }
        let stale = self.stale_shaders(&changed);
        let pipelines =
            self.pipelines.keys().filter(|key| uses_any(key, &stale)).cloned().collect();
        let (library, cache) = (self.library.clone(), self.cache.clone());
        let (to_compile, shaders) = (stale.clone(), self.shaders.clone());
        let job = move || rebuild(&library, &cache, to_compile, shaders, pipelines);
        Some(Running { changed_files: changed.len() as u64, stale, job: Job::start(job) })
    }

    /// An editor's drafts and swap files share the shaders' folders, and are no reason to reload.
    fn is_source(&self, name: &String) -> bool {
        let read = self.shaders.values().map(|shader| &shader.files);
        let sought = self.reloads.failures.iter().map(|failure| &failure.files);
        crumple_shaders::is_glsl(name) || read.chain(sought).any(|files| files.contains(name))
    }

    /// The shaders that read a changed file, and those held back with them by a failure.
    fn stale_shaders(&self, changed: &HashSet<String>) -> HashSet<ShaderKey> {
        let touched = |files: &[String]| files.iter().any(|file| changed.contains(file));
        let readers = self.shaders.iter().filter(|(_, shader)| touched(&shader.files));
        let mut stale: HashSet<_> = readers.map(|(key, _)| key.clone()).collect();
        for failure in &self.reloads.failures {
            if touched(&failure.files) || !failure.shaders.is_disjoint(&stale) {
                stale.extend(failure.shaders.iter().cloned());
            }
        }
        stale
    }

    fn land(&mut self, Running { changed_files, stale, job }: Running) {
        let result = job.wait();
        self.reloads.failures.retain(|failure| !failure.shaders.is_subset(&stale));
        match result {
            Ok(Rebuilt { shaders, pipelines }) => {
                // Variants made while the job ran have the old code, and are made again on use.
                self.pipelines.retain(|key, _| !uses_any(key, &stale));
                self.pipelines.extend(pipelines);
                self.shaders.extend(shaders);
                self.versions.advance(&stale);
                self.tunables.read_defaults(&self.library);
                self.reloads.accepted_files += changed_files;
            }
            Err(error) => self.reloads.fail(Failure::new(stale, error)),
        }
    }
}

fn uses_any(pipeline: &PipelineKey, shaders: &HashSet<ShaderKey>) -> bool {
    pipeline.shaders().any(|shader| shaders.contains(&shader))
}

fn rebuild(
    library: &Library,
    cache: &PipelineCache,
    stale: HashSet<ShaderKey>,
    mut shaders: Shaders,
    pipelines: Vec<PipelineKey>,
) -> Result<Rebuilt, crumple_shaders::Error> {
    let (start, shader_count) = (Instant::now(), stale.len());
    let compile =
        |key: ShaderKey| key.compile(library, false).map(|shader| (key, Arc::new(shader)));
    shaders.extend(stale.into_par_iter().map(compile).collect::<Result<Vec<_>, _>>()?);
    let compiled = start.elapsed();
    let pipelines = build(cache, pipelines, &shaders).map_err(|error| crumple_shaders::Error {
        message: format!("the driver refused a changed shader: {error}"),
        files: Vec::new(),
    })?;
    let (count, built) = (pipelines.len(), start.elapsed() - compiled);
    if count > 0 {
        log::info!(
            "compiled {shader_count} shaders in {compiled:.0?}, {count} pipelines in {built:.0?}"
        );
    }
    Ok(Rebuilt { shaders, pipelines })
}

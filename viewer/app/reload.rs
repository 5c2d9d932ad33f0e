//! Hot reload: watches files, loads changed ones in the background, and keeps what went wrong.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crumple_console::{Host, Watcher};

use super::background::Background;
use super::{App, config, logging};

/// Puts what was loaded into effect, or fails and changes nothing.
type Landing = Box<dyn FnOnce(&mut App) -> anyhow::Result<()> + Send>;

/// The reloads under way and those that have failed, each under the name of its subject.
#[derive(Default)]
pub struct Reloads {
    watcher: Option<Watcher>,
    /// Each with whether it counts as a reload.
    jobs: BTreeMap<String, (Background<Landing>, bool)>,
    failures: BTreeMap<String, anyhow::Error>,
    accepted: u64,
    accepted_shaders: u64,
}

impl Reloads {
    pub fn new(watches: bool) -> Self {
        let start =
            || Watcher::new().inspect_err(|error| log::warn!("hot reload is off: {error}")).ok();
        Self { watcher: watches.then(start).flatten(), ..Self::default() }
    }

    /// Watches files or whole folders, which need not exist yet.
    pub fn watch(&mut self, paths: impl IntoIterator<Item = impl AsRef<Path>>) {
        if let Some(watcher) = &mut self.watcher {
            paths.into_iter().for_each(|path| watcher.watch(path));
        }
    }

    /// Runs `load` in the background, in place of any earlier load of `subject`, and then `land`
    /// between frames. An error of either stands until a reload of that subject succeeds.
    pub fn start<T: Send + 'static>(
        &mut self,
        subject: impl Into<String>,
        load: impl FnOnce() -> anyhow::Result<T> + Send + 'static,
        land: impl FnOnce(&mut App, T) -> anyhow::Result<()> + Send + 'static,
    ) {
        let subject = subject.into();
        self.start_uncounted(subject.clone(), load, land);
        self.jobs.entry(subject).and_modify(|(_, counts)| *counts = true);
    }

    /// Like [`start`](Self::start), for a load that is logged and counted elsewhere.
    pub fn start_uncounted<T: Send + 'static>(
        &mut self,
        subject: String,
        load: impl FnOnce() -> anyhow::Result<T> + Send + 'static,
        land: impl FnOnce(&mut App, T) -> anyhow::Result<()> + Send + 'static,
    ) {
        let job = Background::start(move || {
            let loaded = load()?;
            Ok(Box::new(move |app: &mut App| land(app, loaded)) as Landing)
        });
        self.jobs.insert(subject, (job, false));
    }

    /// Counts files that were reloaded elsewhere.
    pub fn count(&mut self, reloads: u64) {
        self.accepted += reloads;
    }

    /// Why the last reload of `subject` failed, if it did.
    pub fn failure(&self, subject: &str) -> Option<&anyhow::Error> {
        self.failures.get(subject)
    }

    /// The files that may be why the last reload of `subject` failed. They are watched.
    pub fn suspects(&self, subject: &str) -> impl Iterator<Item = &Path> {
        self.failure(subject).into_iter().flat_map(suspects)
    }

    /// Drops the loads and errors of subjects that are no longer in use.
    pub fn forget(&mut self, is_gone: impl Fn(&str) -> bool) {
        self.jobs.retain(|subject, _| !is_gone(subject));
        self.failures.retain(|subject, _| !is_gone(subject));
    }
}

fn suspects(error: &anyhow::Error) -> impl Iterator<Item = &Path> {
    let error = error.downcast_ref::<crumple_content::Error>();
    error.into_iter().flat_map(|it| it.related.iter().chain([&it.path])).map(PathBuf::as_path)
}

/// Whether any of `files` is among the `changed` paths that the watcher reported.
pub fn any_changed(files: impl IntoIterator<Item = impl AsRef<Path>>, changed: &[PathBuf]) -> bool {
    files
        .into_iter()
        .any(|file| std::path::absolute(file).is_ok_and(|file| changed.contains(&file)))
}

impl App {
    /// Starts to reload what has been saved, and applies what has finished loading. It never waits.
    pub(super) fn poll_reloads(&mut self) {
        let changed = self.reloads.watcher.as_mut().map(Watcher::poll);
        self.reload(&changed.unwrap_or_default());
        self.follow_fx(false);
        self.land_reloads(Background::is_finished);
        config::declare_tunables(self);
        self.follow_shaders();
    }

    /// Applies every file saved so far, so that a script sees its own edits at once.
    pub(super) fn finish_reloads(&mut self) {
        let changed = self.reloads.watcher.as_mut().map(Watcher::sync);
        self.reload(&changed.unwrap_or_default());
        self.finish_loads();
    }

    /// Waits for all that is loading or compiling, and applies it.
    pub(super) fn finish_loads(&mut self) {
        // A scene or a setting that lands may name looks, which then load in their turn.
        self.land_reloads(|_| true);
        self.apply_settings();
        self.follow_fx(true);
        self.land_reloads(|_| true);
        self.renderer.finish_reloads();
        config::declare_tunables(self);
        self.apply_settings();
        self.follow_shaders();
    }

    /// Declares the cvars of shaders that have just come into effect.
    fn follow_shaders(&mut self) {
        let accepted = self.renderer.shader_reloads();
        if std::mem::replace(&mut self.reloads.accepted_shaders, accepted) != accepted {
            self.apply_settings();
        }
    }

    /// How many changed files have been accepted.
    pub(super) fn reload_count(&self) -> u64 {
        self.reloads.accepted + self.reloads.accepted_shaders
    }

    /// Why saved files are not in effect, each with its file and line.
    pub(super) fn standing_errors(&self) -> Vec<String> {
        let loads = self.reloads.failures.values().map(logging::describe).collect();
        [
            self.renderer.shader_errors(),
            self.console.config_errors(),
            self.stage.effects.errors(),
            loads,
        ]
        .concat()
    }

    fn reload(&mut self, changed: &[PathBuf]) {
        if changed.is_empty() {
            return;
        }
        if changed.iter().any(|path| self.shaders.name_of(path).is_some()) {
            self.renderer.reload_shaders(changed);
        }
        self.reloads.accepted += self.reload_config(changed) as u64;
        self.drop_stale_rigs(changed);
        self.reload_scene(changed);
        self.reload_vehicles(changed);
        self.reload_fx(changed);
    }

    fn land_reloads(&mut self, is_due: impl Fn(&Background<Landing>) -> bool) {
        let due: Vec<_> = self.reloads.jobs.extract_if(.., |_, (job, _)| is_due(job)).collect();
        for (subject, (job, counts)) in due {
            match job.wait().and_then(|land| self.keeping_edits(land)) {
                Ok(()) => {
                    if counts {
                        log::info!("reloaded {subject}");
                        self.reloads.accepted += 1;
                    }
                    self.reloads.failures.remove(&subject);
                }
                Err(error) => {
                    log::error!("{}", logging::describe(&error));
                    self.reloads.watch(suspects(&error));
                    self.reloads.failures.insert(subject, error);
                }
            }
        }
    }
}

//! Files that the window opens while its frames go on: dropped ones, and those of a typed command.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use crumple_console::{lone_command, quote};
use crumple_sim::Design;

use super::background::Background;
use super::{App, logging, spawning, ui};
use crate::LoadedScene;

enum Loaded {
    /// With the line that spawns it, unless it was dropped.
    Vehicle(Box<Design>, Option<String>),
    Scene(Box<LoadedScene>),
    Script,
}

/// The files that are loading, in the order that they were asked for.
#[derive(Default)]
pub struct Loads(VecDeque<(PathBuf, Background<Loaded>)>);

impl Loads {
    /// The file that is next to land.
    pub fn next(&self) -> Option<&Path> {
        self.0.front().map(|(path, _)| path.as_path())
    }
}

impl App {
    pub(super) fn load_dropped(&mut self, path: PathBuf) {
        self.start_load(path, dropped);
    }

    /// Runs a typed line. A lone `open` or `spawn` has nothing waiting on it, so it need not hold
    /// up the window.
    pub(super) fn run_typed(&mut self, line: String) {
        let words = lone_command(&line).unwrap_or_default();
        match &words[..] {
            [command, file] if command.eq_ignore_ascii_case("open") => {
                ui::echo(&line);
                self.start_load(file.into(), scene);
            }
            [command, file, ..]
                if command.eq_ignore_ascii_case("spawn")
                    && Path::new(file).is_file()
                    && self.stage.design(&spawning::source(file.as_ref())).is_none() =>
            {
                self.start_load(file.into(), |path, cache| vehicle(path, cache, Some(line)));
            }
            _ => _ = ui::run(self, &line),
        }
    }

    /// Puts the next file into the world, if it is ready.
    pub(super) fn land_load(&mut self) {
        let Some((path, job)) = self.loads.0.pop_front_if(|(_, job)| job.is_finished()) else {
            return;
        };
        if let Err(error) = job.wait().and_then(|loaded| land(self, &path, loaded)) {
            log::error!("{}", logging::describe(&error));
        }
    }

    fn start_load(
        &mut self,
        path: PathBuf,
        load: impl FnOnce(&Path, Option<&Path>) -> anyhow::Result<Loaded> + Send + 'static,
    ) {
        let (source, cache) = (path.clone(), self.folders.cache.clone());
        self.loads.0.push_back((path, Background::start(move || load(&source, cache.as_deref()))));
    }
}

fn scene(path: &Path, cache: Option<&Path>) -> anyhow::Result<Loaded> {
    Ok(Loaded::Scene(LoadedScene::open(path, cache)?.into()))
}

fn vehicle(path: &Path, cache: Option<&Path>, line: Option<String>) -> anyhow::Result<Loaded> {
    Ok(Loaded::Vehicle(spawning::load(&spawning::source(path), cache)?.into(), line))
}

fn dropped(path: &Path, cache: Option<&Path>) -> anyhow::Result<Loaded> {
    let name = path.to_string_lossy().to_lowercase();
    match name.rsplit('.').next() {
        Some("cfg") => Ok(Loaded::Script),
        Some("toml") if name.ends_with(".rig.toml") => vehicle(path, cache, None),
        Some("toml") => scene(path, cache),
        // A model that cannot be a vehicle, such as a whole street, can still be looked at.
        _ => vehicle(path, cache, None).or_else(|error| {
            scene(path, cache)
                .inspect(|_| log::warn!("opened as scenery, not as a vehicle: {error}"))
        }),
    }
}

fn land(app: &mut App, path: &Path, loaded: Loaded) -> anyhow::Result<()> {
    match loaded {
        Loaded::Script => _ = ui::run(app, &format!("exec {}", quote(&path.to_string_lossy()))),
        Loaded::Scene(scene) => {
            app.open(path, *scene)?;
            log::info!("opened {}", app.stage.scene().name);
        }
        Loaded::Vehicle(design, Some(line)) => {
            app.add_design(&spawning::source(path), *design)?;
            ui::run(app, &line);
        }
        Loaded::Vehicle(design, None) => {
            let design = app.add_design(&spawning::source(path), *design)?;
            let body = app.spawn_in_view(design)?;
            log::info!("{} is body {}", path.display(), body.0);
            ui::run(app, &format!("focus {}", body.0));
        }
    }
    Ok(())
}

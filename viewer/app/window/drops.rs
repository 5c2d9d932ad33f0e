//! Files that are dropped on the window. They load while frames go on.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use crumple_console::quote;
use crumple_sim::Design;

use crate::LoadedScene;
use crate::app::background::Background;
use crate::app::{App, logging, spawning, ui};

enum Dropped {
    Vehicle(Box<Design>),
    Scene(Box<LoadedScene>),
    Script,
}

/// The files that are loading, in the order that they were dropped.
#[derive(Default)]
pub struct Drops(VecDeque<(PathBuf, Background<Dropped>)>);

impl Drops {
    pub fn start(&mut self, path: PathBuf, app: &App) {
        let (source, cache) = (path.clone(), app.folders.cache.clone());
        self.0.push_back((path, Background::start(move || load(&source, cache.as_deref()))));
    }

    /// The file that is next to land.
    pub fn loading(&self) -> Option<&Path> {
        self.0.front().map(|(path, _)| path.as_path())
    }

    /// Puts the next file into the world, if it is ready.
    pub fn land(&mut self, app: &mut App) {
        let Some((path, job)) = self.0.pop_front_if(|(_, job)| job.is_finished()) else { return };
        if let Err(error) = job.wait().and_then(|dropped| land(app, &path, dropped)) {
            log::error!("{}", logging::describe(&error));
        }
    }
}

fn load(path: &Path, cache: Option<&Path>) -> anyhow::Result<Dropped> {
    let name = path.to_string_lossy().to_lowercase();
    let scene = || Ok(Dropped::Scene(LoadedScene::open(path, cache)?.into()));
    let vehicle = || Ok(Dropped::Vehicle(spawning::load(path, cache)?.into()));
    match name.rsplit('.').next() {
        Some("cfg") => Ok(Dropped::Script),
        Some("toml") if name.ends_with(".rig.toml") => vehicle(),
        Some("toml") => scene(),
        // A model that cannot be a vehicle, such as a whole street, can still be looked at.
        _ => vehicle().or_else(|error: anyhow::Error| {
            scene().inspect(|_| log::warn!("opened as scenery, not as a vehicle: {error}"))
        }),
    }
}

fn land(app: &mut App, path: &Path, dropped: Dropped) -> anyhow::Result<()> {
    match dropped {
        Dropped::Script => ui::run(app, &format!("exec {}", quote(&path.to_string_lossy()))),
        Dropped::Scene(scene) => app.open(path, *scene)?,
        Dropped::Vehicle(design) => {
            let design = app.add_design(&spawning::source(path), *design)?;
            let body = app.spawn_in_view(design)?;
            log::info!("{} is body {}", path.display(), body.0);
            ui::run(app, &format!("focus {}", body.0));
        }
    }
    Ok(())
}

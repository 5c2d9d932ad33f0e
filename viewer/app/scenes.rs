//! Opens and reloads scenes, with the cvars that they set.

use std::path::{Path, PathBuf};

use crumple_console::{Assignment, Host, Origin, Priority};
use crumple_content::Scene;

use super::App;
use super::reload::any_changed;
use crate::{LoadedScene, Stage};

const SUBJECT: &str = "the scene";

impl App {
    /// Replaces the scene and all the bodies, or fails and changes nothing.
    pub(super) fn open(&mut self, source: &Path, loaded: LoadedScene) -> anyhow::Result<()> {
        self.check_scene_cvars(&loaded.scene)?;
        let stage = Stage::new(&mut self.renderer, loaded)?;
        self.go_live_or_log();
        self.rescue_edits();
        self.select(None, "");
        std::mem::replace(&mut self.stage, stage).release(&mut self.renderer);
        self.source = source.to_owned();
        self.reloads.forget(|_| true);
        self.enter_scene();
        self.start_vehicles();
        Ok(())
    }

    /// Loads the scene again in the background, if it reads any of the `changed` files.
    pub(super) fn reload_scene(&mut self, changed: &[PathBuf]) {
        // A file that the broken version names is not among those of the last good one.
        let suspects = self.reloads.suspects(SUBJECT);
        if !any_changed(self.stage.files().chain(suspects), changed) {
            return;
        }
        let (source, cache) = (self.source.clone(), self.folders.cache.clone());
        let load = move || Ok(LoadedScene::open(&source, cache.as_deref())?);
        self.reloads.start(SUBJECT, load, |app, loaded: LoadedScene| {
            app.check_scene_cvars(&loaded.scene)?;
            app.stage.revise(&mut app.renderer, loaded)?;
            app.enter_scene();
            Ok(())
        });
    }

    /// Fails if the scene's file has changed in a way that could not be loaded.
    pub(super) fn check_scene_is_current(&self) -> anyhow::Result<()> {
        match self.reloads.failure(SUBJECT) {
            Some(error) => anyhow::bail!("mend the scene first: {error}"),
            None => Ok(()),
        }
    }

    /// Refuses a scene that gives a cvar a value that it cannot have.
    pub(super) fn check_scene_cvars(&self, scene: &Scene) -> Result<(), crumple_console::Error> {
        self.console.cvars.check(&assignments(scene)).into_iter().next().map_or(Ok(()), Err)
    }

    /// Applies the cvars of the scene that is now on the stage, watches its files and spawns its
    /// vehicles.
    pub(super) fn enter_scene(&mut self) {
        let values = assignments(self.stage.scene());
        self.console.cvars.replace_layer(Priority::Scene, &values);
        if let Some(summary) = self.console.cvars.summarise_undeclared(&values) {
            log::warn!("{}: {summary}", self.source.display());
        }
        self.reloads.watch(self.stage.files());
        self.apply_settings();
        self.stage.spawn_cast();
        self.stage.place_props(&mut self.renderer, self.folders.cache.as_deref());
        self.watch_props();
    }
}

pub(super) fn assignments(scene: &Scene) -> Vec<Assignment> {
    let file = scene.path.as_ref().map_or(scene.name.clone(), |path| path.display().to_string());
    let origin = |line| Origin { file: file.as_str().into(), line };
    scene
        .cvars
        .iter()
        .map(|it| Assignment::new(&it.name, &it.value).at(origin(it.line as _)))
        .collect()
}

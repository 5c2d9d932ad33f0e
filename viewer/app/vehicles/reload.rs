//! Reloads the models, rig files and deform profiles of spawned bodies.

use std::path::{Path, PathBuf};

use crumple_content::rig::DeformProfile;
use crumple_sim::Design;

use crate::app::reload::any_changed;
use crate::app::{App, catalog};

const PROFILE: &str = "the default deform profile";

impl App {
    /// Loads again, in the background, whatever reads any of the `changed` files.
    pub(in crate::app) fn reload_vehicles(&mut self, changed: &[PathBuf]) {
        if self.default_profile_path().is_some_and(|path| any_changed([path], changed)) {
            self.reload_default_profile();
        }
        let stale = self.stage.designs().filter(|(source, design)| {
            let subject = subject(source);
            let suspects = self.reloads.suspects(&subject);
            any_changed(design.rig().files.iter().map(PathBuf::as_path).chain(suspects), changed)
        });
        for source in stale.map(|(source, _)| source.to_owned()).collect::<Vec<_>>() {
            let (path, cache) = (source.clone(), self.folders.cache.clone());
            let load = move || catalog::load(&path, cache.as_deref());
            self.reloads
                .start(subject(&source), load, move |app, design| app.refit(&source, design));
        }
    }

    /// Gives a new design to every body that was made from `source`.
    fn refit(&mut self, source: &Path, design: Design) -> anyhow::Result<()> {
        let Some(old) = self.stage.design(source) else { return Ok(()) };
        let new = self.add_design(source, design)?;
        Ok(self.stage.refit(&mut self.renderer, &old, &new)?)
    }

    fn default_profile_path(&self) -> Option<PathBuf> {
        Some(&self.vehicles.settings.default_profile).filter(|it| !it.is_empty()).map(PathBuf::from)
    }

    /// Takes the profile that the cvar now names, at once, so that the next `hit` uses it.
    pub(super) fn switch_default_profile(&mut self) {
        self.reloads.forget(|subject| subject == PROFILE);
        let path = self.default_profile_path();
        self.reloads.watch(&path);
        match path.as_deref().map(DeformProfile::open).transpose() {
            Ok(profile) => self.vehicles.default_profile = profile.unwrap_or_default(),
            // As a reload, the error stands until the file is mended.
            Err(_) => self.reload_default_profile(),
        }
    }

    fn reload_default_profile(&mut self) {
        let Some(path) = self.default_profile_path() else { return };
        self.reloads.start(
            PROFILE,
            move || Ok(DeformProfile::open(&path)?),
            |app, profile| {
                app.vehicles.default_profile = profile;
                app.stage.world.set_default_profile(profile);
                Ok(())
            },
        );
    }
}

fn subject(source: &Path) -> String {
    source.display().to_string()
}

//! Saving the edits, and keeping a copy of those that are about to be lost.

use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use crumple_console::{quote, write_atomically};
use crumple_content::Scene;
use crumple_content::rig::is_rig_file;

use super::document::Document;
use super::materials;
use super::scene_draft::{SceneDraft, scene_document};
use crate::LoadedScene;
use crate::app::output::unused_name;
use crate::app::{App, logging};

impl App {
    /// The open scene's file. A built-in scene, or a model by itself, has none.
    pub(in crate::app) fn scene_file(&self) -> Option<&Path> {
        let scene = self.stage.scene();
        scene.path.as_deref().filter(|_| scene.director.is_none())
    }

    /// A name for a file of a scene that has none.
    pub(in crate::app) fn new_scene_name(&self) -> PathBuf {
        let scene = self.stage.scene();
        unused_name(
            &scene.path.clone().unwrap_or(scene.name.as_str().into()).with_extension(""),
            "toml",
        )
    }

    /// Writes every edit to its file, and returns those that changed. `new_file` is for a scene
    /// that has none yet, and it is the scene's from then on.
    pub(super) fn save_edits(&mut self, new_file: Option<&Path>) -> anyhow::Result<Vec<PathBuf>> {
        self.check_editable()?;
        // Edits are placed by the order of the tables, so the stage must be the file as it now is.
        self.finish_reloads();
        self.check_scene_is_current()?;
        let path = self.scene_destination(new_file)?;
        let car_rig =
            path.as_ref().map(|path| unused_name(&path.with_file_name("car"), "rig.toml"));
        let mut rigs = self.editor.rigs.clone();
        let car_rig = rigs.get_mut(&None).zip(car_rig).map(|(draft, path)| {
            draft.path.clone_from(&path);
            path
        });
        let draft = path
            .map(|path| SceneDraft::new(self, scene_document(self, &path)?, car_rig.as_deref()));
        let draft = draft.transpose()?;

        let mut written = Vec::new();
        let mut save = |document: &Document| {
            document.save().map(|is_new| written.extend(is_new.then(|| document.path.clone())))
        };
        rigs.values().try_for_each(&mut save)?;
        if let Some(SceneDraft { scene, material_files, bodies }) = draft {
            material_files.values().try_for_each(&mut save)?;
            let cache = self.folders.cache.as_deref();
            let loaded = Scene::from_text(&scene.path, &scene.text(), cache)
                .and_then(|scene| LoadedScene::new(scene, cache, |_| false))
                .context("the edited scene would not open, so its file is left as it was")?;
            save(&scene)?;
            self.stage.revise_as_saved(&mut self.renderer, loaded, bodies)?;
            self.source = scene.path;
            self.enter_scene();
        }
        self.editor.forget_edits();
        Ok(written)
    }

    /// The file that the scene is to be saved in, or none if it has none and needs none.
    fn scene_destination(&self, new_file: Option<&Path>) -> anyhow::Result<Option<PathBuf>> {
        match (self.scene_file(), new_file) {
            (Some(file), None) => Ok(Some(file.to_owned())),
            (Some(file), Some(_)) => {
                bail!("the scene has a file, {}, so leave out the name", file.display())
            }
            (None, Some(file)) => {
                ensure!(
                    is_rig_file(file),
                    "a scene is a TOML file, so {} needs a name that ends in .toml",
                    file.display()
                );
                ensure!(!file.exists(), "{} exists already; pick another name", file.display());
                // The names in it may lead out of its folder, which has to be there for that.
                let made = file.parent().map_or(Ok(()), std::fs::create_dir_all);
                made.with_context(|| format!("cannot write {}", file.display()))?;
                Ok(Some(file.to_owned()))
            }
            (None, None) if self.scene_has_edits() => bail!(
                "{} has no scene file to save in; `saveedits {}` writes one",
                self.stage.scene().name,
                quote(&self.new_scene_name().to_string_lossy())
            ),
            (None, None) => Ok(None),
        }
    }

    fn scene_has_edits(&self) -> bool {
        let is_repainted = |object| materials::is_edited(&self.stage, object);
        !self.editor.moves.is_empty()
            || self.editor.rigs.contains_key(&None)
            || self.stage.objects().into_iter().any(is_repainted)
    }

    /// Leaves the files that a save would write in the state folder, since the edits are to be lost.
    pub(in crate::app) fn rescue_edits(&mut self) {
        if self.editor.has_edits {
            match self.copy_drafts() {
                Ok(folder) => log::warn!(
                    "the edits were not saved; the files with them in are in {}",
                    folder.display()
                ),
                Err(error) => {
                    log::error!("the unsaved edits are lost: {}", logging::describe(&error))
                }
            }
        }
        self.editor.forget_edits();
    }

    fn copy_drafts(&self) -> anyhow::Result<PathBuf> {
        let folder =
            self.folders.state.as_ref().context("there is no folder for them")?.join("unsaved");
        let mut drafts: Vec<_> = self.editor.rigs.values().cloned().collect();
        if self.scene_has_edits() {
            let car_rig = self.editor.rigs.get(&None).map(|draft| draft.path.as_path());
            let draft =
                SceneDraft::new(self, scene_document(self, &self.new_scene_name())?, car_rig)?;
            drafts.extend(draft.material_files.into_values().chain([draft.scene]));
        }
        for draft in drafts {
            write_atomically(
                &folder.join(draft.path.file_name().unwrap_or_default()),
                draft.text(),
            )?;
        }
        Ok(folder)
    }
}

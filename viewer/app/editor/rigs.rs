//! Edits to a rig, which every vehicle of its file shares. They are made to a draft of that file,
//! and the vehicles are rigged again from the draft.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, anyhow};
use crumple_content::rig::{BUILT_IN, Rig, RigFile};
use crumple_sim::Design;
use toml_edit::Value;

use super::document::{Document, reference};
use crate::Object;
use crate::app::{App, logging};

/// A rig file, which need not exist yet, or none for the built-in car.
pub type Key = Option<PathBuf>;

/// The sections of a rig file that hold for one orientation only.
const MEASURED: [&str; 5] = ["lattice", "wheels", "panes", "parts", "collision"];

pub fn key(design: &Design) -> Key {
    design.rig().file().and_then(|file| std::path::absolute(file).ok())
}

/// Every key of a rig, whether it was written or detected.
pub fn describe(rig: &Rig) -> anyhow::Result<Document> {
    Document::new("the rig".as_ref(), &rig.to_file(String::new()).to_toml()?)
}

/// A rig's file, or a new one that leaves everything to be detected.
fn on_disk(design: &Design) -> anyhow::Result<Document> {
    let path = key(design).unwrap_or_else(|| RigFile::beside(BUILT_IN.as_ref()));
    if key(design).is_some() && path.exists() {
        return Document::open(&path);
    }
    let model = design.rig().model.files.first();
    let model = model.map_or(Ok(BUILT_IN.into()), |model| reference(model, &path))?;
    Document::new(&path, &RigFile { model, ..RigFile::default() }.to_toml()?)
}

impl App {
    pub(in crate::app) fn design_of(&self, object: Object) -> Option<&Arc<Design>> {
        let Object::Body(id) = object else { return None };
        self.stage.world.body(id).ok().map(|body| body.design())
    }

    /// Sets a key such as `wheels.1.radius`, or fails and changes nothing. It may return a warning.
    pub(super) fn edit_rig(
        &mut self,
        design: &Design,
        keys: &[&str],
        value: Value,
    ) -> anyhow::Result<Option<String>> {
        self.check_editable()?;
        let section = keys.first().context("name a key of the rig")?.to_lowercase();
        let draft = self.editor.rigs.get(&key(design)).cloned();
        let mut draft = draft.map_or_else(|| on_disk(design), Ok)?;
        if draft.get(&[&section]).is_none() {
            draft.copy_from(&describe(design.rig())?, &section)?;
        }
        draft.set(keys, value)?;
        self.rerig(&key(design), &draft, &[])?;

        let stale: Vec<_> = MEASURED.into_iter().filter(|it| draft.get(&[it]).is_some()).collect();
        let warning = format!(
            "the file's {} were measured the old way round; delete them to have them detected again",
            stale.join(", ")
        );
        self.editor.rigs.insert(key(design), draft);
        self.editor.has_edits = true;
        Ok((section == "orientation" && !stale.is_empty()).then_some(warning))
    }

    pub(super) fn revert_rigs(&mut self) -> anyhow::Result<()> {
        for file in std::mem::take(&mut self.editor.rigs).into_keys() {
            let design = self.stage.vehicle_designs().find(|design| key(design) == file).cloned();
            design.map_or(Ok(()), |design| self.rerig(&file, &on_disk(&design)?, &[]))?;
        }
        Ok(())
    }

    /// Drops the drafts of rig files that have been saved from elsewhere, since those are newer.
    pub(in crate::app) fn drop_stale_rigs(&mut self, changed: &[PathBuf]) {
        let is_stale = |file: &Key, draft: &mut Document| {
            file.as_ref().is_some_and(|file| changed.contains(file)) && draft.is_outdated()
        };
        for (_, draft) in self.editor.rigs.extract_if(.., is_stale) {
            log::warn!(
                "{} has changed, and replaces the unsaved edits to it",
                draft.path.display()
            );
        }
    }

    /// Applies the drafts to designs that are new.
    pub(super) fn rerig_all_but(&mut self, known: &[Arc<Design>]) {
        for (file, draft) in self.editor.rigs.clone() {
            if let Err(error) = self.rerig(&file, &draft, known) {
                log::error!("{}", logging::describe(&error));
            }
        }
    }

    fn rerig(
        &mut self,
        file: &Key,
        draft: &Document,
        spared: &[Arc<Design>],
    ) -> anyhow::Result<()> {
        let is_due = |design: &&Arc<Design>| {
            key(design) == *file && !spared.iter().any(|it| Arc::ptr_eq(it, design))
        };
        let designs: Vec<_> = self.stage.vehicle_designs().filter(is_due).cloned().collect();
        if designs.is_empty() {
            return Ok(());
        }
        let cache: Option<&Path> = self.folders.cache.as_deref();
        // The error's line is the draft's, which nobody can see.
        let rig = Rig::from_text(&draft.path, &draft.text(), cache)
            .map_err(|it| if it.path == draft.path { anyhow!(it.message) } else { it.into() })?;
        for design in designs {
            self.stage
                .rerig(&mut self.renderer, &design, rig.clone())
                .map_err(anyhow::Error::from_boxed)?;
        }
        Ok(())
    }
}

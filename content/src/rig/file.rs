//! Reads and writes rig files and deform profiles.

use std::path::{Path, PathBuf};

use super::{DeformProfile, Orientation, Rig, RigFile};
use crate::files::LineIndex;
use crate::{Error, Model, builtin, load_model, parse_toml, read_text};

/// What stands for the built-in car wherever a model's path is expected.
pub const BUILT_IN: &str = "car";

const HEADER: &str = "\
# A Crumple rig. Saving it changes the cars made from it at once. Delete a section to have it
# detected again; after changing [orientation], delete every section but [handling].
# Lengths are metres: Y is up, +Z is forward and +X is to the left.
";

impl DeformProfile {
    /// Reads a profile. What the file leaves out keeps its default.
    pub fn open(path: &Path) -> Result<Self, Error> {
        parse_toml(path, &read_text(path)?)
    }
}

impl RigFile {
    /// The text of the file.
    pub fn to_toml(&self) -> Result<String, toml::ser::Error> {
        Ok(format!("{HEADER}{}", toml::to_string(self)?))
    }

    /// The rig file that a model uses unasked, if it exists: `sedan.rig.toml` for `sedan.glb`.
    pub fn beside(model: &Path) -> PathBuf {
        model.with_extension("rig.toml")
    }
}

impl Rig {
    /// Rigs [`BUILT_IN`], a model or a rig file. A model is rigged by the file
    /// [beside](RigFile::beside) it, if there is one.
    pub fn open(path: &Path, cache_folder: Option<&Path>) -> Result<Self, Error> {
        if is_rig_file(path) {
            return Self::from_file(path, cache_folder);
        }
        let beside = (path != Path::new(BUILT_IN)).then(|| RigFile::beside(path));
        if let Some(beside) = beside.as_ref().filter(|beside| beside.exists()) {
            return Self::from_file(beside, cache_folder);
        }
        let mut rig = Self::open_bare(path, None, cache_folder)?;
        rig.files.extend(beside);
        Ok(rig)
    }

    /// Its rig file, or the one that it would use if that existed. The built-in car has none.
    pub fn file(&self) -> Option<&Path> {
        self.files.iter().map(PathBuf::as_path).find(|path| is_rig_file(path))
    }

    /// Rigs [`BUILT_IN`] or a model with no rig file. Its orientation is detected unless given.
    pub fn open_bare(
        path: &Path,
        orientation: Option<Orientation>,
        cache_folder: Option<&Path>,
    ) -> Result<Self, Error> {
        let (model, file) =
            (open_model(path, cache_folder)?, RigFile { orientation, ..RigFile::default() });
        Self::new(&model, &file, cache_folder).map_err(|it| Error::new(path, it))
    }

    fn from_file(path: &Path, cache_folder: Option<&Path>) -> Result<Self, Error> {
        Self::from_text(path, &read_text(path)?, cache_folder)
    }

    /// The rig that a file at `path` would describe if it held this text.
    pub fn from_text(path: &Path, text: &str, cache_folder: Option<&Path>) -> Result<Self, Error> {
        let file: RigFile = parse_toml(path, text)?;
        let folder = path.parent().unwrap_or(Path::new(""));
        let blame = |culprit: &str, message: String| {
            let line =
                find_outside_comments(text, culprit).map(|at| LineIndex::new(text).line_at(at));
            Error { line, ..Error::new(path, message) }
        };
        let model_path =
            if file.model == BUILT_IN { BUILT_IN.into() } else { folder.join(&file.model) };
        let model =
            open_model(&model_path, cache_folder).map_err(|it| blame("model", it.to_string()))?;
        let mut rig = Self::new(&model, &file, cache_folder)
            .map_err(|it| blame(&it.culprit(), it.to_string()))?;
        rig.files.push(path.to_owned());
        for pane in &mut rig.panes {
            let names = pane.shard_effect.iter_mut().chain(&mut pane.shard_meshes);
            names.for_each(|name| *name = crate::fx::resolved(name, path));
        }
        if let Some(profile) = file.profile.map(|profile| folder.join(profile)) {
            rig.profile = Some(DeformProfile::open(&profile)?);
            rig.files.push(profile);
        }
        Ok(rig)
    }
}

/// Whether a path is that of a rig file rather than a model.
pub fn is_rig_file(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
}

fn open_model(path: &Path, cache_folder: Option<&Path>) -> Result<Model, Error> {
    if path == Path::new(BUILT_IN) { Ok(builtin::car()) } else { load_model(path, cache_folder) }
}

fn find_outside_comments(text: &str, needle: &str) -> Option<usize> {
    let in_comment =
        |at: usize| text[..at].rsplit('\n').next().is_some_and(|line| line.contains('#'));
    text.match_indices(needle).map(|(at, _)| at).find(|&at| !in_comment(at))
}

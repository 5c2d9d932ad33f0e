//! Changes to a material, from a table of a scene or from a material file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use toml::Spanned;

use crate::files::{LineIndex, folder_of, resolve};
use crate::parameters::is_same_name;
use crate::{Error, Material, Value, parse_toml, read_text};

/// New values by parameter name. `type` and `file` are applied before the rest.
pub(super) type Changes = BTreeMap<Spanned<String>, Value>;

/// A file that changes are written in.
pub(super) struct Source<'a> {
    pub path: &'a Path,
    pub lines: &'a LineIndex,
    /// A material file cannot name another, so none can form a loop.
    pub may_name_files: bool,
}

impl Source<'_> {
    /// Returns the other files that were read.
    pub fn apply(&self, changes: &Changes, material: &mut Material) -> Result<Vec<PathBuf>, Error> {
        let mut ordered: Vec<_> = changes.iter().collect();
        ordered.sort_by_key(|(name, _)| (rank(name.get_ref()).unwrap_or(2), name.span().start));
        let mut files = Vec::new();
        for (name, value) in ordered {
            let outcome = match (rank(name.get_ref()), value) {
                (Some(0), Value::Text(file)) if self.may_name_files => {
                    let path = resolve(folder_of(self.path), file);
                    files.push(path.clone());
                    apply_file(&path, material).map_err(|cause| cause.within(self.path))
                }
                (Some(0), _) => {
                    Err(Error::new(self.path, "only a scene can name a material file, in quotes"))
                }
                (Some(_), _) => material
                    .set_type(&value.to_string())
                    .map_err(|message| Error::new(self.path, message)),
                (None, _) => material.set_parameter(name.get_ref(), value, self.path),
            };
            let line = Some(self.lines.line_at(name.span().start));
            outcome.map_err(|error| Error { line, ..error })?;
        }
        files.extend(material.texture_files());
        Ok(files)
    }
}

/// Whether the changes may give a material textures that its own type lacks.
pub(super) fn changes_type(changes: &Changes) -> bool {
    changes.keys().any(|name| rank(name.get_ref()).is_some())
}

fn rank(name: &str) -> Option<usize> {
    ["file", "type"].iter().position(|key| is_same_name(key, name))
}

fn apply_file(path: &Path, material: &mut Material) -> Result<(), Error> {
    let text = read_text(path)?;
    let source = Source { path, lines: &LineIndex::new(&text), may_name_files: false };
    source.apply(&parse_toml(path, &text)?, material).map(drop)
}

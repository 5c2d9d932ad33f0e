//! Finds GLSL by name: in a project's folders, or else embedded in the program.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

const EMBEDDED: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/embedded.rs"));
const MAX_FILE_BYTES: u64 = 1 << 20;

/// The name and text of every built-in GLSL file.
pub fn embedded() -> impl Iterator<Item = (&'static str, &'static str)> {
    EMBEDDED.iter().copied()
}

/// Whether a file is named as a shader or an include is.
pub fn is_glsl(name: &str) -> bool {
    name.ends_with(".glsl") || crate::Stage::of(name).is_some()
}

/// One file's text.
pub(crate) struct Source {
    /// What messages call it: its real path if it is on disk.
    pub label: String,
    pub text: String,
}

/// The folders whose files override the embedded ones, strongest first.
#[derive(Default)]
pub(crate) struct Folders(Vec<PathBuf>);

impl Folders {
    pub fn new(folders: Vec<PathBuf>) -> Self {
        Self(
            folders
                .into_iter()
                .map(|folder| std::path::absolute(&folder).unwrap_or(folder))
                .collect(),
        )
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Nothing if no file has this name.
    pub fn read(&self, name: &str) -> Result<Option<Source>, String> {
        let Some(path) = self.0.iter().map(|folder| folder.join(name)).find(|path| path.is_file())
        else {
            let found = embedded().find(|(candidate, _)| *candidate == name);
            return Ok(
                found.map(|(_, text)| Source { label: name.to_owned(), text: text.to_owned() })
            );
        };
        let label = path.display().to_string();
        match read_text(&path) {
            Ok(text) => Ok(Some(Source { label, text })),
            Err(error) => Err(format!("{label}:1: {error}")),
        }
    }

    /// The name of every GLSL file, embedded or not.
    pub fn names(&self) -> BTreeSet<String> {
        let entries = self.0.iter().flat_map(walkdir::WalkDir::new).flatten();
        let on_disk = entries.filter_map(|it| self.name_of(it.path())).filter(|it| is_glsl(it));
        embedded().map(|(name, _)| name.to_owned()).chain(on_disk).collect()
    }

    pub fn name_of(&self, path: &Path) -> Option<String> {
        let path = std::path::absolute(path).ok()?;
        let below = |folder: &PathBuf| {
            path.strip_prefix(folder)
                .ok()
                .or_else(|| path.strip_prefix(fs::canonicalize(folder).ok()?).ok())
        };
        Some(self.0.iter().find_map(below)?.to_str()?.replace('\\', "/"))
    }
}

pub(crate) fn read_text(path: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    if bytes.len() as u64 > MAX_FILE_BYTES {
        Err(io::Error::other(format!(
            "the file is too large (the limit is {} MiB)",
            MAX_FILE_BYTES >> 20
        )))
    } else if text.trim().is_empty() {
        Err(io::Error::other("the file is empty"))
    } else if text.contains('\0') {
        Err(io::Error::other("the file is not text (UTF-16 needs a byte order mark)"))
    } else {
        Ok(text.into_owned())
    }
}

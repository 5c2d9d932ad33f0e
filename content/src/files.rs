//! Reads files as bytes, text or TOML.

use std::fs;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;

use crate::Error;

const MAX_BINARY_BYTES: u64 = 2 << 30;
const MAX_TEXT_BYTES: u64 = 16 << 20;

pub(crate) fn read_bytes(path: &Path) -> Result<Vec<u8>, Error> {
    read_at_most(path, MAX_BINARY_BYTES)
}

/// Reads a text file: UTF-8, or what its byte order mark says.
pub fn read_text(path: &Path) -> Result<String, Error> {
    let bytes = read_at_most(path, MAX_TEXT_BYTES)?;
    let text = encoding_rs::UTF_8.decode(&bytes).0;
    match text.trim_end().contains('\r') && !text.contains('\n') {
        true => {
            Err(Error::new(path, "its lines end in a lone CR; save it with LF or CRLF endings"))
        }
        false => Ok(text.into_owned()),
    }
}

/// Parses the text of the TOML file at `path`. An error names its line.
pub fn parse_toml<T: DeserializeOwned>(path: &Path, text: &str) -> Result<T, Error> {
    toml::from_str(text).map_err(|error| Error {
        line: error.span().map(|span| LineIndex::new(text).line_at(span.start)),
        ..Error::new(path, error.message())
    })
}

/// What the names inside a file are relative to.
pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new(""))
}

/// The file that a name inside another file stands for.
pub(crate) fn resolve(folder: &Path, name: &str) -> PathBuf {
    // A file written on Windows should open anywhere.
    folder.join(name.replace('\\', "/"))
}

/// Finds the line that a byte of some text is on.
pub(crate) struct LineIndex {
    line_ends: Vec<usize>,
}

impl LineIndex {
    pub(crate) fn new(text: &str) -> Self {
        Self { line_ends: text.match_indices('\n').map(|(offset, _)| offset).collect() }
    }

    pub(crate) fn line_at(&self, offset: usize) -> usize {
        1 + self.line_ends.partition_point(|&end| end < offset)
    }
}

fn read_at_most(path: &Path, limit: u64) -> Result<Vec<u8>, Error> {
    let unreadable = |error| Error::new(path, format!("cannot be read: {error}"));
    let metadata = fs::metadata(path).map_err(unreadable)?;
    // A device or a pipe might never end.
    if !metadata.is_file() {
        return Err(Error::new(path, "is not a file"));
    }
    if metadata.len() > limit {
        return Err(Error::new(path, format!("is over the limit of {} MiB", limit >> 20)));
    }
    fs::read(path).map_err(unreadable)
}

//! Reads and writes the text files that users edit.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::Arc;

use crate::{Error, Origin};

/// Ten times the largest profile file seen in a real project.
const MAX_FILE_BYTES: u64 = 16 << 20;

/// The decoded contents of a file, and the name to blame in messages.
#[derive(Clone, Debug, Default)]
pub struct TextFile {
    name: Arc<str>,
    text: String,
    /// Some bytes were not text, so writing `text` back would damage them.
    pub(crate) is_lossy: bool,
}

impl TextFile {
    /// Text that is already in memory.
    pub fn new(name: &str, text: &str) -> Self {
        Self { name: name.into(), text: text.to_owned(), is_lossy: false }
    }

    /// Reads UTF-8, or UTF-16 with a byte order mark.
    ///
    /// # Errors
    /// If it is not a readable file of at most 16 MiB.
    pub fn read(path: &Path) -> Result<Self, Error> {
        let bytes = read_bounded(path)
            .map_err(|error| Error::new(format!("{}: {error}", path.display())))?;
        let (text, _, is_lossy) = encoding_rs::UTF_8.decode(&bytes);
        Ok(Self { name: path.display().to_string().into(), text: text.into_owned(), is_lossy })
    }

    /// Its contents.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// As [`Self::read`], but a file that does not exist is empty.
    pub(crate) fn read_optional(path: &Path) -> Result<Self, Error> {
        if path.exists() { Self::read(path) } else { Ok(Self::default()) }
    }

    pub(crate) fn lines(&self) -> impl Iterator<Item = (Origin, &str)> {
        (1..)
            .zip(self.text.lines())
            .map(|(line, text)| (Origin { file: self.name.clone(), line }, text))
    }
}

fn read_bounded(path: &Path) -> io::Result<Vec<u8>> {
    // Opening a pipe would block.
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other("not a regular file"));
    }
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_FILE_BYTES {
        return Err(io::Error::other(format!(
            "too large (the limit is {} MiB)",
            MAX_FILE_BYTES >> 20
        )));
    }
    Ok(bytes)
}

/// Replaces a file so that a crash leaves either the old one or the new. Links and permissions
/// survive; a new file is readable by its owner only.
///
/// # Errors
/// If its folder cannot be made or written.
pub fn write_atomically(path: &Path, contents: impl AsRef<[u8]>) -> Result<(), Error> {
    let write = || -> io::Result<()> {
        let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let folder = target.parent().ok_or(io::ErrorKind::IsADirectory)?;
        fs::create_dir_all(folder)?;
        let mut draft = tempfile::NamedTempFile::new_in(folder)?;
        draft.write_all(contents.as_ref())?;
        if let Ok(old) = fs::metadata(&target) {
            draft.as_file().set_permissions(old.permissions())?;
        }
        draft.as_file().sync_all()?;
        draft.persist(&target)?;
        Ok(())
    };
    write().map_err(|error| Error::new(format!("cannot write {}: {error}", path.display())))
}

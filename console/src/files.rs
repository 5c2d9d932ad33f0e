//! Reads and writes the text files that users edit.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::Arc;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::{Error, Origin};

/// Ten times the largest profile file seen in a real project.
const MAX_FILE_BYTES: u64 = 16 << 20;

/// The decoded contents of a file, and the name to blame in messages.
#[derive(Clone, Debug, Default)]
pub struct TextFile {
    name: Arc<str>,
    text: String,
    /// What its byte order mark said, if it had one.
    marked_as: Option<&'static Encoding>,
    /// Some bytes were not text, so writing `text` back would damage them.
    is_lossy: bool,
}

impl TextFile {
    /// Text that is already in memory.
    pub fn new(name: &str, text: &str) -> Self {
        Self { name: name.into(), text: text.to_owned(), ..Self::default() }
    }

    /// Reads UTF-8, or UTF-16 with a byte order mark.
    ///
    /// # Errors
    /// If it is not a readable file of at most 16 MiB, or its lines end in a lone CR.
    pub fn read(path: &Path) -> Result<Self, Error> {
        let name = path.display().to_string();
        let bytes = read_bounded(path).map_err(|error| Error::new(format!("{name}: {error}")))?;
        let (text, _, is_lossy) = UTF_8.decode(&bytes);
        if text.trim_end().contains('\r') && !text.contains('\n') {
            let why = "its lines end in a lone CR; save it with LF or CRLF endings";
            return Err(Error::new(format!("{name}: {why}")));
        }
        let marked_as = Encoding::for_bom(&bytes).map(|(encoding, _)| encoding);
        Ok(Self { name: name.into(), text: text.into_owned(), marked_as, is_lossy })
    }

    /// Writes a new version of this file to `path`, [atomically](write_atomically), with the
    /// encoding, byte order mark and line endings that this one has.
    ///
    /// # Errors
    /// If it cannot be written, or this one has bytes that are not text and so would be lost.
    pub fn rewrite(&self, path: &Path, text: &str) -> Result<(), Error> {
        if self.is_lossy {
            return Err(Error::new(format!(
                "{} is not UTF-8, so saving would damage it",
                self.name
            )));
        }
        let newline = if self.text.contains("\r\n") { "\r\n" } else { "\n" };
        let mark = if self.marked_as.is_some() { "\u{feff}" } else { "" };
        let text = mark.to_owned() + &text.replace("\r\n", "\n").replace('\n', newline);
        // encoding_rs reads UTF-16, but does not write it.
        let bytes = match self.marked_as {
            Some(it) if it == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Some(it) if it == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            _ => text.into_bytes(),
        };
        write_atomically(path, bytes)
    }

    /// Its contents.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// As [`Self::read`], but a file that does not exist is empty.
    ///
    /// # Errors
    /// If it exists and cannot be read.
    pub fn read_optional(path: &Path) -> Result<Self, Error> {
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

/// Replaces a file so that a crash or a full disk leaves either the old one or the new. Links and
/// permissions survive.
///
/// # Errors
/// If its folder cannot be made or written.
pub fn write_atomically(path: &Path, contents: impl AsRef<[u8]>) -> Result<(), Error> {
    replace(path, contents.as_ref(), |draft| File::create_new(draft))
}

/// As [`write_atomically`], but a new file is readable by its owner only.
///
/// # Errors
/// If its folder cannot be made or written.
pub fn write_privately(path: &Path, contents: impl AsRef<[u8]>) -> Result<(), Error> {
    replace(path, contents.as_ref(), |draft| {
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        options.write(true).create_new(true).open(draft)
    })
}

fn replace(
    path: &Path,
    contents: &[u8],
    create: fn(&Path) -> io::Result<File>,
) -> Result<(), Error> {
    let write = || -> io::Result<()> {
        let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let folder = target.parent().ok_or(io::ErrorKind::IsADirectory)?;
        fs::create_dir_all(folder)?;
        // A device or a pipe, such as /dev/null, must not be swapped for a file.
        if fs::metadata(&target).is_ok_and(|it| !it.is_file()) {
            return fs::write(target, contents);
        }
        let mut draft = tempfile::Builder::new().make_in(folder, create)?;
        draft.as_file_mut().write_all(contents)?;
        if let Ok(old) = fs::metadata(&target) {
            draft.as_file().set_permissions(old.permissions())?;
        }
        draft.as_file().sync_all()?;
        draft.persist(&target)?;
        Ok(())
    };
    write().map_err(|error| Error::new(format!("cannot write {}: {error}", path.display())))
}

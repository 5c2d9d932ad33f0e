//! The frame of saves and recordings: a signature, a format number, and checked chunks.
//!
//! A chunk is a four-letter tag, a length of 32 bits, a checksum of 64 bits and that many bytes.
//! Numbers are little-endian. A reader passes over tags that it does not know.

use std::io::{self, Write};

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::FileError;

/// Rises when a release writes what earlier ones would misread.
pub const FORMAT: u32 = 1;

pub type Tag = [u8; 4];

/// The two kinds of file.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Save,
    Recording,
}

impl Kind {
    fn signature(self) -> &'static [u8; 12] {
        match self {
            Self::Save => b"CrumpleSave\n",
            Self::Recording => b"CrumpleFilm\n",
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Save => "save",
            Self::Recording => "recording",
        }
    }

    pub fn write_header(self, out: &mut impl Write) -> io::Result<()> {
        out.write_all(self.signature())?;
        out.write_all(&FORMAT.to_le_bytes())
    }

    /// The whole chunks of a file. One that the end of the file cuts short is left out.
    pub fn read(self, file: &[u8]) -> Result<Vec<(Tag, &[u8])>, FileError> {
        let Some(rest) = file.strip_prefix(self.signature()) else {
            let other = if self == Self::Save { Self::Recording } else { Self::Save };
            return Err(match file.starts_with(other.signature()) {
                true => FileError::OtherKind { found: other.name(), wanted: self.name() },
                false => FileError::Foreign(self.name()),
            });
        };
        let (format, mut rest) = rest.split_first_chunk().ok_or(FileError::CutShort)?;
        match u32::from_le_bytes(*format) {
            FORMAT => {}
            0 => return Err(FileError::damaged("it has no format number")),
            newer => return Err(FileError::Newer(newer)),
        }
        let mut chunks = Vec::new();
        while let Some((tag, sum, bytes)) = split_chunk(&mut rest) {
            if checksum(tag, bytes) != sum {
                return Err(FileError::damaged("a checksum does not match"));
            }
            chunks.push((tag, bytes));
        }
        Ok(chunks)
    }
}

fn split_chunk<'a>(file: &mut &'a [u8]) -> Option<(Tag, u64, &'a [u8])> {
    let (tag, rest) = file.split_first_chunk()?;
    let (length, rest) = rest.split_first_chunk()?;
    let (sum, rest) = rest.split_first_chunk()?;
    let (bytes, rest) = rest.split_at_checked(u32::from_le_bytes(*length) as usize)?;
    *file = rest;
    Some((*tag, u64::from_le_bytes(*sum), bytes))
}

pub fn write(out: &mut impl Write, tag: Tag, bytes: &[u8]) -> io::Result<()> {
    let length = u32::try_from(bytes.len()).map_err(|_| io::ErrorKind::FileTooLarge)?;
    out.write_all(
        &[&tag[..], &length.to_le_bytes(), &checksum(tag, bytes).to_le_bytes()].concat(),
    )?;
    out.write_all(bytes)
}

fn checksum(tag: Tag, bytes: &[u8]) -> u64 {
    xxh3_64_with_seed(bytes, u32::from_le_bytes(tag).into())
}

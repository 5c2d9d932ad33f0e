//! Compiled shaders on disk, named by a hash of everything that went into them.
//!
//! An entry is a checksum, the group size and the SPIR-V. One that is damaged reads as absent.

use std::fs;
use std::hash::Hash;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Once;

use xxhash_rust::xxh3::{Xxh3, xxh3_64_with_seed};

use crate::Request;
use crate::bindings::Linked;
use crate::compiler::preamble;
use crate::unit::Unit;

/// Raise this when the same input would compile or link differently.
const FORMAT: u32 = 1;
/// Every saved edit adds an entry, so the oldest go once there are more than this.
const MAX_ENTRIES: usize = 4096;
const EXTENSION: &str = "spv";

pub(crate) struct Cache {
    folder: PathBuf,
    pruning: Once,
}

pub(crate) fn key(unit: &Unit, request: &Request) -> u128 {
    let mut hasher = Xxh3::new();
    (
        FORMAT,
        env!("CARGO_PKG_VERSION"),
        preamble(),
        request.path,
        request.defines,
        request.bindings,
    )
        .hash(&mut hasher);
    for (name, file) in &unit.files {
        (name, file.as_ref().map(|file| &file.text)).hash(&mut hasher);
    }
    hasher.digest128()
}

impl Cache {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, pruning: Once::new() }
    }

    pub fn load(&self, key: u128) -> Option<Linked> {
        let bytes = fs::read(self.path(key)).ok()?;
        let (_, payload) = bytes
            .split_first_chunk()
            .filter(|(stored, payload)| **stored == checksum(key, payload))?;
        let words: Vec<_> = payload.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
        let (&group_size, spirv) = words.split_first_chunk()?;
        Some(Linked { spirv: spirv.to_vec(), group_size })
    }

    /// A cache that cannot be written costs only time, so failure is not an error.
    pub fn store(&self, key: u128, linked: &Linked) {
        let payload: Vec<_> = linked
            .group_size
            .iter()
            .chain(&linked.spirv)
            .flat_map(|word| word.to_le_bytes())
            .collect();
        let write = || -> io::Result<()> {
            fs::create_dir_all(&self.folder)?;
            let mut draft = tempfile::NamedTempFile::new_in(&self.folder)?;
            draft.write_all(&[&checksum(key, &payload), &payload[..]].concat())?;
            draft.persist(self.path(key))?;
            Ok(())
        };
        match write() {
            Ok(()) => self.pruning.call_once(|| prune(&self.folder)),
            Err(error) => {
                log::debug!("cannot cache a shader in {}: {error}", self.folder.display())
            }
        }
    }

    fn path(&self, key: u128) -> PathBuf {
        self.folder.join(format!("{key:032x}.{EXTENSION}"))
    }
}

/// Seeded with the key, so that an entry under the wrong name also fails.
fn checksum(key: u128, payload: &[u8]) -> [u8; 8] {
    xxh3_64_with_seed(payload, key as u64).to_le_bytes()
}

fn prune(folder: &Path) {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut entries: Vec<_> =
        paths.filter(|path| path.extension().is_some_and(|it| it == EXTENSION)).collect();
    if entries.len() > MAX_ENTRIES {
        entries.sort_by_cached_key(|path| {
            fs::metadata(path).and_then(|metadata| metadata.modified()).ok()
        });
        for old in &entries[..entries.len() - MAX_ENTRIES / 2] {
            fs::remove_file(old).ok();
        }
    }
}

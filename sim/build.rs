//! Hashes the sources that decide what the simulation does, for `RELEASE`.

use std::path::Path;
use std::{fs, io};

use xxhash_rust::xxh3::Xxh3;

/// Those outside this crate are not there when it is packaged by itself.
const SOURCES: [&str; 5] = [
    "src",
    "../content/src/rig",
    "../content/src/fracture",
    "../content/src/water",
    "../Cargo.lock",
];

fn main() -> io::Result<()> {
    let mut hasher = Xxh3::new();
    for path in SOURCES.iter().map(Path::new).filter(|path| path.exists()) {
        println!("cargo::rerun-if-changed={}", path.display());
        hash(path, &mut hasher)?;
    }
    println!("cargo::rustc-env=CRUMPLE_SOURCES={:012x}", hasher.digest() >> 16);
    Ok(())
}

fn hash(path: &Path, hasher: &mut Xxh3) -> io::Result<()> {
    if path.is_dir() {
        let entries = fs::read_dir(path)?.map(|entry| Ok(entry?.path()));
        let mut paths = entries.collect::<io::Result<Vec<_>>>()?;
        paths.sort();
        paths.iter().try_for_each(|path| hash(path, hasher))?;
    } else if path.extension().is_some_and(|it| it == "rs" || it == "lock") {
        // Line by line, since a checkout may have either line end.
        fs::read_to_string(path)?.lines().for_each(|line| hasher.update(line.as_bytes()));
    }
    Ok(())
}

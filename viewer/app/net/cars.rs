//! Players' own cars. No file travels: every machine is given its copies with `--car`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::ensure;
use crumple_sim::Design;
use renet_netcode::NETCODE_USER_DATA_BYTES;

use crate::app::catalog;

/// How a client that connects says which car it wants.
pub type Wish = [u8; NETCODE_USER_DATA_BYTES];

/// Each goes by its file's name, but not by where that is kept.
pub fn load(files: &[PathBuf], cache: Option<&Path>) -> anyhow::Result<Vec<Arc<Design>>> {
    let load = |file: &PathBuf| {
        let design = catalog::load(file, cache)?;
        ensure!(!design.rig().wheels.is_empty(), "{} has no wheels", file.display());
        let name = format!("./{}", file.file_name().unwrap_or_default().display());
        Ok(Arc::new(design.named(name)))
    };
    files.iter().map(load).collect()
}

pub fn wish(car: &Design) -> Wish {
    let mut name = car.name().bytes();
    std::array::from_fn(|_| name.next().unwrap_or(0))
}

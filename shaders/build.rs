//! Lists every file under `glsl/` for the library to embed.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=glsl");
    let root = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("glsl");
    let mut table = String::new();
    for entry in walkdir::WalkDir::new(&root).sort_by_file_name() {
        let path = entry?.into_path();
        let is_glsl = |extension: &str| ["vert", "frag", "comp", "glsl"].contains(&extension);
        if path.is_file() && path.extension().and_then(|it| it.to_str()).is_some_and(is_glsl) {
            let name = path.strip_prefix(&root)?.to_string_lossy().replace('\\', "/");
            writeln!(table, "({name:?}, include_str!({path:?})),")?;
        }
    }
    Ok(fs::write(PathBuf::from(env::var("OUT_DIR")?).join("embedded.rs"), format!("&[{table}]"))?)
}

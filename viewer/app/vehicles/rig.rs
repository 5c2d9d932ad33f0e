//! `crumple rig`: writes what automatic rigging finds as a file to edit.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::ensure;
use clap::Args;
use crumple_console::write_atomically;
use crumple_content::rig::{BUILT_IN, Rig, RigFile, is_rig_file};
use serde_json::json;

use crate::app::cli::Options;
use crate::app::editor::reference;
use crate::app::folders::Folders;
use crate::app::output::print_line;
use crate::app::spawning;

#[derive(Args)]
pub struct Arguments {
    /// A .gltf or .glb file, or `car` for the built-in one
    model: PathBuf,
    /// The file to write [default: NAME.rig.toml beside the model, which `spawn` then uses]
    #[arg(long, value_name = "FILE.toml")]
    out: Option<PathBuf>,
    /// Take the other end for the front
    #[arg(long)]
    reverse: bool,
    /// Scale it to this length, from nose to tail
    #[arg(long, value_name = "METRES", value_parser = length)]
    length: Option<f32>,
    /// Replace the file if it exists
    #[arg(long)]
    force: bool,
}

pub fn run(arguments: &Arguments, options: &Options) -> anyhow::Result<ExitCode> {
    let model = spawning::source(&arguments.model);
    let out = arguments.out.clone().unwrap_or_else(|| RigFile::beside(&arguments.model));
    let name = out.display();
    ensure!(is_rig_file(&out), "a rig is a TOML file, so {name} needs a name that ends in .toml");
    ensure!(
        arguments.force || !out.exists(),
        "{name} exists; --force replaces it, and any edits in it"
    );

    let rig = detect(&model, arguments)?;
    rig.notes.iter().for_each(|note| log::info!("{}: {note}", rig.model.name));
    let model =
        if model == Path::new(BUILT_IN) { BUILT_IN.into() } else { reference(&model, &out)? };
    write_atomically(&out, &rig.to_file(model).to_toml()?)?;

    let (wheels, panes, parts) = (rig.wheels.len(), rig.panes.len(), rig.parts.len());
    print_line(&if options.json {
        let path = name.to_string();
        json!({"ok": true, "path": path, "wheels": wheels, "panes": panes, "parts": parts})
            .to_string()
    } else {
        format!("wrote {name}: {wheels} wheels, {panes} panes, {parts} hinged parts")
    })?;
    Ok(ExitCode::SUCCESS)
}

/// All that is measured on a body depends on its orientation, so a correction to that starts again.
fn detect(model: &Path, &Arguments { reverse, length, .. }: &Arguments) -> anyhow::Result<Rig> {
    let cache = Folders::find().cache;
    let rig = Rig::open_bare(model, None, cache.as_deref())?;
    let mut orientation = rig.orientation;
    if reverse {
        orientation.forward = orientation.forward.map(|it| 0.0 - it);
    }
    orientation.scale *= length.map_or(1.0, |length| length / rig.bounds.size().z);
    if orientation == rig.orientation {
        return Ok(rig);
    }
    Ok(Rig::open_bare(model, Some(orientation), cache.as_deref())?)
}

fn length(text: &str) -> Result<f32, &'static str> {
    let metres = text.trim_end_matches('m').parse().ok().filter(|it| (0.05..=200.0).contains(it));
    metres.ok_or("expected a length from 0.05 to 200 metres")
}

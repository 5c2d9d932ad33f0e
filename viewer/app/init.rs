//! `crumple init`: an editable copy of what is built in.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Context;
use crumple_console::{Answer, Reply};
use crumple_content::builtin;

use super::cli::Options;
use super::output::print_answer;

const SCENE: &str = "scene.toml";
const PROJECT_INI: &str = "\
; The project's own defaults, one cvar a line. A scene, a device profile and a player's saved
; choices each beat them; `why NAME` in the console shows which one wins.
; Saving this file applies it at once, and deleting a line reverts its value.

[ConsoleVariables]
; r.Shadow.Distance=80m
; Crushform.Dents.CullDistance=120m
";

#[derive(clap::Args)]
pub struct Arguments {
    /// The project's folder. Files that are already there are kept
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

pub fn run(Arguments { folder }: &Arguments, options: &Options) -> anyhow::Result<ExitCode> {
    let settings = [
        ("project.ini", PROJECT_INI),
        ("DeviceProfiles.ini", builtin::DEVICE_PROFILES),
        ("Scalability.ini", builtin::SCALABILITY),
        (SCENE, builtin::STARTER_SCENE),
        ("character.material.toml", builtin::STARTER_MATERIAL),
        ("gradients.toml", builtin::GRADIENTS),
    ];
    let settings = settings
        .iter()
        .chain(crumple_content::fx::BUILT_IN)
        .map(|&(name, text)| (name.to_owned(), text));
    let shaders = crumple_shaders::embedded().map(|(name, text)| (format!("shaders/{name}"), text));

    let (mut written, mut kept) = (Vec::new(), Vec::new());
    for (name, text) in settings.chain(shaders) {
        let path = folder.join(&name);
        let is_new =
            create(&path, text).with_context(|| format!("cannot write {}", path.display()))?;
        if is_new { &mut written } else { &mut kept }.push(name);
    }

    let mut text = format!("wrote {} files to {}", written.len(), folder.display());
    if !kept.is_empty() {
        text += &format!(", and kept {} that were there", kept.len());
    }
    text += &format!("\nopen it with: crumple {:?} --project {folder:?}", folder.join(SCENE));
    let reply = Reply::new(text).with("written", written).with("kept", kept);
    print_answer(&Answer(Ok(reply)), options.json)?;
    Ok(ExitCode::SUCCESS)
}

/// Writes a file unless there is one, and says whether it did.
fn create(path: &Path, text: &str) -> io::Result<bool> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let mut file = match File::create_new(path) {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => return Ok(false),
        file => file?,
    };
    // The next run would take half a file for the user's own, and keep it.
    file.write_all(text.as_bytes()).inspect_err(|_| drop(fs::remove_file(path)))?;
    Ok(true)
}

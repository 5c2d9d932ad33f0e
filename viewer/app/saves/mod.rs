//! Saving, loading, recording, replaying and exporting.

mod export;
pub mod film;
mod notes;
mod record;
mod replay;
mod restyling;

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use anyhow::{Context, ensure};
use crumple_console::{Args, Command, Outcome, Reply, write_atomically};
use crumple_sim::{DesignNames, Designs, Fidelity, Save, World};

pub use self::record::Take;
pub use self::replay::Replay;
use super::{App, catalog};
use crate::LoadedScene;

/// Above an hour's recording of 256 crashing cars.
const MAX_FILE_BYTES: u64 = 4 << 30;

pub fn commands() -> Vec<Command<App>> {
    vec![
        Command::new("save", "PATH", "Writes the whole world to a file.", save),
        Command::new(
            "load",
            "PATH",
            "Replaces the scene and the world with those of a save.",
            load,
        ),
        Command::new(
            "record",
            "[PATH]",
            "Records everything that happens to a file. With no PATH, ends the recording.",
            record::command,
        ),
        Command::new(
            "replay",
            "[PATH|stop]",
            "Plays a recording. With no PATH, goes back to its camera. `stop` lets the world go on by itself.",
            replay::command,
        ),
        Command::new("seek", "SECONDS", "Goes to a time of the replay.", replay::seek),
        Command::new(
            "skip",
            "SECONDS",
            "Moves the replay forward, or back if negative.",
            replay::skip,
        ),
        Command::new(
            "export",
            "BODY PATH.glb",
            "Writes a body as it is now, with its dents in the geometry and its dirt as vertex colour.",
            export::command,
        ),
    ]
}

fn save(app: &mut App, args: &Args) -> Outcome {
    let path = Path::new(args.text(0)?);
    Ok(wrote(path).with("bytes", app.save_world(path)?))
}

fn load(app: &mut App, args: &Args) -> Outcome {
    let path = Path::new(args.text(0)?);
    let mut load = || -> anyhow::Result<(Fidelity, Save)> {
        let save = Save::read(&read(path)?)?;
        let designs = app.prepare_for(&save, &save.designs(), path)?;
        Ok((app.stage.world.restore(&save, &designs)?, save))
    };
    let (fidelity, save) = load().with_context(|| format!("cannot load {}", path.display()))?;
    app.adopt_rules();
    app.stage.drop_unused_designs(&mut app.renderer);
    let losses = app.follow_notes(save.notes());
    Ok(judged(Reply::new(format!("loaded {}", path.display())), &fidelity).warn(losses))
}

impl App {
    /// Returns the size of the file.
    pub(super) fn save_world(&mut self, path: &Path) -> anyhow::Result<usize> {
        let mut file = Vec::new();
        check_replaceable(path)?;
        let notes = self.notes();
        self.stage.world.save_with(
            &catalog::scene_name(&self.source),
            notes.as_bytes(),
            &mut file,
        )?;
        write_atomically(path, &file)?;
        Ok(file.len())
    }

    /// Opens the scene and the designs that a save, read from `path`, needs. It changes nothing
    /// until it knows that the save can be restored.
    fn prepare_for(
        &mut self,
        save: &Save,
        names: &DesignNames,
        path: &Path,
    ) -> anyhow::Result<Designs> {
        let folder = path.parent().unwrap_or(Path::new(""));
        let source = catalog::locate(save.scene(), folder);
        let is_open = catalog::scene_name(&source) == catalog::scene_name(&self.source);
        let scene = (!is_open).then(|| LoadedScene::open(&source, self.folders.cache.as_deref()));
        let scene = scene.transpose()?;
        let cast = scene.as_ref().map_or_else(|| self.stage.cast(), LoadedScene::cast);
        let designs = self.find_designs(names, &cast, folder)?;
        World::check(save, &designs)?;

        self.go_live()?;
        scene.map_or(Ok(()), |scene| self.open(&source, scene))?;
        self.stage.forget_effects();
        self.stage_designs(&designs).map(|()| designs)
    }
}

fn read(path: &Path) -> anyhow::Result<Vec<u8>> {
    let facts = fs::metadata(path)?;
    // Opening a pipe would block.
    ensure!(facts.is_file(), "it is not a regular file");
    ensure!(facts.len() <= MAX_FILE_BYTES, "it is over the limit of {} GiB", MAX_FILE_BYTES >> 30);
    Ok(fs::read(path)?)
}

/// A slip of the hand must not replace a model or a scene.
fn check_replaceable(path: &Path) -> anyhow::Result<()> {
    let Ok(facts) = fs::metadata(path) else { return Ok(()) };
    let mut start = Vec::new();
    let is_ours = facts.is_file()
        && File::open(path).and_then(|file| file.take(7).read_to_end(&mut start)).is_ok()
        && b"Crumple".starts_with(&start);
    ensure!(is_ours, "{} exists, and is neither a save nor a recording", path.display());
    Ok(())
}

fn wrote(path: &Path) -> Reply {
    let path = path.display().to_string();
    Reply::new(format!("wrote {path}")).with("path", path)
}

fn judged(reply: Reply, fidelity: &Fidelity) -> Reply {
    let warning = match fidelity {
        Fidelity::Exact => None,
        Fidelity::Portable(why) => {
            Some(format!("it will not go on exactly as it did, since {why}"))
        }
    };
    reply.with("exact", warning.is_none()).warn(warning)
}

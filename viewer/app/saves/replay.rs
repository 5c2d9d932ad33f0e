//! Playing a recording.

use std::path::Path;

use anyhow::Context;
use crumple_console::{Args, Outcome, Reply};
use crumple_sim::{Player, Recording, STEP, STEPS_PER_SECOND, World};

use crate::FreeCamera;
use crate::app::App;
use crate::app::commands::number;
use crate::app::mode::Mode;

const NOTHING_PLAYS: &str = "nothing is being replayed; try `replay PATH`";

/// A replay in progress.
pub struct Replay {
    pub player: Player,
    /// Where the recording last put the camera. Once it is elsewhere, the user has taken it.
    camera: Option<FreeCamera>,
}

impl Replay {
    pub fn step(&mut self, world: &mut World) -> anyhow::Result<()> {
        self.player.step(world).context("the replay cannot go on")
    }

    /// How many seconds have been played, and how many there are.
    pub fn seconds(&self, world: &World) -> [f32; 2] {
        self.player.progress(world).map(|steps| steps as f32 / STEPS_PER_SECOND as f32)
    }
}

pub fn command(app: &mut App, args: &Args) -> Outcome {
    match (args.get(0), &mut app.mode) {
        (Some(path), _) if !path.eq_ignore_ascii_case("stop") => app.start_replay(path.as_ref())?,
        (Some(_), Mode::Replay(_)) => return Ok(app.go_live().map(|()| Reply::default())?),
        (None, Mode::Replay(replay)) => replay.camera = app.stage.camera,
        _ => return Err(NOTHING_PLAYS.into()),
    }
    status(app)
}

pub fn seek(app: &mut App, args: &Args) -> Outcome {
    app.seek_replay(args.float(0)?)?;
    status(app)
}

pub fn skip(app: &mut App, args: &Args) -> Outcome {
    let Mode::Replay(replay) = &app.mode else { return Err(NOTHING_PLAYS.into()) };
    app.seek_replay(replay.seconds(&app.stage.world)[0] + args.float(0)?)?;
    status(app)
}

fn status(app: &mut App) -> Outcome {
    app.follow_recorded_camera();
    let Mode::Replay(replay) = &app.mode else { return Err(NOTHING_PLAYS.into()) };
    let [at, length] = replay.seconds(&app.stage.world);
    let reply = Reply::new(format!("at {at:.2} of {length:.2} s"));
    let reply = reply.with("at", number(at)).with("seconds", number(length));
    Ok(super::judged(reply, replay.player.fidelity()))
}

impl App {
    pub(super) fn start_replay(&mut self, path: &Path) -> anyhow::Result<()> {
        // It may be this very recording, which has yet to be ended.
        if matches!(self.mode, Mode::Recording(_)) && path.exists() {
            self.go_live()?;
        }
        let mut start = || -> anyhow::Result<Player> {
            let recording = Recording::read(&super::read(path)?)?;
            let designs = self.prepare_for(&recording.opening()?, &recording.designs(), path)?;
            self.stage.kept_designs.clone_from(&designs);
            Ok(Player::start(recording, designs, &mut self.stage.world)?)
        };
        let player = start().with_context(|| format!("cannot replay {}", path.display()))?;
        self.mode = Mode::Replay(Box::new(Replay { player, camera: self.stage.camera }));
        self.vehicles.driver = None;
        self.adopt_rules();
        self.stage.drop_unused_designs(&mut self.renderer);
        Ok(())
    }

    pub(in crate::app) fn seek_replay(&mut self, seconds: f32) -> anyhow::Result<()> {
        self.tend_mode();
        let Mode::Replay(replay) = &mut self.mode else { anyhow::bail!(NOTHING_PLAYS) };
        replay.player.seek(&mut self.stage.world, (seconds / STEP).round() as u64)?;
        self.stage.forget_effects();
        self.adopt_rules();
        Ok(())
    }

    /// Puts the camera where it was recorded, unless the user has moved it.
    pub(in crate::app) fn follow_recorded_camera(&mut self) {
        let Mode::Replay(replay) = &mut self.mode else { return };
        let [at, length] = replay.player.progress(&self.stage.world);
        if at == length {
            // Time stands still, so nothing must blend.
            self.stage.blend = 1.0;
        }
        let view = replay.player.view(&self.stage.world, self.stage.blend);
        if let Some(view) = view.filter(|_| replay.camera == self.stage.camera) {
            replay.camera = Some(super::notes::free_camera(view));
            self.stage.camera = replay.camera;
        }
    }
}

//! Who takes the world's steps: the world itself, a recorder, a replay or a server's client.

use crumple_console::Priority;
use crumple_sim::SimSettings;

use super::App;
use super::net::Guest;
use super::saves::{Replay, Take};

#[derive(Default)]
pub enum Mode {
    #[default]
    Live,
    Recording(Box<Take>),
    Replay(Box<Replay>),
    Joined(Guest),
}

impl App {
    pub(super) fn step_world(&mut self) {
        self.tend_mode();
        let view = matches!(self.mode, Mode::Recording(_)).then(|| self.view_to_record());
        let world = &mut self.stage.world;
        let mut outcome = Ok(());
        match &mut self.mode {
            Mode::Live => world.step(),
            Mode::Recording(take) => outcome = take.step(world, view),
            Mode::Replay(replay) => outcome = replay.step(world),
            Mode::Joined(guest) => guest.step(world),
        }
        self.settle_mode(outcome);
    }

    /// Takes in what has happened outside the world's steps: a server's news, or a user's command.
    pub(super) fn tend_mode(&mut self) {
        match &self.mode {
            Mode::Replay(replay) if replay.player.is_overruled(&self.stage.world) => {
                log::info!("the world was changed, so it goes on from here without the recording");
                self.go_live_or_log();
            }
            Mode::Joined(guest) => {
                let outcome = guest.clone().sync(self);
                self.settle_mode(outcome);
            }
            _ => {}
        }
    }

    fn settle_mode(&mut self, outcome: anyhow::Result<()>) {
        if let Err(error) = outcome {
            self.fail(&error);
            self.go_live_or_log();
        } else if matches!(self.mode, Mode::Replay(_) | Mode::Joined(_)) {
            self.adopt_rules();
        }
    }

    /// Ends any recording, replay or connection. The world goes on from where it is.
    pub(super) fn go_live(&mut self) -> anyhow::Result<()> {
        self.stage.kept_designs = Default::default();
        let world = &mut self.stage.world;
        match std::mem::take(&mut self.mode) {
            Mode::Live => {}
            Mode::Recording(take) => take.finish(world)?,
            Mode::Replay(replay) => replay.player.stop(world),
            Mode::Joined(guest) => guest.leave(world),
        }
        Ok(())
    }

    pub(super) fn go_live_or_log(&mut self) {
        self.go_live().unwrap_or_else(|error| self.fail(&error));
    }

    fn fail(&mut self, error: &anyhow::Error) {
        log::error!("{}", super::logging::describe(error));
        self.failed = true;
    }

    /// Makes the console show the settings that a file or a server has given the world.
    pub(super) fn adopt_rules(&mut self) {
        let (world, cvars) = (&self.stage.world, &mut self.console.cvars);
        self.vehicles.default_profile = world.default_profile();
        let shown = SimSettings::read(cvars);
        if shown == *world.settings() {
            return;
        }
        let pairs = world.settings().shared_cvars().into_iter().zip(shown.shared_cvars());
        for ((name, value), _) in pairs.filter(|(wanted, shown)| wanted != shown) {
            if cvars.set(&name, &value, Priority::Console).is_ok() {
                log::info!("{name} is {value} in this world");
            }
        }
    }
}

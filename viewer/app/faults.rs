//! What happens when the GPU fails or the user interrupts: the work is saved, and the program ends.

use std::sync::atomic::{AtomicBool, Ordering};

use crumple_console::{Args, Command, Outcome, Reply, quote};
use crumple_renderer::{Error, Fault};

use super::{App, logging};

/// What shells report of a program that Ctrl-C has ended.
pub const INTERRUPTED_STATUS: u8 = 130;

static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);

pub fn is_interrupted() -> bool {
    IS_INTERRUPTED.load(Ordering::Relaxed)
}

pub fn commands() -> Vec<Command<App>> {
    let help = "Makes the GPU seem to fail, which saves the world and ends the program. A swapchain that is out of date, or of zero size, is just made again. Memory runs out AFTER so many allocations, and if a file is loading, only that fails.";
    vec![Command::new("fault", "device|memory|surface|swapchain|zero [AFTER]", help, fault)]
}

fn fault(app: &mut App, args: &Args) -> Outcome {
    let kinds = [
        ("device", Fault::DeviceLost),
        ("memory", Fault::OutOfMemory(if args.len() > 1 { args.whole(1)? } else { 0 })),
        ("surface", Fault::SurfaceLost),
        ("swapchain", Fault::OutOfDate),
        ("zero", Fault::ZeroSize),
    ];
    app.renderer.inject(args.choice(0, &kinds)?);
    Ok(Reply::default())
}

impl App {
    /// Passes on the result of a frame, having first ended the run if no other can follow.
    pub(super) fn rescue_after<T>(&mut self, frame: Result<T, Error>) -> Result<T, Error> {
        if frame.as_ref().is_err_and(Error::is_fatal) && !self.quit {
            self.rescue_world("rescued.save");
            (self.quit, self.failed) = (true, true);
        }
        frame
    }

    /// Makes Ctrl-C end the run as `quit` would, with the world saved. A second ends it at once.
    pub(super) fn catch_interrupts(&self) {
        let inbox = self.remote.inbox.sender();
        let outcome = ctrlc::set_handler(move || {
            if IS_INTERRUPTED.swap(true, Ordering::Relaxed) {
                std::process::exit(INTERRUPTED_STATUS.into());
            }
            inbox.close();
        });
        outcome.unwrap_or_else(|error| log::warn!("Ctrl-C will not save the world: {error}"));
    }

    fn rescue_world(&mut self, name: &str) {
        let has_bodies = self.stage.world.bodies().next().is_some();
        let Some(folder) = self.folders.state.as_ref().filter(|_| has_bodies) else { return };
        let path = folder.join(name);
        match self.save_world(&path) {
            Ok(_) => log::info!(
                "the world is saved: `load {}` goes on from here",
                quote(&path.to_string_lossy())
            ),
            Err(error) => log::error!("{}", logging::describe(&error)),
        }
    }
}

impl Drop for App {
    fn drop(&mut self) {
        self.go_live_or_log();
        self.rescue_edits();
        if is_interrupted() {
            self.rescue_world("interrupted.save");
        }
    }
}

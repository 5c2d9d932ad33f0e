//! What happens when the GPU fails: the world is saved, and the program ends.

use crumple_console::{Args, Command, Host, Outcome, Reply, quote};
use crumple_renderer::{Error, Fault};

use super::App;

const RESCUE: &str = "rescued.save";

pub fn commands() -> Vec<Command<App>> {
    let help = "Makes the GPU seem to fail, which saves the world and ends the program. An out-of-date swapchain is just made again.";
    vec![Command::new("fault", "device|memory|surface|swapchain", help, fault)]
}

fn fault(app: &mut App, args: &Args) -> Outcome {
    let kinds = [
        ("device", Fault::DeviceLost),
        ("memory", Fault::OutOfMemory),
        ("surface", Fault::SurfaceLost),
        ("swapchain", Fault::OutOfDate),
    ];
    app.renderer.inject(args.choice(0, &kinds)?);
    Ok(Reply::default())
}

impl App {
    /// Passes on the result of a frame, having first ended the run if no other can follow.
    pub(super) fn rescue_after<T>(&mut self, frame: Result<T, Error>) -> Result<T, Error> {
        if frame.as_ref().is_err_and(Error::is_fatal) && !self.quit {
            self.save_world();
            (self.quit, self.failed) = (true, true);
        }
        frame
    }

    fn save_world(&mut self) {
        let has_bodies = self.stage.world.bodies().next().is_some();
        let Some(folder) = self.folders.state.as_ref().filter(|_| has_bodies) else { return };
        let path = quote(&folder.join(RESCUE).to_string_lossy());
        for answer in self.execute(&format!("save {path}")) {
            match answer.0 {
                Ok(_) => log::info!(
                    "the GPU has failed, but the world is saved: `load {path}` goes on from here"
                ),
                Err(error) => log::error!("{error}"),
            }
        }
    }
}

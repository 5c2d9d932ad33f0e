//! What the tests share: a private home for the program, and ways to drive it and see its output.

mod display;
mod drag;
mod gltf;
mod models;
mod picture;
mod sandbox;
mod session;

use std::path::PathBuf;
use std::time::{Duration, Instant};

pub use display::Display;
pub use gltf::Gltf;
pub use models::{cube_document, png};
pub use picture::{BLUE, GREEN, Picture};
pub use sandbox::Sandbox;
pub use session::Session;

/// For tests that take many steps and no pictures.
pub const TINY: [&str; 5] = [
    "empty",
    "--size=16x16",
    "--set=r.Shadow.Cascades=0",
    "--set=r.Bloom=0",
    "--set=r.AmbientOcclusion.Directions=0",
];

/// Only a hang takes this long, even with cold caches on a busy machine.
const PATIENCE: Duration = Duration::from_secs(180);

/// A file of the folder that `CRUMPLE_SHARED` names. Mark the test
/// `#[ignore = "needs CRUMPLE_SHARED"]`.
pub fn shared(path: &str) -> String {
    let folder = std::env::var_os("CRUMPLE_SHARED").expect("CRUMPLE_SHARED is not set");
    PathBuf::from(folder).join(path).to_str().expect("the path is UTF-8").to_owned()
}

/// Asks again and again until there is an answer, and fails the test if none comes.
#[track_caller]
pub fn wait_for<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(answer) = attempt() {
            return answer;
        }
        assert!(start.elapsed() < PATIENCE, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(50));
    }
}

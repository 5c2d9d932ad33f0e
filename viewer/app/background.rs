//! Work that runs off the frame thread.

use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use anyhow::anyhow;

/// A result that another thread is working out. Dropping it discards the result.
pub struct Background<T>(JoinHandle<anyhow::Result<T>>);

impl<T: Send + 'static> Background<T> {
    pub fn start(work: impl FnOnce() -> anyhow::Result<T> + Send + 'static) -> Self {
        // In the global pool, a long load would hold up the frame's own parallel work.
        Self(std::thread::spawn(|| rayon::ThreadPoolBuilder::new().build()?.install(work)))
    }

    /// Whether [`wait`](Self::wait) would return at once.
    pub fn is_finished(&self) -> bool {
        self.0.is_finished()
    }

    /// Returns once the work has finished, or when `patience` runs out.
    pub fn wait_at_most(&self, patience: Duration) {
        let start = Instant::now();
        while !self.is_finished() && start.elapsed() < patience {
            std::thread::sleep(Duration::from_millis(2));
        }
    }

    pub fn wait(self) -> anyhow::Result<T> {
        self.0.join().unwrap_or_else(|_| Err(anyhow!("loading failed on a bug in Crumple")))
    }
}

//! How far the imports that are under way have come, for a progress bar on another thread.

use std::sync::{Mutex, MutexGuard, PoisonError};

static STEPS: Mutex<Count> = Mutex::new(Count { done: 0, total: 0 });

#[derive(Default)]
struct Count {
    done: usize,
    total: usize,
}

/// The share of their meshes and images that the models now loading have finished, if any are.
pub fn import_progress() -> Option<f32> {
    let count = count();
    (count.total > 0).then(|| count.done as f32 / count.total as f32)
}

/// One mesh or image. It counts as done once it is dropped, whether or not it succeeded.
pub(crate) struct Step(());

impl Step {
    pub(crate) fn several(steps: usize) -> Vec<Self> {
        count().total += steps;
        (0..steps).map(|_| Self(())).collect()
    }
}

impl Drop for Step {
    fn drop(&mut self) {
        let mut count = count();
        count.done += 1;
        if count.done == count.total {
            *count = Count::default();
        }
    }
}

fn count() -> MutexGuard<'static, Count> {
    STEPS.lock().unwrap_or_else(PoisonError::into_inner)
}

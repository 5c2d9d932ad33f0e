//! Resources that passes ask for anew in every frame.

use std::collections::hash_map::Entry;
use std::hash::Hash;
use std::sync::Arc;

use crate::FastMap;
use crate::error::Result;

/// Frames that a resource may go unused before it is freed. A screenshot at another size
/// between two frames of the window then costs the window nothing.
const GRACE_FRAMES: u32 = 2;

/// One copy of each resource serves all frames in flight, since barriers order their uses.
pub(super) struct Transients<Desc, T> {
    /// Each with the frames since it was last asked for.
    made: FastMap<(&'static str, Desc), (Arc<T>, u32)>,
}

impl<Desc, T> Default for Transients<Desc, T> {
    fn default() -> Self {
        Self { made: FastMap::default() }
    }
}

impl<Desc: Eq + Hash, T> Transients<Desc, T> {
    pub fn get(
        &mut self,
        name: &'static str,
        desc: Desc,
        create: impl FnOnce() -> Result<Arc<T>>,
    ) -> Result<Arc<T>> {
        let (resource, idle_frames) = match self.made.entry((name, desc)) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert((create()?, 0)),
        };
        *idle_frames = 0;
        Ok(resource.clone())
    }

    pub fn end_frame(&mut self) {
        self.made.retain(|_, (_, idle_frames)| {
            *idle_frames += 1;
            *idle_frames <= GRACE_FRAMES
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_resource_is_reused_while_asked_for_and_freed_soon_after() {
        let mut transients = Transients::default();
        let first = transients.get("color", 64, || Ok(Arc::new(1))).unwrap();
        for _ in 0..5 {
            transients.end_frame();
            assert_eq!(*transients.get("color", 64, || Ok(Arc::new(2))).unwrap(), 1);
        }
        assert_eq!(*transients.get("color", 128, || Ok(Arc::new(3))).unwrap(), 3);
        (0..=GRACE_FRAMES).for_each(|_| transients.end_frame());
        assert_eq!(Arc::strong_count(&first), 1);
    }
}

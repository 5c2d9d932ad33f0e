//! Bounds the memory that a small file can make the importer spend.

use std::sync::atomic::{AtomicUsize, Ordering};

use super::Result;

const MAX_DECODED_BYTES: usize = u32::MAX as usize;

/// What one model has decoded so far: vertices, keys, pixels and nodes.
#[derive(Default)]
pub(super) struct Budget {
    spent: AtomicUsize,
}

impl Budget {
    /// Asks for room before it is allocated.
    pub(super) fn spend(&self, count: usize, bytes_each: usize) -> Result<()> {
        let add = |spent: usize| {
            let total = spent.checked_add(count.checked_mul(bytes_each)?)?;
            (total < MAX_DECODED_BYTES).then_some(total)
        };
        match self.spent.fetch_update(Ordering::Relaxed, Ordering::Relaxed, add) {
            Ok(_) => Ok(()),
            Err(_) => Err("the model decodes to more than the limit of 4 GiB".into()),
        }
    }
}

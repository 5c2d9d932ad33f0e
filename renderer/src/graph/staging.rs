//! Memory through which the CPU's data reaches the GPU.

use std::sync::Arc;

use crate::backend::{Buffer, Device, Memory, Slice};
use crate::error::Result;

const CHUNK_BYTES: u64 = 4 << 20;
/// No device asks more of a uniform or storage buffer's offset.
const ALIGNMENT: u64 = 256;
const MOST_SLACK: u64 = 64 << 10;
/// Enough for steady frames. The extra chunks that loading takes are given back.
const KEPT_CHUNKS: usize = 6;

pub(super) struct Staging {
    /// The chunk being filled, and how much of it is taken.
    current: Option<(Arc<Buffer>, u64)>,
    /// A chunk that only this list holds is no longer in any frame.
    chunks: Vec<Arc<Buffer>>,
    device: Arc<Device>,
}

impl Staging {
    pub fn new(device: &Arc<Device>) -> Self {
        Self { current: None, chunks: Vec::new(), device: device.clone() }
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<Slice> {
        // A descriptor cannot show an empty range.
        let slice = self.reserve((bytes.len() as u64).max(ALIGNMENT))?;
        slice.buffer.write(slice.offset, bytes);
        Ok(if bytes.is_empty() { slice } else { Slice { size: bytes.len() as u64, ..slice } })
    }

    fn reserve(&mut self, size: u64) -> Result<Slice> {
        if size > CHUNK_BYTES {
            return Ok(Buffer::new(&self.device, "staging", size, Memory::Upload)?.whole());
        }
        let (chunk, offset) = match self.current.take() {
            Some((chunk, taken)) if taken + size <= CHUNK_BYTES => (chunk, taken),
            _ => (self.free_chunk()?, 0),
        };
        let slice = chunk.slice(offset, size);
        // Slack keeps what follows in its place while a size drifts, and so its descriptors.
        let room = size.next_power_of_two().min(size.next_multiple_of(MOST_SLACK));
        self.current = Some((chunk, offset + room));
        Ok(slice)
    }

    fn free_chunk(&mut self) -> Result<Arc<Buffer>> {
        if let Some(chunk) = self.chunks.iter().find(|chunk| Arc::strong_count(chunk) == 1) {
            return Ok(chunk.clone());
        }
        let chunk = Buffer::new(&self.device, "staging", CHUNK_BYTES, Memory::Upload)?;
        self.chunks.push(chunk.clone());
        Ok(chunk)
    }

    pub fn end_frame(&mut self) {
        self.current = None;
        self.chunks.truncate(KEPT_CHUNKS);
    }
}

//! One buffer that many models share.

use std::marker::PhantomData;
use std::ops::Range;
use std::sync::Arc;

use bytemuck::Pod;
use range_alloc::RangeAllocator;

use crate::backend::{Buffer, Memory, Slice};
use crate::error::{Error, Result};
use crate::graph::Graph;

const FIRST_CAPACITY: u32 = 1024;
/// Vulkan promises buffers of this size.
const MOST_BYTES: u64 = 1 << 30;

/// An array on the GPU that hands out ranges, and grows when it is full.
pub struct Arena<T> {
    name: &'static str,
    buffer: Arc<Buffer>,
    ranges: RangeAllocator<u32>,
    element: PhantomData<T>,
}

impl<T: Pod> Arena<T> {
    const STRIDE: u64 = size_of::<T>() as u64;

    pub fn new(graph: &Graph, name: &'static str) -> Result<Self> {
        let buffer = Self::create(graph, name, FIRST_CAPACITY)?;
        Ok(Self {
            name,
            buffer,
            ranges: RangeAllocator::new(0..FIRST_CAPACITY),
            element: PhantomData,
        })
    }

    fn create(graph: &Graph, name: &str, capacity: u32) -> Result<Arc<Buffer>> {
        Buffer::new(graph.device(), name, u64::from(capacity) * Self::STRIDE, Memory::Device)
    }

    pub fn whole(&self) -> Slice {
        self.buffer.whole()
    }

    /// Uploads `values` to a free range, which stays taken until it is removed.
    pub fn insert(&mut self, graph: &mut Graph, values: &[T]) -> Result<Range<u32>> {
        let range = self.reserve(graph, values.len())?;
        graph.upload(values, self.part(&range)).inspect_err(|_| self.remove(range.clone()))?;
        Ok(range)
    }

    /// Makes room for a range of another arena, in one that mirrors it and takes none of its own.
    pub fn cover(&mut self, graph: &mut Graph, range: &Range<u32>) -> Result<()> {
        match range.end.saturating_sub(self.ranges.initial_range().end) {
            0 => Ok(()),
            room => self.grow(graph, room),
        }
    }

    /// Takes a free range, for a shader to fill.
    pub fn reserve(&mut self, graph: &mut Graph, length: usize) -> Result<Range<u32>> {
        if length == 0 {
            return Ok(0..0);
        }
        let length = u32::try_from(length).unwrap_or(u32::MAX);
        loop {
            match self.ranges.allocate_range(length) {
                Ok(range) => return Ok(range),
                Err(_) => self.grow(graph, length)?,
            }
        }
    }

    pub fn part(&self, range: &Range<u32>) -> Slice {
        let [offset, size] =
            [range.start, range.len() as u32].map(|count| u64::from(count) * Self::STRIDE);
        self.buffer.slice(offset, size)
    }

    /// Frames in flight may still read the range: the next upload to it waits for them.
    pub fn remove(&mut self, range: Range<u32>) {
        if !range.is_empty() {
            self.ranges.free_range(range);
        }
    }

    fn grow(&mut self, graph: &mut Graph, room: u32) -> Result<()> {
        let (old, most) = (self.ranges.initial_range().end, (MOST_BYTES / Self::STRIDE) as u32);
        if room > most - old {
            return Err(Error::Limit(format!(
                "the loaded models need over 1 GiB of {}",
                self.name
            )));
        }
        let capacity = (old + room.max(old / 2)).min(most);
        let larger = Self::create(graph, self.name, capacity)?;
        graph.copy(self.buffer.whole(), larger.whole());
        self.buffer = larger;
        self.ranges.grow_to(capacity);
        Ok(())
    }
}

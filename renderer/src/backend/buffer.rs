//! Buffers and ranges of them.

use std::sync::Arc;

use ash::vk;
use gpu_allocator::MemoryLocation;
use gpu_allocator::vulkan::Allocation;
use parking_lot::Mutex;

use super::Device;
use super::access::History;
use super::serial::Serial;
use crate::error::Result;

/// Who reads and writes a buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Memory {
    /// The GPU alone.
    Device,
    /// The CPU writes, the GPU reads.
    Upload,
    /// The GPU writes, the CPU reads.
    Download,
}

/// A buffer that can be used in any way, since no driver gains from knowing less.
pub struct Buffer {
    pub(super) raw: vk::Buffer,
    pub(super) serial: Serial,
    pub(super) history: Mutex<History>,
    size: u64,
    allocation: Mutex<Allocation>,
    device: Arc<Device>,
}

impl Buffer {
    pub fn new(device: &Arc<Device>, name: &str, size: u64, memory: Memory) -> Result<Arc<Self>> {
        use vk::BufferUsageFlags as Usage;
        let usage = Usage::TRANSFER_SRC
            | Usage::TRANSFER_DST
            | Usage::UNIFORM_BUFFER
            | Usage::STORAGE_BUFFER
            | Usage::INDEX_BUFFER
            | Usage::VERTEX_BUFFER
            | Usage::INDIRECT_BUFFER;
        // Vulkan has no empty buffers.
        let size = size.max(4);
        let info = vk::BufferCreateInfo::default().size(size).usage(usage);
        // SAFETY: `info` is complete and has a size above zero.
        let raw = unsafe { device.raw.create_buffer(&info, None) }?;
        let (serial, history, allocation) = Default::default();
        let buffer = Self { raw, serial, history, size, allocation, device: device.clone() };
        device.set_name(raw, name);

        let location = match memory {
            Memory::Device => MemoryLocation::GpuOnly,
            Memory::Upload => MemoryLocation::CpuToGpu,
            Memory::Download => MemoryLocation::GpuToCpu,
        };
        // SAFETY: the buffer is new, and is bound once to memory that meets its requirements.
        unsafe {
            let requirements = device.raw.get_buffer_memory_requirements(raw);
            let mut allocation = buffer.allocation.lock();
            *allocation = device.allocate(name, requirements, location, true)?;
            device.raw.bind_buffer_memory(raw, allocation.memory(), allocation.offset())?;
        }
        Ok(Arc::new(buffer))
    }

    pub fn whole(self: &Arc<Self>) -> Slice {
        self.slice(0, self.size)
    }

    pub fn slice(self: &Arc<Self>, offset: u64, size: u64) -> Slice {
        assert!(offset + size <= self.size, "a slice must lie inside its buffer");
        Slice { buffer: self.clone(), offset, size }
    }

    /// Writes to a range of an upload buffer that no frame in flight reads.
    pub fn write(&self, offset: u64, bytes: &[u8]) {
        let mut allocation = self.allocation.lock();
        let mapped = allocation.mapped_slice_mut().expect("upload buffers are mapped");
        mapped[offset as usize..][..bytes.len()].copy_from_slice(bytes);
    }

    /// The contents of a download buffer whose frame has finished.
    pub fn read(&self) -> Vec<u8> {
        let allocation = self.allocation.lock();
        let mapped = allocation.mapped_slice().expect("download buffers are mapped");
        mapped[..self.size as usize].to_vec()
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        // SAFETY: frames hold the buffers that they use, so none is using this one.
        unsafe { self.device.raw.destroy_buffer(self.raw, None) };
        self.device.free(std::mem::take(self.allocation.get_mut()));
    }
}

/// A range of a buffer, in bytes.
#[derive(Clone)]
pub struct Slice {
    pub buffer: Arc<Buffer>,
    pub offset: u64,
    pub size: u64,
}

//! Recording one frame's command buffer.
//!
//! Every resource that a command touches must first go through [`Commands::prepare`], which
//! places its barrier and keeps it alive. The frame graph does that for each pass.

mod raster;
mod transfer;

use std::ffi::CString;
use std::sync::Arc;

use ash::vk;

pub use self::raster::{Attachment, DrawCall, Rect};
pub use self::transfer::Texels;
use super::access::Barrier;
use super::descriptors::DescriptorPools;
use super::timers::Timers;
use super::{Access, Buffer, Descriptor, Device, Image, Pipeline, Slice};
use crate::error::Result;
use crate::stats::PassTime;

/// Something that barriers protect.
#[derive(Clone)]
pub enum Resource {
    Buffer(Arc<Buffer>),
    Image(Arc<Image>),
}

impl From<&Slice> for Resource {
    fn from(slice: &Slice) -> Self {
        Self::Buffer(slice.buffer.clone())
    }
}

impl From<&Arc<Image>> for Resource {
    fn from(image: &Arc<Image>) -> Self {
        Self::Image(image.clone())
    }
}

/// A command buffer, with all that must live until it has run.
pub struct Commands {
    pub(super) raw: vk::CommandBuffer,
    pool: vk::CommandPool,
    descriptors: DescriptorPools,
    timers: Timers,
    resources: Vec<Resource>,
    /// The last is the one that is bound.
    pipelines: Vec<Arc<Pipeline>>,
    device: Arc<Device>,
}

impl Commands {
    pub(super) fn new(device: &Arc<Device>) -> Result<Self> {
        let timers = Timers::new(device)?;
        let info = vk::CommandPoolCreateInfo::default()
            .flags(vk::CommandPoolCreateFlags::TRANSIENT)
            .queue_family_index(device.adapter.queue_family);
        let mut commands = Self {
            raw: vk::CommandBuffer::null(),
            // SAFETY: the device has a queue of this family.
            pool: unsafe { device.raw.create_command_pool(&info, None) }?,
            descriptors: DescriptorPools::new(device),
            timers,
            resources: Vec::new(),
            pipelines: Vec::new(),
            device: device.clone(),
        };
        let info = vk::CommandBufferAllocateInfo::default()
            .command_pool(commands.pool)
            .command_buffer_count(1);
        // SAFETY: the pool is new.
        commands.raw = unsafe { device.raw.allocate_command_buffers(&info) }?[0];
        Ok(commands)
    }

    pub(super) fn begin(&mut self) -> Result<()> {
        let info = vk::CommandBufferBeginInfo::default()
            .flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
        // SAFETY: the buffer is new, or was reset when its last frame finished.
        unsafe { self.device.raw.begin_command_buffer(self.raw, &info) }?;
        self.timers.start(self.raw);
        Ok(())
    }

    /// Lets go of everything that a finished frame used, and returns its times.
    pub(super) fn retire(&mut self) -> Result<Vec<PassTime>> {
        // SAFETY: the frame has finished.
        unsafe { self.device.raw.reset_command_pool(self.pool, Default::default()) }?;
        self.descriptors.reset()?;
        self.resources.clear();
        self.pipelines.clear();
        self.timers.read()
    }

    /// Records `work` under a name, for the GPU timer and for debuggers.
    pub fn labelled(
        &mut self,
        name: &'static str,
        work: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        if let Some(api) = &self.device.debug_utils {
            let name = CString::new(name).unwrap_or_default();
            let label = vk::DebugUtilsLabelEXT::default().label_name(&name);
            // SAFETY: the buffer is recording.
            unsafe { api.cmd_begin_debug_utils_label(self.raw, &label) };
        }
        work(self)?;
        if let Some(api) = &self.device.debug_utils {
            // SAFETY: the label was begun above.
            unsafe { api.cmd_end_debug_utils_label(self.raw) };
        }
        self.timers.lap(self.raw, name);
        Ok(())
    }

    /// Makes resources ready for these uses with one barrier, and holds them for the frame.
    pub fn prepare(&mut self, uses: impl IntoIterator<Item = (Resource, Access)>) {
        let (mut memory, mut images) = (Vec::new(), Vec::new());
        for (resource, access) in uses {
            match &resource {
                Resource::Buffer(buffer) => {
                    memory.extend(buffer.history.lock().advance(access).map(memory_barrier));
                }
                Resource::Image(image) => {
                    let barrier = image.history.lock().advance(access);
                    images.extend(barrier.map(|barrier| image_barrier(image, barrier)));
                }
            }
            self.resources.push(resource);
        }
        if !memory.is_empty() || !images.is_empty() {
            let info = vk::DependencyInfo::default()
                .memory_barriers(&memory)
                .image_memory_barriers(&images);
            // SAFETY: the buffer is recording, outside rendering, and holds these resources.
            unsafe { self.device.raw.cmd_pipeline_barrier2(self.raw, &info) };
        }
    }

    pub fn bind_pipeline(&mut self, pipeline: &Arc<Pipeline>) {
        if !self.pipelines.last().is_some_and(|bound| Arc::ptr_eq(bound, pipeline)) {
            // SAFETY: the buffer is recording, and holds the pipeline from here on.
            unsafe {
                self.device.raw.cmd_bind_pipeline(self.raw, pipeline.bind_point, pipeline.raw)
            };
            self.pipelines.push(pipeline.clone());
        }
    }

    fn bound(pipelines: &[Arc<Pipeline>]) -> &Pipeline {
        pipelines.last().expect("a pipeline is bound first")
    }

    /// Fills one of the bound pipeline's sets. It stays bound for later pipelines that have
    /// the same layouts up to it.
    pub fn bind_set<'a>(
        &mut self,
        index: u32,
        descriptors: impl Iterator<Item = &'a Descriptor>,
    ) -> Result<()> {
        let Pipeline { bind_point, layout, sets, .. } = Self::bound(&self.pipelines);
        let set = self.descriptors.write_set(&sets[index as usize], descriptors)?;
        let api = &self.device.raw;
        // SAFETY: the set was made from the pipeline's own layout.
        unsafe { api.cmd_bind_descriptor_sets(self.raw, *bind_point, *layout, index, &[set], &[]) };
        Ok(())
    }

    /// Runs at least this many threads, in groups of the size that the shader declares.
    pub fn dispatch(&mut self, threads: [u32; 3]) {
        let group = Self::bound(&self.pipelines).group_size;
        let [x, y, z] = std::array::from_fn(|axis| threads[axis].div_ceil(group[axis].max(1)));
        // SAFETY: a compute pipeline and its sets are bound.
        unsafe { self.device.raw.cmd_dispatch(self.raw, x, y, z) };
    }
}

impl Drop for Commands {
    fn drop(&mut self) {
        // SAFETY: the queue waits for its frames before it drops their commands.
        unsafe { self.device.raw.destroy_command_pool(self.pool, None) };
    }
}

fn memory_barrier(Barrier { before, after }: Barrier) -> vk::MemoryBarrier2<'static> {
    vk::MemoryBarrier2::default()
        .src_stage_mask(before.stages)
        .src_access_mask(before.flags)
        .dst_stage_mask(after.stages)
        .dst_access_mask(after.flags)
}

fn image_barrier(
    image: &Image,
    Barrier { before, after }: Barrier,
) -> vk::ImageMemoryBarrier2<'static> {
    vk::ImageMemoryBarrier2::default()
        .src_stage_mask(before.stages)
        .src_access_mask(before.flags)
        .old_layout(before.layout)
        .dst_stage_mask(after.stages)
        .dst_access_mask(after.flags)
        .new_layout(after.layout)
        .src_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
        .dst_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
        .image(image.raw)
        .subresource_range(image.desc.everything())
}

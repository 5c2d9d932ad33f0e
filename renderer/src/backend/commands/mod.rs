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
use super::descriptor_sets::DescriptorSets;
use super::serial::Serial;
use super::timers::Timers;
use super::{Access, Buffer, Descriptor, Device, Image, Pipeline, Slice};
use crate::FastMap;
use crate::error::Result;
use crate::stats::PassTime;

/// Something that barriers protect.
#[derive(Clone, Copy)]
pub enum Resource<'a> {
    Buffer(&'a Arc<Buffer>),
    Image(&'a Arc<Image>),
}

impl<'a> From<&'a Slice> for Resource<'a> {
    fn from(slice: &'a Slice) -> Self {
        Self::Buffer(&slice.buffer)
    }
}

impl<'a> From<&'a Arc<Image>> for Resource<'a> {
    fn from(image: &'a Arc<Image>) -> Self {
        Self::Image(image)
    }
}

/// The resources that a command buffer keeps alive, each with the use that it is ready for.
struct Held<T>(FastMap<Serial, (Arc<T>, Option<Access>)>);

impl<T> Held<T> {
    /// Holds a resource, and says whether this use may need a barrier. A repeated read does not.
    fn note(&mut self, serial: Serial, resource: &Arc<T>, access: Access) -> bool {
        let (_, last) = self.0.entry(serial).or_insert_with(|| (resource.clone(), None));
        last.replace(access) != Some(access) || access.writes()
    }
}

/// A command buffer, with all that must live until it has run.
pub struct Commands {
    pub(super) raw: vk::CommandBuffer,
    pool: vk::CommandPool,
    descriptors: DescriptorSets,
    timers: Timers,
    buffers: Held<Buffer>,
    images: Held<Image>,
    geometry: raster::Geometry,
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
            descriptors: DescriptorSets::new(device),
            timers,
            buffers: Held(FastMap::default()),
            images: Held(FastMap::default()),
            geometry: Default::default(),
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
        self.descriptors.reset();
        self.buffers.0.clear();
        self.images.0.clear();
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
    pub fn prepare<'a>(&mut self, uses: impl IntoIterator<Item = (Resource<'a>, Access)>) {
        let (mut memory, mut images) = (None, Vec::new());
        for (resource, access) in uses {
            match resource {
                Resource::Buffer(buffer) if self.buffers.note(buffer.serial, buffer, access) => {
                    if let Some(barrier) = buffer.history.lock().advance(access) {
                        widen(memory.get_or_insert_default(), barrier);
                    }
                }
                Resource::Image(image) if self.images.note(image.serial, image, access) => {
                    let barrier = image.history.lock().advance(access);
                    images.extend(barrier.map(|barrier| image_barrier(image, barrier)));
                }
                _ => {}
            }
        }
        if memory.is_some() || !images.is_empty() {
            let info = vk::DependencyInfo::default()
                .memory_barriers(memory.as_slice())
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
        descriptors: impl Iterator<Item = &'a Descriptor> + Clone,
    ) -> Result<()> {
        let Pipeline { bind_point, layout, sets, .. } = Self::bound(&self.pipelines);
        let set = self.descriptors.take(&sets[index as usize], descriptors)?;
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

fn widen(all: &mut vk::MemoryBarrier2, Barrier { before, after }: Barrier) {
    all.src_stage_mask |= before.stages;
    all.src_access_mask |= before.flags;
    all.dst_stage_mask |= after.stages;
    all.dst_access_mask |= after.flags;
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

//! Descriptor sets: their layouts, their contents and the pools that one frame takes them from.

use std::sync::Arc;

use ash::vk::{self, AccessFlags2 as Flags};
use crumple_shaders::BindingKind;

use super::image::Part;
use super::{Access, Device, Image, Resource, Sampler, Slice};
use crate::error::Result;

const SETS_PER_POOL: u32 = 256;
const KINDS: [BindingKind; 4] = [
    BindingKind::UniformBuffer,
    BindingKind::StorageBuffer,
    BindingKind::SampledImage,
    BindingKind::StorageImage,
];

/// A resource as a shader sees it.
#[derive(Clone)]
pub enum Descriptor {
    Uniform(Slice),
    ReadBuffer(Slice),
    WriteBuffer(Slice),
    Sampled(Arc<Image>, Sampler),
    /// One mip level.
    WriteImage(Arc<Image>, u32),
}

impl Descriptor {
    pub fn kind(&self) -> BindingKind {
        match self {
            Self::Uniform(_) => BindingKind::UniformBuffer,
            Self::ReadBuffer(_) | Self::WriteBuffer(_) => BindingKind::StorageBuffer,
            Self::Sampled(..) => BindingKind::SampledImage,
            Self::WriteImage(..) => BindingKind::StorageImage,
        }
    }

    /// What shaders in `stages` do to the resource through this descriptor.
    pub fn usage(&self, stages: vk::PipelineStageFlags2) -> (Resource, Access) {
        let access = |flags| Access::buffer(stages, flags);
        let write = access(Flags::SHADER_STORAGE_READ | Flags::SHADER_STORAGE_WRITE);
        match self {
            Self::Uniform(slice) => (slice.into(), access(Flags::UNIFORM_READ)),
            Self::ReadBuffer(slice) => (slice.into(), access(Flags::SHADER_STORAGE_READ)),
            Self::WriteBuffer(slice) => (slice.into(), write),
            Self::Sampled(image, _) => {
                let layout = vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL;
                (image.into(), access(Flags::SHADER_READ).of_image(layout))
            }
            Self::WriteImage(image, _) => (image.into(), write.of_image(vk::ImageLayout::GENERAL)),
        }
    }

    fn info(&self, device: &Device) -> Result<Info> {
        let image_info = |image_view, sampler, image_layout| {
            Info::Image([vk::DescriptorImageInfo { sampler, image_view, image_layout }])
        };
        Ok(match self {
            Self::Uniform(slice) | Self::ReadBuffer(slice) | Self::WriteBuffer(slice) => {
                let (buffer, offset, range) = (slice.buffer.raw, slice.offset, slice.size);
                Info::Buffer([vk::DescriptorBufferInfo { buffer, offset, range }])
            }
            Self::Sampled(image, sampler) => image_info(
                image.view(Part::Whole)?,
                device.samplers.get(&device.raw, *sampler)?,
                vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL,
            ),
            Self::WriteImage(image, level) => {
                let view = image.view(Part::Level(*level))?;
                image_info(view, vk::Sampler::null(), vk::ImageLayout::GENERAL)
            }
        })
    }
}

enum Info {
    Buffer([vk::DescriptorBufferInfo; 1]),
    Image([vk::DescriptorImageInfo; 1]),
}

fn descriptor_type(kind: BindingKind) -> vk::DescriptorType {
    match kind {
        BindingKind::UniformBuffer => vk::DescriptorType::UNIFORM_BUFFER,
        BindingKind::StorageBuffer => vk::DescriptorType::STORAGE_BUFFER,
        BindingKind::SampledImage => vk::DescriptorType::COMBINED_IMAGE_SAMPLER,
        BindingKind::StorageImage => vk::DescriptorType::STORAGE_IMAGE,
    }
}

/// Named bindings, numbered in order. Two layouts are equal only if they are the same object.
pub struct SetLayout {
    pub bindings: Vec<(&'static str, BindingKind)>,
    pub(super) raw: vk::DescriptorSetLayout,
    device: Arc<Device>,
}

impl SetLayout {
    pub fn new(
        device: &Arc<Device>,
        bindings: Vec<(&'static str, BindingKind)>,
    ) -> Result<Arc<Self>> {
        let numbered = (0..).zip(&bindings).map(|(number, &(_, kind))| {
            vk::DescriptorSetLayoutBinding::default()
                .binding(number)
                .descriptor_type(descriptor_type(kind))
                .descriptor_count(1)
                .stage_flags(super::pipeline::SHADER_STAGES)
        });
        let numbered: Vec<_> = numbered.collect();
        let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&numbered);
        // SAFETY: the binding numbers are distinct.
        let raw = unsafe { device.raw.create_descriptor_set_layout(&info, None) }?;
        Ok(Arc::new(Self { bindings, raw, device: device.clone() }))
    }
}

impl PartialEq for SetLayout {
    fn eq(&self, other: &Self) -> bool {
        self.raw == other.raw
    }
}

impl Eq for SetLayout {}

impl std::hash::Hash for SetLayout {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.raw.hash(state);
    }
}

impl Drop for SetLayout {
    fn drop(&mut self) {
        // SAFETY: pipelines hold their layouts, and frames hold their pipelines.
        unsafe { self.device.raw.destroy_descriptor_set_layout(self.raw, None) };
    }
}

/// The sets of one frame, all freed together.
pub(super) struct DescriptorPools {
    pools: Vec<vk::DescriptorPool>,
    sets_taken: u32,
    device: Arc<Device>,
}

impl DescriptorPools {
    /// A pool has room for this many descriptors of each kind in each of its sets.
    const MOST_BINDINGS: u32 = 16;

    pub fn new(device: &Arc<Device>) -> Self {
        Self { pools: Vec::new(), sets_taken: 0, device: device.clone() }
    }

    /// Frees every set. The frame that used them must have finished.
    pub fn reset(&mut self) -> Result<()> {
        self.sets_taken = 0;
        for &pool in &self.pools {
            // SAFETY: the frame has finished.
            unsafe { self.device.raw.reset_descriptor_pool(pool, Default::default()) }?;
        }
        Ok(())
    }

    pub fn write_set<'a>(
        &mut self,
        layout: &SetLayout,
        descriptors: impl Iterator<Item = &'a Descriptor>,
    ) -> Result<vk::DescriptorSet> {
        let layouts = [layout.raw];
        let info = vk::DescriptorSetAllocateInfo::default()
            .descriptor_pool(self.pool_with_room()?)
            .set_layouts(&layouts);
        // SAFETY: the pool and the layout are alive.
        let set = unsafe { self.device.raw.allocate_descriptor_sets(&info) }?[0];
        let infos: Vec<_> = descriptors.map(|d| d.info(&self.device)).collect::<Result<_>>()?;
        let writes = (0..).zip(&infos).zip(&layout.bindings).map(|((number, info), binding)| {
            let write = vk::WriteDescriptorSet::default()
                .dst_set(set)
                .dst_binding(number)
                .descriptor_type(descriptor_type(binding.1));
            match info {
                Info::Buffer(info) => write.buffer_info(info),
                Info::Image(info) => write.image_info(info),
            }
        });
        // SAFETY: the set is new, and its layout was made from these descriptors' kinds.
        unsafe { self.device.raw.update_descriptor_sets(&writes.collect::<Vec<_>>(), &[]) };
        Ok(set)
    }

    fn pool_with_room(&mut self) -> Result<vk::DescriptorPool> {
        let index = (self.sets_taken / SETS_PER_POOL) as usize;
        if index == self.pools.len() {
            let sizes = KINDS.map(|kind| vk::DescriptorPoolSize {
                ty: descriptor_type(kind),
                descriptor_count: SETS_PER_POOL * Self::MOST_BINDINGS,
            });
            let info =
                vk::DescriptorPoolCreateInfo::default().max_sets(SETS_PER_POOL).pool_sizes(&sizes);
            // SAFETY: `info` is complete.
            self.pools.push(unsafe { self.device.raw.create_descriptor_pool(&info, None) }?);
        }
        self.sets_taken += 1;
        Ok(self.pools[index])
    }
}

impl Drop for DescriptorPools {
    fn drop(&mut self) {
        for &pool in &self.pools {
            // SAFETY: the queue waits for its frames before it drops their pools.
            unsafe { self.device.raw.destroy_descriptor_pool(pool, None) };
        }
    }
}

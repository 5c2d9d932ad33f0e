//! Descriptors, and the layouts of their sets.

use std::sync::Arc;

use ash::vk::{self, AccessFlags2 as Flags};
use crumple_shaders::BindingKind;

use super::image::Part;
use super::serial::Serial;
use super::{Access, Device, Image, Resource, Sampler, Slice};
use crate::error::Result;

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
    pub fn usage(&self, stages: vk::PipelineStageFlags2) -> (Resource<'_>, Access) {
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

    pub(super) fn identity(&self) -> Identity {
        match self {
            Self::Uniform(slice) | Self::ReadBuffer(slice) | Self::WriteBuffer(slice) => {
                Identity::Buffer(slice.buffer.serial, slice.offset, slice.size)
            }
            Self::Sampled(image, sampler) => Identity::Sampled(image.serial, *sampler),
            Self::WriteImage(image, level) => Identity::Level(image.serial, *level),
        }
    }

    pub(super) fn info(&self, device: &Device) -> Result<Info> {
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

/// What a descriptor shows, without keeping that alive.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Identity {
    Buffer(Serial, u64, u64),
    Sampled(Serial, Sampler),
    Level(Serial, u32),
}

pub(super) enum Info {
    Buffer([vk::DescriptorBufferInfo; 1]),
    Image([vk::DescriptorImageInfo; 1]),
}

pub(super) fn descriptor_type(kind: BindingKind) -> vk::DescriptorType {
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

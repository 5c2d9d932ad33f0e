//! Images and their views.

use std::sync::Arc;

use ash::vk;
use gpu_allocator::MemoryLocation;
use gpu_allocator::vulkan::Allocation;
use parking_lot::Mutex;

use super::Device;
use super::access::History;
use super::serial::Serial;
use crate::error::Result;

pub(super) const SRGB_FORMATS: [vk::Format; 3] =
    [vk::Format::B8G8R8A8_SRGB, vk::Format::R8G8B8A8_SRGB, vk::Format::A8B8G8R8_SRGB_PACK32];

/// What an image has besides width and height.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    Flat,
    Layers(u32),
    Cube,
    Volume(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ImageDesc {
    pub format: vk::Format,
    pub size: [u32; 2],
    pub shape: Shape,
    pub levels: u32,
    pub samples: u32,
    pub usage: vk::ImageUsageFlags,
}

impl ImageDesc {
    /// An image that is copied to and then sampled.
    pub fn texture(format: vk::Format, size: [u32; 2]) -> Self {
        let usage = vk::ImageUsageFlags::SAMPLED | vk::ImageUsageFlags::TRANSFER_DST;
        Self { format, size, shape: Shape::Flat, levels: 1, samples: 1, usage }
    }

    /// An image that a compute shader writes.
    pub fn storage(format: vk::Format, size: [u32; 2]) -> Self {
        Self::texture(format, size).with_usage(vk::ImageUsageFlags::STORAGE)
    }

    /// An image that is drawn to.
    pub fn target(format: vk::Format, size: [u32; 2], samples: u32) -> Self {
        let desc = Self { samples, ..Self::texture(format, size) };
        desc.with_usage(match desc.aspect() {
            vk::ImageAspectFlags::DEPTH => vk::ImageUsageFlags::DEPTH_STENCIL_ATTACHMENT,
            _ => vk::ImageUsageFlags::COLOR_ATTACHMENT,
        })
    }

    pub fn with_shape(self, shape: Shape) -> Self {
        Self { shape, ..self }
    }

    pub fn with_usage(self, usage: vk::ImageUsageFlags) -> Self {
        Self { usage: self.usage | usage, ..self }
    }

    /// With every mip level down to one texel.
    pub fn with_mips(self) -> Self {
        let levels = self.extent(0).into_iter().fold(1, u32::max).ilog2() + 1;
        Self { levels, ..self }.with_usage(vk::ImageUsageFlags::TRANSFER_SRC)
    }

    /// Width, height and depth at a mip level.
    pub fn extent(&self, level: u32) -> [u32; 3] {
        let depth = if let Shape::Volume(depth) = self.shape { depth } else { 1 };
        [self.size[0], self.size[1], depth].map(|side| (side >> level).max(1))
    }

    pub fn layers(&self) -> u32 {
        match self.shape {
            Shape::Layers(count) => count,
            Shape::Cube => 6,
            Shape::Flat | Shape::Volume(_) => 1,
        }
    }

    /// Whether what is drawn to it is encoded as sRGB.
    pub fn encodes_srgb(&self) -> bool {
        SRGB_FORMATS.contains(&self.format)
    }

    fn aspect(&self) -> vk::ImageAspectFlags {
        match self.format {
            vk::Format::D16_UNORM | vk::Format::D32_SFLOAT => vk::ImageAspectFlags::DEPTH,
            _ => vk::ImageAspectFlags::COLOR,
        }
    }

    pub(super) fn everything(&self) -> vk::ImageSubresourceRange {
        vk::ImageSubresourceRange::default()
            .aspect_mask(self.aspect())
            .level_count(self.levels)
            .layer_count(self.layers())
    }

    pub(super) fn level(&self, level: u32) -> vk::ImageSubresourceLayers {
        vk::ImageSubresourceLayers::default()
            .aspect_mask(self.aspect())
            .mip_level(level)
            .layer_count(self.layers())
    }
}

/// The part of an image that a view shows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Part {
    /// For sampling.
    Whole,
    /// For drawing to.
    Layer(u32),
    /// For storing to. A cube's faces are layers.
    Level(u32),
}

pub struct Image {
    pub desc: ImageDesc,
    pub(super) raw: vk::Image,
    pub(super) serial: Serial,
    pub(super) history: Mutex<History>,
    views: Mutex<Vec<(Part, vk::ImageView)>>,
    /// `None` for a swapchain's image, which the swapchain owns.
    allocation: Option<Allocation>,
    device: Arc<Device>,
}

impl Image {
    pub fn new(device: &Arc<Device>, name: &str, desc: ImageDesc) -> Result<Arc<Self>> {
        device.check_image_size(name, desc.size)?;
        let [width, height, depth] = desc.extent(0);
        let (kind, flags) = match desc.shape {
            Shape::Volume(_) => (vk::ImageType::TYPE_3D, vk::ImageCreateFlags::empty()),
            Shape::Cube => (vk::ImageType::TYPE_2D, vk::ImageCreateFlags::CUBE_COMPATIBLE),
            _ => (vk::ImageType::TYPE_2D, vk::ImageCreateFlags::empty()),
        };
        let info = vk::ImageCreateInfo::default()
            .flags(flags)
            .image_type(kind)
            .format(desc.format)
            .extent(vk::Extent3D { width, height, depth })
            .mip_levels(desc.levels)
            .array_layers(desc.layers())
            .samples(vk::SampleCountFlags::from_raw(desc.samples))
            .usage(desc.usage);
        // SAFETY: the size was checked, and passes use only formats that Vulkan requires.
        let raw = unsafe { device.raw.create_image(&info, None) }?;
        let mut image = Self::borrowed(device, name, raw, desc);
        let allocation = image.allocation.insert(Allocation::default());
        // SAFETY: the image is new, and is bound once to memory that meets its requirements.
        unsafe {
            let requirements = device.raw.get_image_memory_requirements(raw);
            *allocation = device.allocate(name, requirements, MemoryLocation::GpuOnly, false)?;
            device.raw.bind_image_memory(raw, allocation.memory(), allocation.offset())?;
        }
        Ok(Arc::new(image))
    }

    /// Wraps an image that something else destroys, and not before this is dropped.
    pub(super) fn borrowed(
        device: &Arc<Device>,
        name: &str,
        raw: vk::Image,
        desc: ImageDesc,
    ) -> Self {
        device.set_name(raw, name);
        let (serial, history, views) = Default::default();
        Self { desc, raw, serial, history, views, allocation: None, device: device.clone() }
    }

    pub fn size(&self) -> [u32; 2] {
        self.desc.size
    }

    pub(super) fn view(&self, part: Part) -> Result<vk::ImageView> {
        let mut views = self.views.lock();
        if let Some(&(_, view)) = views.iter().find(|(made, _)| *made == part) {
            return Ok(view);
        }
        let kind = match (self.desc.shape, part) {
            (Shape::Flat, _) | (_, Part::Layer(_)) => vk::ImageViewType::TYPE_2D,
            (Shape::Volume(_), _) => vk::ImageViewType::TYPE_3D,
            (Shape::Cube, Part::Whole) => vk::ImageViewType::CUBE,
            (Shape::Cube | Shape::Layers(_), _) => vk::ImageViewType::TYPE_2D_ARRAY,
        };
        let all = self.desc.everything();
        let range = match part {
            Part::Whole => all,
            Part::Layer(layer) => all.base_array_layer(layer).layer_count(1).level_count(1),
            Part::Level(level) => all.base_mip_level(level).level_count(1),
        };
        let info = vk::ImageViewCreateInfo::default()
            .image(self.raw)
            .view_type(kind)
            .format(self.desc.format)
            .subresource_range(range);
        // SAFETY: the image is bound, and the view's type follows from its shape.
        let view = unsafe { self.device.raw.create_image_view(&info, None) }?;
        views.push((part, view));
        Ok(view)
    }
}

impl Drop for Image {
    fn drop(&mut self) {
        // SAFETY: frames hold the images that they use, so none is using this one.
        unsafe {
            for (_, view) in self.views.get_mut().drain(..) {
                self.device.raw.destroy_image_view(view, None);
            }
            if let Some(allocation) = self.allocation.take() {
                self.device.raw.destroy_image(self.raw, None);
                self.device.free(allocation);
            }
        }
    }
}

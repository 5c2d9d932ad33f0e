//! A Vulkan device and images that belong to the program that embeds the renderer.

use std::sync::Arc;

use ash::vk::{self, AccessFlags2 as Flags, PipelineStageFlags2 as Stages};

use super::access::History;
use super::adapter::Features;
use super::{Access, Device, Image, ImageDesc};

/// A device that the host has made, and destroys.
pub struct HostDevice {
    pub(super) entry: ash::Entry,
    pub(super) instance: ash::Instance,
    pub(super) physical: vk::PhysicalDevice,
    pub(super) device: ash::Device,
    pub(super) queue_family: u32,
}

impl HostDevice {
    /// The features that the host must enable, beside its own.
    ///
    /// # Safety
    /// `instance` is for Vulkan 1.3, and `physical` is one of its devices that has that version.
    pub unsafe fn features(instance: &ash::Instance, physical: vk::PhysicalDevice) -> Features {
        Features::used(super::adapter::can_rasterize_in_compute(instance, physical))
    }

    /// The renderer submits to the first queue of `queue_family`.
    ///
    /// # Safety
    /// `device` was made from `physical` with [`Self::features`], and with a queue of that family,
    /// which does graphics and compute. The handles outlive the renderer. No other thread uses
    /// the queue while the renderer draws or is dropped.
    pub unsafe fn new(
        entry: &ash::Entry,
        instance: &ash::Instance,
        physical: vk::PhysicalDevice,
        device: &ash::Device,
        queue_family: u32,
    ) -> Self {
        let (entry, instance, device) = (entry.clone(), instance.clone(), device.clone());
        Self { entry, instance, physical, device, queue_family }
    }
}

/// An image of the host's, to draw a frame into.
#[derive(Clone, Copy, Debug)]
pub struct HostImage {
    raw: vk::Image,
    desc: ImageDesc,
    layout: vk::ImageLayout,
}

impl HostImage {
    /// The picture replaces the image's contents as sRGB, and leaves it in `layout`. Earlier and
    /// later work on the same queue needs no barrier of its own.
    ///
    /// # Safety
    /// `image` is a bound 2D colour attachment of the renderer's device, with this format and
    /// size, one level, one layer and one sample, and a usage that allows `layout`. It lives until
    /// [`wait_idle`](crate::Renderer::wait_idle) returns, or two more frames have been drawn.
    pub unsafe fn new(
        image: vk::Image,
        format: vk::Format,
        size: [u32; 2],
        layout: vk::ImageLayout,
    ) -> Self {
        Self { raw: image, desc: ImageDesc::target(format, size, 1), layout }
    }

    pub(crate) fn borrow(&self, device: &Arc<Device>) -> Arc<Image> {
        let image = Image::borrowed(device, "the host's image", self.raw, self.desc);
        *image.history.lock() = History::undefined_after_anything();
        Arc::new(image)
    }

    /// Whatever the host does with it next.
    pub(crate) fn next_use(&self) -> Access {
        Access::buffer(Stages::ALL_COMMANDS, Flags::MEMORY_READ | Flags::MEMORY_WRITE)
            .of_image(self.layout)
    }
}

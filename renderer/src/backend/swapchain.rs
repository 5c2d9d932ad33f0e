//! The window's images.

use std::sync::Arc;

use ash::{khr, vk};

use super::access::History;
use super::image::SRGB_FORMATS;
use super::instance::Surface;
use super::queue::Semaphore;
use super::{Device, Fault, Image, ImageDesc, Queue};
use crate::error::{Error, Result};

/// One more than the frames in flight, so that the one taken next is never still waited on.
const ACQUIRE_SEMAPHORES: usize = 3;
/// A hidden window may never hand an image back.
const ACQUIRE_TIMEOUT_NS: u64 = 1_000_000_000;

const UNORM_FORMATS: [vk::Format; 2] = [vk::Format::B8G8R8A8_UNORM, vk::Format::R8G8B8A8_UNORM];

/// What is asked of a swapchain. The surface may give something else.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SwapchainDesc {
    pub size: [u32; 2],
    pub present_mode: vk::PresentModeKHR,
    pub srgb: bool,
}

/// An image of the swapchain that a frame must draw to and present.
pub struct Acquired {
    pub image: Arc<Image>,
    pub(super) available: vk::Semaphore,
    pub(super) drawn: vk::Semaphore,
    index: u32,
}

impl Acquired {
    pub(super) const FIRST_USE: vk::PipelineStageFlags2 =
        vk::PipelineStageFlags2::COLOR_ATTACHMENT_OUTPUT;
}

pub struct Swapchain {
    raw: vk::SwapchainKHR,
    api: khr::swapchain::Device,
    desc: SwapchainDesc,
    out_of_date: bool,
    /// Each with the semaphore that says it is drawn.
    images: Vec<(Arc<Image>, Semaphore)>,
    available: Vec<Semaphore>,
    device: Arc<Device>,
}

impl Swapchain {
    /// `None` while the window has no area. An earlier swapchain must have been dropped.
    pub fn new(device: &Arc<Device>, desc: SwapchainDesc) -> Result<Option<Self>> {
        let surface = surface(device)?;
        let Some(info) = create_info(device, surface, desc)? else { return Ok(None) };
        let api = khr::swapchain::Device::new(&device.instance.raw, &device.raw);
        let mut swapchain = Self {
            // SAFETY: `info` holds only what the surface said that it supports.
            raw: unsafe { api.create_swapchain(&info, None) }?,
            api,
            desc,
            out_of_date: false,
            images: Vec::new(),
            available: Vec::new(),
            device: device.clone(),
        };
        let semaphore = || Semaphore::new(device, vk::SemaphoreType::BINARY);
        let size = [info.image_extent.width, info.image_extent.height];
        let image_desc = ImageDesc::target(info.image_format, size, 1);
        // SAFETY: the swapchain is alive.
        for raw in unsafe { swapchain.api.get_swapchain_images(swapchain.raw) }? {
            let image = Arc::new(Image::borrowed(device, "window", raw, image_desc));
            swapchain.images.push((image, semaphore()?));
        }
        swapchain.available =
            (0..ACQUIRE_SEMAPHORES).map(|_| semaphore()).collect::<Result<_>>()?;
        Ok(Some(swapchain))
    }

    /// Whether the window can present in this mode. With no window, none is ruled out.
    pub fn supports(device: &Device, mode: vk::PresentModeKHR) -> bool {
        device.instance.surface.as_ref().is_none_or(|Surface { api, raw, .. }| {
            // SAFETY: the surface and the adapter came from the same instance.
            let modes =
                unsafe { api.get_physical_device_surface_present_modes(device.adapter.raw, *raw) };
            modes.is_ok_and(|modes| modes.contains(&mode))
        })
    }

    pub fn suits(&self, desc: SwapchainDesc) -> bool {
        self.desc == desc && !self.out_of_date && !self.device.faults.is_waiting(Fault::ZeroSize)
    }

    /// `None` if no image can be had this frame.
    pub fn acquire(&mut self) -> Result<Option<Acquired>> {
        let available = self.available[0].raw;
        let injected = self.device.faults.check(&[Fault::SurfaceLost, Fault::OutOfDate]);
        let result = injected.and_then(|()| {
            // SAFETY: the frame that last waited on this semaphore has finished.
            unsafe {
                self.api.acquire_next_image(
                    self.raw,
                    ACQUIRE_TIMEOUT_NS,
                    available,
                    vk::Fence::null(),
                )
            }
        });
        let index = match result {
            Ok((index, suboptimal)) => {
                self.out_of_date |= suboptimal;
                index
            }
            Err(vk::Result::TIMEOUT | vk::Result::NOT_READY) => return Ok(None),
            Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => {
                self.out_of_date = true;
                return Ok(None);
            }
            Err(error) => return Err(error.into()),
        };
        self.available.rotate_left(1);
        let (image, drawn) = &self.images[index as usize];
        *image.history.lock() = History::undefined_until(Acquired::FIRST_USE);
        Ok(Some(Acquired { image: image.clone(), available, drawn: drawn.raw, index }))
    }

    pub fn present<Note>(&mut self, queue: &mut Queue<Note>, image: Acquired) -> Result<()> {
        let (waits, swapchains, indices) = ([image.drawn], [self.raw], [image.index]);
        let info = vk::PresentInfoKHR::default()
            .wait_semaphores(&waits)
            .swapchains(&swapchains)
            .image_indices(&indices);
        // SAFETY: a submitted frame leaves the image ready to present and signals `drawn`.
        match unsafe { self.api.queue_present(queue.raw, &info) } {
            Ok(suboptimal) => self.out_of_date |= suboptimal,
            Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => self.out_of_date = true,
            Err(error) => return Err(error.into()),
        }
        Ok(())
    }
}

impl Drop for Swapchain {
    fn drop(&mut self) {
        // SAFETY: the renderer's thread owns both this and the queue. After the wait, nothing
        // uses the images or the semaphores.
        unsafe {
            if let Err(error) = self.device.raw.device_wait_idle() {
                log::error!("the GPU did not finish presenting: {error}");
            }
            self.images.clear();
            self.api.destroy_swapchain(self.raw, None);
        }
    }
}

fn surface(device: &Device) -> Result<&Surface> {
    let surface = device.instance.surface.as_ref();
    surface.ok_or_else(|| Error::Window("the renderer was made without one".into()))
}

fn create_info(
    device: &Device,
    Surface { api, raw, .. }: &Surface,
    desc: SwapchainDesc,
) -> Result<Option<vk::SwapchainCreateInfoKHR<'static>>> {
    // SAFETY: the surface and the adapter came from the same instance.
    let (limits, formats) = unsafe {
        (
            api.get_physical_device_surface_capabilities(device.adapter.raw, *raw)?,
            api.get_physical_device_surface_formats(device.adapter.raw, *raw)?,
        )
    };
    // Where the window fixes the size, the least and the most are the same.
    let (least, most) = match device.faults.check(&[Fault::ZeroSize]) {
        Ok(()) => (limits.min_image_extent, limits.max_image_extent),
        Err(_) => Default::default(),
    };
    let width = desc.size[0].max(least.width).min(most.width);
    let height = desc.size[1].max(least.height).min(most.height);
    if width == 0 || height == 0 {
        return Ok(None);
    }
    let format = choose_format(&formats, desc.srgb)
        .ok_or_else(|| Error::Window("it offers no sRGB colour space".into()))?;
    let most_images = if limits.max_image_count == 0 { u32::MAX } else { limits.max_image_count };
    // The lowest bit is the opaque mode, where there is one.
    let alpha = 1 << limits.supported_composite_alpha.as_raw().trailing_zeros();
    Ok(Some(
        vk::SwapchainCreateInfoKHR::default()
            .surface(*raw)
            .min_image_count((limits.min_image_count + 1).min(most_images))
            .image_format(format)
            .image_color_space(vk::ColorSpaceKHR::SRGB_NONLINEAR)
            .image_extent(vk::Extent2D { width, height })
            .image_array_layers(1)
            .image_usage(vk::ImageUsageFlags::COLOR_ATTACHMENT)
            .pre_transform(limits.current_transform)
            .composite_alpha(vk::CompositeAlphaFlagsKHR::from_raw(alpha))
            .present_mode(desc.present_mode)
            .clipped(true),
    ))
}

fn choose_format(offered: &[vk::SurfaceFormatKHR], srgb: bool) -> Option<vk::Format> {
    let preferred: &[_] = if srgb { &SRGB_FORMATS } else { &UNORM_FORMATS };
    offered
        .iter()
        .filter(|offer| offer.color_space == vk::ColorSpaceKHR::SRGB_NONLINEAR)
        .map(|offer| offer.format)
        .min_by_key(|format| !preferred.contains(format))
}

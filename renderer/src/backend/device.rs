//! The logical device, its memory allocator and its debug names.

use std::ffi::CString;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use ash::{ext, khr, vk};
use gpu_allocator::vulkan::{
    Allocation, AllocationCreateDesc, AllocationScheme, Allocator, AllocatorCreateDesc,
};
use gpu_allocator::{AllocationSizes, MemoryLocation};
use parking_lot::Mutex;

use super::adapter::{Adapter, DeviceInfo, Features};
use super::faults::Faults;
use super::host::HostDevice;
use super::instance::{Instance, Window};
use super::sampler::Samplers;
use crate::error::{Error, Result};

const DEVICE_BLOCK_BYTES: u64 = 64 << 20;
const HOST_BLOCK_BYTES: u64 = 16 << 20;

pub struct Device {
    pub(super) raw: ash::Device,
    pub(super) adapter: Adapter,
    pub(super) debug_utils: Option<ext::debug_utils::Device>,
    pub(super) samplers: Samplers,
    pub faults: Faults,
    /// `None` only while the device is made or dropped.
    allocator: Mutex<Option<Allocator>>,
    allocated_bytes: AtomicU64,
    pub(super) instance: Instance,
}

impl Device {
    pub fn new(
        wanted: Option<&str>,
        validate: bool,
        window: Option<Arc<dyn Window>>,
    ) -> Result<Arc<Self>> {
        let instance = Instance::new(validate, window)?;
        let adapter = Adapter::choose(&instance, wanted)?;
        let raw = create(&instance, &adapter)?;
        Self::around(raw, instance, adapter)
    }

    pub fn of_host(host: HostDevice) -> Result<Arc<Self>> {
        let instance = Instance::borrowed(host.entry, host.instance);
        let adapter = Adapter::of_host(&instance, host.physical, host.queue_family)?;
        Self::around(host.device, instance, adapter)
    }

    fn around(raw: ash::Device, instance: Instance, adapter: Adapter) -> Result<Arc<Self>> {
        let device = Self {
            debug_utils: (instance.has_debug_utils)
                .then(|| ext::debug_utils::Device::new(&instance.raw, &raw)),
            samplers: Samplers::default(),
            faults: Faults::default(),
            allocator: Mutex::new(None),
            allocated_bytes: AtomicU64::new(0),
            raw,
            adapter,
            instance,
        };
        *device.allocator.lock() = Some(Allocator::new(&AllocatorCreateDesc {
            instance: device.instance.raw.clone(),
            device: device.raw.clone(),
            physical_device: device.adapter.raw,
            debug_settings: Default::default(),
            buffer_device_address: false,
            allocation_sizes: AllocationSizes::new(DEVICE_BLOCK_BYTES, HOST_BLOCK_BYTES),
        })?);
        Ok(Arc::new(device))
    }

    pub fn info(&self) -> &DeviceInfo {
        &self.adapter.info
    }

    pub fn limits(&self) -> &vk::PhysicalDeviceLimits {
        &self.adapter.properties.limits
    }

    pub fn can_rasterize_in_compute(&self, samples: u32) -> bool {
        self.adapter.can_rasterize_in_compute
            && self.limits().storage_image_sample_counts.as_raw() & samples != 0
    }

    pub fn check_image_size(&self, name: &str, size @ [width, height]: [u32; 2]) -> Result<()> {
        let most = self.limits().max_image_dimension2_d;
        if size.iter().all(|side| (1..=most).contains(side)) {
            return Ok(());
        }
        Err(Error::Limit(format!(
            "{name} is {width}x{height}, but this device takes 1 to {most} pixels a side"
        )))
    }

    /// The memory behind all live buffers and images.
    pub fn allocated_bytes(&self) -> u64 {
        self.allocated_bytes.load(Ordering::Relaxed)
    }

    pub(super) fn allocate(
        &self,
        name: &str,
        requirements: vk::MemoryRequirements,
        location: MemoryLocation,
        linear: bool,
    ) -> Result<Allocation> {
        self.faults.check_allocation()?;
        let allocation_scheme = AllocationScheme::GpuAllocatorManaged;
        let desc = AllocationCreateDesc { name, requirements, location, linear, allocation_scheme };
        let allocation = self.with_allocator(|allocator| allocator.allocate(&desc))?;
        self.allocated_bytes.fetch_add(allocation.size(), Ordering::Relaxed);
        Ok(allocation)
    }

    pub(super) fn free(&self, allocation: Allocation) {
        self.allocated_bytes.fetch_sub(allocation.size(), Ordering::Relaxed);
        if let Err(error) = self.with_allocator(|allocator| allocator.free(allocation)) {
            log::error!("cannot free GPU memory: {error}");
        }
    }

    fn with_allocator<T>(&self, work: impl FnOnce(&mut Allocator) -> T) -> T {
        work(self.allocator.lock().as_mut().expect("a shared device has its allocator"))
    }

    /// Names an object for debuggers and validation messages.
    pub(super) fn set_name(&self, object: impl vk::Handle, name: &str) {
        let (Some(api), Ok(name)) = (&self.debug_utils, CString::new(name)) else { return };
        let info =
            vk::DebugUtilsObjectNameInfoEXT::default().object_handle(object).object_name(&name);
        // SAFETY: the caller has just made the object, so nothing else is using it.
        if let Err(error) = unsafe { api.set_debug_utils_object_name(&info) } {
            log::debug!("cannot name {name:?}: {error}");
        }
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        self.samplers.destroy(&self.raw);
        self.allocator.get_mut().take();
        if !self.instance.is_borrowed {
            // SAFETY: every child holds the device, so all of them are gone.
            unsafe { self.raw.destroy_device(None) };
        }
    }
}

fn create(instance: &Instance, adapter: &Adapter) -> Result<ash::Device> {
    let queues = [vk::DeviceQueueCreateInfo::default()
        .queue_family_index(adapter.queue_family)
        .queue_priorities(&[1.0])];
    let extensions =
        Vec::from_iter(instance.surface.as_ref().map(|_| khr::swapchain::NAME.as_ptr()));
    let mut features = Features::used(adapter.can_rasterize_in_compute);
    let info = vk::DeviceCreateInfo::default()
        .queue_create_infos(&queues)
        .enabled_extension_names(&extensions)
        .enabled_features(&features.core)
        .push_next(&mut features.v12)
        .push_next(&mut features.v13);
    // SAFETY: the adapter was checked for this queue, these features and this extension.
    Ok(unsafe { instance.raw.create_device(adapter.raw, &info, None) }?)
}

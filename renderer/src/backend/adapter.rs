//! Choosing a physical device, and saying why.

use std::cmp::Reverse;
use std::ffi::{CStr, FromBytesUntilNulError};

use ash::{khr, vk};

use super::instance::Instance;
use crate::error::{Error, Result};

const NVIDIA: u32 = 0x10DE;

/// What sort of processor a device is, from the most preferred to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum DeviceKind {
    /// A GPU with memory of its own.
    Discrete,
    /// A GPU that shares the CPU's memory.
    Integrated,
    /// A GPU seen from a virtual machine.
    Virtual,
    /// A software rasterizer.
    Cpu,
    /// None of these.
    Other,
}

/// The device in use.
#[derive(Clone, Debug)]
pub struct DeviceInfo {
    /// Its name, as the driver gives it.
    pub name: String,
    /// The maker's PCI number.
    pub vendor_id: u32,
    /// The model's PCI number.
    pub device_id: u32,
    /// What sort of processor it is.
    pub kind: DeviceKind,
    /// The driver's own words for its version.
    pub driver: String,
    /// The driver's major, minor and patch version.
    pub driver_version: [u32; 3],
    /// The size of its largest local heap.
    pub memory_bytes: u64,
    /// Whether it was chosen to draw to a window.
    pub has_window: bool,
    /// Why it was chosen.
    pub reason: String,
}

/// The device features that the renderer uses.
#[derive(Default)]
pub struct Features {
    /// Of Vulkan 1.0.
    pub core: vk::PhysicalDeviceFeatures,
    /// Of Vulkan 1.2.
    pub v12: vk::PhysicalDeviceVulkan12Features<'static>,
    /// Of Vulkan 1.3.
    pub v13: vk::PhysicalDeviceVulkan13Features<'static>,
}

impl Features {
    /// Those to turn on.
    pub(super) fn used(can_rasterize_in_compute: bool) -> Self {
        let mut features = Self::default();
        features.required().into_iter().for_each(|(_, flag)| *flag = vk::TRUE);
        for flag in features.for_compute_rasterizer() {
            *flag = can_rasterize_in_compute.into();
        }
        features
    }

    fn of(instance: &ash::Instance, device: vk::PhysicalDevice) -> Self {
        let mut has = Self::default();
        let mut chain =
            vk::PhysicalDeviceFeatures2::default().push_next(&mut has.v12).push_next(&mut has.v13);
        // SAFETY: the device has Vulkan 1.3, so it knows these structures.
        unsafe { instance.get_physical_device_features2(device, &mut chain) };
        has.core = chain.features;
        has
    }

    fn for_compute_rasterizer(&mut self) -> [&mut vk::Bool32; 4] {
        [
            &mut self.core.sample_rate_shading,
            &mut self.core.shader_int64,
            &mut self.core.shader_storage_image_multisample,
            &mut self.v12.shader_buffer_int64_atomics,
        ]
    }

    fn required(&mut self) -> [(&'static str, &mut vk::Bool32); 11] {
        [
            ("depthClamp", &mut self.core.depth_clamp),
            ("drawIndirectFirstInstance", &mut self.core.draw_indirect_first_instance),
            ("dualSrcBlend", &mut self.core.dual_src_blend),
            ("multiDrawIndirect", &mut self.core.multi_draw_indirect),
            ("samplerAnisotropy", &mut self.core.sampler_anisotropy),
            ("drawIndirectCount", &mut self.v12.draw_indirect_count),
            ("timelineSemaphore", &mut self.v12.timeline_semaphore),
            ("dynamicRendering", &mut self.v13.dynamic_rendering),
            ("maintenance4", &mut self.v13.maintenance4),
            ("shaderDemoteToHelperInvocation", &mut self.v13.shader_demote_to_helper_invocation),
            ("synchronization2", &mut self.v13.synchronization2),
        ]
    }
}

/// A physical device, whether or not it will do.
pub struct Adapter {
    pub raw: vk::PhysicalDevice,
    pub info: DeviceInfo,
    pub properties: vk::PhysicalDeviceProperties,
    pub queue_family: u32,
    pub timestamp_bits: u32,
    pub can_rasterize_in_compute: bool,
    /// What it lacks of the baseline.
    lacks: Vec<&'static str>,
}

impl Adapter {
    /// The device named by `wanted` (an index or part of a name), or else the best one.
    pub fn choose(instance: &Instance, wanted: Option<&str>) -> Result<Self> {
        // SAFETY: the instance is alive.
        let devices = unsafe { instance.raw.enumerate_physical_devices() }
            .map_err(|error| Error::NoDriver(format!("{error:?}")))?;
        pick(devices.into_iter().map(|raw| Self::examine(instance, raw)).collect(), wanted)
    }

    /// The device that a host has chosen, if it will do.
    pub fn of_host(
        instance: &Instance,
        raw: vk::PhysicalDevice,
        queue_family: u32,
    ) -> Result<Self> {
        // SAFETY: the host has vouched for the device.
        let families = unsafe { instance.raw.get_physical_device_queue_family_properties(raw) };
        let timestamp_bits =
            families.get(queue_family as usize).map_or(0, |it| it.timestamp_valid_bits);
        let mut adapter = pick(vec![Self::examine(instance, raw)], None)?;
        adapter.info.reason = "the host chose it".into();
        Ok(Self { queue_family, timestamp_bits, ..adapter })
    }

    fn examine(instance: &Instance, raw: vk::PhysicalDevice) -> Self {
        // SAFETY: `raw` came from this instance.
        let (properties, memory) = unsafe {
            let api = &instance.raw;
            (
                api.get_physical_device_properties(raw),
                api.get_physical_device_memory_properties(raw),
            )
        };
        let mut info =
            DeviceInfo { has_window: instance.surface.is_some(), ..describe(&properties, &memory) };
        let (mut lacks, mut can_rasterize_in_compute) = (vec!["Vulkan 1.3"], false);
        if properties.api_version >= vk::API_VERSION_1_3 {
            let mut has = Features::of(&instance.raw, raw);
            let missing = has.required().into_iter().filter(|(_, flag)| **flag == vk::FALSE);
            lacks = missing.map(|(name, _)| name).collect();
            can_rasterize_in_compute = self::can_rasterize_in_compute(&instance.raw, raw);
            info.driver = driver_text(instance, raw);
        }
        let queue = find_queue(instance, raw);
        if queue.is_none() {
            lacks.push(match instance.surface {
                Some(_) => "a graphics queue that can present to this window",
                None => "a graphics queue",
            });
        }
        let (queue_family, timestamp_bits) = queue.unwrap_or_default();
        Self {
            raw,
            info,
            properties,
            queue_family,
            timestamp_bits,
            can_rasterize_in_compute,
            lacks,
        }
    }

    fn summary(&self, index: usize) -> String {
        let DeviceInfo { name, kind, .. } = &self.info;
        match self.lacks.as_slice() {
            [] => format!("{index}: {name} ({kind:?})"),
            lacks => format!("{index}: {name} (lacks {})", lacks.join(", ")),
        }
    }
}

fn pick(adapters: Vec<Adapter>, wanted: Option<&str>) -> Result<Adapter> {
    if adapters.is_empty() {
        return Err(Error::NoDriver("it lists no device".into()));
    }
    let summaries: Vec<_> = adapters.iter().enumerate().map(|(i, a)| a.summary(i)).collect();
    let devices = summaries.join("; ");
    let is_wanted = |(index, adapter): &(usize, Adapter)| {
        wanted.is_none_or(|wanted| match wanted.parse::<usize>() {
            Ok(number) if number < summaries.len() => number == *index,
            // A lone digit is an index, never part of a name such as "LLVM 15".
            Ok(0..10) => false,
            _ => adapter.info.name.to_lowercase().contains(&wanted.to_lowercase()),
        })
    };
    let best = adapters.into_iter().enumerate().filter(is_wanted).min_by_key(|(_, adapter)| {
        (!adapter.lacks.is_empty(), adapter.info.kind, Reverse(adapter.info.memory_bytes))
    });
    let Some((index, mut adapter)) = best else {
        let wanted = wanted.unwrap_or_default();
        return Err(Error::NoDevice(format!("no device matches \"{wanted}\". Found {devices}")));
    };
    if !adapter.lacks.is_empty() {
        let problem = format!("device {index} is below Crumple's baseline. Found {devices}");
        return Err(Error::NoDevice(problem));
    }
    adapter.info.reason = match wanted {
        Some(wanted) => format!("it matches \"{wanted}\""),
        None if summaries.len() == 1 => "it is the only device".into(),
        None => format!("it is the best by kind, then memory, of {devices}"),
    };
    Ok(adapter)
}

fn describe(
    properties: &vk::PhysicalDeviceProperties,
    memory: &vk::PhysicalDeviceMemoryProperties,
) -> DeviceInfo {
    let heaps = memory.memory_heaps_as_slice().iter();
    let local = heaps.filter(|heap| heap.flags.contains(vk::MemoryHeapFlags::DEVICE_LOCAL));
    let version = properties.driver_version;
    DeviceInfo {
        name: text(properties.device_name_as_c_str()),
        vendor_id: properties.vendor_id,
        device_id: properties.device_id,
        kind: match properties.device_type {
            vk::PhysicalDeviceType::DISCRETE_GPU => DeviceKind::Discrete,
            vk::PhysicalDeviceType::INTEGRATED_GPU => DeviceKind::Integrated,
            vk::PhysicalDeviceType::VIRTUAL_GPU => DeviceKind::Virtual,
            vk::PhysicalDeviceType::CPU => DeviceKind::Cpu,
            _ => DeviceKind::Other,
        },
        driver: String::new(),
        // The packing is the vendor's choice. Most follow that of Vulkan's own versions.
        driver_version: match properties.vendor_id {
            NVIDIA => [version >> 22, (version >> 14) & 0xFF, (version >> 6) & 0xFF],
            _ => [version >> 22, (version >> 12) & 0x3FF, version & 0xFFF],
        },
        memory_bytes: local.map(|heap| heap.size).max().unwrap_or(0),
        has_window: false,
        reason: String::new(),
    }
}

fn text(field: std::result::Result<&CStr, FromBytesUntilNulError>) -> String {
    field.unwrap_or_default().to_string_lossy().into_owned()
}

fn driver_text(instance: &Instance, device: vk::PhysicalDevice) -> String {
    let mut driver = vk::PhysicalDeviceDriverProperties::default();
    let mut chain = vk::PhysicalDeviceProperties2::default().push_next(&mut driver);
    // SAFETY: the device has Vulkan 1.3, so it knows this structure.
    unsafe { instance.raw.get_physical_device_properties2(device, &mut chain) };
    text(driver.driver_info_as_c_str())
}

pub fn can_rasterize_in_compute(instance: &ash::Instance, device: vk::PhysicalDevice) -> bool {
    let mut subgroups = vk::PhysicalDeviceSubgroupProperties::default();
    let mut chain = vk::PhysicalDeviceProperties2::default().push_next(&mut subgroups);
    // SAFETY: the device has Vulkan 1.3, so it knows this structure.
    unsafe { instance.get_physical_device_properties2(device, &mut chain) };
    let needed = vk::SubgroupFeatureFlags::QUAD | vk::SubgroupFeatureFlags::BALLOT;
    chain.properties.limits.standard_sample_locations == vk::TRUE
        && subgroups.supported_operations.contains(needed)
        && (4..=64).contains(&subgroups.subgroup_size)
        && Features::of(instance, device).for_compute_rasterizer().iter().all(|it| **it == vk::TRUE)
}

/// A family that does everything, and how many bits its timestamps have.
fn find_queue(instance: &Instance, device: vk::PhysicalDevice) -> Option<(u32, u32)> {
    // SAFETY: `device` came from this instance.
    let (families, extensions) = unsafe {
        (
            instance.raw.get_physical_device_queue_family_properties(device),
            instance.raw.enumerate_device_extension_properties(device).unwrap_or_default(),
        )
    };
    let has_swapchain =
        extensions.iter().any(|e| e.extension_name_as_c_str() == Ok(khr::swapchain::NAME));
    let presents = |family| {
        instance.surface.as_ref().is_none_or(|surface| {
            let api = &surface.api;
            // SAFETY: the surface and the device came from this instance.
            let support =
                unsafe { api.get_physical_device_surface_support(device, family, surface.raw) };
            has_swapchain && support == Ok(true)
        })
    };
    let work = vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE;
    (0..)
        .zip(families)
        .find(|(index, family)| family.queue_flags.contains(work) && presents(*index))
        .map(|(index, family)| (index, family.timestamp_valid_bits))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn adapter(name: &str, kind: DeviceKind, lacks: &[&'static str]) -> Adapter {
        let properties = vk::PhysicalDeviceProperties::default();
        let blank = describe(&properties, &Default::default());
        let info = DeviceInfo { name: name.into(), kind, ..blank };
        let (raw, lacks) = (vk::PhysicalDevice::null(), lacks.to_vec());
        Adapter {
            raw,
            info,
            properties,
            queue_family: 0,
            timestamp_bits: 0,
            can_rasterize_in_compute: false,
            lacks,
        }
    }

    fn choice(wanted: Option<&str>) -> std::result::Result<DeviceInfo, String> {
        let laptop = vec![
            adapter("llvmpipe (LLVM 15)", DeviceKind::Cpu, &[]),
            adapter("GeForce 580", DeviceKind::Discrete, &["Vulkan 1.3"]),
            adapter("Iris 640", DeviceKind::Integrated, &[]),
        ];
        pick(laptop, wanted).map(|adapter| adapter.info).map_err(|error| error.to_string())
    }

    #[test]
    fn the_best_device_that_meets_the_baseline_wins_with_a_reason() {
        let info = choice(None).unwrap();
        assert_eq!(info.name, "Iris 640");
        assert!(info.reason.contains("GeForce 580 (lacks Vulkan 1.3)"), "{}", info.reason);
    }

    #[test]
    fn a_device_is_chosen_by_index_or_by_part_of_its_name() {
        assert_eq!(choice(Some("0")).unwrap().kind, DeviceKind::Cpu);
        assert_eq!(choice(Some("LLVMpipe")).unwrap().kind, DeviceKind::Cpu);
        assert_eq!(choice(Some("640")).unwrap().kind, DeviceKind::Integrated);
        assert!(choice(Some("5")).unwrap_err().contains("no device matches"));
    }

    #[test]
    fn a_device_below_the_baseline_is_refused_with_what_it_lacks() {
        let error = choice(Some("geforce")).unwrap_err();
        assert!(error.contains("baseline") && error.contains("lacks Vulkan 1.3"), "{error}");
    }
}

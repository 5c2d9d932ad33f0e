//! Draws the built-in car into an image on a Vulkan device that this program owns.
#![allow(unsafe_code, clippy::undocumented_unsafe_blocks, reason = "it is plain Vulkan set-up")]

use std::error::Error;
use std::sync::Arc;

use crumple_content::{Camera, Sky, Sun, builtin};
use crumple_renderer::ash::{self, vk};
use crumple_renderer::{Frame, HostDevice, HostImage, Instance, Renderer};
use crumple_shaders::Library;
use nalgebra::{Matrix4, Point3};

const SIZE: [u32; 2] = [64, 36];
const FORMAT: vk::Format = vk::Format::R8G8B8A8_UNORM;

fn draw_car(host: HostDevice, image: &HostImage) -> Result<(), crumple_renderer::Error> {
    let mut renderer = Renderer::on_device(host, Arc::new(Library::new(Vec::new(), None)), None)?;
    let car = builtin::car();
    let model = renderer.add_model(&car)?;
    let assembly = renderer.add_assembly(model, &car.assembly());
    let instances = &[Instance::new(assembly, Matrix4::identity())];
    let camera = Camera::look_at(Point3::new(3.2, 1.2, 2.4), Point3::new(0.0, 0.5, 0.0));
    let sky = Sky::Flat { background: [0.0; 3], ambient: [0.6; 3] };
    renderer.draw_into(&Frame { instances, ..Frame::new(camera, Sun::default(), &sky) }, image)?;
    renderer.wait_idle()
}

fn main() -> Result<(), Box<dyn Error>> {
    unsafe {
        let entry = ash::Entry::load()?;
        let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
        let instance = entry.create_instance(
            &vk::InstanceCreateInfo::default().application_info(&application),
            None,
        )?;
        let physical =
            *instance.enumerate_physical_devices()?.first().ok_or("there is no device")?;
        let families = instance.get_physical_device_queue_family_properties(physical);
        let both = vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE;
        let family = families
            .iter()
            .position(|it| it.queue_flags.contains(both))
            .ok_or("there is no queue")? as u32;

        let mut features = HostDevice::features(&instance, physical);
        let queues = [vk::DeviceQueueCreateInfo::default()
            .queue_family_index(family)
            .queue_priorities(&[1.0])];
        let info = vk::DeviceCreateInfo::default()
            .queue_create_infos(&queues)
            .enabled_features(&features.core);
        let device = instance.create_device(
            physical,
            &info.push_next(&mut features.v12).push_next(&mut features.v13),
            None,
        )?;

        // A game would sample an optimally tiled image. This one is linear, to be read back.
        let info = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(FORMAT)
            .extent(vk::Extent3D { width: SIZE[0], height: SIZE[1], depth: 1 })
            .mip_levels(1)
            .array_layers(1)
            .samples(vk::SampleCountFlags::TYPE_1)
            .tiling(vk::ImageTiling::LINEAR)
            .usage(vk::ImageUsageFlags::COLOR_ATTACHMENT);
        let image = device.create_image(&info, None)?;
        let needs = device.get_image_memory_requirements(image);
        let kinds = instance.get_physical_device_memory_properties(physical).memory_types;
        let mappable =
            vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
        let fits = |&kind: &u32| {
            needs.memory_type_bits >> kind & 1 == 1
                && kinds[kind as usize].property_flags.contains(mappable)
        };
        let kind =
            (0..32).find(fits).ok_or("the device cannot draw to memory that can be mapped")?;
        let memory = device.allocate_memory(
            &vk::MemoryAllocateInfo::default().allocation_size(needs.size).memory_type_index(kind),
            None,
        )?;
        device.bind_image_memory(image, memory, 0)?;

        let host = HostDevice::new(&entry, &instance, physical, &device, family);
        draw_car(host, &HostImage::new(image, FORMAT, SIZE, vk::ImageLayout::GENERAL))?;

        let color = vk::ImageSubresource::default().aspect_mask(vk::ImageAspectFlags::COLOR);
        let layout = device.get_image_subresource_layout(image, color);
        let mapped = device.map_memory(memory, layout.offset, layout.size, Default::default())?;
        let bytes = std::slice::from_raw_parts(mapped.cast::<u8>(), layout.size as usize);
        for row in bytes.chunks(layout.row_pitch as usize).take(SIZE[1] as usize).step_by(2) {
            let shade = |pixel: &[u8]| b" .:-=+*#"[usize::from(pixel[0] / 32)] as char;
            println!("{}", row.chunks(4).take(SIZE[0] as usize).map(shade).collect::<String>());
        }

        device.destroy_image(image, None);
        device.free_memory(memory, None);
        device.destroy_device(None);
        instance.destroy_instance(None);
    }
    Ok(())
}

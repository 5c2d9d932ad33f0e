//! Commands that copy.

use std::sync::Arc;

use ash::vk;

use super::{Commands, Rect};
use crate::backend::{Access, Image, Slice};

/// Tightly packed texels for a rectangle of the first mip level, one layer after another.
pub struct Texels {
    pub data: Slice,
    pub area: Rect,
    pub layers: std::ops::Range<u32>,
}

impl Texels {
    fn region(&self, image: &Image) -> vk::BufferImageCopy {
        let Rect { origin: [x, y], size: [width, height] } = self.area;
        let layers = image.desc.level(0).base_array_layer(self.layers.start);
        vk::BufferImageCopy::default()
            .buffer_offset(self.data.offset)
            .image_subresource(layers.layer_count(self.layers.len() as u32))
            .image_offset(vk::Offset3D { x: x as i32, y: y as i32, z: 0 })
            .image_extent(vk::Extent3D { width, height, depth: image.desc.extent(0)[2] })
    }
}

impl Commands {
    pub fn copy_buffer(&mut self, from: &Slice, to: &Slice) {
        assert!(from.size <= to.size, "a copy must fit");
        let region =
            vk::BufferCopy { src_offset: from.offset, dst_offset: to.offset, size: from.size };
        // SAFETY: both were prepared, and slices lie inside their buffers.
        unsafe {
            self.device.raw.cmd_copy_buffer(self.raw, from.buffer.raw, to.buffer.raw, &[region])
        };
    }

    pub fn copy_to_image(&mut self, from: &Texels, to: &Image) {
        let (buffer, layout) = (from.data.buffer.raw, Access::COPY_TO_IMAGE.layout);
        let regions = [from.region(to)];
        // SAFETY: both were prepared, and the caller sized the data for the area.
        unsafe {
            self.device.raw.cmd_copy_buffer_to_image(self.raw, buffer, to.raw, layout, &regions)
        };
    }

    pub fn copy_from_image(&mut self, from: &Image, to: &Texels) {
        let (buffer, layout) = (to.data.buffer.raw, Access::COPY_FROM_IMAGE.layout);
        let regions = [to.region(from)];
        // SAFETY: both were prepared, and the caller sized the data for the area.
        unsafe {
            self.device.raw.cmd_copy_image_to_buffer(self.raw, from.raw, layout, buffer, &regions)
        };
    }

    pub fn clear(&mut self, image: &Image) {
        let (layout, ranges) = (Access::COPY_TO_IMAGE.layout, [image.desc.everything()]);
        let zero = vk::ClearColorValue::default();
        // SAFETY: the image was prepared.
        unsafe {
            self.device.raw.cmd_clear_color_image(self.raw, image.raw, layout, &zero, &ranges)
        };
    }

    /// Stretches the first level of one image over that of another.
    pub fn stretch(&mut self, from: &Image, to: &Image) {
        self.blit((from, 0, Access::COPY_FROM_IMAGE), (to, 0, Access::COPY_TO_IMAGE));
    }

    /// Fills each mip level from the one before. Unlike the rest, it prepares the image itself.
    pub fn make_mips(&mut self, image: &Arc<Image>) {
        let access = Access::COPY_WITHIN_IMAGE;
        for level in 1..image.desc.levels {
            self.prepare([(image.into(), access)]);
            self.blit((image, level - 1, access), (image, level, access));
        }
    }

    fn blit(&mut self, from: (&Image, u32, Access), to: (&Image, u32, Access)) {
        let corners = |image: &Image, level| {
            let [x, y, z] = image.desc.extent(level).map(|side| side as i32);
            [vk::Offset3D::default(), vk::Offset3D { x, y, z }]
        };
        let region = vk::ImageBlit {
            src_subresource: from.0.desc.level(from.1),
            src_offsets: corners(from.0, from.1),
            dst_subresource: to.0.desc.level(to.1),
            dst_offsets: corners(to.0, to.1),
        };
        // SAFETY: both were prepared for these accesses, and the region is their whole levels.
        unsafe {
            self.device.raw.cmd_blit_image(
                self.raw,
                from.0.raw,
                from.2.layout,
                to.0.raw,
                to.2.layout,
                &[region],
                vk::Filter::LINEAR,
            );
        }
    }
}

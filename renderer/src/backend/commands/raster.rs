//! Commands that draw.

use std::sync::Arc;

use ash::vk;

use super::Commands;
use crate::FastMap;
use crate::backend::image::Part;
use crate::backend::{Faces, Image, Slice};
use crate::error::Result;

/// Pixels of an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rect {
    pub origin: [u32; 2],
    pub size: [u32; 2],
}

impl Rect {
    pub fn whole(size: [u32; 2]) -> Self {
        Self { origin: [0, 0], size }
    }

    /// The pixels of an image of `size` that the box from `min` to `max` touches.
    pub fn covering(min: [f32; 2], max: [f32; 2], size: [u32; 2]) -> Self {
        let origin = [0, 1].map(|axis| (min[axis] as u32).min(size[axis]));
        let end = [0, 1].map(|axis| (max[axis].ceil() as u32).clamp(origin[axis], size[axis]));
        Self { origin, size: [end[0] - origin[0], end[1] - origin[1]] }
    }

    fn raw(self) -> vk::Rect2D {
        vk::Rect2D {
            offset: vk::Offset2D { x: self.origin[0] as i32, y: self.origin[1] as i32 },
            extent: vk::Extent2D { width: self.size[0], height: self.size[1] },
        }
    }
}

/// An image that a pass draws to.
#[derive(Clone)]
pub struct Attachment {
    pub image: Arc<Image>,
    pub layer: u32,
    /// A depth image is cleared to the first value. `None` keeps the contents.
    pub clear: Option<[f32; 4]>,
}

impl Attachment {
    pub fn keep(image: &Arc<Image>) -> Self {
        Self { image: image.clone(), layer: 0, clear: None }
    }

    pub fn clear(image: &Arc<Image>, value: [f32; 4]) -> Self {
        Self { clear: Some(value), ..Self::keep(image) }
    }

    fn info(&self) -> Result<vk::RenderingAttachmentInfo<'static>> {
        let float32 = self.clear.unwrap_or_default();
        let (layout, value) = match self.image.desc.everything().aspect_mask {
            vk::ImageAspectFlags::DEPTH => {
                let depth_stencil = vk::ClearDepthStencilValue { depth: float32[0], stencil: 0 };
                (
                    vk::ImageLayout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
                    vk::ClearValue { depth_stencil },
                )
            }
            _ => {
                let color = vk::ClearColorValue { float32 };
                (vk::ImageLayout::COLOR_ATTACHMENT_OPTIMAL, vk::ClearValue { color })
            }
        };
        Ok(vk::RenderingAttachmentInfo::default()
            .image_view(self.image.view(Part::Layer(self.layer))?)
            .image_layout(layout)
            .load_op(self.clear.map_or(vk::AttachmentLoadOp::LOAD, |_| vk::AttachmentLoadOp::CLEAR))
            .store_op(vk::AttachmentStoreOp::STORE)
            .clear_value(value))
    }
}

#[derive(Clone)]
pub enum DrawCall {
    Vertices(u32),
    /// Every 32-bit index in the slice.
    Indexed(Slice),
    /// As many of `commands` as the GPU wrote in `count`.
    Indirect {
        indices: Slice,
        commands: Slice,
        count: Slice,
    },
}

/// The buffers and faces that are set, which most draws share with the one before.
#[derive(Default)]
pub(super) struct Geometry {
    streams: FastMap<u32, (vk::Buffer, u64)>,
    indices: Option<(vk::Buffer, u64)>,
    faces: Option<Faces>,
}

impl Commands {
    /// Records `work` between the start and end of rendering to `area` of the attachments.
    pub fn render(
        &mut self,
        color: Option<&Attachment>,
        depth: Option<&Attachment>,
        area: Rect,
        work: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let target = color.or(depth).expect("a raster pass has an attachment");
        let [width, height] = target.image.size().map(|side| side as f32);
        let viewport = vk::Viewport::default().width(width).height(height).max_depth(1.0);
        let color = color.map(Attachment::info).transpose()?;
        let depth = depth.map(Attachment::info).transpose()?.unwrap_or_default();
        let info = vk::RenderingInfo::default()
            .render_area(area.raw())
            .layer_count(1)
            .color_attachments(color.as_slice())
            .depth_attachment(&depth);
        // SAFETY: the attachments were prepared, and a depth with a null view is ignored.
        unsafe {
            self.device.raw.cmd_begin_rendering(self.raw, &info);
            self.device.raw.cmd_set_viewport(self.raw, 0, &[viewport]);
        }
        self.set_scissor(area);
        self.geometry = Geometry::default();
        work(self)?;
        // SAFETY: rendering was begun above.
        unsafe { self.device.raw.cmd_end_rendering(self.raw) };
        Ok(())
    }

    pub fn set_scissor(&mut self, area: Rect) {
        // SAFETY: the buffer is recording.
        unsafe { self.device.raw.cmd_set_scissor(self.raw, 0, &[area.raw()]) };
    }

    pub fn set_faces(&mut self, faces: Faces) {
        if self.geometry.faces.replace(faces) == Some(faces) {
            return;
        }
        let culled =
            if faces.front_only { vk::CullModeFlags::BACK } else { vk::CullModeFlags::NONE };
        let front = if faces.mirrored {
            vk::FrontFace::CLOCKWISE
        } else {
            vk::FrontFace::COUNTER_CLOCKWISE
        };
        // SAFETY: the buffer is recording, and both are dynamic in every pipeline.
        unsafe {
            self.device.raw.cmd_set_cull_mode(self.raw, culled);
            self.device.raw.cmd_set_front_face(self.raw, front);
        }
    }

    pub fn draw(&mut self, streams: &[Slice], call: &DrawCall) {
        const STRIDE: u32 = size_of::<vk::DrawIndexedIndirectCommand>() as u32;
        let (api, raw) = (&self.device.raw, self.raw);
        // SAFETY: a graphics pipeline and its sets are bound, and the buffers were prepared.
        // Indices and commands stay in range because models are checked when they are added.
        unsafe {
            for (binding, Slice { buffer, offset, .. }) in (0..).zip(streams) {
                let place = (buffer.raw, *offset);
                if self.geometry.streams.insert(binding, place) != Some(place) {
                    api.cmd_bind_vertex_buffers(raw, binding, &[buffer.raw], &[*offset]);
                }
            }
            if let DrawCall::Indexed(indices) | DrawCall::Indirect { indices, .. } = call {
                let place = (indices.buffer.raw, indices.offset);
                if self.geometry.indices.replace(place) != Some(place) {
                    api.cmd_bind_index_buffer(raw, place.0, place.1, vk::IndexType::UINT32);
                }
            }
            match call {
                DrawCall::Vertices(count) => api.cmd_draw(raw, *count, 1, 0, 0),
                DrawCall::Indexed(indices) => {
                    api.cmd_draw_indexed(raw, (indices.size / 4) as u32, 1, 0, 0, 0);
                }
                DrawCall::Indirect { commands, count, .. } => api.cmd_draw_indexed_indirect_count(
                    raw,
                    commands.buffer.raw,
                    commands.offset,
                    count.buffer.raw,
                    count.offset,
                    commands.size as u32 / STRIDE,
                    STRIDE,
                ),
            }
        }
    }
}

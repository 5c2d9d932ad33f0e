//! One value for each pixel of the multisampled picture, made only when something reads it.

use std::sync::Arc;

use ash::vk;

use super::Context;
use crate::backend::{Image, ImageDesc};
use crate::error::Result;
use crate::graph::{Bindings, Graph};

/// Rough glass blurs by reading the smaller levels.
const COLOR_LEVELS: u32 = 7;

/// Each pixel's distance in front of the camera, in metres.
pub fn depth(
    graph: &mut Graph,
    context: &Context,
    depth_buffer: &Arc<Image>,
    needed: bool,
) -> Result<Arc<Image>> {
    let desc = ImageDesc::storage(vk::Format::R32_SFLOAT, context.view.size);
    if !needed {
        return graph.unused_image(desc);
    }
    let depth = graph.image("resolved depth", desc)?;
    let bindings = context.bindings().fetch("depth_buffer", depth_buffer).store("resolved", &depth);
    let program = context.scene_program(&["resolve/depth.comp"]);
    graph.compute("resolve", program, bindings, desc.extent(0));
    Ok(depth)
}

/// The picture so far, with mip levels.
pub fn color(graph: &mut Graph, context: &Context, scene: Bindings) -> Result<Arc<Image>> {
    let desc = color_desc(context.view.size).with_mips();
    let desc = ImageDesc { levels: desc.levels.min(COLOR_LEVELS), ..desc };
    let color = graph.image("resolved colour", desc)?;
    let program = context.scene_program(&["resolve/color.comp"]);
    graph.compute("resolve", program, scene.store("resolved", &color), desc.extent(0));
    graph.make_mips("resolve", &color);
    Ok(color)
}

pub fn unused_color(graph: &mut Graph) -> Result<Arc<Image>> {
    graph.unused_image(color_desc([1, 1]))
}

fn color_desc(size: [u32; 2]) -> ImageDesc {
    ImageDesc::storage(vk::Format::R16G16B16A16_SFLOAT, size)
}

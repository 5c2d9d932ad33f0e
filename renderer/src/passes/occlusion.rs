//! Ambient occlusion from the depth buffer. It is applied after shading, to the share of each
//! sample's light that came from the sky, so it needs no depth prepass.

use std::sync::Arc;

use ash::vk;

use super::Context;
use crate::backend::{Image, ImageDesc};
use crate::error::Result;
use crate::graph::Graph;
use crate::pipelines::Program;
use crate::shared::feature;

/// How much of the sky each pixel sees.
pub fn render(graph: &mut Graph, context: &Context, depth: &Arc<Image>) -> Result<Arc<Image>> {
    let full = ImageDesc::storage(vk::Format::R32_SFLOAT, context.view.size);
    if !context.has(feature::AMBIENT_OCCLUSION) {
        return graph.unused_image(full);
    }
    let half = ImageDesc { size: full.size.map(|side| side.div_ceil(2)), ..full };
    let noisy = graph.image("noisy occlusion", half)?;
    let smooth = graph.image("occlusion", full)?;
    let common = context.bindings().fetch("scene_depth", depth);

    let search = common.clone().store("visibility", &noisy);
    graph.compute("occlusion", Program::new(&["occlusion/search.comp"]), search, half.extent(0));
    let blur = common.fetch("noisy", &noisy).store("visibility", &smooth);
    graph.compute("occlusion", Program::new(&["occlusion/blur.comp"]), blur, full.extent(0));
    Ok(smooth)
}

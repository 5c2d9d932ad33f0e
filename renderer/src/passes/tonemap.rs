//! From HDR samples to display pixels. Resolving here saves a pass, and mapping each sample
//! before averaging keeps bright edges smooth.

use std::sync::Arc;

use ash::vk;

use super::Context;
use super::resolve::Scene;
use crate::backend::{Image, ImageDesc, Sampler};
use crate::error::Result;
use crate::graph::Graph;
use crate::shared::{feature, when};

pub fn render(
    graph: &mut Graph,
    context: &Context,
    scene: &Scene,
    bloom: &Arc<Image>,
    output_size: [u32; 2],
) -> Result<Arc<Image>> {
    let desc = ImageDesc::target(vk::Format::R8G8B8A8_UNORM, context.view.size, 1)
        .with_usage(vk::ImageUsageFlags::STORAGE | vk::ImageUsageFlags::TRANSFER_SRC);
    let display = graph.image("display", desc)?;
    let bindings =
        scene.bindings.clone().sample("bloom", bloom, Sampler::LINEAR).store("display", &display);
    let program = scene.program(&["post/tonemap.comp"]);
    graph.compute(
        "tonemap",
        program.with_features(program.features | when(context.settings.bloom, feature::BLOOM)),
        bindings,
        desc.extent(0),
    );
    if desc.size == output_size {
        return Ok(display);
    }
    let stretched = graph.image("display", ImageDesc { size: output_size, ..desc })?;
    graph.stretch("upscale", &display, &stretched);
    Ok(stretched)
}

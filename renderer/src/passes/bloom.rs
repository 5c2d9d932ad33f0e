//! Bloom: what is brighter than white, blurred down a chain of ever smaller images and back up.

use std::sync::Arc;

use ash::vk;

use super::Context;
use super::resolve::Scene;
use crate::backend::{Image, ImageDesc, Sampler};
use crate::error::Result;
use crate::graph::{Bindings, Graph};
use crate::pipelines::Program;

/// The chain ends at about this height, so the glow has the same reach at any resolution.
const SMALLEST_HEIGHT: u32 = 12;

/// The sum of every level's glow, with the number of levels in alpha.
pub fn render(graph: &mut Graph, context: &Context, scene: &Scene) -> Result<Arc<Image>> {
    let halve =
        |desc: ImageDesc| ImageDesc { size: desc.size.map(|side| side.div_ceil(2)), ..desc };
    let mut desc = halve(ImageDesc::storage(vk::Format::R16G16B16A16_SFLOAT, context.view.size));
    if !context.settings.bloom {
        return graph.unused_image(desc);
    }
    let mut glow = graph.image("bloom down", desc)?;
    let program = scene.program(&["post/bloom_extract.comp"]);
    graph.compute("bloom", program, scene.bindings.clone().store("target", &glow), desc.extent(0));

    let mut levels = Vec::new();
    while desc.size[1] > SMALLEST_HEIGHT {
        desc = halve(desc);
        let smaller = graph.image("bloom down", desc)?;
        let bindings = reading(&glow).store("target", &smaller);
        graph.compute("bloom", Program::new(&["post/bloom_down.comp"]), bindings, desc.extent(0));
        levels.push(std::mem::replace(&mut glow, smaller));
    }
    for level in levels.iter().rev() {
        let sum = graph.image("bloom up", level.desc)?;
        let bindings = reading(&glow).fetch("level", level).store("target", &sum);
        graph.compute("bloom", Program::new(&["post/bloom_up.comp"]), bindings, sum.desc.extent(0));
        glow = sum;
    }
    Ok(glow)
}

fn reading(source: &Arc<Image>) -> Bindings {
    Bindings::default().sample("source", source, Sampler::LINEAR)
}

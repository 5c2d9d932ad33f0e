//! Reading the picture: sample by sample, or as one value for each pixel, which is made only
//! when something needs it.

use std::sync::Arc;

use ash::vk;

use super::Context;
use crate::backend::{Image, ImageDesc, Sampler, Slice};
use crate::error::Result;
use crate::graph::{Bindings, Graph};
use crate::pipelines::Program;
use crate::shared::{Features, feature};

/// Rough glass blurs by reading the smaller levels.
const COLOR_LEVELS: u32 = 7;
const COLOR: &[&str] = &["resolve/color.comp"];

/// The HDR picture so far, as `resolve/scene.glsl` reads it.
#[derive(Clone)]
pub struct Scene {
    /// The frame's uniforms and [`Self::images`].
    pub bindings: Bindings,
    uniforms: Slice,
    color: Arc<Image>,
    occlusion: Arc<Image>,
    features: Features,
}

/// The depths that `post/layers.glsl` reads.
pub struct Layers {
    pub bindings: Bindings,
    pub features: Features,
}

impl Scene {
    pub fn of(context: &Context, color: &Arc<Image>, occlusion: &Arc<Image>) -> Self {
        Self::new(&context.uniforms, color, occlusion, context.features)
    }

    fn new(
        uniforms: &Slice,
        color: &Arc<Image>,
        occlusion: &Arc<Image>,
        features: Features,
    ) -> Self {
        let (uniforms, color, occlusion) = (uniforms.clone(), color.clone(), occlusion.clone());
        let mut scene =
            Self { bindings: Bindings::default(), uniforms, color, occlusion, features };
        scene.bindings = scene.images().uniform("frame", &scene.uniforms);
        scene
    }

    pub fn images(&self) -> Bindings {
        let sampler = if self.is_multisampled() { Sampler::NEAREST } else { Sampler::LINEAR };
        Bindings::default()
            .sample("scene", &self.color, sampler)
            .fetch("occlusion", &self.occlusion)
    }

    pub fn program(&self, shaders: &'static [&'static str]) -> Program {
        let program =
            Program::new(shaders).with_features(self.features & feature::AMBIENT_OCCLUSION);
        program.define_if(self.is_multisampled(), "MULTISAMPLED")
    }

    /// The picture that a pass makes of this one, by writing to `target`.
    pub fn filter(
        &self,
        graph: &mut Graph,
        name: &'static str,
        program: Program,
        bindings: Bindings,
    ) -> Result<Self> {
        let desc = color_desc(self.color.size());
        let target = graph.image(name, desc)?;
        graph.compute(name, program, bindings.store("target", &target), desc.extent(0));
        let features = self.features & !feature::AMBIENT_OCCLUSION;
        Ok(Self::new(&self.uniforms, &target, &self.occlusion, features))
    }

    /// With one sample for each pixel, and its occlusion applied.
    pub fn resolved(&self, graph: &mut Graph) -> Result<Self> {
        match self.is_multisampled() || self.features & feature::AMBIENT_OCCLUSION != 0 {
            true => self.filter(graph, "resolve", self.program(COLOR), self.bindings.clone()),
            false => Ok(self.clone()),
        }
    }

    fn is_multisampled(&self) -> bool {
        self.color.desc.samples > 1
    }
}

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

/// A copy of the picture so far, with mip levels if it is to be blurred.
pub fn color(
    graph: &mut Graph,
    scene: &Scene,
    name: &'static str,
    blurs: bool,
) -> Result<Arc<Image>> {
    let desc = color_desc(scene.color.size()).with_mips();
    let desc = ImageDesc { levels: desc.levels.min(if blurs { COLOR_LEVELS } else { 1 }), ..desc };
    let color = graph.image(name, desc)?;
    let bindings = scene.bindings.clone().store("target", &color);
    graph.compute("resolve", scene.program(COLOR), bindings, desc.extent(0));
    graph.make_mips("resolve", &color);
    Ok(color)
}

/// What rough glass looks through, if any does.
pub fn color_if(needed: bool, graph: &mut Graph, scene: &Scene) -> Result<Arc<Image>> {
    if needed { color(graph, scene, "resolved colour", true) } else { unused_color(graph) }
}

pub fn unused_color(graph: &mut Graph) -> Result<Arc<Image>> {
    graph.unused_image(color_desc([1, 1]))
}

fn color_desc(size: [u32; 2]) -> ImageDesc {
    ImageDesc::storage(vk::Format::R16G16B16A16_SFLOAT, size)
}

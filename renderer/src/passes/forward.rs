//! Forward shading into the multisampled HDR picture: opaque things and the sky, then all that
//! blends.

use std::sync::Arc;

use ash::vk;
use crumple_content::Sky;

use super::noise::Noise;
use super::shadows::Shadows;
use super::sky::SkyLight;
use super::{Context, cull, meshes};
use crate::backend::{Attachment, Blend, Depth, Image, ImageDesc, RasterState, Sampler};
use crate::error::Result;
use crate::graph::{Bindings, Draw, Graph, Raster};
use crate::scene::{Batch, Plan};
use crate::shared::feature;

const SURFACE: &[&str] = &["mesh/mesh.vert", "mesh/surface.frag"];
const WATER: &[&str] = &["mesh/mesh.vert", "water/water.frag"];
const SKY: &[&str] = &["post/fullscreen.vert", "sky/background.frag"];

pub struct Lighting {
    pub noise: Noise,
    pub sky: SkyLight,
    pub shadows: Shadows,
}

pub struct Forward<'a> {
    /// Alpha holds the share of a sample's light that ambient occlusion may take away.
    pub color: Arc<Image>,
    pub depth: Arc<Image>,
    lighting: Lighting,
    context: &'a Context<'a>,
}

impl<'a> Forward<'a> {
    pub fn new(graph: &mut Graph, context: &'a Context<'a>, lighting: Lighting) -> Result<Self> {
        let target = |format| ImageDesc::target(format, context.view.size, context.settings.msaa);
        let color = graph.image("scene colour", target(vk::Format::R16G16B16A16_SFLOAT))?;
        let depth = graph.image("scene depth", target(vk::Format::D32_SFLOAT))?;
        Ok(Self { color, depth, lighting, context })
    }

    pub fn opaque(&self, graph: &mut Graph, plan: &Plan, sky: &Sky) -> Result<()> {
        let program = self.context.program(SURFACE);
        let state = RasterState { depth: Depth::Write, ..RasterState::PLAIN };
        let mut draws = self.draws(graph, plan, |_| (program, state))?;
        if self.context.has(feature::SKY_IMAGE) {
            // Last, so that only the pixels that show it pay for it.
            let state = RasterState { depth: Depth::Test, ..RasterState::PLAIN };
            let bindings = self.lighting.sky.bind_panorama(Bindings::default());
            draws.push(Draw { bindings, ..Draw::fullscreen(self.context.program(SKY), state) });
        }
        let [red, green, blue] = match sky {
            Sky::Flat { background, .. } => *background,
            _ => [0.0; 3],
        };
        let raster = Raster {
            color: Some(Attachment::clear(&self.color, [red, green, blue, 0.0])),
            depth: Some(Attachment::clear(&self.depth, [0.0; 4])),
            area: None,
            bindings: self.bindings(),
            draws,
        };
        graph.raster("opaque", raster);
        Ok(())
    }

    /// Draws water, glass and blended surfaces, which may look at copies of what is behind.
    pub fn see_through(
        &self,
        graph: &mut Graph,
        plan: &Plan,
        behind_color: &Arc<Image>,
        behind_depth: &Arc<Image>,
    ) -> Result<()> {
        if plan.batches.is_empty() {
            return Ok(());
        }
        let draws = self.draws(graph, plan, |batch| {
            let material = |(model, index)| self.context.store.materials(model).get(index);
            let (shaders, depth) = match batch.look.material.and_then(|key| material(key).water) {
                Some(_) => (WATER, Depth::Write),
                None => (SURFACE, Depth::Test),
            };
            let state = RasterState { depth, blend: Blend::Transmit, ..RasterState::PLAIN };
            (self.context.program(shaders).define_if(true, "SEE_THROUGH"), state)
        })?;
        let bindings = self.bindings().sample("behind_color", behind_color, Sampler::LINEAR);
        let raster = Raster {
            color: Some(Attachment::keep(&self.color)),
            depth: Some(Attachment::keep(&self.depth)),
            area: None,
            bindings: bindings.fetch("scene_depth", behind_depth),
            draws,
        };
        graph.raster("see-through", raster);
        Ok(())
    }

    fn bindings(&self) -> Bindings {
        let Lighting { noise, sky, shadows } = &self.lighting;
        noise.bind(sky.bind(shadows.bind(self.context.mesh_bindings())))
    }

    fn draws(
        &self,
        graph: &mut Graph,
        plan: &Plan,
        style: impl Fn(&Batch) -> (crate::pipelines::Program, RasterState),
    ) -> Result<Vec<Draw>> {
        let visible = cull::cull(graph, self.context, plan, cull::camera_view(self.context))?;
        let draw = |batch| {
            let (program, state) = style(batch);
            meshes::draw(graph, self.context, &visible, batch, program, state)
        };
        plan.batches.iter().map(draw).collect()
    }
}

//! Shading into the multisampled HDR picture: opaque things and the sky, then all that blends.
//!
//! With the compute rasterizer on, the hardware still draws what that cannot: surfaces with
//! holes, and layers of glass.

use std::sync::Arc;

use ash::vk;
use crumple_content::{AlphaMode, Material};

use super::cull::{self, Selection};
use super::noise::Noise;
use super::rasterizer::{Coverage, Numbered, Target};
use super::shadows::Shadows;
use super::sky::SkyLight;
use super::{Context, meshes};
use crate::backend::{Attachment, Blend, Depth, Image, ImageDesc, RasterState, Sampler};
use crate::error::Result;
use crate::graph::{Bindings, Draw, Graph, Raster};
use crate::scene::{Batch, Plan};
use crate::shared::feature;

type Shaders = &'static [&'static str];

const SKY: Shaders = &["post/fullscreen.vert", "sky/background.frag"];
const EXPORT_DEPTH_AT_MESH: Shaders = &["mesh/mesh.vert", "raster/export_depth.frag"];
const EXPORT_STATE: RasterState =
    RasterState { depth: Depth::Replace, blend: Blend::Keep, ..RasterState::PLAIN };

/// A material's shaders for the hardware, and for the compute rasterizer if that can draw it.
fn shaders(material: &Material) -> (Shaders, Option<Shaders>) {
    if material.water.is_some() {
        return (&["mesh/mesh.vert", "water/water.frag"], Some(&["raster/water.comp"]));
    }
    let is_solid = material.alpha_mode == AlphaMode::Opaque && !material.is_see_through();
    (&["mesh/mesh.vert", "mesh/surface.frag"], is_solid.then_some(&["raster/surface.comp"]))
}

pub struct Lighting {
    pub noise: Noise,
    pub sky: SkyLight,
    pub shadows: Shadows,
}

pub struct Forward<'a> {
    /// Alpha holds the share of a sample's light that ambient occlusion may take away.
    pub color: Arc<Image>,
    /// The depth of each sample, for reading. The compute rasterizer's is not an attachment.
    pub depth: Arc<Image>,
    lighting: Lighting,
    context: &'a Context<'a>,
}

impl<'a> Forward<'a> {
    pub fn new(graph: &mut Graph, context: &'a Context<'a>, lighting: Lighting) -> Result<Self> {
        let color = target(context, vk::Format::R16G16B16A16_SFLOAT);
        let (color, depth) = if context.uses_compute_rasterizer {
            let stored = |desc: ImageDesc| desc.with_usage(vk::ImageUsageFlags::STORAGE);
            let depths = stored(target(context, vk::Format::R32_SFLOAT));
            (stored(color), graph.image("sample depths", depths)?)
        } else {
            (color, depth_attachment(graph, context)?)
        };
        Ok(Self { color: graph.image("scene colour", color)?, depth, lighting, context })
    }

    pub fn opaque(&self, graph: &mut Graph, plan: &'a Plan) -> Result<()> {
        let context = self.context;
        let selection = cull::select(graph, context, plan, cull::camera_view(context))?;
        let (computed, drawn) = self.share_out(plan);
        let sky = self.lighting.sky.bind_panorama(Bindings::default());
        let mut drawn_so_far = None;
        if !context.uses_compute_rasterizer || !drawn.is_empty() {
            let visible = selection.compact(graph, plan)?;
            let state = RasterState { depth: Depth::Write, ..RasterState::PLAIN };
            let draw = |&(_, batch): &Numbered| {
                let program = context.program(shaders(self.material(batch)).0);
                meshes::draw(graph, context, &visible, batch, program, state)
            };
            let mut draws = drawn.iter().map(draw).collect::<Result<Vec<_>>>()?;
            if !context.uses_compute_rasterizer && context.has(feature::SKY_IMAGE) {
                // Last, so that only the pixels that show it pay for it.
                let state = RasterState { depth: Depth::Test, ..RasterState::PLAIN };
                let sky = sky.clone();
                draws.push(Draw { bindings: sky, ..Draw::fullscreen(context.program(SKY), state) });
            }
            let [red, green, blue] = context.background;
            let depth = drawn_so_far.insert(depth_attachment(graph, context)?);
            let raster = Raster {
                color: Some(Attachment::clear(&self.color, [red, green, blue, 0.0])),
                depth: Some(Attachment::clear(depth, [0.0; 4])),
                area: None,
                bindings: self.bindings(),
                draws,
            };
            graph.raster("opaque", raster);
        }
        if context.uses_compute_rasterizer {
            let view = (plan, &selection);
            self.compute(graph, "opaque", view, &computed, drawn_so_far.as_ref(), self.bindings())?;
            let bindings = context.bindings().and(sky).fetch("depth_buffer", &self.depth);
            let program = context.scene_program(&["sky/background.comp"]);
            let threads = self.color.desc.extent(0);
            graph.compute("opaque", program, bindings.store("color", &self.color), threads);
        }
        Ok(())
    }

    /// Draws water, glass and blended surfaces, which may look at copies of what is behind.
    pub fn see_through(
        &self,
        graph: &mut Graph,
        plan: &'a Plan,
        behind_color: &Arc<Image>,
        behind_depth: &Arc<Image>,
    ) -> Result<()> {
        if plan.batches.is_empty() {
            return Ok(());
        }
        let context = self.context;
        let selection = cull::select(graph, context, plan, cull::camera_view(context))?;
        let bindings = self
            .bindings()
            .sample("behind_color", behind_color, Sampler::LINEAR)
            .fetch("scene_depth", behind_depth);
        let (computed, drawn) = self.share_out(plan);
        if !computed.is_empty() {
            let (view, so_far) = ((plan, &selection), Some(&self.depth));
            self.compute(graph, "see-through", view, &computed, so_far, bindings.clone())?;
        }
        if drawn.is_empty() {
            return Ok(());
        }
        let visible = selection.compact(graph, plan)?;
        let mut draws = Vec::new();
        if context.uses_compute_rasterizer {
            // Only the samples under these meshes need a depth, and all of them would be slow.
            for (_, batch) in &drawn {
                let program = context.scene_program(EXPORT_DEPTH_AT_MESH).with_features(0);
                let draw = meshes::outline(context, &visible, batch, program, EXPORT_STATE);
                let bindings = Bindings::default().fetch("depth_buffer", &self.depth);
                draws.push(Draw { bindings, ..draw });
            }
        }
        for (_, batch) in drawn {
            let material = self.material(batch);
            let depth = if material.water.is_some() { Depth::Write } else { Depth::Test };
            let state = RasterState { depth, blend: Blend::Transmit, ..RasterState::PLAIN };
            let program = context.program(shaders(material).0).define_if(true, "SEE_THROUGH");
            draws.push(meshes::draw(graph, context, &visible, batch, program, state)?);
        }
        let raster = Raster {
            color: Some(Attachment::keep(&self.color)),
            depth: Some(Attachment::keep(&depth_attachment(graph, context)?)),
            area: None,
            bindings,
            draws,
        };
        graph.raster("see-through", raster);
        Ok(())
    }

    /// The depth of the nearest of a plan's surfaces in each pixel, if it has any.
    pub fn veil(&self, graph: &mut Graph, plan: &'a Plan) -> Result<Option<Arc<Image>>> {
        if plan.batches.is_empty() {
            return Ok(None);
        }
        let context = self.context;
        let visible =
            cull::select(graph, context, plan, cull::camera_view(context))?.compact(graph, plan)?;
        let veil =
            graph.image("veil", ImageDesc::target(vk::Format::D32_SFLOAT, context.view.size, 1))?;
        let program = crate::pipelines::Program::new(&["mesh/mesh.vert"]);
        let state = RasterState { depth: Depth::Write, ..RasterState::PLAIN };
        let draws = plan
            .batches
            .iter()
            .map(|it| meshes::outline(context, &visible, it, program, state))
            .collect();
        let depth = Some(Attachment::clear(&veil, [0.0; 4]));
        graph.raster(
            "particle veil",
            Raster { depth, bindings: self.bindings(), draws, ..Raster::default() },
        );
        Ok(Some(veil))
    }

    pub fn bindings(&self) -> Bindings {
        let Lighting { noise, sky, shadows } = &self.lighting;
        noise.bind(sky.bind(
            shadows.bind(self.context.mesh_bindings().read("panes", &self.context.instances.panes)),
        ))
    }

    fn material(&self, batch: &Batch) -> &Material {
        let (model, index) = batch.look.material.expect("the camera's batches have materials");
        self.context.store.materials(model).get(index)
    }

    /// The batches for the compute rasterizer, and those for the hardware.
    fn share_out(&self, plan: &'a Plan) -> (Vec<Numbered<'a>>, Vec<Numbered<'a>>) {
        plan.batches.iter().enumerate().partition(|(_, batch)| {
            let may_have_holes = batch.look.damage & feature::CRACKS != 0;
            self.context.uses_compute_rasterizer
                && shaders(self.material(batch)).1.is_some()
                && !may_have_holes
        })
    }

    fn compute(
        &self,
        graph: &mut Graph,
        name: &'static str,
        view: (&'a Plan, &Selection),
        batches: &[Numbered<'a>],
        drawn_so_far: Option<&Arc<Image>>,
        bindings: Bindings,
    ) -> Result<()> {
        let context = self.context;
        let coverage = Coverage::of(graph, context, view, batches, Target::Scene { drawn_so_far })?;
        coverage.store_depths(graph, &self.depth);
        let mut jobs = Vec::new();
        for &(index, batch) in batches {
            let Some(shaders) = shaders(self.material(batch)).1 else { continue };
            let (program, material) =
                meshes::dress(graph, context, batch, context.scene_program(shaders))?;
            jobs.push(((index, batch), program, material));
        }
        coverage.shade(graph, name, bindings.store("color", &self.color), jobs)
    }
}

fn target(context: &Context, format: vk::Format) -> ImageDesc {
    ImageDesc::target(format, context.view.size, context.settings.msaa)
}

pub fn depth_attachment(graph: &mut Graph, context: &Context) -> Result<Arc<Image>> {
    graph.image("scene depth", target(context, vk::Format::D32_SFLOAT))
}

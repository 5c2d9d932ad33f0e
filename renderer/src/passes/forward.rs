//! Shading into the multisampled HDR picture: opaque things and the sky, then all that blends.
//!
//! With the compute rasterizer on, the hardware still draws what that cannot: surfaces with
//! holes, and layers of glass.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use ash::vk;
use crumple_content::{AlphaMode, Material, Topology};

use super::cull;
use super::lamps::{self, Lamps};
use super::noise::Noise;
use super::rasterizer::{Coverage, Numbered, Target};
use super::shadows::Shadows;
use super::sky::SkyLight;
use super::water::Waters;
use super::{Context, meshes};
use crate::FastMap;
use crate::backend::{Attachment, Blend, Depth, Image, ImageDesc, RasterState, Sampler};
use crate::error::Result;
use crate::frame::ModelId;
use crate::graph::{Bindings, Draw, Graph, Raster};
use crate::pipelines::Program;
use crate::scene::{Batch, Look, Plan};
use crate::shared::{Features, feature};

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
    let is_solid = material.alpha_mode == AlphaMode::Opaque
        && !material.is_see_through()
        && material.topology == Topology::Triangles;
    if material.stylized.is_some() {
        return (
            &["mesh/mesh.vert", "stylized/master.frag"],
            is_solid.then_some(&["raster/stylized.comp"]),
        );
    }
    (&["mesh/mesh.vert", "mesh/surface.frag"], is_solid.then_some(&["raster/surface.comp"]))
}

/// Further features and resources, by material.
pub type Extras = HashMap<(ModelId, usize), (Features, Bindings)>;

/// What every view of a frame shares.
#[derive(Clone)]
pub struct Lighting {
    pub noise: Noise,
    pub sky: SkyLight,
}

pub struct Forward<'a> {
    /// Alpha holds the share of a sample's light that ambient occlusion may take away.
    pub color: Arc<Image>,
    /// The depth of each sample, for reading. The compute rasterizer's is not an attachment.
    pub depth: Arc<Image>,
    lighting: Lighting,
    shadows: Shadows,
    lamps: Lamps,
    context: &'a Context<'a>,
}

impl<'a> Forward<'a> {
    pub fn new(
        graph: &mut Graph,
        context: &'a Context<'a>,
        lighting: Lighting,
        shadows: Shadows,
    ) -> Result<Self> {
        let color = target(context, vk::Format::R16G16B16A16_SFLOAT);
        let (color, depth) = if context.uses_compute_rasterizer {
            let stored = |desc: ImageDesc| desc.with_usage(vk::ImageUsageFlags::STORAGE);
            let depths = stored(target(context, vk::Format::R32_SFLOAT));
            (stored(color), graph.image("sample depths", depths)?)
        } else {
            (color, depth_attachment(graph, context)?)
        };
        let (color, lamps) = (graph.image("scene colour", color)?, lamps::render(graph, context)?);
        Ok(Self { color, depth, lighting, shadows, lamps, context })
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
            let target = Target::Scene { drawn_so_far: drawn_so_far.as_ref() };
            let coverage =
                Coverage::of(graph, context, (plan, &selection), &computed, target, "rasterize")?;
            coverage.store_depths(graph, &self.depth);
            self.shade(graph, "opaque", &coverage, &computed, self.bindings(), &Extras::new())?;
            let bindings = context.bindings().and(sky).fetch("depth_buffer", &self.depth);
            let program = context.scene_program(&["sky/background.comp"]);
            let threads = self.color.desc.extent(0);
            graph.compute("opaque", program, bindings.store("color", &self.color), threads);
        }
        Ok(())
    }

    /// Draws water over copies of what is behind it.
    pub fn water(
        &self,
        graph: &mut Graph,
        plan: &'a Plan,
        waters: &Waters,
        behind_color: &Arc<Image>,
        behind_depth: &Arc<Image>,
    ) -> Result<()> {
        let context = self.context;
        let selection = cull::select(graph, context, plan, cull::camera_view(context))?;
        let bindings =
            self.looking_through(behind_color, behind_depth).and(waters.bindings.clone());
        let (computed, drawn) = self.share_out(plan);
        if context.uses_compute_rasterizer {
            let target = Target::Scene { drawn_so_far: Some(&self.depth) };
            let coverage =
                Coverage::of(graph, context, (plan, &selection), &computed, target, "water")?;
            return self.shade(graph, "water", &coverage, &computed, bindings, &waters.by_material);
        }
        let visible = selection.compact(graph, plan)?;
        let state = RasterState { depth: Depth::Write, ..RasterState::PLAIN };
        let draws = drawn.into_iter().map(|(_, batch)| {
            let program = context.program(shaders(self.material(batch)).0);
            let draw = meshes::outline(context, &visible, batch, program, state);
            let (program, bindings) = self.dress(graph, batch, program, &waters.by_material)?;
            Ok(Draw { program, bindings, ..draw })
        });
        let draws = draws.collect::<Result<_>>()?;
        self.draw_over(graph, "water", bindings, draws)
    }

    /// Draws glass and blended surfaces, which may look at copies of what is behind.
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
        let visible = selection.compact(graph, plan)?;
        let mut draws = Vec::new();
        if context.uses_compute_rasterizer {
            // Only the samples under these meshes need a depth, and all of them would be slow.
            for batch in &plan.batches {
                let program = context.scene_program(EXPORT_DEPTH_AT_MESH).with_features(0);
                draws.push(meshes::outline(context, &visible, batch, program, EXPORT_STATE));
            }
        }
        // In order of distance, a few looks come round again and again.
        let mut dressed: FastMap<Look, (Program, Bindings)> = FastMap::default();
        for batch in &plan.batches {
            let state =
                RasterState { depth: Depth::Test, blend: Blend::Transmit, ..RasterState::PLAIN };
            let program =
                context.program(shaders(self.material(batch)).0).define_if(true, "SEE_THROUGH");
            let draw = meshes::outline(context, &visible, batch, program, state);
            let (program, bindings) = match dressed.entry(batch.look) {
                Entry::Occupied(known) => known.get().clone(),
                Entry::Vacant(new) => {
                    new.insert(meshes::dress(graph, context, batch, program)?).clone()
                }
            };
            draws.push(Draw { program, bindings, ..draw });
        }
        let mut bindings = self.looking_through(behind_color, behind_depth);
        if context.uses_compute_rasterizer {
            bindings = bindings.fetch("depth_buffer", &self.depth);
        }
        self.draw_over(graph, "see-through", bindings, draws)
    }

    /// All that lighting and damage read.
    pub fn bindings(&self) -> Bindings {
        let Lighting { noise, sky } = &self.lighting;
        noise
            .bind(sky.bind(self.shadows.bind(self.lamps.bind(self.context.mesh_bindings()))))
            .read("panes", &self.context.instances.panes)
    }

    fn looking_through(&self, color: &Arc<Image>, depth: &Arc<Image>) -> Bindings {
        self.bindings().sample("behind_color", color, Sampler::LINEAR).fetch("scene_depth", depth)
    }

    fn draw_over(
        &self,
        graph: &mut Graph,
        name: &'static str,
        bindings: Bindings,
        draws: Vec<Draw>,
    ) -> Result<()> {
        let color = Some(Attachment::keep(&self.color));
        let depth = Some(Attachment::keep(&depth_attachment(graph, self.context)?));
        graph.raster(name, Raster { color, depth, area: None, bindings, draws });
        Ok(())
    }

    fn dress(
        &self,
        graph: &mut Graph,
        batch: &Batch,
        program: Program,
        extras: &Extras,
    ) -> Result<(Program, Bindings)> {
        let (program, bindings) = meshes::dress(graph, self.context, batch, program)?;
        let extra = batch.look.material.and_then(|material| extras.get(&material));
        let (features, more) = extra.cloned().unwrap_or_default();
        Ok((program.with_features(program.features | features), bindings.and(more)))
    }

    /// The depth of the nearest of some plans' surfaces in each pixel, if they have any.
    pub fn veil(&self, graph: &mut Graph, plans: [&Plan; 2]) -> Result<Option<Arc<Image>>> {
        let (context, mut veil) = (self.context, None);
        for plan in plans.into_iter().filter(|plan| !plan.batches.is_empty()) {
            let selection = cull::select(graph, context, plan, cull::camera_view(context))?;
            let visible = selection.compact(graph, plan)?;
            let program = Program::new(&["mesh/mesh.vert"]);
            let state = RasterState { depth: Depth::Write, ..RasterState::PLAIN };
            let outline = |batch| meshes::outline(context, &visible, batch, program, state);
            let draws = plan.batches.iter().map(outline).collect();
            let image = graph
                .image("veil", ImageDesc::target(vk::Format::D32_SFLOAT, context.view.size, 1))?;
            let clear = veil.replace(image.clone()).is_none().then_some([0.0; 4]);
            let depth = Some(Attachment { clear, ..Attachment::keep(&image) });
            graph.raster(
                "particle veil",
                Raster { depth, bindings: self.bindings(), draws, ..Raster::default() },
            );
        }
        Ok(veil)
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

    fn shade(
        &self,
        graph: &mut Graph,
        name: &'static str,
        coverage: &Coverage<'a>,
        batches: &[Numbered<'a>],
        bindings: Bindings,
        extras: &Extras,
    ) -> Result<()> {
        let mut jobs = Vec::new();
        for &(index, batch) in batches {
            let Some(shaders) = shaders(self.material(batch)).1 else { continue };
            let (program, material) =
                self.dress(graph, batch, self.context.scene_program(shaders), extras)?;
            jobs.push(((index, batch), program, material));
        }
        coverage.shade(
            graph,
            name,
            bindings.store("color", &self.color).store("depths", &self.depth),
            jobs,
        )
    }
}

fn target(context: &Context, format: vk::Format) -> ImageDesc {
    ImageDesc::target(format, context.view.size, context.settings.msaa)
}

pub fn depth_attachment(graph: &mut Graph, context: &Context) -> Result<Arc<Image>> {
    graph.image("scene depth", target(context, vk::Format::D32_SFLOAT))
}

//! The sun's shadow maps.

use std::sync::Arc;

use ash::vk;
use crumple_content::Sun;
use nalgebra::Matrix4;

use super::cascades::{self, Cascade};
use super::rasterizer::{Coverage, Target};
use super::{Context, cull, meshes};
use crate::backend::{
    Attachment, Depth, Image, ImageDesc, RasterState, Rect, Sampler, Shape, Slice,
};
use crate::error::Result;
use crate::graph::{Bindings, Graph, Raster};
use crate::pipelines::Program;
use crate::scene::{Batch, Plan};
use crate::shared::{self, CullView, ShadowParams, feature, rows};

/// Metres above the lowest point in the world within which a piece can shade nothing that shows.
/// It lets flat ground stay out of the maps while tyres sink into it a little.
const FLOOR_THICKNESS: f32 = 0.02;

pub struct Shadows {
    map: Arc<Image>,
    cascades: Slice,
}

impl Shadows {
    pub fn bind(&self, bindings: Bindings) -> Bindings {
        bindings
            .sample("shadow_map", &self.map, Sampler::SHADOW)
            .uniform("cascades", &self.cascades)
    }
}

pub fn render(graph: &mut Graph, context: &Context, plan: &Plan, sun: &Sun) -> Result<Shadows> {
    let (size, count) = (context.settings.shadow_map_size, context.settings.shadow_cascades);
    // Depth is linear across a cascade, so 16 bits are 32 steps to a texel.
    // Atomics have no fewer than 32.
    let format = if context.uses_compute_rasterizer {
        vk::Format::D32_SFLOAT
    } else {
        vk::Format::D16_UNORM
    };
    let desc = ImageDesc::target(format, [size; 2], 1);
    let desc = desc.with_shape(Shape::Layers(count.max(1)));
    if !context.has(feature::SHADOWS) {
        let cascades = graph.stage(&[shared::Cascades::default()])?;
        return Ok(Shadows { map: graph.unused_image(desc)?, cascades });
    }
    let map = graph.image("shadow map", desc)?;
    let rotation = cascades::light_from_world(sun);
    let cascades = cascades::fit(&context.view, &rotation, context.settings);
    let light_from_world = rotation.to_homogeneous();
    for (layer, cascade) in (0..).zip(&cascades) {
        let view = casters(context, cascade, &light_from_world, sun);
        let clip_from_world = cascade.clip_from_light() * light_from_world;
        let target = Attachment { layer, ..Attachment::clear(&map, [0.0; 4]) };
        draw(graph, context, plan, view, clip_from_world, target, cascade.area(size))?;
    }
    Ok(Shadows { map, cascades: graph.stage(&[uniforms(&cascades, &light_from_world, size)])? })
}

fn draw(
    graph: &mut Graph,
    context: &Context,
    plan: &Plan,
    view: CullView,
    clip_from_world: Matrix4<f32>,
    mut target: Attachment,
    area: Rect,
) -> Result<()> {
    let selection = cull::select(graph, context, plan, view)?;
    let is_cut_out = |batch: &Batch| batch.look.material.is_some();
    let (computed, drawn): (Vec<_>, Vec<_>) = (plan.batches.iter().enumerate())
        .partition(|(_, batch)| context.uses_compute_rasterizer && !is_cut_out(batch));
    if context.uses_compute_rasterizer {
        let cascade = Target::ShadowMap { clip_from_world, area };
        let coverage =
            Coverage::of(graph, context, (plan, &selection), &computed, cascade, "shadows")?;
        coverage.copy_to(graph, &target.image, target.layer);
        target.clear = None;
        if drawn.is_empty() {
            return Ok(());
        }
    }
    let visible = selection.compact(graph, plan)?;
    let draws = drawn.into_iter().map(|(_, batch)| {
        let program = match is_cut_out(batch) {
            true => Program::new(&["shadow/caster.vert", "shadow/cut_out.frag"]),
            false => Program::new(&["shadow/caster.vert"]),
        };
        let program = program.define_if(is_cut_out(batch), "CUT_OUT");
        let state = RasterState { depth: Depth::Shadow, ..RasterState::PLAIN };
        meshes::draw(graph, context, &visible, batch, program, state)
    });
    let params = ShadowParams { clip_from_world: clip_from_world.into() };
    let raster = Raster {
        color: None,
        depth: Some(target),
        area: Some(area),
        bindings: context.mesh_bindings().params(&params),
        draws: draws.collect::<Result<_>>()?,
    };
    graph.raster("shadows", raster);
    Ok(())
}

fn casters(
    context: &Context,
    cascade: &Cascade,
    light_from_world: &Matrix4<f32>,
    sun: &Sun,
) -> CullView {
    let mut planes = cascade.caster_planes();
    planes.iter_mut().for_each(|plane| *plane = light_from_world.tr_mul(plane));
    let floor = context.instances.lowest + FLOOR_THICKNESS.min(cascade.texel * 2.0);
    CullView {
        planes: cull::planes(&planes),
        floor: if sun.direction.y > 0.0 { floor } else { f32::MIN },
        allowed_error: [cascade.texel * context.settings.lod_error_pixels, 0.0],
        ..Default::default()
    }
}

fn uniforms(cascades: &[Cascade], light_from_world: &Matrix4<f32>, size: u32) -> shared::Cascades {
    let each = |value: fn(&Cascade) -> f32| {
        std::array::from_fn(|index| value(&cascades[index.min(cascades.len() - 1)]))
    };
    shared::Cascades {
        light_from_world: rows(light_from_world),
        ends: each(|cascade| cascade.end),
        scales: each(|cascade| cascade.side.recip()),
        offsets_x: each(|cascade| -cascade.origin.x / cascade.side),
        offsets_y: each(|cascade| -cascade.origin.y / cascade.side),
        offsets_z: each(|cascade| -cascade.origin.z / cascade.side),
        count: cascades.len() as u32,
        map_size: size as f32,
        overlap: cascades::OVERLAP,
        unused: 0.0,
    }
}

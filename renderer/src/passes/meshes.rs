//! The draw call for a batch of meshes, which every view builds in the same way.

use std::mem::offset_of;

use ash::vk::{Format, PrimitiveTopology, VertexInputRate};
use crumple_content::{Topology, VertexAttributes};

use super::Context;
use super::cull::Visible;
use crate::backend::{RasterState, VertexStream};
use crate::error::Result;
use crate::graph::{Bindings, Draw, Graph};
use crate::pipelines::Program;
use crate::scene::Batch;
use crate::shared::{Placement, feature};

const STREAMS: &[VertexStream] = &[PLACEMENTS, POSITIONS, ATTRIBUTES];
const PLACEMENTS: VertexStream = VertexStream {
    stride: size_of::<Placement>(),
    rate: VertexInputRate::INSTANCE,
    attributes: &[
        (0, Format::R32G32B32A32_SFLOAT, 0),
        (1, Format::R32G32B32A32_SFLOAT, 16),
        (2, Format::R32G32B32A32_SFLOAT, 32),
        (3, Format::R32_UINT, offset_of!(Placement, instance)),
        (15, Format::R32_SFLOAT, offset_of!(Placement, waves_radius)),
    ],
};
const POSITIONS: VertexStream = VertexStream {
    stride: size_of::<[f32; 3]>(),
    rate: VertexInputRate::VERTEX,
    attributes: &[(4, Format::R32G32B32_SFLOAT, 0)],
};
const ATTRIBUTES: VertexStream = VertexStream {
    stride: size_of::<VertexAttributes>(),
    rate: VertexInputRate::VERTEX,
    attributes: &[
        (5, Format::R16G16_SNORM, offset_of!(VertexAttributes, normal)),
        (6, Format::R8G8B8A8_SNORM, offset_of!(VertexAttributes, tangent)),
        (7, Format::R32G32_SFLOAT, offset_of!(VertexAttributes, uv0)),
        (8, Format::R16G16_SFLOAT, offset_of!(VertexAttributes, uv1)),
        (9, Format::R8G8B8A8_UNORM, offset_of!(VertexAttributes, color)),
    ],
};

/// Draws a batch with `program`, which gains the features of its material and damage.
pub fn draw(
    graph: &mut Graph,
    context: &Context,
    visible: &Visible,
    batch: &Batch,
    program: Program,
    state: RasterState,
) -> Result<Draw> {
    let draw = outline(context, visible, batch, program, state);
    let (program, bindings) = dress(graph, context, batch, program)?;
    Ok(Draw { program, bindings, ..draw })
}

/// Draws a batch's shape, with nothing of its material. A batch that has none reads positions
/// alone.
pub fn outline(
    context: &Context,
    visible: &Visible,
    batch: &Batch,
    program: Program,
    state: RasterState,
) -> Draw {
    let store = context.store;
    let count = if batch.look.material.is_some() { 3 } else { 2 };
    let streams = [visible.placements.clone(), store.positions.whole(), store.attributes.whole()];
    let material = batch.look.material.map(|(model, index)| store.materials(model).get(index));
    let (topology, points) = match material.map_or(Topology::Triangles, |it| it.topology) {
        Topology::Triangles => (PrimitiveTopology::TRIANGLE_LIST, 0),
        Topology::Lines => (PrimitiveTopology::LINE_LIST, 0),
        Topology::Points => (PrimitiveTopology::POINT_LIST, feature::POINTS),
    };
    let bends = batch.look.damage & feature::MOVES_VERTICES | points;
    Draw {
        program: program.with_features(program.features | bends),
        state: RasterState {
            streams: &STREAMS[..count],
            faces: batch.look.faces,
            topology,
            ..state
        },
        bindings: Bindings::default(),
        streams: streams[..count].to_vec(),
        scissor: None,
        call: visible.call(batch, store.indices.whole()),
    }
}

/// The variant of `program` for a batch's material and damage, and what it reads of the material.
pub fn dress(
    graph: &mut Graph,
    context: &Context,
    batch: &Batch,
    program: Program,
) -> Result<(Program, Bindings)> {
    let (mut features, mut bindings) = (program.features | batch.look.damage, Bindings::default());
    if let Some((model, index)) = batch.look.material {
        let materials = context.store.materials(model);
        features |= materials.features(index);
        bindings = materials.bind(graph, index, context.settings.anisotropy)?;
        let dressed = (program.with_features(features), bindings);
        return context.masters.dress(
            graph,
            materials.get(index),
            context.settings.anisotropy,
            dressed,
        );
    }
    Ok((program.with_features(features), bindings))
}

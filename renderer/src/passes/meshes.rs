//! The draw call for a batch of meshes, which every view builds in the same way.

use std::mem::offset_of;

use ash::vk::{Format, VertexInputRate};
use crumple_content::VertexAttributes;

use super::Context;
use super::cull::Visible;
use crate::backend::{RasterState, VertexStream};
use crate::error::Result;
use crate::graph::{Bindings, Draw, Graph};
use crate::pipelines::Program;
use crate::scene::Batch;
use crate::shared::Placement;

const PLACEMENTS: VertexStream = VertexStream {
    stride: size_of::<Placement>(),
    rate: VertexInputRate::INSTANCE,
    attributes: &[
        (0, Format::R32G32B32A32_SFLOAT, 0),
        (1, Format::R32G32B32A32_SFLOAT, 16),
        (2, Format::R32G32B32A32_SFLOAT, 32),
        (3, Format::R32_UINT, offset_of!(Placement, instance)),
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

/// Draws a batch with `program`, which gains the features of its material and damage. A batch
/// with no material reads positions alone.
pub fn draw(
    graph: &mut Graph,
    context: &Context,
    visible: &Visible,
    batch: &Batch,
    program: Program,
    state: RasterState,
) -> Result<Draw> {
    let store = context.store;
    let mut draw = Draw {
        program: program.with_features(program.features | batch.look.damage),
        state: RasterState { streams: &[PLACEMENTS, POSITIONS], faces: batch.look.faces, ..state },
        bindings: Bindings::default(),
        streams: vec![visible.placements.clone(), store.positions.whole()],
        scissor: None,
        call: visible.call(batch, store.indices.whole()),
    };
    if let Some((model, index)) = batch.look.material {
        let materials = store.materials(model);
        draw.program.features |= materials.features(index);
        draw.state.streams = &[PLACEMENTS, POSITIONS, ATTRIBUTES];
        draw.bindings = materials.bind(graph, index, context.settings.anisotropy)?;
        draw.streams.push(store.attributes.whole());
    }
    Ok(draw)
}

//! Triangle meshes, in the layout that the GPU reads.

mod build;
mod cache;
mod deformation;
mod lod;
mod mesh_data;
mod packing;
mod tangents;

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use half::f16;

use crate::Aabb;
pub(crate) use cache::GeometryCache;
pub(crate) use deformation::{Binding, Influence, MorphTarget};
pub use deformation::{BoundVertex, Deformation, MorphDelta};
pub use mesh_data::MeshData;

/// The longest chain of levels of detail, the full mesh included.
pub const MAX_LODS: usize = 12;

/// Everything about a vertex but its position, which depth passes read alone.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub struct VertexAttributes {
    /// The unit normal in octahedral coordinates, as signed normalised integers.
    pub normal: [i16; 2],
    /// The unit tangent and the bitangent's sign, as signed normalised integers.
    pub tangent: [i8; 4],
    /// The first set of texture coordinates.
    pub uv0: [f32; 2],
    /// The second set of texture coordinates.
    pub uv1: [f16; 2],
    /// The square root of the linear colour, which keeps dark tones apart, and linear alpha.
    pub color: [u8; 4],
}

/// What a list of indices draws.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Topology {
    /// A triangle for every three.
    #[default]
    Triangles,
    /// A line one pixel wide for every two.
    Lines,
    /// A pixel for each.
    Points,
}

/// One level of detail: a range of [`Geometry::indices`].
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub struct Lod {
    /// Where the range starts.
    pub first_index: u32,
    /// Three for each triangle. The last level may have none.
    pub index_count: u32,
    /// How far this level strays from the full mesh, in the geometry's own units.
    pub error: f32,
    /// The typical length of an edge. A dent narrower than this is lost at this level.
    pub edge_length: f32,
}

/// An indexed triangle list with its levels of detail. Front faces wind counter-clockwise.
#[derive(Clone, Debug, PartialEq)]
pub struct Geometry {
    /// One for each vertex.
    pub positions: Vec<[f32; 3]>,
    /// One for each vertex.
    pub attributes: Vec<VertexAttributes>,
    /// The triangles of every level in `lods` and `shadow_lods`.
    pub indices: Vec<u32>,
    /// At most [`MAX_LODS`] levels by rising error. The first is the full mesh.
    pub lods: Vec<Lod>,
    /// Like `lods`, for passes that read positions alone and so can ignore seams.
    pub shadow_lods: Vec<Lod>,
    /// The box round `positions`.
    pub bounds: Aabb,
    /// Points and lines have one level of detail, and no triangles.
    pub topology: Topology,
    /// Each vertex's entry of [`MeshData::origins`], if the mesh had any.
    pub origins: Vec<u32>,
    /// How joints and morph targets move the vertices, which stand in their rest pose.
    pub deformation: Option<Arc<Deformation>>,
}

impl Geometry {
    /// The triangles of the full mesh.
    pub fn triangles(&self) -> &[[u32; 3]] {
        self.triangles_of(&self.lods[0])
    }

    /// The triangles of one of this geometry's levels.
    pub fn triangles_of(&self, lod: &Lod) -> &[[u32; 3]] {
        let count = if self.topology == Topology::Triangles { lod.index_count } else { 0 };
        self.indices[lod.first_index as usize..][..count as usize].as_chunks().0
    }
}

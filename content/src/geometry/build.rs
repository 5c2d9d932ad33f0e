//! Turns plain streams into a [`Geometry`], and back.

use bytemuck::{Pod, Zeroable};
use half::f16;
use nalgebra::Point3;

use super::{Geometry, MeshData, VertexAttributes, lod, tangents};
use crate::Aabb;

#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
struct Vertex {
    position: [f32; 3],
    attributes: VertexAttributes,
}

impl Geometry {
    /// Fills in normals and tangents, packs and welds the vertices, and makes levels of detail.
    ///
    /// # Panics
    ///
    /// If an index is out of range.
    pub fn build(mut mesh: MeshData) -> Self {
        mesh.indices = triangles_with_area(&mesh);
        if mesh.normals.is_empty() {
            mesh = mesh.with_flat_normals();
        }
        let (vertices, full_mesh) = weld(&tangents::complete(mesh));
        let positions: Vec<_> = vertices.iter().map(|vertex| vertex.position).collect();
        let mut geometry = Self {
            bounds: Aabb::from_points(positions.iter().copied().map(Point3::from)),
            positions,
            attributes: vertices.iter().map(|vertex| vertex.attributes).collect(),
            indices: Vec::new(),
            lods: Vec::new(),
            shadow_lods: Vec::new(),
        };
        lod::add_levels(&mut geometry, full_mesh);
        geometry
    }

    /// The full mesh, with every stream present.
    pub fn to_mesh_data(&self) -> MeshData {
        let attributes = || self.attributes.iter();
        MeshData {
            positions: self.positions.clone(),
            normals: attributes().map(VertexAttributes::unpack_normal).collect(),
            tangents: attributes().map(VertexAttributes::unpack_tangent).collect(),
            uv0: attributes().map(|vertex| vertex.uv0).collect(),
            uv1: attributes().map(|vertex| vertex.uv1.map(f16::to_f32)).collect(),
            colors: attributes().map(VertexAttributes::unpack_color).collect(),
            indices: self.triangles().as_flattened().to_vec(),
            normal_map_uv_set: None,
        }
    }
}

/// Drops the triangles that have two corners in one place, such as those that join strips.
fn triangles_with_area(mesh: &MeshData) -> Vec<u32> {
    let has_area = |triangle: &&[u32; 3]| {
        let [a, b, c] = triangle.map(|index| mesh.positions[index as usize]);
        a != b && b != c && c != a
    };
    mesh.indices.as_chunks().0.iter().filter(has_area).flatten().copied().collect()
}

/// Merges equal vertices, drops unused ones, and orders both lists for the GPU's caches.
fn weld(mesh: &MeshData) -> (Vec<Vertex>, Vec<u32>) {
    if mesh.indices.is_empty() {
        return Default::default();
    }
    let pack = |(index, position): (usize, &[f32; 3])| Vertex {
        // Adding zero turns -0 into 0, so that equal positions have equal bytes.
        position: position.map(|value| value + 0.0),
        attributes: VertexAttributes::pack(mesh, index),
    };
    let packed: Vec<_> = mesh.positions.iter().enumerate().map(pack).collect();
    let (count, remap) = meshopt::generate_vertex_remap(&packed, Some(&mesh.indices));
    let vertices = meshopt::remap_vertex_buffer(&packed, count, &remap);
    let indices = meshopt::remap_index_buffer(Some(&mesh.indices), count, &remap);
    let mut indices = meshopt::optimize_vertex_cache(&indices, count);
    (meshopt::optimize_vertex_fetch(&mut indices, &vertices), indices)
}

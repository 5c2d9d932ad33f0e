//! Turns plain streams into a [`Geometry`], and back.

use bytemuck::{Pod, Zeroable};
use half::f16;
use nalgebra::Point3;

use super::{Geometry, Lod, MeshData, Topology, VertexAttributes, lod, tangents};
use crate::Aabb;

#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
struct Vertex {
    position: [f32; 3],
    attributes: VertexAttributes,
    origin: u32,
}

impl Geometry {
    /// Fills in normals and tangents, packs and welds the vertices, and makes levels of detail.
    ///
    /// # Panics
    ///
    /// If an index is out of range.
    pub fn build(mut mesh: MeshData) -> Self {
        if mesh.topology != Topology::Triangles {
            let vertices: Vec<_> = (0..mesh.positions.len()).map(|it| pack(&mesh, it)).collect();
            let whole = Lod { index_count: mesh.indices.len() as u32, ..Lod::default() };
            let geometry = Self::of_vertices(&vertices, &mesh);
            let (lods, shadow_lods) = (vec![whole], vec![Lod::default()]);
            return Self { indices: mesh.indices, lods, shadow_lods, ..geometry };
        }
        mesh.indices = triangles_with_area(&mesh);
        if mesh.normals.is_empty() {
            mesh = mesh.with_flat_normals();
        }
        let mesh = tangents::complete(mesh);
        let (vertices, full_mesh) = weld(&mesh);
        let mut geometry = Self::of_vertices(&vertices, &mesh);
        lod::add_levels(&mut geometry, full_mesh);
        geometry
    }

    /// Like [`build`](Self::build), for triangles that have normals and tangents. It is several times
    /// faster, since the only lower level is the empty one.
    pub(crate) fn build_one_level(mut mesh: MeshData) -> Self {
        mesh.indices = triangles_with_area(&mesh);
        let (vertices, indices) = weld(&mesh);
        let geometry = Self::of_vertices(&vertices, &mesh);
        let error = if indices.is_empty() { 0.0 } else { 2.0 * geometry.bounds.radius() };
        let lods = vec![
            Lod { index_count: indices.len() as u32, ..Lod::default() },
            Lod { error, edge_length: error, ..Lod::default() },
        ];
        Self { indices, shadow_lods: lods.clone(), lods, ..geometry }
    }

    fn of_vertices(vertices: &[Vertex], mesh: &MeshData) -> Self {
        let positions: Vec<_> = vertices.iter().map(|vertex| vertex.position).collect();
        let with_origins = if mesh.origins.is_empty() { &[] } else { vertices };
        Self {
            bounds: Aabb::from_points(positions.iter().copied().map(Point3::from)),
            positions,
            attributes: vertices.iter().map(|vertex| vertex.attributes).collect(),
            indices: Vec::new(),
            lods: Vec::new(),
            shadow_lods: Vec::new(),
            topology: mesh.topology,
            origins: with_origins.iter().map(|vertex| vertex.origin).collect(),
            deformation: None,
        }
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
            ..MeshData::default()
        }
    }
}

/// Drops the triangles that have two corners in one place, such as those that join strips.
fn triangles_with_area(mesh: &MeshData) -> Vec<u32> {
    let has_area = |triangle: &&[u32; 3]| {
        let [a, b, c] = triangle
            .map(|index| (mesh.positions[index as usize], mesh.origins.get(index as usize)));
        a != b && b != c && c != a
    };
    mesh.indices.as_chunks().0.iter().filter(has_area).flatten().copied().collect()
}

fn pack(mesh: &MeshData, index: usize) -> Vertex {
    Vertex {
        // Adding zero turns -0 into 0, so that equal positions have equal bytes.
        position: mesh.positions[index].map(|value| value + 0.0),
        attributes: VertexAttributes::pack(mesh, index),
        origin: mesh.origins.get(index).copied().unwrap_or(0),
    }
}

/// Merges equal vertices, drops unused ones, and orders both lists for the GPU's caches.
fn weld(mesh: &MeshData) -> (Vec<Vertex>, Vec<u32>) {
    if mesh.indices.is_empty() {
        return Default::default();
    }
    let packed: Vec<_> = (0..mesh.positions.len()).map(|index| pack(mesh, index)).collect();
    let (count, remap) = meshopt::generate_vertex_remap(&packed, Some(&mesh.indices));
    let vertices = meshopt::remap_vertex_buffer(&packed, count, &remap);
    let indices = meshopt::remap_index_buffer(Some(&mesh.indices), count, &remap);
    let mut indices = meshopt::optimize_vertex_cache(&indices, count);
    (meshopt::optimize_vertex_fetch(&mut indices, &vertices), indices)
}

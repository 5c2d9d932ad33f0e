//! Triangle meshes as plain streams, the form in which they are made and edited.

use nalgebra::Vector3;

use super::Topology;

/// An indexed triangle list. Each stream is either empty or as long as `positions`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MeshData {
    /// One for each vertex.
    pub positions: Vec<[f32; 3]>,
    /// Without them, faces are flat.
    pub normals: Vec<[f32; 3]>,
    /// The tangent and the sign of the bitangent, as in glTF.
    pub tangents: Vec<[f32; 4]>,
    /// The first set of texture coordinates.
    pub uv0: Vec<[f32; 2]>,
    /// The second set of texture coordinates.
    pub uv1: Vec<[f32; 2]>,
    /// Linear colour and alpha. Without them, white.
    pub colors: Vec<[f32; 4]>,
    /// Three for each triangle, counter-clockwise from the front.
    pub indices: Vec<u32>,
    /// The UV set that a normal map reads. Missing tangents are made only if there is one.
    pub normal_map_uv_set: Option<u32>,
    /// What `indices` draws.
    pub topology: Topology,
    /// A number that follows each vertex through welding. Vertices merge only if theirs are equal.
    pub origins: Vec<u32>,
}

impl MeshData {
    /// Some of its triangles, given by their corners, with only the vertices that they use.
    pub fn with_only(&self, corners: impl IntoIterator<Item = u32>) -> Self {
        let (mut renumbered, mut kept) = (vec![None; self.positions.len()], Vec::new());
        let renumber = |vertex: u32| {
            *renumbered[vertex as usize].get_or_insert_with(|| {
                kept.push(vertex);
                kept.len() as u32 - 1
            })
        };
        let indices = corners.into_iter().map(renumber).collect();
        self.gathered(&kept, indices)
    }

    /// The same triangles with no vertex shared, so that each corner can be changed alone.
    pub(super) fn unwelded(&self) -> Self {
        self.gathered(&self.indices, (0..self.indices.len() as u32).collect())
    }

    fn gathered(&self, vertices: &[u32], indices: Vec<u32>) -> Self {
        Self {
            positions: gather(&self.positions, vertices),
            normals: gather(&self.normals, vertices),
            tangents: gather(&self.tangents, vertices),
            uv0: gather(&self.uv0, vertices),
            uv1: gather(&self.uv1, vertices),
            colors: gather(&self.colors, vertices),
            indices,
            normal_map_uv_set: self.normal_map_uv_set,
            topology: self.topology,
            origins: gather(&self.origins, vertices),
        }
    }

    /// Gives each corner its face's normal. As glTF asks, any tangents are dropped.
    pub(super) fn with_flat_normals(&self) -> Self {
        let mut mesh = self.unwelded();
        mesh.normals = flat_normals(&mesh.positions);
        mesh.tangents.clear();
        mesh
    }
}

/// For each corner of unindexed triangles, its face's normal, or zero if that has no area.
pub(super) fn flat_normals(corners: &[[f32; 3]]) -> Vec<[f32; 3]> {
    let faces = corners.as_chunks::<3>().0.iter().map(|face| face.map(Vector3::from));
    let normals = faces.map(|[a, b, c]| (b - a).cross(&(c - a)).try_normalize(0.0));
    normals.flat_map(|normal| [normal.unwrap_or_default().into(); 3]).collect()
}

pub(super) fn gather<T: Copy>(stream: &[T], indices: &[u32]) -> Vec<T> {
    if stream.is_empty() {
        return Vec::new();
    }
    indices.iter().map(|&index| stream[index as usize]).collect()
}

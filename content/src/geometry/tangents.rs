//! Generates the MikkTSpace tangents that glTF normal maps are baked against.

use bevy_mikktspace::TangentSpace;

use super::MeshData;

/// Adds tangents if a normal map needs them and they are missing.
pub(super) fn complete(mesh: MeshData) -> MeshData {
    let uvs = match mesh.normal_map_uv_set {
        Some(0) => &mesh.uv0,
        Some(_) => &mesh.uv1,
        None => return mesh,
    };
    if uvs.is_empty() || !mesh.tangents.is_empty() {
        return mesh;
    }
    let mut corners = Corners { mesh: &mesh, uvs, tangents: vec![[0.0; 4]; mesh.indices.len()] };
    if bevy_mikktspace::generate_tangents(&mut corners).is_err() {
        return mesh;
    }
    MeshData { tangents: corners.tangents, ..mesh.unwelded() }
}

struct Corners<'a> {
    mesh: &'a MeshData,
    uvs: &'a [[f32; 2]],
    tangents: Vec<[f32; 4]>,
}

impl Corners<'_> {
    fn vertex(&self, face: usize, corner: usize) -> usize {
        self.mesh.indices[3 * face + corner] as usize
    }
}

impl bevy_mikktspace::Geometry for Corners<'_> {
    fn num_faces(&self) -> usize {
        self.mesh.indices.len() / 3
    }

    fn num_vertices_of_face(&self, _face: usize) -> usize {
        3
    }

    fn position(&self, face: usize, corner: usize) -> [f32; 3] {
        self.mesh.positions[self.vertex(face, corner)]
    }

    fn normal(&self, face: usize, corner: usize) -> [f32; 3] {
        self.mesh.normals[self.vertex(face, corner)]
    }

    fn tex_coord(&self, face: usize, corner: usize) -> [f32; 2] {
        // A normal map's green points up the image, and glTF's V runs down it.
        let [u, v] = self.uvs[self.vertex(face, corner)];
        [u, -v]
    }

    fn set_tangent(&mut self, space: Option<TangentSpace>, face: usize, corner: usize) {
        self.tangents[3 * face + corner] = space.unwrap_or_default().tangent_encoded();
    }
}

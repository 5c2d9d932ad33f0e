//! Splits long edges, so that a coarse panel has the vertices to follow a dent.

use std::collections::HashMap;

use nalgebra::{Matrix4, Vector3};

use crate::MeshData;

/// Halves every edge longer than `max_edge`, as measured after `body_from_mesh`, until none is.
///
/// How an edge is split depends on that edge alone, so its two sides agree even across a seam
/// or in different meshes, and no crack opens.
pub fn subdivide(mesh: &mut MeshData, body_from_mesh: &Matrix4<f32>, max_edge: f32) {
    let mut pending: Vec<[u32; 3]> = std::mem::take(&mut mesh.indices).as_chunks().0.to_vec();
    let mut midpoints = HashMap::new();
    while let Some(triangle) = pending.pop() {
        let corners = triangle.map(|vertex| Vector3::from(mesh.positions[vertex as usize]));
        let length = |edge: usize| {
            body_from_mesh.transform_vector(&(corners[(edge + 1) % 3] - corners[edge])).norm()
        };
        let longest = (0..3).max_by(|&a, &b| length(a).total_cmp(&length(b))).unwrap_or(0);
        let [a, b, c] = [0, 1, 2].map(|next| triangle[(longest + next) % 3]);
        // Far from the origin an edge may be too short for its floats to have a middle.
        let (from, to) = (corners[longest], corners[(longest + 1) % 3]);
        let can_split = (from - to).amax() > 8.0 * f32::EPSILON * from.amax();
        if length(longest) > max_edge && can_split {
            let middle =
                *midpoints.entry((a.min(b), a.max(b))).or_insert_with(|| split(mesh, a, b));
            pending.extend([[a, middle, c], [middle, b, c]]);
        } else {
            mesh.indices.extend(triangle);
        }
    }
}

/// Adds the vertex halfway between two, and returns its index.
fn split(mesh: &mut MeshData, a: u32, b: u32) -> u32 {
    fn push_mean<const N: usize>(stream: &mut Vec<[f32; N]>, a: usize, b: usize) {
        if !stream.is_empty() {
            stream.push(std::array::from_fn(|i| (stream[a][i] + stream[b][i]) / 2.0));
        }
    }
    let (a, b) = (a as usize, b as usize);
    push_mean(&mut mesh.positions, a, b);
    push_mean(&mut mesh.normals, a, b);
    push_mean(&mut mesh.tangents, a, b);
    push_mean(&mut mesh.uv0, a, b);
    push_mean(&mut mesh.uv1, a, b);
    push_mean(&mut mesh.colors, a, b);
    mesh.positions.len() as u32 - 1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_sides_of_a_seam_get_the_same_vertices() {
        let seam = [[0.0, 0.0, 0.0], [0.3, 1.7, 0.1]];
        let on_seam = |third: [f32; 3], indices: Vec<u32>| {
            let positions = vec![seam[0], seam[1], third];
            let mut mesh = MeshData { positions, indices, ..MeshData::default() };
            subdivide(&mut mesh, &Matrix4::identity(), 0.1);
            for corners in mesh.indices.as_chunks::<3>().0 {
                let [a, b, c] = corners.map(|at| Vector3::from(mesh.positions[at as usize]));
                assert!([a - b, b - c, c - a].iter().all(|edge| edge.norm() <= 0.1));
            }
            let mut points = mesh.positions;
            points
                .retain(|&point| Vector3::from(point).cross(&Vector3::from(seam[1])).norm() < 1e-5);
            points.sort_by(|a, b| a[1].total_cmp(&b[1]));
            points
        };
        let left = on_seam([-3.0, 0.2, 0.0], vec![0, 1, 2]);
        assert_eq!(left.len(), 33);
        assert_eq!(left, on_seam([0.4, 0.9, 0.0], vec![1, 0, 2]));
    }
}

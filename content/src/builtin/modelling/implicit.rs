//! Meshes the surface on which a smooth field is zero. The field is negative inside.

use std::collections::HashMap;

use super::{Shape, Vec3, Vertex};

/// Edges are split while the normals at their ends differ by more than about 13 degrees.
const SMOOTH_COSINE: f32 = 0.975;
const REFINEMENTS: usize = 2;

/// The surface between two corners, in quads about `cell` across and finer where it curves.
///
/// Gibson, "Constrained Elastic Surface Nets", 1998: a vertex in each cell that the surface
/// crosses, and a quad round each grid edge that it crosses.
pub(crate) fn mesh_surface(field: impl Fn(Vec3) -> f32, from: Vec3, to: Vec3, cell: f32) -> Shape {
    let counts: [usize; 3] = ((to - from) / cell).map(|cells| cells as usize + 2).into();
    let strides = [1, counts[0], counts[0] * counts[1]];
    let coordinates = |node: usize| [0, 1, 2].map(|axis| node / strides[axis] % counts[axis]);
    let place = |node| from + Vec3::from(coordinates(node).map(|steps| steps as f32)) * cell;
    let values: Vec<f32> = (0..counts.iter().product()).map(|node| field(place(node))).collect();

    let mut vertex_of_cells = HashMap::new();
    let mut crossings: Vec<(Vec3, f32)> = Vec::new();
    let mut triangles = Vec::new();
    for (node, axis) in (0..values.len()).flat_map(|node| [(node, 0), (node, 1), (node, 2)]) {
        let (steps, [u, v]) = (coordinates(node), [(axis + 1) % 3, (axis + 2) % 3]);
        if steps[axis] + 1 == counts[axis] || steps[u] == 0 || steps[v] == 0 {
            continue;
        }
        let (here, next) = (values[node], values[node + strides[axis]]);
        if (here < 0.0) == (next < 0.0) {
            continue;
        }
        let crossing = place(node).lerp(&place(node + strides[axis]), here / (here - next));
        let [a, b, c, d] = [strides[u] + strides[v], strides[v], 0, strides[u]].map(|back| {
            let vertex = *vertex_of_cells.entry(node - back).or_insert_with(|| {
                crossings.push((Vec3::zeros(), 0.0));
                crossings.len() - 1
            });
            crossings[vertex] = (crossings[vertex].0 + crossing, crossings[vertex].1 + 1.0);
            vertex as u32
        });
        triangles.extend(if here < 0.0 { [[a, b, c], [a, c, d]] } else { [[a, c, b], [a, d, c]] });
    }
    let vertices = crossings.iter().map(|(sum, count)| settle(&field, sum / *count)).collect();
    let mut shape = Shape { vertices, triangles };
    for _ in 0..REFINEMENTS {
        shape.split_edges(|(_, a), (_, b)| {
            let is_curved = a.normal.dot(&b.normal) < SMOOTH_COSINE;
            is_curved.then(|| settle(&field, (a.position + b.position) / 2.0))
        });
    }
    shape
}

/// Where a ray from outside first meets the surface.
pub(crate) fn first_hit(field: impl Fn(Vec3) -> f32, from: Vec3, direction: Vec3) -> Vertex {
    // Short steps, since the field may overstate the distance.
    let near = (0..40).fold(from, |point, _| point + direction * 0.5 * field(point));
    settle(&field, near)
}

/// A nearby point of the surface, by Newton's method.
fn settle(field: &impl Fn(Vec3) -> f32, start: Vec3) -> Vertex {
    const REACH: f32 = 0.004;
    let gradient = |point: Vec3| {
        let slope = |step: Vec3| (field(point + step) - field(point - step)) / (2.0 * REACH);
        Vec3::from_fn(|axis, _| slope(Vec3::ith(axis, REACH)))
    };
    let uphill = gradient(start);
    let step = |point: Vec3, _| point - uphill * field(point) / uphill.norm_squared();
    let position = (0..2).fold(start, step);
    Vertex::new(position, gradient(position).normalize())
}

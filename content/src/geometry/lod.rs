//! Makes levels of detail: each has about half the triangles of the last, down to none.

use meshopt::{SimplifyOptions, VertexDataAdapter};
use nalgebra::Point3;

use super::{Geometry, Lod, MAX_LODS, VertexAttributes};

/// A level this small is followed only by the empty one.
const FEWEST_TRIANGLES: usize = 4;
/// A level that keeps more than this share of the last is not worth its memory.
const MOST_KEPT: f32 = 0.8;

// The simplifier counts an attribute's error as weight × change × the width of the patch that
// changed. That is a length, so it projects to pixels just as a change of shape does.
const NORMAL_WEIGHT: f32 = 0.5;
const UV_WEIGHT: f32 = 2.0;
const COLOR_WEIGHT: f32 = 1.0;

/// Normal, both UV sets and colour.
const CHANNELS: usize = 11;

struct Level {
    indices: Vec<u32>,
    error: f32,
}

/// Fills `indices`, `lods` and `shadow_lods` of a geometry that has its vertices.
pub(super) fn add_levels(geometry: &mut Geometry, full_mesh: Vec<u32>) {
    if full_mesh.is_empty() {
        geometry.lods = vec![Lod::default()];
        geometry.shadow_lods = vec![Lod::default()];
        return;
    }
    let shape = Simplifier::of_shape(geometry);
    let welded = shape.ordered(&meshopt::generate_shadow_indices(&full_mesh, &shape.vertices()));
    let (shaded_chain, shadow_chain) =
        rayon::join(|| Simplifier::of_shading(geometry).chain(full_mesh), || shape.chain(welded));
    geometry.lods = append(geometry, shaded_chain);
    geometry.shadow_lods = append(geometry, shadow_chain);
    geometry.indices.shrink_to_fit();
}

fn append(geometry: &mut Geometry, chain: Vec<Level>) -> Vec<Lod> {
    let append_level = |level: Level| {
        let first_index = geometry.indices.len() as u32;
        geometry.indices.extend(&level.indices);
        let edge_length = typical_edge_length(&geometry.positions, &level.indices);
        Lod {
            first_index,
            index_count: level.indices.len() as u32,
            error: level.error,
            edge_length: edge_length.unwrap_or(level.error),
        }
    };
    chain.into_iter().map(append_level).collect()
}

/// The side of a square as large as two triangles, at a typical point of the surface. Weighting
/// by area keeps a crowd of slivers along a bevel from hiding the large faces between them.
fn typical_edge_length(positions: &[[f32; 3]], indices: &[u32]) -> Option<f32> {
    let (mut total_area, mut total_length) = (0.0, 0.0);
    for triangle in indices.as_chunks::<3>().0 {
        let [a, b, c] = triangle.map(|index| Point3::from(positions[index as usize]).cast::<f64>());
        let double_area = (b - a).cross(&(c - a)).norm();
        total_area += double_area;
        total_length += double_area * double_area.sqrt();
    }
    (total_area > 0.0).then(|| (total_length / total_area) as f32)
}

struct Simplifier<'a> {
    geometry: &'a Geometry,
    /// One row for each vertex, or none where only the shape matters.
    attributes: Vec<[f32; CHANNELS]>,
    weights: Vec<f32>,
    no_locks: Vec<bool>,
}

impl<'a> Simplifier<'a> {
    fn of_shape(geometry: &'a Geometry) -> Self {
        let no_locks = vec![false; geometry.positions.len()];
        Self { geometry, attributes: Vec::new(), weights: Vec::new(), no_locks }
    }

    fn of_shading(geometry: &'a Geometry) -> Self {
        let attributes: Vec<_> = geometry.attributes.iter().map(channels).collect();
        let weight = |channel: usize| {
            let values = attributes.iter().map(|row| row[channel]);
            let range = values.clone().fold(f32::MIN, f32::max) - values.fold(f32::MAX, f32::min);
            match channel {
                // The simplifier skips a channel of weight zero, which saves its time.
                _ if range == 0.0 || !range.is_finite() => 0.0,
                0..3 => NORMAL_WEIGHT,
                // A texture that repeats many times shows a slip less than one that is laid out.
                3..7 => UV_WEIGHT / range.max(1.0),
                _ => COLOR_WEIGHT,
            }
        };
        let weights = (0..CHANNELS).map(weight).collect();
        Self { attributes, weights, ..Self::of_shape(geometry) }
    }

    fn chain(&self, full_mesh: Vec<u32>) -> Vec<Level> {
        let diameter = 2.0 * self.geometry.bounds.radius();
        let mut chain = vec![Level { indices: full_mesh, error: 0.0 }];
        for levels_left in (1..MAX_LODS - 1).rev() {
            match self.next_level(&chain[chain.len() - 1], levels_left, diameter) {
                Some(level) => chain.push(level),
                None => break,
            }
        }
        chain.push(Level { indices: Vec::new(), error: diameter });
        chain
    }

    fn next_level(&self, last: &Level, levels_left: usize, diameter: f32) -> Option<Level> {
        let triangles = (last.indices.len() / 3) as f32;
        if triangles <= FEWEST_TRIANGLES as f32 {
            return None;
        }
        // A mesh too large to reach the end by halves takes longer steps.
        let share = (FEWEST_TRIANGLES as f32 / triangles).powf(1.0 / levels_left as f32);
        let target = 3 * (triangles * share.clamp(0.25, 0.5)) as usize;
        let is_progress = |level: &Level| {
            (1..=(triangles * MOST_KEPT) as usize).contains(&(level.indices.len() / 3))
        };
        let step = Some(self.collapse_edges(&last.indices, target, diameter))
            .filter(is_progress)
            .or_else(|| Some(self.merge_cells(&last.indices, target)).filter(is_progress))?;
        // Each step's error is a root mean square against the level before, so they add in
        // squares. The floor keeps errors rising where a step merely merged flat faces.
        let error = last.error.hypot(step.error).max(last.error + diameter * 1e-6);
        (error < diameter).then(|| Level { indices: self.ordered(&step.indices), error })
    }

    fn collapse_edges(&self, indices: &[u32], target: usize, max_error: f32) -> Level {
        let options = SimplifyOptions::ErrorAbsolute
            | SimplifyOptions::Sparse
            | SimplifyOptions::Prune
            | SimplifyOptions::Permissive;
        let mut error = 0.0;
        let indices = meshopt::simplify_with_attributes_and_locks(
            indices,
            &self.vertices(),
            self.attributes.as_flattened(),
            &self.weights,
            size_of::<[f32; CHANNELS]>(),
            &self.no_locks,
            target,
            max_error,
            options,
            Some(&mut error),
        );
        Level { indices, error }
    }

    /// Snaps vertices to a grid, which works on any tangle that edge collapses cannot undo.
    fn merge_cells(&self, indices: &[u32], target: usize) -> Level {
        let mut relative_error = 0.0;
        let indices = meshopt::simplify_sloppy(
            indices,
            &self.vertices(),
            target,
            1.0,
            Some(&mut relative_error),
        );
        // The reported error misses outlines and shading, which move by up to a cell.
        let cell = typical_edge_length(&self.geometry.positions, &indices).unwrap_or(0.0);
        let error = (relative_error * self.geometry.bounds.size().max()).max(cell / 2.0);
        Level { indices, error }
    }

    fn ordered(&self, indices: &[u32]) -> Vec<u32> {
        meshopt::optimize_vertex_cache(indices, self.geometry.positions.len())
    }

    fn vertices(&self) -> VertexDataAdapter<'a> {
        let bytes = bytemuck::cast_slice(&self.geometry.positions);
        VertexDataAdapter::new(bytes, size_of::<[f32; 3]>(), 0).expect("the stride fits the slice")
    }
}

fn channels(vertex: &VertexAttributes) -> [f32; CHANNELS] {
    let [x, y, z] = vertex.unpack_normal();
    let ([u0, v0], [u1, v1]) = (vertex.uv0, vertex.uv1.map(f32::from));
    let [red, green, blue, alpha] = vertex.color.map(|value| f32::from(value) / 255.0);
    [x, y, z, u0, v0, u1, v1, red, green, blue, alpha]
}

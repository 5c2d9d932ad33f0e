//! Cuts panels out of a skin, and gives them depth.

use std::collections::{HashMap, HashSet};

use meshopt::SimplifyOptions;

use super::{Shape, Vec3, Vertex};

/// How far a cut may stray from its outline, in metres.
const CUT_TOLERANCE: f32 = 0.0015;
const CUT_REFINEMENTS: usize = 3;

impl Shape {
    /// Removes and returns the part where `outline`, roughly a distance in metres, is negative.
    pub(crate) fn take(&mut self, outline: impl Fn(Vec3) -> f32) -> Self {
        let mut values = Vec::new();
        let measure = |shape: &Self, values: &mut Vec<f32>| {
            values.extend(shape.vertices[values.len()..].iter().map(|it| outline(it.position)));
        };
        for _ in 0..CUT_REFINEMENTS {
            measure(self, &mut values);
            self.split_edges(|(i, a), (j, b)| {
                let nearest = values[i].abs().min(values[j].abs());
                if nearest > (a.position - b.position).norm() {
                    return None;
                }
                let middle = outline((a.position + b.position) / 2.0);
                let bend = (middle - (values[i] + values[j]) / 2.0).abs();
                let may_cross =
                    values[i] * values[j] < 0.0 || nearest.min(middle.abs()) < 2.0 * bend;
                (may_cross && bend > CUT_TOLERANCE).then(|| between(a, b, 0.5))
            });
        }
        measure(self, &mut values);
        self.split_edges(|(i, a), (j, b)| {
            let crosses = values[i] * values[j] < 0.0;
            crosses.then(|| between(a, b, values[i] / (values[i] - values[j])))
        });
        values.resize(self.vertices.len(), 0.0);
        let is_inside = |corners: &&[u32; 3]| corners.iter().any(|&it| values[it as usize] < 0.0);
        let (inside, outside) = self.triangles.iter().partition(is_inside);
        let taken = self.with_only(inside);
        *self = self.with_only(outside);
        taken
    }

    /// Adds the vertex that `split` gives, if any, to each edge. It sees each end with its index.
    pub(super) fn split_edges(
        &mut self,
        split: impl Fn((usize, &Vertex), (usize, &Vertex)) -> Option<Vertex>,
    ) {
        let mut middles = HashMap::new();
        for corners in std::mem::take(&mut self.triangles) {
            let splits = [0, 1, 2].map(|side| {
                let [a, b] = [corners[side], corners[(side + 1) % 3]].map(|index| index as usize);
                let (a, b) = (a.min(b), a.max(b));
                let middle = split((a, &self.vertices[a]), (b, &self.vertices[b]))?;
                Some(*middles.entry((a, b)).or_insert_with(|| {
                    self.vertices.push(middle);
                    self.vertices.len() as u32 - 1
                }))
            });
            subdivide(corners, splits, &mut self.triangles);
        }
    }

    /// Moved along its normals.
    pub(crate) fn raised(self, height: f32) -> Self {
        self.map(|vertex| Vertex { position: vertex.position + vertex.normal * height, ..vertex })
    }

    /// Walls from its border to where `end` sends each point. They face inward if they sink and
    /// outward if they rise. A border on the plane x = 0 gets none, since its mirror image joins it.
    pub(crate) fn walls(&self, end: impl Fn(&Vertex) -> Vec3) -> Self {
        let sides = || self.triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]);
        let known: HashSet<_> = sides().collect();
        let border = sides().filter(|&(a, b)| !known.contains(&(b, a)));
        let wall = |(a, b): (u32, u32)| {
            let [a, b] = [a, b].map(|index| &self.vertices[index as usize]);
            let is_on_mirror = [a, b].iter().all(|end| end.position.x.abs() < 1e-4);
            (!is_on_mirror).then(|| Self::polygon(&[a.position, b.position, end(b), end(a)]))
        };
        border.filter_map(wall).sum()
    }

    /// Sunk, or with a negative depth raised, and joined to where it was by walls.
    pub(crate) fn recessed(self, depth: f32) -> Self {
        self.walls(|vertex| vertex.position - vertex.normal * depth) + self.raised(-depth)
    }

    /// Its back: a coarse copy that faces the other way, `depth` below it.
    pub(crate) fn backing(&self, depth: f32) -> Self {
        let positions: Vec<[f32; 3]> = self.vertices.iter().map(|it| it.position.into()).collect();
        let options = SimplifyOptions::ErrorAbsolute | SimplifyOptions::Regularize;
        let indices = self.triangles.as_flattened();
        let kept = meshopt::simplify_decoder(indices, &positions, 0, 0.004, options, None);
        let coarse = self.with_only(kept.as_chunks().0.to_vec());
        coarse.recessed(depth).flipped()
    }

    /// These of its triangles, with only the vertices that they use.
    fn with_only(&self, mut triangles: Vec<[u32; 3]>) -> Self {
        let mut new_indices = vec![None; self.vertices.len()];
        let mut vertices = Vec::new();
        for index in triangles.as_flattened_mut() {
            let old = *index as usize;
            *index = *new_indices[old].get_or_insert_with(|| {
                vertices.push(self.vertices[old]);
                vertices.len() as u32 - 1
            });
        }
        Self { vertices, triangles }
    }
}

fn between(a: &Vertex, b: &Vertex, t: f32) -> Vertex {
    let normal = a.normal.lerp(&b.normal, t).normalize();
    Vertex { position: a.position.lerp(&b.position, t), normal, ..*a }
}

/// Replaces a triangle by one more than it has split sides. Side N leads on from corner N.
fn subdivide(mut corners: [u32; 3], mut splits: [Option<u32>; 3], into: &mut Vec<[u32; 3]>) {
    loop {
        let [a, b, c] = corners;
        match splits {
            [None, None, None] => return into.push(corners),
            [Some(ab), None, None] => return into.extend([[a, ab, c], [ab, b, c]]),
            [Some(ab), Some(bc), None] => {
                return into.extend([[ab, b, bc], [a, ab, bc], [a, bc, c]]);
            }
            [Some(ab), Some(bc), Some(ca)] => {
                return into.extend([[a, ab, ca], [ab, b, bc], [bc, c, ca], [ab, bc, ca]]);
            }
            _ => {
                corners.rotate_left(1);
                splits.rotate_left(1);
            }
        }
    }
}

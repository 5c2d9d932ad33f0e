//! Gives an open or hollow part a wall, so that it has an inside to show when it is cut.

use nalgebra::{Point3, Vector3};

use rustc_hash::FxHashMap;

use super::cut::Inside;
use super::soup::{Cell, Triangle, cell_of};

/// A part's corners, joined where they are nearer than `weld`, and its edges.
pub(super) struct Skin {
    /// The corners of each triangle.
    faces: Vec<[usize; 3]>,
    /// Each corner's place, and the sum of the normals round it.
    vertices: Vec<(Point3<f32>, Vector3<f32>)>,
    /// The edges that more triangles run along than run back.
    rim: Vec<[usize; 2]>,
}

impl Skin {
    pub fn of(triangles: &[Triangle], weld: f32) -> Self {
        let (mut numbers, mut vertices) = (FxHashMap::<Cell, usize>::default(), Vec::new());
        let mut faces = Vec::with_capacity(triangles.len());
        for triangle in triangles {
            let (points, normal) =
                (triangle.points(), triangle.facing().try_normalize(0.0).unwrap_or_default());
            faces.push([0, 1, 2].map(|at| {
                let number = *numbers.entry(cell_of(points[at], weld)).or_insert_with(|| {
                    vertices.push((points[at], Vector3::zeros()));
                    vertices.len() - 1
                });
                let angle =
                    (points[(at + 1) % 3] - points[at]).angle(&(points[(at + 2) % 3] - points[at]));
                vertices[number].1 += normal * angle;
                number
            }));
        }
        let mut edges: Vec<[usize; 2]> =
            faces.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]).collect();
        let unordered = |[a, b]: &[usize; 2]| (*a.min(b), *a.max(b));
        edges.sort_unstable_by_key(unordered);
        let rim = edges.chunk_by(|a, b| unordered(a) == unordered(b)).flat_map(|same| {
            let (low, high) = unordered(&same[0]);
            let excess: isize = same.iter().map(|[from, to]| to.cmp(from) as isize).sum();
            std::iter::repeat_n(
                if excess > 0 { [low, high] } else { [high, low] },
                excess.unsigned_abs(),
            )
        });
        Self { rim: rim.collect(), faces, vertices }
    }

    pub fn is_open(&self) -> bool {
        !self.rim.is_empty()
    }

    /// The inner side of a wall this thick, and the strip that joins it to the rim.
    pub fn wall(&self, thickness: f32, inside: Inside) -> Vec<Triangle> {
        let outer = |vertex: usize| self.vertices[vertex].0;
        let inner = |vertex: usize| {
            outer(vertex)
                - self.vertices[vertex].1.try_normalize(1e-6).unwrap_or_default() * thickness
        };
        let lining = self.faces.iter().map(|&[a, b, c]| [a, c, b].map(inner));
        let strip = self.rim.iter().flat_map(|&[from, to]| {
            [[outer(to), outer(from), inner(from)], [outer(to), inner(from), inner(to)]]
        });
        let faced = |[a, b, c]: [Point3<f32>; 3]| {
            Some(inside.triangle([a, b, c], (b - a).cross(&(c - a)).try_normalize(0.0)?))
        };
        lining.chain(strip).filter_map(faced).collect()
    }
}

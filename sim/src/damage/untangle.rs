//! Keeps the lattice's cells from turning inside out.

use nalgebra::Vector3;

use super::{Grid, OFFSETS};

/// Metal packs down freely to this share of its volume.
const PACKED: f32 = 0.1;
/// No cell ever has less than this share.
const SOLID: f32 = 0.01;
const RELAX_PASSES: usize = 24;
const RETREATS: usize = 4;

/// The lowest and highest coordinates of a set of nodes.
#[derive(Clone, Copy)]
pub(super) struct Span([[u32; 3]; 2]);

impl Span {
    pub const EMPTY: Self = Self([[u32::MAX; 3], [0; 3]]);

    #[inline]
    pub fn add(&mut self, node: [u32; 3]) {
        for (axis, at) in node.into_iter().enumerate() {
            self.0[0][axis] = self.0[0][axis].min(at);
            self.0[1][axis] = self.0[1][axis].max(at);
        }
    }

    fn is_empty(&self) -> bool {
        self.0[0][0] > self.0[1][0]
    }

    /// Calls `visit` with the coordinates and the nodes of each cell that has a corner here.
    fn for_each_cell(&self, grid: &Grid, mut visit: impl FnMut([u32; 3], [usize; 8])) {
        let [xs, ys, zs] = [0, 1, 2].map(|axis| {
            self.0[0][axis].saturating_sub(1)..(self.0[1][axis] + 1).min(grid.resolution[axis] - 1)
        });
        let strides = grid.strides();
        for y in ys {
            for z in zs.clone() {
                for x in xs.clone() {
                    let first = x as usize + y as usize * strides[1] + z as usize * strides[2];
                    visit([x, y, z], grid.corners(first));
                }
            }
        }
    }
}

/// Changes `after` as little as it can until every cell is sound, as those of `before` are.
pub(super) fn untangle(grid: &Grid, before: &[[f32; 3]], after: &mut [[f32; 3]], moved: Span) {
    for _ in 0..RETREATS {
        if relax(grid, before, after, moved) {
            return;
        }
        for (after, before) in after.iter_mut().zip(before) {
            *after = OFFSETS.round(Vector3::from(*before).lerp(&Vector3::from(*after), 0.5).into());
        }
    }
    after.copy_from_slice(before);
}

/// Makes overpacked cells move more nearly as a whole, which hands the crush on to their neighbours.
fn relax(grid: &Grid, before: &[[f32; 3]], after: &mut [[f32; 3]], mut suspect: Span) -> bool {
    let cell = grid.cell();
    for _ in 0..RELAX_PASSES {
        std::mem::replace(&mut suspect, Span::EMPTY).for_each_cell(grid, |at, nodes| {
            let volume = least_volume(&cell, after, nodes);
            if volume >= PACKED || volume >= SOLID.max(0.7 * least_volume(&cell, before, nodes)) {
                return;
            }
            let steps = nodes.map(|node| Vector3::from(after[node]) - Vector3::from(before[node]));
            let mean = steps.iter().sum::<Vector3<f32>>() / 8.0;
            for (node, step) in nodes.into_iter().zip(steps) {
                after[node] =
                    OFFSETS.round((Vector3::from(before[node]) + mean.lerp(&step, 0.6)).into());
            }
            suspect.add(at);
            suspect.add(at.map(|at| at + 1));
        });
        if suspect.is_empty() {
            return true;
        }
    }
    false
}

/// The least share of its volume that any cell has left at any corner.
pub(super) fn tightest_cell(grid: &Grid, offsets: &[[f32; 3]]) -> f32 {
    let mut least = f32::INFINITY;
    Span([[0; 3], grid.resolution]).for_each_cell(grid, |_, nodes| {
        least = least.min(least_volume(&grid.cell(), offsets, nodes));
    });
    least
}

/// The smallest Jacobian at a cell's corners. It is negative where the cell is inside out.
#[inline]
fn least_volume(cell: &Vector3<f32>, offsets: &[[f32; 3]], nodes: [usize; 8]) -> f32 {
    // Component by component and four corners at a time, so that it compiles to SIMD.
    type Four = [f32; 4];
    let corner: [[f32; 3]; 8] = std::array::from_fn(|index| offsets[nodes[index]]);
    let edges = |axis: usize, from: [usize; 4]| -> [Four; 3] {
        std::array::from_fn(|part| {
            let rest = if part == axis { cell[axis] } else { 0.0 };
            std::array::from_fn(|i| {
                corner[from[i] + (1 << axis)][part] - corner[from[i]][part] + rest
            })
        })
    };
    let z = edges(2, [0, 1, 2, 3]);
    let volumes = |x: [Four; 3], y: [Four; 3]| -> Four {
        std::array::from_fn(|i| {
            (x[1][i] * y[2][i] - x[2][i] * y[1][i]) * z[0][i]
                + (x[2][i] * y[0][i] - x[0][i] * y[2][i]) * z[1][i]
                + (x[0][i] * y[1][i] - x[1][i] * y[0][i]) * z[2][i]
        })
    };
    let near = volumes(edges(0, [0, 0, 2, 2]), edges(1, [0, 1, 0, 1]));
    let far = volumes(edges(0, [4, 4, 6, 6]), edges(1, [4, 5, 4, 5]));
    let less = |a: f32, b: f32| if a < b { a } else { b };
    let least: Four = std::array::from_fn(|i| less(near[i], far[i]));
    less(less(least[0], least[1]), less(least[2], least[3])) / (cell.x * cell.y * cell.z)
}

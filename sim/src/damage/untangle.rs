//! Keeps the lattice's cells from turning inside out.

use nalgebra::Vector3;
use wide::f32x4;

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
            let step = |after: &[[f32; 3]], node: usize| Vector3::from(after[node]) - Vector3::from(before[node]);
            let mean = nodes.iter().map(|&node| step(after, node)).sum::<Vector3<f32>>() / 8.0;
            for node in nodes {
                let step = step(after, node);
                after[node] =
                    OFFSETS.round((Vector3::from(before[node]) + mean.lerp(&step, 0.6)).into());
            }
            suspect.add(at);
            suspect.add([at[0] + 1, at[1] + 1, at[2] + 1]);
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
    // Each lane is one corner of a face, and each of the three vectors one coordinate.
    type Face = [f32x4; 3];
    let face = |[a, b, c, d]: [usize; 4]| -> Face {
        let [a, b, c, d] = [offsets[a], offsets[b], offsets[c], offsets[d]];
        let part = |i: usize| f32x4::new([a[i], b[i], c[i], d[i]]);
        [part(0), part(1), part(2)]
    };
    let edges = |face: Face, from: [usize; 4], to: [usize; 4]| -> Face {
        let part = |i: usize| {
            let at = face[i].to_array();
            let pick = |lanes: [usize; 4]| [at[lanes[0]], at[lanes[1]], at[lanes[2]], at[lanes[3]]];
            f32x4::new(pick(to)) - f32x4::new(pick(from))
        };
        [part(0), part(1), part(2)]
    };
    let [a, b, c, d, e, f, g, h] = nodes;
    let (near, far) = (face([a, b, c, d]), face([e, f, g, h]));
    let z = [far[0] - near[0], far[1] - near[1], far[2] - near[2] + cell.z];
    let mut least = f32x4::splat(f32::INFINITY);
    for face in [near, far] {
        let mut x = edges(face, [0, 0, 2, 2], [1, 1, 3, 3]);
        let mut y = edges(face, [0, 1, 0, 1], [2, 3, 2, 3]);
        (x[0], y[1]) = (x[0] + cell.x, y[1] + cell.y);
        least = least.fast_min(
            (x[1] * y[2] - x[2] * y[1]) * z[0]
                + (x[2] * y[0] - x[0] * y[2]) * z[1]
                + (x[0] * y[1] - x[1] * y[0]) * z[2],
        );
    }
    let [a, b, c, d] = least.to_array();
    a.min(b).min(c.min(d)) / (cell.x * cell.y * cell.z)
}

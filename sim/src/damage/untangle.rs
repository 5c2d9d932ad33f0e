//! Keeps the lattice's cells from turning inside out.

use crumple_content::Aabb;
use nalgebra::Vector3;
use wide::f32x4;

use super::{Grid, OFFSETS};
use crate::four::{Four, least};

/// Metal packs down freely to this share of its volume.
const PACKED: f32 = 0.1;
/// No cell ever has less than this share.
const SOLID: f32 = 0.01;
const RELAX_PASSES: usize = 24;
const RETREATS: usize = 4;

/// A set of cells, each known by its first node.
#[derive(Clone)]
pub(super) struct Cells {
    /// A row along X for each Y and Z, with a bit for each cell.
    rows: Vec<u64>,
    resolution: [u32; 3],
}

impl Cells {
    pub fn none(grid: &Grid) -> Self {
        let [_, y, z] = grid.resolution;
        Self { rows: vec![0; (y * z) as usize], resolution: grid.resolution }
    }

    /// Adds the cells that have a corner among the nodes from `low` to `high`.
    #[inline]
    pub fn add_round(&mut self, low: [u32; 3], high: [u32; 3]) {
        let bits = (u64::MAX << low[0].saturating_sub(1)) & (u64::MAX >> (63 - high[0]));
        for y in low[1].saturating_sub(1)..high[1] + 1 {
            for z in low[2].saturating_sub(1)..high[2] + 1 {
                self.rows[(z + self.resolution[2] * y) as usize] |= bits;
            }
        }
    }

    /// The box round them, at the grid's full height.
    pub fn bounds(&self, grid: &Grid) -> Aabb {
        let (mut xs, mut zs) = (0, 0_u64);
        for layer in self.rows.chunks(self.resolution[2] as usize) {
            for (z, row) in layer.iter().enumerate() {
                (xs, zs) = (xs | row, zs | u64::from(*row != 0) << z);
            }
        }
        let node = |x: u32, y: u32, z: u32| {
            grid.bounds.min + Vector3::new(x as f32, y as f32, z as f32).component_mul(&grid.cell())
        };
        let min = node(xs.trailing_zeros(), 0, zs.trailing_zeros());
        Aabb {
            min,
            max: node(64 - xs.leading_zeros(), self.resolution[1], 64 - zs.leading_zeros()),
        }
    }

    /// Calls `visit` with the coordinates and the nodes of each.
    #[inline]
    fn for_each(&self, grid: &Grid, mut visit: impl FnMut([u32; 3], [usize; 8])) {
        let [width, height, length] = self.resolution;
        for y in 0..height - 1 {
            for z in 0..length - 1 {
                let row = z + length * y;
                let mut bits = self.rows[row as usize] & ((1 << (width - 1)) - 1);
                while bits != 0 {
                    let x = bits.trailing_zeros();
                    bits &= bits - 1;
                    visit([x, y, z], grid.corners((x + width * row) as usize));
                }
            }
        }
    }
}

/// Changes `after` as little as it can until every cell is sound, as those of `before` are.
pub(super) fn untangle(
    grid: &Grid,
    before: &[[f32; 3]],
    after: &mut [[f32; 3]],
    moved: &mut Cells,
) {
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
/// Those join `moved`, since a retreat will change them too.
fn relax(grid: &Grid, before: &[[f32; 3]], after: &mut [[f32; 3]], moved: &mut Cells) -> bool {
    let (cell, mut suspect) = (grid.cell(), moved.clone());
    for _ in 0..RELAX_PASSES {
        let mut is_sound = true;
        std::mem::replace(&mut suspect, Cells::none(grid)).for_each(grid, |at, nodes| {
            let volume = least_volume(&cell, after, nodes);
            if volume >= PACKED || volume >= SOLID.max(0.7 * least_volume(&cell, before, nodes)) {
                return;
            }
            let step = |after: &[[f32; 3]], node: usize| {
                Vector3::from(after[node]) - Vector3::from(before[node])
            };
            let mean = nodes.iter().map(|&node| step(after, node)).sum::<Vector3<f32>>() / 8.0;
            for node in nodes {
                let step = step(after, node);
                after[node] =
                    OFFSETS.round((Vector3::from(before[node]) + mean.lerp(&step, 0.5)).into());
            }
            for cells in [&mut suspect, &mut *moved] {
                cells.add_round(at, [at[0] + 1, at[1] + 1, at[2] + 1]);
            }
            is_sound = false;
        });
        if is_sound {
            return true;
        }
    }
    false
}

/// The least share of its volume that any cell has left at any corner.
pub(super) fn tightest_cell(grid: &Grid, offsets: &[[f32; 3]]) -> f32 {
    let (mut least, mut all) = (f32::INFINITY, Cells::none(grid));
    all.rows.fill(u64::MAX);
    all.for_each(grid, |_, nodes| {
        least = least.min(least_volume(&grid.cell(), offsets, nodes));
    });
    least
}

/// The smallest Jacobian at a cell's corners. It is negative where the cell is inside out.
#[inline(always)]
fn least_volume(cell: &Vector3<f32>, offsets: &[[f32; 3]], nodes: [usize; 8]) -> f32 {
    let [a, b, c, d, e, f, g, h] = nodes;
    let (near, far) = (Four::gather(offsets, [a, b, c, d]), Four::gather(offsets, [e, f, g, h]));
    let mut z = far - near;
    z.z += f32x4::splat(cell.z);
    least(volumes(near, z, cell).fast_min(volumes(far, z, cell)))
        * (1.0 / (cell.x * cell.y * cell.z))
}

/// The triple product of the edges that meet at each corner of a face.
#[inline(always)]
fn volumes(face: Four, z: Four, cell: &Vector3<f32>) -> f32x4 {
    let ([xx, yx], [xy, yy], [xz, yz]) = (edges(face.x), edges(face.y), edges(face.z));
    let (xx, yy) = (xx + cell.x, yy + cell.y);
    (xy * yz - xz * yy) * z.x + (xz * yx - xx * yz) * z.y + (xx * yy - xy * yx) * z.z
}

/// How one coordinate changes along the X edge and the Y edge of each corner.
#[inline(always)]
fn edges(corners: f32x4) -> [f32x4; 2] {
    let [a, b, c, d] = corners.to_array();
    [
        f32x4::from([b, b, d, d]) - f32x4::from([a, a, c, c]),
        f32x4::from([c, d, c, d]) - f32x4::from([a, b, a, b]),
    ]
}

//! A regular grid of nodes over a body.

use crumple_content::Aabb;
use nalgebra::{Point3, Vector3};
use wide::f32x4;

/// Where a body's nodes are when it is undamaged.
///
/// Node (x, y, z) has the index `x + resolution[0] * (z + resolution[2] * y)`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grid {
    /// The first node is at `bounds.min`, the last at `bounds.max`.
    pub bounds: Aabb,
    /// Nodes along X, Y and Z, from 2 to 64 each.
    pub resolution: [u32; 3],
}

impl Grid {
    /// A grid over `bounds`, which are thickened if they are flat. The resolution is kept in range.
    pub fn new(bounds: Aabb, resolution: [u32; 3]) -> Self {
        let max = bounds.max.sup(&(bounds.min + Vector3::repeat(0.02)));
        Self {
            bounds: Aabb { max, ..bounds },
            resolution: resolution.map(|nodes| nodes.clamp(2, 64)),
        }
    }

    /// Coarsens the grid until a layer has at most `width` nodes and there are at most `height` layers.
    pub fn within_slot(mut self, width: u32, height: u32) -> Self {
        self.resolution[1] = self.resolution[1].min(height.max(2));
        while self.resolution[0] * self.resolution[2] > width.max(4) {
            let [x, _, z] = self.resolution;
            let x_is_finer = x > 2 && (z == 2 || self.cell().x < self.cell().z);
            self.resolution[if x_is_finer { 0 } else { 2 }] -= 1;
        }
        self
    }

    /// The number of nodes.
    pub fn node_count(&self) -> usize {
        self.resolution.iter().product::<u32>() as usize
    }

    /// The size of a cell.
    #[inline]
    pub fn cell(&self) -> Vector3<f32> {
        let [x, y, z] = self.resolution;
        let cells = Vector3::new((x - 1) as f32, (y - 1) as f32, (z - 1) as f32);
        (self.bounds.max - self.bounds.min).component_div(&cells)
    }

    /// How far the index moves for one node along X, Y and Z.
    #[inline]
    pub fn strides(&self) -> [usize; 3] {
        let (x, z) = (self.resolution[0] as usize, self.resolution[2] as usize);
        [1, x * z, x]
    }

    /// Calls `visit` with every node's index, coordinates and place, in index order.
    #[inline]
    pub fn for_each_node(&self, mut visit: impl FnMut(usize, [u32; 3], Point3<f32>)) {
        let (cell, mut index) = (self.cell(), 0);
        for y in 0..self.resolution[1] {
            for z in 0..self.resolution[2] {
                for x in 0..self.resolution[0] {
                    let offset = Vector3::new(x as f32, y as f32, z as f32).component_mul(&cell);
                    visit(index, [x, y, z], self.bounds.min + offset);
                    index += 1;
                }
            }
        }
    }

    /// Calls `visit` with the index of each node within `radius` of a point, and a weight that
    /// falls from 1 there to just above 0 at the radius. The radius is at least a cell.
    pub(crate) fn for_each_node_near(
        &self,
        center: Point3<f32>,
        radius: f32,
        mut visit: impl FnMut(usize, f32),
    ) {
        let (cell, strides) = (self.cell(), self.strides());
        let radius = radius.max(1.2 * cell.max());
        let center = center - self.bounds.min;
        let [xs, ys, zs] = [0, 1, 2].map(|axis| {
            let node = |at: f32| ((center[axis] + at) / cell[axis]) as usize;
            node(-radius)..(node(radius) + 1).min(self.resolution[axis] as usize)
        });
        for y in ys {
            for z in zs.clone() {
                for x in xs.clone() {
                    let place = Vector3::new(x as f32, y as f32, z as f32).component_mul(&cell);
                    let weight = 1.0 - (place - center).norm_squared() / (radius * radius);
                    if weight > 1e-3 {
                        visit(x + y * strides[1] + z * strides[2], weight);
                    }
                }
            }
        }
    }

    /// The nearest point within the bounds.
    pub fn clamp(&self, point: Point3<f32>) -> Point3<f32> {
        point.sup(&self.bounds.min).inf(&self.bounds.max)
    }

    /// The nodes of the cell whose first node is `first`. Bits 0, 1 and 2 of a corner's place
    /// in the list say that it is on the +X, +Y and +Z side.
    #[inline]
    pub(crate) fn corners(&self, first: usize) -> [usize; 8] {
        let [x, y, z] = self.strides();
        let far = first + z;
        [first, first + x, first + y, first + x + y, far, far + x, far + y, far + x + y]
    }

    /// The part of it that holds some bounds, with a further node on each side for the slopes.
    pub(crate) fn around(&self, bounds: &Aabb) -> Self {
        let (cell, last) =
            (self.cell(), Vector3::from(self.resolution).cast::<f32>().add_scalar(-1.0));
        let node = |point: Point3<f32>| (self.clamp(point) - self.bounds.min).component_div(&cell);
        let low = node(bounds.min).map(|at| (at.floor() - 1.0).max(0.0));
        let high = node(bounds.max).map(|at| at.ceil() + 1.0).inf(&last);
        let [min, max] = [low, high].map(|node| self.bounds.min + node.component_mul(&cell));
        Self { bounds: Aabb { min, max }, resolution: (high - low).map(|it| it as u32 + 1).into() }
    }
}

/// Finds the cells of a grid, with no division.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Locator {
    origin: f32x4,
    cells_per_metre: f32x4,
    cells: f32x4,
    strides: [usize; 3],
}

impl Locator {
    pub fn new(grid: &Grid) -> Self {
        let cells = Vector3::from(grid.resolution).map(|nodes| (nodes - 1) as f32);
        Self {
            origin: lanes(grid.bounds.min.into()),
            cells_per_metre: lanes(cells.component_div(&grid.bounds.size()).into()),
            cells: lanes(cells.into()),
            strides: grid.strides(),
        }
    }

    /// Interpolates node values trilinearly, as the vertex shader does.
    #[inline]
    pub fn sample(&self, point: Point3<f32>, value: impl Fn(usize) -> f32x4) -> f32x4 {
        let at = (lanes(point.into()) - self.origin) * self.cells_per_metre;
        let at = at.max(f32x4::ZERO).fast_min(self.cells);
        let cell = at.fast_min(self.cells - 1.0).fast_trunc_int();
        let ([x, y, z, _], [_, up, ahead]) = (cell.to_array(), self.strides);
        let first = x as usize + y as usize * up + z as usize * ahead;
        let corner = |it: usize| value(first + (it & 1) + (it >> 1 & 1) * up + (it >> 2) * ahead);
        let [x, y, z, _] = (at - cell.round_float()).to_array();
        blend(corner, [x, y, z])
    }
}

#[inline(always)]
pub(crate) fn lanes([x, y, z]: [f32; 3]) -> f32x4 {
    f32x4::from_array([x, y, z, 0.0])
}

#[inline(always)]
pub(crate) fn vector(lanes: f32x4) -> Vector3<f32> {
    let [x, y, z, _] = lanes.to_array();
    Vector3::new(x, y, z)
}

/// Blends eight corners, ordered as [`Grid::corners`] gives them.
#[inline]
pub(crate) fn trilinear(corner: impl Fn(usize) -> Vector3<f32>, at: Vector3<f32>) -> Vector3<f32> {
    vector(blend(|index| lanes(corner(index).into()), at.into()))
}

#[inline(always)]
fn blend(corner: impl Fn(usize) -> f32x4, [x, y, z]: [f32; 3]) -> f32x4 {
    let mix = |from: f32x4, to: f32x4, share: f32| from + (to - from) * share;
    let near = mix(mix(corner(0), corner(1), x), mix(corner(2), corner(3), x), y);
    mix(near, mix(mix(corner(4), corner(5), x), mix(corner(6), corner(7), x), y), z)
}

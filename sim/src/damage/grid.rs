//! A regular grid of nodes over a body, and values kept node for node.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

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

    /// Interpolates node values trilinearly, as the vertex shader does.
    pub(crate) fn sample(&self, values: &[[f32; 3]], point: Point3<f32>) -> Vector3<f32> {
        let (corners, within) = self.locate(point);
        trilinear(|corner| values[corners[corner]].into(), within)
    }

    /// The corners of the cell that a point is in, and its place there from 0 to 1.
    #[inline]
    pub(crate) fn locate(&self, point: Point3<f32>) -> ([usize; 8], Vector3<f32>) {
        let mut within = (self.clamp(point) - self.bounds.min).component_div(&self.cell());
        let mut first = 0;
        for (axis, stride) in self.strides().into_iter().enumerate() {
            let cell = (within[axis] as u32).min(self.resolution[axis] - 2);
            within[axis] -= cell as f32;
            first += cell as usize * stride;
        }
        (self.corners(first), within)
    }
}

/// Blends eight corners, ordered as [`Grid::corners`] gives them.
#[inline]
pub(crate) fn trilinear(corner: impl Fn(usize) -> Vector3<f32>, at: Vector3<f32>) -> Vector3<f32> {
    let lanes = |index: usize| f32x4::from_array(corner(index).push(0.0).into());
    let mix = |from: f32x4, to: f32x4, share: f32| from + (to - from) * share;
    let edge = |low: usize| mix(lanes(low), lanes(low + 1), at.x);
    let [x, y, z, _] =
        mix(mix(edge(0), edge(2), at.y), mix(edge(4), edge(6), at.y), at.z).to_array();
    Vector3::new(x, y, z)
}

/// One value for each node of a [`Grid`]. It takes no memory until written, and clones share it.
#[derive(Clone, Debug, Default)]
pub struct Nodes<T> {
    values: Option<Arc<Vec<T>>>,
    version: u64,
}

impl<T: Clone + Default> Nodes<T> {
    /// The values, or `None` while all are zero.
    pub fn values(&self) -> Option<&[T]> {
        self.values.as_ref().map(|values| values.as_slice())
    }

    /// Rises with every change. No two sets of values share one, even across saves and copies.
    pub fn version(&self) -> u64 {
        self.version
    }

    /// The memory that the values take.
    pub fn bytes(&self) -> usize {
        self.values().map_or(0, size_of_val)
    }

    pub(crate) fn edit(&mut self, grid: &Grid) -> &mut [T] {
        self.version = next_version();
        let zeros = || Arc::new(vec![T::default(); grid.node_count()]);
        Arc::make_mut(self.values.get_or_insert_with(zeros)).as_mut_slice()
    }

    /// Takes the values of the nodes that these replace, if `fits`.
    pub(crate) fn succeed(&mut self, old: &Self, fits: bool) {
        *self = Self { values: old.values.clone().filter(|_| fits), version: next_version() };
    }

    pub(crate) fn clear(&mut self) {
        self.version = next_version();
        self.values = None;
    }
}

fn next_version() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

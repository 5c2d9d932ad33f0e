//! Values kept node for node.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::{Grid, SHARES};

/// How a node stores `N` numbers.
pub(crate) trait Node<const N: usize>: Copy + Default {
    fn of(numbers: [f32; N]) -> Self;
    fn numbers(self) -> [f32; N];
}

/// An offset.
impl Node<3> for [f32; 3] {
    fn of(numbers: [f32; 3]) -> Self {
        numbers
    }

    fn numbers(self) -> [f32; 3] {
        self
    }
}

/// A scratch.
impl Node<2> for [u8; 2] {
    #[inline]
    fn of(numbers: [f32; 2]) -> Self {
        SHARES.round(numbers).map(|share| (share * 255.0 + 0.5) as u8)
    }

    #[inline]
    fn numbers(self) -> [f32; 2] {
        SHARES.round(self.map(|steps| f32::from(steps) * (1.0 / 255.0)))
    }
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

    /// The values of a [part](Grid::around) of the grid `whole`.
    pub(crate) fn cropped(&self, whole: &Grid, part: &Grid) -> Self {
        let first = (part.bounds.min - whole.bounds.min).component_div(&whole.cell());
        let crop = |values: &[T]| {
            let mut kept = Vec::with_capacity(part.node_count());
            part.for_each_node(|_, at, _| {
                let step = |axis: usize| {
                    let node = (first[axis] + 0.5) as u32 + at[axis];
                    node.min(whole.resolution[axis] - 1) as usize * whole.strides()[axis]
                };
                kept.push(values[step(0) + step(1) + step(2)].clone());
            });
            Arc::new(kept)
        };
        Self { values: self.values().map(crop), version: next_version() }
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

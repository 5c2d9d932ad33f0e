//! Where on a body each tyre throws dirt: into its arch, along the sill, and round the tail.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use crumple_content::rig::Wheel;
use nalgebra::Point3;
use wide::f32x4;

use crate::Grid;

/// What reaches the tail from one tyre, drawn in by the body's wake.
const WAKE: f32 = 0.2;
/// What reaches everywhere from one tyre, as mist.
const MIST: f32 = 0.05;
/// The distance behind a tyre over which its spray thins to a third, in metres.
const THROW: f32 = 1.7;

/// How much of each channel reaches each node from each tyre. Bodies of one shape can share it.
#[derive(Debug)]
pub struct Spray {
    grid: Grid,
    wheels: Vec<Wheel>,
    /// For each wheel, rolling forwards and backwards. Each is made when first needed.
    exposures: Vec<[OnceLock<Vec<f32x4>>; 2]>,
}

impl Spray {
    /// The spray of these wheels over this grid.
    pub fn new(grid: Grid, wheels: &[Wheel]) -> Self {
        let exposures = wheels.iter().map(|_| Default::default()).collect();
        Self { grid, wheels: wheels.to_vec(), exposures }
    }

    /// The grid that it was made for.
    pub fn grid(&self) -> Grid {
        self.grid
    }

    pub(super) fn hubs(&self) -> impl Iterator<Item = Point3<f32>> {
        self.wheels.iter().map(|wheel| wheel.center.into())
    }

    pub(super) fn exposure(&self, wheel: usize, is_reversing: bool) -> &[f32x4] {
        self.exposures[wheel][usize::from(is_reversing)].get_or_init(|| {
            let mut nodes = Vec::with_capacity(self.grid.node_count());
            self.grid.for_each_node(|_, _, place| {
                nodes.push(self.reaching(place, &self.wheels[wheel], is_reversing));
            });
            nodes
        })
    }

    fn reaching(&self, place: Point3<f32>, wheel: &Wheel, is_reversing: bool) -> f32x4 {
        let bounds = self.grid.bounds;
        let (heading, tail) = if is_reversing { (-1.0, bounds.max.z) } else { (1.0, bounds.min.z) };
        let from_hub = place - Point3::from(wheel.center);
        let behind = -from_hub.z * heading;
        let height = (place.y - bounds.min.y) / bounds.size().y;

        let arch = falling(from_hub.yz().norm() - wheel.radius, 0.0, 0.45);
        let over_spray = from_hub.y - 0.18 * behind;
        let sill = falling(-behind, -0.2, 0.1)
            * falling(over_spray, -0.1, 0.55)
            * (-behind.max(0.0) / THROW).exp();
        let thrown = arch.max(sill) * falling(from_hub.x.abs(), wheel.width, wheel.width + 0.5);
        let wake = WAKE * falling((place.z - tail).abs(), 0.15, 0.9) * (1.0 - 0.6 * height);
        let mist = MIST * (1.3 - 0.8 * height);
        f32x4::from_array([
            0.5 * thrown + wake + 1.6 * mist,
            thrown + 0.8 * wake * (1.0 - 0.5 * height),
            thrown + wake + mist,
            thrown + wake + 2.5 * mist,
        ])
        .min(f32x4::ONE)
    }
}

/// The sprays that a design's bodies use: one, unless the atlas's slots have been resized.
#[derive(Default)]
pub(crate) struct Sprays(Mutex<Vec<Arc<Spray>>>);

impl Sprays {
    pub fn get(&self, grid: Grid, wheels: &[Wheel]) -> Arc<Spray> {
        let mut made = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        made.iter().find(|spray| spray.grid() == grid).cloned().unwrap_or_else(|| {
            made.push(Arc::new(Spray::new(grid, wheels)));
            made[made.len() - 1].clone()
        })
    }
}

/// 1 up to `start`, and 0 from `end`.
fn falling(value: f32, start: f32, end: f32) -> f32 {
    ((end - value) / (end - start)).clamp(0.0, 1.0)
}

//! Collision that follows dents: a rig's blocks are cut smaller wherever the lattice bends them.

mod block;
mod boxes;
mod contacts;
mod dispatcher;
mod shape;

use std::sync::{Arc, OnceLock};

use crumple_console::settings;
use crumple_content::rig::{Block, Rig};
use nalgebra::{Point3, Vector3};
use rapier3d::prelude::{Pose, Shape, SharedShape};

pub(crate) use dispatcher::Dispatcher;
pub(crate) use shape::Hull;

use crate::damage::trilinear;
use crate::physics::{convex, from_glam, to_glam};
use crate::{Damage, Design};

settings! {
    /// How collision follows dents.
    pub struct CollisionSettings {
        /// Whether collision follows dents and torn parts, for bodies spawned afterwards. Off wins over a deform profile.
        "Crushform.Collision.Deform" => deform: bool = true, sim();
        /// 1: collision is rebuilt on a worker, and lands before the next step. 0 or less: in the step of the hit. More reads as 1.
        "Crushform.Collision.DeferFrames" => defer_frames: i32 = 1, unit("frames"), sim();
        /// How far a body must have been dented since the last build for its collision to be built again.
        "Crushform.Collision.RebuildDistance" => rebuild_distance: f32 = 2.0, range(0.0, 1000.0), unit("cm"), sim();
        /// The shortest pause between two builds of one body's collision. A dent that comes sooner waits.
        "Crushform.Collision.RebuildPause" => rebuild_pause: f32 = 0.5, range(0.0, 60.0), unit("s"), sim();
        /// A block is cut where its dented surface strays further than this from what its corners describe.
        "Crushform.Collision.BlockTolerance" => block_tolerance: f32 = 1.5, range(0.0, 1000.0), unit("cm"), sim();
        /// The most blocks that one body is cut into. At or below the rig's own number, none is cut.
        "Crushform.Collision.MaxBlocks" => max_blocks: u32 = 96, range(1.0, 1024.0), unit("blocks"), sim();
    }
}

impl CollisionSettings {
    pub(crate) fn defers(&self) -> bool {
        self.defer_frames > 0
    }
}

/// No block is cut smaller than this many lattice cells: finer than that are only creases.
const CELLS_PER_BLOCK: f32 = 2.0;

/// A build of one body's collision. Its inputs are fixed, so whichever thread gets to it first
/// gives the same shape.
pub(crate) struct Build {
    pub design: Arc<Design>,
    pub damage: Damage,
    /// The parts that are missing.
    pub torn: Vec<usize>,
    pub settings: CollisionSettings,
    pub shape: OnceLock<SharedShape>,
}

impl Build {
    /// Builds the shape, or waits for the thread that is doing so.
    pub fn shape(&self) -> &SharedShape {
        self.shape.get_or_init(|| self.cut())
    }

    fn cut(&self) -> SharedShape {
        let rig = self.design.rig();
        let warp = |point| {
            let carve = |point, &part: &usize| self.design.parts[part].carve(point, &rig.bounds);
            self.damage.deform(self.torn.iter().fold(point, carve))
        };
        let spacing = CELLS_PER_BLOCK * self.damage.grid().cell().max();
        let sampled: Vec<_> =
            rig.collision.iter().map(|block| Sampled::new(block, spacing, warp)).collect();
        let mut pieces: Vec<Piece> =
            sampled.iter().map(|block| block.piece([0; 3], block.steps)).collect();
        let tolerance = self.settings.block_tolerance / 100.0;
        while pieces.len() < self.settings.max_blocks as usize {
            let bent = (0..pieces.len()).filter(|&index| pieces[index].error > tolerance);
            let Some(worst) = bent.max_by(|&a, &b| pieces[a].error.total_cmp(&pieces[b].error))
            else {
                break;
            };
            let halves = pieces.swap_remove(worst).split();
            pieces.extend(halves);
        }
        let mut blocks: Vec<_> = pieces.iter().map(Piece::to_block).collect();
        blocks.retain(|block| block.outer != 0);
        Hull::try_from(blocks).map_or_else(|_| self.design.hull.clone(), SharedShape::new)
    }
}

/// The rig's own blocks, which all its bodies share until they are dented.
pub(crate) fn undamaged(rig: &Rig) -> SharedShape {
    let hulls = rig.collision.iter().filter_map(|block| convex(block.corners.map(Point3::from)));
    let mut shapes: Vec<_> = hulls.map(|hull| (Pose::IDENTITY, hull)).collect();
    if shapes.is_empty() {
        let half = rig.bounds.size().map(|side| side.max(0.02) / 2.0);
        let center = Pose::from_translation(to_glam(rig.bounds.center()));
        shapes.push((center, SharedShape::cuboid(half.x, half.y, half.z)));
    }
    SharedShape::compound(shapes)
}

/// The edges of each block of a body's collision.
pub(crate) fn edges(shape: &dyn Shape) -> Vec<Vec<[Point3<f32>; 2]>> {
    if let Some(hull) = shape.as_shape::<Hull>() {
        return hull.edges();
    }
    let blocks = shape.as_compound().into_iter().flat_map(|compound| compound.shapes());
    let edges = blocks.filter_map(|(_, block)| block.as_convex_polyhedron()).map(|hull| {
        let corner = |vertex: u32| from_glam(hull.points()[vertex as usize]).into();
        hull.edges().iter().map(|edge| edge.vertices.map(corner)).collect()
    });
    edges.collect()
}

/// One of a rig's blocks, as a grid of points where they are now.
struct Sampled {
    steps: [usize; 3],
    points: Vec<Vector3<f32>>,
}

/// The box between two points of a [`Sampled`] block.
struct Piece<'a> {
    block: &'a Sampled,
    low: [usize; 3],
    high: [usize; 3],
    /// How far the point that strays most does so, and which it is.
    error: f32,
    worst: [usize; 3],
}

fn each_point(low: [usize; 3], high: [usize; 3]) -> impl Iterator<Item = [usize; 3]> {
    let row = move |z, y| (low[0]..=high[0]).map(move |x| [x, y, z]);
    (low[2]..=high[2]).flat_map(move |z| (low[1]..=high[1]).flat_map(move |y| row(z, y)))
}

/// Where a point lies between two others, from 0 to 1 on each axis.
fn share(at: [usize; 3], low: [usize; 3], high: [usize; 3]) -> Vector3<f32> {
    Vector3::from_fn(|axis, _| (at[axis] - low[axis]) as f32 / (high[axis] - low[axis]) as f32)
}

impl Sampled {
    fn new(block: &Block, spacing: f32, warp: impl Fn(Point3<f32>) -> Point3<f32>) -> Self {
        let corners = block.corners.map(Vector3::from);
        let steps = [1, 2, 4].map(|end| ((corners[end] - corners[0]).norm() / spacing).round());
        let steps = steps.map(|steps| (steps as usize).clamp(1, 32));
        let place = |at| warp(trilinear(|it| corners[it], share(at, [0; 3], steps)).into()).coords;
        Self { steps, points: each_point([0; 3], steps).map(place).collect() }
    }

    fn point(&self, [x, y, z]: [usize; 3]) -> Vector3<f32> {
        self.points[x + (self.steps[0] + 1) * (y + (self.steps[1] + 1) * z)]
    }

    fn piece(&self, low: [usize; 3], high: [usize; 3]) -> Piece<'_> {
        let mut piece = Piece { block: self, low, high, error: 0.0, worst: low };
        let corners = piece.corners();
        for at in
            each_point(low, high).filter(|at| (0..3).any(|i| low[i] < at[i] && at[i] < high[i]))
        {
            let stray = self.point(at) - trilinear(|it| corners[it], share(at, low, high));
            // Only movement through an outer face changes the shape.
            for axis in (0..3).filter(|&axis| at[axis] == 0 || at[axis] == self.steps[axis]) {
                if stray[axis].abs() > piece.error {
                    (piece.error, piece.worst) = (stray[axis].abs(), at);
                }
            }
        }
        piece
    }
}

impl Piece<'_> {
    fn corners(&self) -> [Vector3<f32>; 8] {
        let ends = [self.low, self.high];
        std::array::from_fn(|corner| {
            self.block.point([0, 1, 2].map(|axis| ends[corner >> axis & 1][axis]))
        })
    }

    fn to_block(&self) -> block::Block {
        let is_outer = |face: &usize| match face % 2 {
            0 => self.low[face / 2] == 0,
            _ => self.high[face / 2] == self.block.steps[face / 2],
        };
        let outer = (0..6).filter(is_outer).map(|face| 1 << face).sum();
        block::Block { corners: self.corners().map(Into::into), outer }.right_handed()
    }

    /// Cuts through the point that strays most, across the longest side that it is not an end of.
    fn split(self) -> [Self; 2] {
        let Self { block, low, high, worst, .. } = self;
        let inner = (0..3).filter(|&axis| low[axis] < worst[axis] && worst[axis] < high[axis]);
        let axis = inner.max_by_key(|&axis| high[axis] - low[axis]).unwrap_or(0);
        let (mut first_high, mut second_low) = (high, low);
        (first_high[axis], second_low[axis]) = (worst[axis], worst[axis]);
        [block.piece(low, first_high), block.piece(second_low, high)]
    }
}

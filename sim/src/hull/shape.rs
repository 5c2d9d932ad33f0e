//! The collision of a dented body, as a shape that rapier can hold.

use std::sync::OnceLock;

use nalgebra::Point3;
use rapier3d::parry::bounding_volume::{BoundingSphere, BoundingVolume};
use rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy};
use rapier3d::parry::query::details::NormalConstraints;
use rapier3d::parry::query::{PointProjection, PointQuery, RayCast, RayIntersection};
use rapier3d::parry::shape::{CompositeShape, FeatureId, Shape, ShapeType, TypedShape};
use rapier3d::prelude::{Aabb, Capsule, MassProperties, Pose, Ray, Vector};
use serde::{Deserialize, Serialize};

use super::block::{Block, weightless_custom_shape};
use super::boxes::{Boxes, Frame};

/// No corner is further from its body's origin, in metres.
const MAX_REACH: f32 = 10_000.0;
/// What a block adds to a tree, in bytes.
const TREE_BYTES: usize = 84;

/// The blocks of a dented body.
#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "Vec<Block>", into = "Vec<Block>")]
pub(crate) struct Hull {
    pub(super) blocks: Vec<Block>,
    pub(super) boxes: Boxes,
    pub(super) bounds: Aabb,
    core: Capsule,
    /// Only parry's own queries need one.
    tree: OnceLock<Bvh>,
}

impl Hull {
    pub(super) fn new(blocks: Vec<Block>) -> Self {
        let boxes: Vec<Aabb> = blocks.iter().map(Block::bounds).collect();
        let bounds = boxes.iter().fold(Aabb::new_invalid(), |all, it| all.merged(it));
        let (center, half) = (bounds.center(), bounds.half_extents());
        let radius = half.min_element() / 2.0;
        let spine = Vector::AXES[half.max_position()] * (half.max_element() - radius);
        let core = Capsule::new(center - spine, center + spine, radius);
        Self { blocks, boxes: Boxes::new(&boxes), bounds, core, tree: OnceLock::new() }
    }

    /// The edges of each block.
    pub fn edges(&self) -> Vec<Vec<[Point3<f32>; 2]>> {
        let edges = |block: &Block| block.edges().map(|ends| ends.map(Point3::from)).collect();
        self.blocks.iter().map(edges).collect()
    }

    /// The most memory that it takes.
    pub fn bytes(&self) -> usize {
        self.blocks.len() * (size_of::<Block>() + size_of::<Aabb>() + TREE_BYTES)
    }
}

impl From<Hull> for Vec<Block> {
    fn from(hull: Hull) -> Self {
        hull.blocks
    }
}

impl TryFrom<Vec<Block>> for Hull {
    type Error = &'static str;

    fn try_from(blocks: Vec<Block>) -> Result<Self, Self::Error> {
        let mut numbers = blocks.iter().flat_map(|block| block.corners.as_flattened());
        let is_sane = !blocks.is_empty() && numbers.all(|it| it.abs() < MAX_REACH);
        is_sane.then(|| Self::new(blocks)).ok_or("it holds an impossible hull")
    }
}

impl RayCast for Hull {
    fn cast_local_ray_and_get_normal(
        &self,
        ray: &Ray,
        limit: f32,
        solid: bool,
    ) -> Option<RayIntersection> {
        let mut span = Aabb::from_points([ray.origin, ray.point_at(limit.min(MAX_REACH))]);
        span = span.intersection(&self.bounds)?;
        let mut nearest: Option<RayIntersection> = None;
        self.boxes.meeting(&span, &Frame::IDENTITY, |index| {
            let limit = nearest.map_or(limit, |hit| hit.time_of_impact);
            nearest =
                self.blocks[index].cast_local_ray_and_get_normal(ray, limit, solid).or(nearest);
        });
        nearest
    }
}

impl PointQuery for Hull {
    fn project_local_point(&self, point: Vector, solid: bool) -> PointProjection {
        let miss = |it: &PointProjection| it.point.distance_squared(point);
        let all = self.blocks.iter().map(|block| block.project_local_point(point, solid));
        all.min_by(|a, b| miss(a).total_cmp(&miss(b))).unwrap_or_default()
    }

    fn project_local_point_and_get_feature(&self, point: Vector) -> (PointProjection, FeatureId) {
        (self.project_local_point(point, false), FeatureId::Unknown)
    }
}

impl CompositeShape for Hull {
    fn map_part_at(
        &self,
        index: u32,
        visit: &mut dyn FnMut(Option<&Pose>, &dyn Shape, Option<&dyn NormalConstraints>),
    ) {
        if let Some(block) = self.blocks.get(index as usize) {
            visit(None, block, None);
        }
    }

    fn bvh(&self) -> &Bvh {
        self.tree.get_or_init(|| {
            Bvh::from_iter(
                BvhBuildStrategy::Binned,
                self.blocks.iter().map(Block::bounds).enumerate(),
            )
        })
    }
}

impl Shape for Hull {
    weightless_custom_shape!();

    fn compute_local_aabb(&self) -> Aabb {
        self.bounds
    }

    /// Rapier sweeps and serialises only shapes of its own. A capsule down the middle keeps a fast
    /// body from passing through scenery, and holds the hull's place in a snapshot.
    fn as_typed_shape(&self) -> TypedShape<'_> {
        TypedShape::Capsule(&self.core)
    }

    fn as_composite_shape(&self) -> Option<&(dyn CompositeShape + Sync)> {
        Some(self)
    }
}

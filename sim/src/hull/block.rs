//! A convex block with eight corners. Unlike a general hull, it costs nothing to build.

use rapier3d::parry::bounding_volume::BoundingSphere;
use rapier3d::parry::query::details::local_point_projection_on_support_map;
use rapier3d::parry::query::gjk::VoronoiSimplex;
use rapier3d::parry::query::{PointProjection, PointQuery, RayCast, RayIntersection};
use rapier3d::parry::shape::{
    FeatureId, PackedFeatureId, PolygonalFeature, PolygonalFeatureMap, Shape, ShapeType,
    SupportMap, TypedShape,
};
use rapier3d::prelude::{Aabb, MassProperties, Ray, Vector};
use serde::{Deserialize, Serialize};

use crate::four::{Four, least};

/// The corners round each face: -X, +X, -Y, +Y, -Z and +Z.
const FACES: [[usize; 4]; 6] =
    [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Block {
    /// Bits 0, 1 and 2 of a corner's index put it on the +X, +Y and +Z side.
    pub corners: [[f32; 3]; 8],
    /// A bit for each face that no other block was cut from.
    pub outer: u8,
}

impl Block {
    #[inline]
    fn corner(&self, index: usize) -> Vector {
        Vector::from_array(self.corners[index])
    }

    pub fn bounds(&self) -> Aabb {
        let mut bounds = Aabb::new_invalid();
        (0..8).for_each(|corner| bounds.take_point(self.corner(corner)));
        bounds
    }

    #[inline(always)]
    pub fn face(&self, face: usize) -> [Vector; 4] {
        let [a, b, c, d] = FACES[face];
        [self.corner(a), self.corner(b), self.corner(c), self.corner(d)]
    }

    /// The mean normal of each face, which a dent may have twisted.
    pub fn normals(&self) -> [Vector; 6] {
        let mut normals =
            [Vector::NEG_X, Vector::X, Vector::NEG_Y, Vector::Y, Vector::NEG_Z, Vector::Z];
        for (face, normal) in normals.iter_mut().enumerate() {
            let [a, b, c, d] = self.face(face);
            *normal = (c - a).cross(d - b).normalize_or(*normal);
        }
        normals
    }

    /// The same block with its corners in order, since a rig file may list them mirrored.
    pub fn right_handed(self) -> Self {
        let middle = |face: usize| self.face(face).into_iter().sum::<Vector>();
        let [x, y, z] = [0, 2, 4].map(|low| middle(low + 1) - middle(low));
        if x.cross(y).dot(z) >= 0.0 {
            return self;
        }
        let outer = self.outer & !3 | (self.outer & 1) << 1 | self.outer >> 1 & 1;
        Self { corners: std::array::from_fn(|corner| self.corners[corner ^ 1]), outer }
    }

    pub fn edges(&self) -> impl Iterator<Item = [[f32; 3]; 2]> {
        let ends = (0..8).flat_map(|low| [1, 2, 4].map(|axis| [low, low | axis]));
        ends.filter(|[low, high]| low != high).map(|ends| ends.map(|end| self.corners[end]))
    }
}

/// A block with the planes that bound it.
pub(super) struct Faceted {
    pub block: Block,
    pub normals: [Vector; 6],
    /// How far the block reaches along each normal.
    pub reaches: [f32; 6],
    lanes: [Four; 2],
}

impl Faceted {
    pub fn new(block: Block) -> Self {
        let lanes = [
            Four::gather(&block.corners, [0, 1, 2, 3]),
            Four::gather(&block.corners, [4, 5, 6, 7]),
        ];
        let mut faceted = Self { normals: block.normals(), reaches: [0.0; 6], block, lanes };
        for face in 0..6 {
            faceted.reaches[face] = -faceted.nearest(-faceted.normals[face]);
        }
        faceted
    }

    /// Where the block begins along a direction.
    #[inline(always)]
    pub fn nearest(&self, direction: Vector) -> f32 {
        let direction = Four::splat(direction);
        least(self.lanes[0].dot(direction).fast_min(self.lanes[1].dot(direction)))
    }
}

/// The face that looks most nearly in a direction.
pub(super) fn facing(normals: &[Vector; 6], direction: Vector) -> usize {
    index_of_greatest(6, |face| normals[face].dot(direction))
}

#[inline(always)]
fn index_of_greatest(count: usize, value: impl Fn(usize) -> f32) -> usize {
    let mut best = (0, value(0));
    for index in 1..count {
        let value = value(index);
        if value > best.1 {
            best = (index, value);
        }
    }
    best.0
}

impl SupportMap for Block {
    fn local_support_point(&self, direction: Vector) -> Vector {
        self.corner(index_of_greatest(8, |corner| self.corner(corner).dot(direction)))
    }
}

impl PolygonalFeatureMap for Block {
    fn local_support_feature(&self, direction: Vector, feature: &mut PolygonalFeature) {
        let face = facing(&self.normals(), direction);
        *feature = PolygonalFeature {
            vertices: self.face(face),
            vids: FACES[face].map(|corner| PackedFeatureId::vertex(corner as u32)),
            eids: [0, 1, 2, 3].map(|side| PackedFeatureId::edge(4 * face as u32 + side)),
            fid: PackedFeatureId::face(face as u32),
            num_vertices: 4,
        };
    }
}

impl RayCast for Block {
    fn cast_local_ray_and_get_normal(
        &self,
        ray: &Ray,
        limit: f32,
        _solid: bool,
    ) -> Option<RayIntersection> {
        let Faceted { normals, reaches, .. } = Faceted::new(*self);
        let (mut entry, mut exit, mut entered) = (0.0, limit, Vector::ZERO);
        for (normal, reach) in normals.into_iter().zip(reaches) {
            let (outside, rate) = (normal.dot(ray.origin) - reach, normal.dot(ray.dir));
            if rate > 0.0 {
                exit = exit.min(-outside / rate);
            } else if outside > -rate * entry {
                (entry, entered) = (outside / rate.abs(), normal);
            }
        }
        (entry <= exit).then(|| RayIntersection::new(entry, entered, FeatureId::Unknown))
    }
}

impl PointQuery for Block {
    fn project_local_point(&self, point: Vector, solid: bool) -> PointProjection {
        local_point_projection_on_support_map(self, &mut VoronoiSimplex::new(), point, solid)
    }

    fn project_local_point_and_get_feature(&self, point: Vector) -> (PointProjection, FeatureId) {
        (self.project_local_point(point, false), FeatureId::Unknown)
    }
}

/// What blocks and hulls tell rapier alike. They weigh nothing, since a rig gives the mass.
macro_rules! weightless_custom_shape {
    () => {
        fn compute_local_bounding_sphere(&self) -> BoundingSphere {
            self.compute_local_aabb().bounding_sphere()
        }

        fn clone_dyn(&self) -> Box<dyn Shape> {
            Box::new(self.clone())
        }

        fn scale_dyn(&self, _: Vector, _: u32) -> Option<Box<dyn Shape>> {
            None
        }

        fn mass_properties(&self, _density: f32) -> MassProperties {
            let local_com = self.compute_local_aabb().center();
            MassProperties { local_com, ..MassProperties::default() }
        }

        fn shape_type(&self) -> ShapeType {
            ShapeType::Custom
        }

        fn ccd_thickness(&self) -> f32 {
            self.compute_local_aabb().half_extents().min_element() / 2.0
        }

        fn ccd_angular_thickness(&self) -> f32 {
            std::f32::consts::FRAC_PI_4
        }
    };
}
pub(super) use weightless_custom_shape;

impl Shape for Block {
    weightless_custom_shape!();

    fn compute_local_aabb(&self) -> Aabb {
        self.bounds()
    }

    fn as_typed_shape(&self) -> TypedShape<'_> {
        TypedShape::Custom(self)
    }

    fn is_convex(&self) -> bool {
        true
    }

    fn as_support_map(&self) -> Option<&dyn SupportMap> {
        Some(self)
    }

    fn as_polygonal_feature_map(&self) -> Option<(&dyn PolygonalFeatureMap, f32)> {
        Some((self, 0.0))
    }
}

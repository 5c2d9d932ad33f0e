//! The boundary with rapier, whose vectors are glam's.

mod snapshot;

use std::ops::{Deref, DerefMut};

use nalgebra::{Isometry3, Point3, Quaternion, UnitQuaternion, Vector3};
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::parry::query;
use rapier3d::parry::transformation::try_convex_hull;
use rapier3d::prelude::{
    Aabb, ActiveHooks, Collider, ColliderBuilder, Group, InteractionGroups, InteractionTestMode,
    PairFilterContext, PhysicsHooks, PhysicsWorld, Pose, QueryFilter, RayIntersection, RigidBody,
    Rotation, Shape, SharedShape, SolverFlags, Vector,
};
use serde::{Deserialize, Serialize};

use crate::hull::Dispatcher;
use crate::{BodyId, STEP};

pub const GRAVITY: f32 = 9.81;

/// The ground and whatever stands on it for good.
pub const SCENERY: Group = Group::GROUP_1;
/// Vehicles and props.
pub const BODIES: Group = Group::GROUP_2;
/// Parts that came off.
pub const DEBRIS: Group = Group::GROUP_3;
/// Breakable props that are intact.
pub const PROPS: Group = Group::GROUP_4;

/// A half-line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    /// Where it starts.
    pub origin: Point3<f32>,
    /// Where it heads. The length does not matter.
    pub direction: Vector3<f32>,
}

impl From<Ray> for rapier3d::prelude::Ray {
    fn from(ray: Ray) -> Self {
        Self::new(to_glam(ray.origin), to_glam(ray.direction))
    }
}

/// Where a ray met something.
pub struct Probe {
    /// In lengths of the ray's direction.
    pub distance: f32,
    /// Zero if the ray started inside.
    pub normal: Vector3<f32>,
    /// The velocity of the thing there.
    pub velocity: Vector3<f32>,
    /// Which of the scenery's solids it is, if it is one.
    pub solid: Option<usize>,
}

/// Where a rigid body is and how it moves.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Motion {
    pub pose: Isometry3<f32>,
    pub center_of_mass: Point3<f32>,
    pub velocity: Vector3<f32>,
    pub spin: Vector3<f32>,
}

impl Motion {
    pub fn of(body: &RigidBody) -> Self {
        Self {
            pose: from_pose(body.position()),
            center_of_mass: from_glam(body.center_of_mass()).into(),
            velocity: from_glam(body.linvel()),
            spin: from_glam(body.angvel()),
        }
    }

    pub fn velocity_at(&self, point: Point3<f32>) -> Vector3<f32> {
        self.velocity + self.spin.cross(&(point - self.center_of_mass))
    }
}

/// A rapier world that can be copied.
#[derive(Serialize, Deserialize)]
pub struct Physics(PhysicsWorld);

impl Default for Physics {
    fn default() -> Self {
        let mut world = PhysicsWorld { gravity: Vector::NEG_Y * GRAVITY, ..PhysicsWorld::new() };
        world.integration_parameters.dt = STEP;
        world.narrow_phase.set_query_dispatcher(Dispatcher);
        Self(world)
    }
}

impl Clone for Physics {
    fn clone(&self) -> Self {
        // The pipelines hold only scratch memory, and no multibody or soft body is ever made.
        Self(PhysicsWorld {
            islands: self.islands.clone(),
            broad_phase: self.broad_phase.clone(),
            narrow_phase: self.narrow_phase.clone(),
            bodies: self.bodies.clone(),
            colliders: self.colliders.clone(),
            impulse_joints: self.impulse_joints.clone(),
            ccd_solver: self.ccd_solver.clone(),
            ..Self::default().0
        })
    }
}

impl Deref for Physics {
    type Target = PhysicsWorld;

    fn deref(&self) -> &PhysicsWorld {
        &self.0
    }
}

impl DerefMut for Physics {
    fn deref_mut(&mut self) -> &mut PhysicsWorld {
        &mut self.0
    }
}

/// The floor has no bounds, so the broad phase pairs it with everything. This spares each block
/// of a car that is up on its wheels from being tested against it.
struct NearFloor;

impl PhysicsHooks for NearFloor {
    fn filter_contact_pair(&self, pair: &PairFilterContext) -> Option<SolverFlags> {
        const MARGIN: f32 = 0.03;
        let [floor, other] = match pair.rigid_body1 {
            None => [pair.collider1, pair.collider2],
            Some(_) => [pair.collider2, pair.collider1],
        };
        let (floor, other) = (&pair.colliders[floor], &pair.colliders[other]);
        let (body, bounds) = (&pair.bodies[other.parent()?], other.compute_aabb());
        let tipping = body.angvel().with_y(0.0).length() * bounds.extents().length();
        let fall = (tipping - body.linvel().y).max(0.0) * STEP;
        (bounds.mins.y - fall < floor.translation().y + MARGIN).then(SolverFlags::default)
    }
}

/// A level floor at a height, with nothing below it.
pub fn floor(height: f32) -> ColliderBuilder {
    ColliderBuilder::new(SharedShape::halfspace(Vector::Y))
        .translation(Vector::Y * height)
        .active_hooks(ActiveHooks::FILTER_CONTACT_PAIRS)
}

impl Physics {
    /// Moves time on by [`STEP`].
    pub fn step(&mut self) {
        self.0.step_with_events(&NearFloor, &());
    }

    /// Lets queries see new colliders, without moving time.
    pub fn refresh(&mut self) {
        self.integration_parameters.dt = 0.0;
        self.step();
        self.integration_parameters.dt = STEP;
    }

    /// The first scenery along a ray.
    pub fn probe(&self, ray: Ray) -> Option<Probe> {
        let (collider, hit) =
            self.cast_ray_and_get_normal(&ray.into(), f32::MAX, true, only(SCENERY))?;
        Some(self.probed(ray, &self.colliders[collider], hit))
    }

    fn probed(&self, ray: Ray, collider: &Collider, hit: RayIntersection) -> Probe {
        let point = to_glam(ray.origin + ray.direction * hit.time_of_impact);
        let velocity = collider.parent().map(|it| self.bodies[it].velocity_at_point(point));
        Probe {
            distance: hit.time_of_impact,
            normal: from_glam(hit.normal),
            velocity: from_glam(velocity.unwrap_or_default()),
            solid: (collider.user_data as usize).checked_sub(1).filter(|_| velocity.is_none()),
        }
    }

    /// The things that pass a filter and may be within some bounds.
    pub fn surroundings(
        &self,
        bounds: &crumple_content::Aabb,
        world_from_bounds: &Isometry3<f32>,
        filter: QueryFilter,
    ) -> Surroundings<'_> {
        let bounds = Aabb::new(to_glam(bounds.min), to_glam(bounds.max));
        let all = self.query_pipeline_with_filter(filter);
        let near =
            all.intersect_aabb_conservative(bounds.transform_by(&to_pose(world_from_bounds)));
        Surroundings {
            physics: self,
            near: near.map(|(handle, _)| &self.colliders[handle]).collect(),
        }
    }
}

/// What is near a body, found once for several rays.
pub struct Surroundings<'a> {
    physics: &'a Physics,
    near: Vec<&'a Collider>,
}

impl Surroundings<'_> {
    /// Whether a shape at a pose overlaps any of it.
    pub fn meets(&self, shape: &dyn Shape, pose: &Isometry3<f32>) -> bool {
        let pose = to_pose(pose);
        let bounds = shape.compute_aabb(&pose);
        self.near.iter().any(|other| {
            // A collider follows a body that has been moved only with the next step.
            let carried = other.parent().zip(other.position_wrt_parent());
            let place = carried.map(|(body, offset)| self.physics.bodies[body].position() * offset);
            let place = place.unwrap_or(*other.position());
            // GJK cannot tell a few centimetres from none above ground that is kilometres wide.
            other.shape().compute_aabb(&place).intersects(&bounds)
                && query::intersection_test(&pose, shape, &place, other.shape())
                    .is_ok_and(|it| it.intersecting)
        })
    }

    /// The first thing within the length of a ray's direction.
    pub fn probe(&self, ray: Ray) -> Option<Probe> {
        let (mut reach, mut first) = (1.0, None);
        for collider in &self.near {
            let (shape, pose) = (collider.shape(), collider.position());
            if let Some(hit) = shape.cast_ray_and_get_normal(pose, &ray.into(), reach, true) {
                (reach, first) = (hit.time_of_impact, Some((collider, hit)));
            }
        }
        first.map(|(collider, hit)| self.physics.probed(ray, collider, hit))
    }
}

pub fn groups(member_of: Group, collides_with: Group) -> InteractionGroups {
    InteractionGroups::new(member_of, collides_with, InteractionTestMode::And)
}

pub fn only(among: Group) -> QueryFilter<'static> {
    QueryFilter::new().groups(groups(Group::ALL, among))
}

/// The vehicle or prop that a collider belongs to.
pub fn body_of(collider: &Collider) -> Option<BodyId> {
    (collider.collision_groups().memberships == BODIES).then_some(BodyId(collider.user_data as u32))
}

/// The convex hull of some points, unless they are too flat to have one.
pub fn convex(points: impl IntoIterator<Item = Point3<f32>>) -> Option<SharedShape> {
    let points: Vec<Vector> = points.into_iter().map(to_glam).collect();
    let (corners, faces) =
        try_convex_hull(&points).ok().filter(|(corners, _)| corners.len() > 3)?;
    SharedShape::convex_mesh(corners, &faces)
}

pub fn to_glam(vector: impl Into<[f32; 3]>) -> Vector {
    Vector::from_array(vector.into())
}

pub fn from_glam(vector: Vector) -> Vector3<f32> {
    vector.to_array().into()
}

pub fn to_pose(pose: &Isometry3<f32>) -> Pose {
    Pose::from_parts(
        to_glam(pose.translation.vector),
        Rotation::from_array(pose.rotation.coords.into()),
    )
}

pub fn from_pose(pose: &Pose) -> Isometry3<f32> {
    let rotation = UnitQuaternion::new_unchecked(Quaternion::from(pose.rotation.to_array()));
    Isometry3::from_parts(from_glam(pose.translation).into(), rotation)
}

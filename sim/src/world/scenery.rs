//! What never moves, and how bodies are set down on it.

use crumple_content::Solid;
use crumple_content::rig::Rig;
use nalgebra::{Isometry3, Point3, Translation3, Vector3};
use rapier3d::prelude::{ColliderBuilder, ColliderHandle, Cuboid, Group, TriMeshFlags};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use crate::physics::{self, Physics, Ray, SCENERY, to_glam};
use crate::wheels::hub;

/// Ground that differs by less than this under a body's wheels, in metres, is level.
const LEVEL: f32 = 0.003;

/// The solids of a world, over a floor that nothing can fall through.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Scenery {
    colliders: Vec<ColliderHandle>,
    floor: f32,
    /// Tells these solids from any others.
    pub hash: u64,
}

impl Scenery {
    /// The height of the floor under everything.
    pub fn floor(&self) -> f32 {
        self.floor
    }

    pub fn replace(&mut self, solids: &[Solid], physics: &mut Physics) {
        for collider in self.colliders.drain(..) {
            physics.remove_collider(collider);
        }
        let numbered = |(solid, number)| Some(collider(solid)?.user_data(number));
        let mut colliders: Vec<ColliderBuilder> =
            solids.iter().zip(1..).filter_map(numbered).collect();
        let bottoms = colliders.iter().map(|it| it.shape.compute_aabb(&it.position).mins.y);
        self.floor = bottoms.fold(0.0, f32::min);
        colliders.push(physics::floor(self.floor));
        for collider in colliders {
            let collider =
                collider.friction(0.6).collision_groups(physics::groups(SCENERY, Group::ALL));
            self.colliders.push(physics.insert_collider(collider, None));
        }
        self.hash = hash(solids);
        physics.refresh();
    }

    /// The same solids in another physics.
    pub fn copied(&self, from: &Physics, to: &mut Physics) -> Self {
        let copy =
            |&collider: &ColliderHandle| to.insert_collider(from.colliders[collider].clone(), None);
        let copy = Self { colliders: self.colliders.iter().map(copy).collect(), ..*self };
        to.refresh();
        copy
    }

    pub fn colliders(&self) -> impl Iterator<Item = ColliderHandle> {
        self.colliders.iter().copied()
    }

    /// Whether a snapshot's scenery is the `same` one, and is all in that snapshot's physics.
    pub fn fits(&self, same: &Self, physics: &Physics) -> bool {
        (self.hash, self.floor, self.colliders.len())
            == (same.hash, same.floor, same.colliders.len())
            && self.colliders.iter().all(|&collider| physics.colliders.contains(collider))
    }

    /// Whether a body would stand level at about this height, and clear of every solid.
    pub fn has_room(&self, rig: &Rig, place: Point3<f32>, physics: &Physics) -> bool {
        let (pose, is_level) = self.set_down(rig, place, 0.0, physics);
        is_level && (pose.translation.y - place.y).abs() < 0.3 && is_clear(rig, &pose, physics)
    }

    /// The pose of a body standing at `position`, or beside it if that is clear or level.
    pub fn set_down_clear(
        &self,
        rig: &Rig,
        position: Point3<f32>,
        yaw: f32,
        physics: &Physics,
    ) -> Isometry3<f32> {
        let ways = [Vector3::x(), -Vector3::x(), -Vector3::z(), Vector3::z()];
        let ways = ways.map(|way| Isometry3::rotation(Vector3::y() * yaw) * way);
        let offsets = (0..8).flat_map(|stride| ways.map(|way| way * (0.5 * stride as f32)));
        let places = offsets.map(|offset| self.set_down(rig, position + offset, yaw, physics));
        let best = places.min_by_key(|(pose, is_level)| (!is_clear(rig, pose, physics), !is_level));
        best.expect("there are places").0
    }

    /// The pose of a body standing on the ground at or below `position`, and whether that is level.
    pub fn set_down(
        &self,
        rig: &Rig,
        position: Point3<f32>,
        yaw: f32,
        physics: &Physics,
    ) -> (Isometry3<f32>, bool) {
        let mut pose = Isometry3::new(position.coords, Vector3::y() * yaw);
        let (min, max) = (rig.bounds.min, rig.bounds.max);
        let feet: Vec<[f32; 2]> = match rig.wheels.is_empty() {
            true => vec![[min.x, min.z], [min.x, max.z], [max.x, min.z], [max.x, max.z]],
            false => rig.wheels.iter().map(hub).map(|hub| [hub.x, hub.z]).collect(),
        };
        let ground = |&[x, z]: &[f32; 2]| {
            let ray = Ray { origin: pose * Point3::new(x, max.y, z), direction: -Vector3::y() };
            let hit = physics.probe(ray);
            // Rounding hides the ray's error, so that flat ground gives the same height everywhere.
            let height =
                hit.map_or(self.floor, |hit| ((ray.origin.y - hit.distance) * 1e4).round() / 1e4);
            height.max(self.floor)
        };
        let heights: Vec<f32> = feet.iter().map(ground).collect();
        let highest = heights.iter().copied().fold(self.floor, f32::max);
        pose.translation.y = highest + 0.0;
        (pose, heights.iter().all(|height| highest - height < LEVEL))
    }
}

fn is_clear(rig: &Rig, pose: &Isometry3<f32>, physics: &Physics) -> bool {
    // It is lifted off the ground that it stands on.
    let middle = pose * Translation3::from(rig.bounds.center().coords + Vector3::y() * 0.1);
    let space = Cuboid::new(to_glam(rig.bounds.size() / 2.0));
    let solids = physics.query_pipeline_with_filter(physics::only(SCENERY));
    solids.intersect_shape(physics::to_pose(&middle), &space).next().is_none()
}

/// The surfaces of some solids, for what collides with them outside a world, as particles do.
pub fn triangles_of(solids: &[Solid]) -> Vec<[Point3<f32>; 3]> {
    let triangles = |solid: &Solid| {
        if let Solid::Mesh { points, triangles } = solid {
            return Some(
                triangles.iter().map(|it| it.map(|corner| points[corner as usize])).collect(),
            );
        }
        let ColliderBuilder { shape, position, .. } = collider(solid)?;
        let of_box = shape.as_cuboid().map(|it| it.to_trimesh());
        let (points, triangles) =
            of_box.or_else(|| Some(shape.as_convex_polyhedron()?.to_trimesh()))?;
        let place = |corner: u32| physics::from_glam(position * points[corner as usize]).into();
        Some(triangles.iter().map(|it| it.map(place)).collect::<Vec<_>>())
    };
    solids.iter().filter_map(triangles).flatten().collect()
}

fn hash(solids: &[Solid]) -> u64 {
    let mut hasher = Xxh3::new();
    for solid in solids {
        let corners = match solid {
            Solid::Box { world_from_box, half_size } => &vec![
                world_from_box * Point3::from(*half_size),
                world_from_box * Point3::from(-half_size),
            ],
            Solid::Hull { points } => points,
            Solid::Mesh { points, triangles } => {
                hasher.update(bytemuck::cast_slice(triangles));
                points
            }
        };
        corners.iter().for_each(|it| hasher.update(bytemuck::cast_slice(it.coords.as_slice())));
    }
    hasher.digest()
}

fn collider(solid: &Solid) -> Option<ColliderBuilder> {
    Some(match solid {
        Solid::Box { world_from_box, half_size: half } => {
            ColliderBuilder::cuboid(half.x, half.y, half.z)
                .position(physics::to_pose(world_from_box))
        }
        Solid::Hull { points } => ColliderBuilder::new(physics::convex(points.iter().copied())?),
        Solid::Mesh { points, triangles } => {
            let points = points.iter().copied().map(to_glam).collect();
            let flags =
                TriMeshFlags::MERGE_DUPLICATE_VERTICES | TriMeshFlags::DELETE_DEGENERATE_TRIANGLES;
            ColliderBuilder::trimesh_with_flags(points, triangles.clone(), flags).ok()?
        }
    })
}

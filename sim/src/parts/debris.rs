//! A part that came off: it falls, lies and sinks.

use nalgebra::{Isometry3, Point3, Vector3};
use rapier3d::prelude::{ColliderBuilder, RigidBodyBuilder, RigidBodyHandle, SharedShape};
use serde::{Deserialize, Serialize};

use super::{PartCollision, PartSettings};
use crate::physics::{self, BODIES, DEBRIS, Motion, Physics, SCENERY, to_glam};
use crate::{Damage, STEP};

/// Half the least thickness of a part's hull, in metres.
const SKIN: f32 = 0.015;
/// A part squeezed between two cars, which are both infinitely heavy to it, would shoot out.
/// It never gets more than this much faster than it left, in m/s.
const MAX_SPEED_GAIN: f32 = 12.0;

#[derive(Clone, Debug)]
pub(crate) struct Debris {
    /// From the space of the body that it was on.
    pub pose: Isometry3<f32>,
    /// Its pose a step ago.
    pub previous_pose: Isometry3<f32>,
    /// The body's damage when it came off.
    pub damage: Damage,
    pub age: f32,
    pub footing: Footing,
}

/// Its place in the physics.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Footing {
    /// Until it starts to sink.
    handle: Option<RigidBodyHandle>,
    max_speed: f32,
    height: f32,
}

impl Footing {
    pub fn fits(&self, physics: &Physics) -> bool {
        self.handle
            .is_none_or(|it| physics.bodies.get(it).is_some_and(|it| it.colliders().len() == 1))
            && self.max_speed >= 0.0
    }
}

impl Debris {
    /// Lets go of a part whose surface passes through `points`, moving with `body`.
    pub fn new(
        points: &[Point3<f32>],
        (pose, body): (Isometry3<f32>, &Motion),
        damage: Damage,
        physics: &mut Physics,
        settings: &PartSettings,
    ) -> Self {
        let bounds = crumple_content::Aabb::from_points(points.iter().copied());
        let skin = Vector3::ith(bounds.size().imin(), SKIN);
        let hull = physics::convex(points.iter().flat_map(|point| [point + skin, point - skin]));
        let collider = match hull {
            Some(hull) => ColliderBuilder::new(hull),
            None => {
                ColliderBuilder::new(SharedShape::ball(SKIN)).translation(to_glam(bounds.center()))
            }
        };
        let others = match settings.collision {
            PartCollision::WorldAndParts => SCENERY | BODIES | DEBRIS,
            PartCollision::World | PartCollision::WorldWhenDetached => SCENERY | BODIES,
        };
        let velocity = body.velocity_at(pose * bounds.center());
        // A lower dominance than the vehicles' makes their contacts one-way.
        let rigid = RigidBodyBuilder::dynamic().dominance_group(-1).pose(physics::to_pose(&pose));
        let rigid = rigid.linvel(to_glam(velocity)).angvel(to_glam(body.spin)).angular_damping(0.8);
        let collider =
            collider.mass(15.0).friction(0.7).collision_groups(physics::groups(DEBRIS, others));
        let (handle, _) = physics.insert(rigid, collider);
        let max_speed = velocity.norm() + MAX_SPEED_GAIN;
        Self {
            pose,
            previous_pose: pose,
            damage,
            age: 0.0,
            footing: Footing { handle: Some(handle), max_speed, height: 0.0 },
        }
    }

    /// How it moves about the origin of its pose.
    pub fn motion(&self, physics: &Physics) -> Motion {
        let origin = self.pose.translation.vector.into();
        let motion = self.footing.handle.map(|handle| Motion::of(&physics.bodies[handle]));
        let (velocity, spin) =
            motion.map(|it| (it.velocity_at(origin), it.spin)).unwrap_or_default();
        Motion { pose: self.pose, center_of_mass: origin, velocity, spin }
    }

    /// Moves on by a step, and says whether it is still to be seen.
    pub fn advance(&mut self, physics: &mut Physics, settings: &PartSettings) -> bool {
        self.age += STEP;
        self.previous_pose = self.pose;
        let Some(handle) = self.footing.handle else {
            self.pose.translation.y -= self.footing.height * STEP / settings.sink_time.max(STEP);
            return self.age < settings.lie_time + settings.sink_time;
        };
        let rigid = &physics.bodies[handle];
        self.pose = physics::from_pose(rigid.position());
        if self.age >= settings.lie_time {
            self.footing.height =
                physics.colliders[rigid.colliders()[0]].compute_aabb().extents().y;
            self.remove(physics);
        } else if rigid.linvel().length() > self.footing.max_speed {
            let capped = rigid.linvel().clamp_length_max(self.footing.max_speed);
            physics.bodies[handle].set_linvel(capped, false);
        }
        true
    }

    pub fn remove(&mut self, physics: &mut Physics) {
        if let Some(handle) = self.footing.handle.take() {
            physics.remove_body(handle);
        }
    }
}

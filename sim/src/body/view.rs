//! What a body shows of itself.

use std::sync::Arc;

use crumple_content::rig::{Group, Role};
use nalgebra::{Isometry3, UnitQuaternion, Vector3};
use xxhash_rust::xxh3::Xxh3;

use super::{Body, BodyId};
use crate::parts::PartState;
use crate::wheels::hub;
use crate::{Controls, Damage, Design, Dirt, Glass, STEP, WheelState};

/// Where one of a rig's groups is drawn.
#[derive(Clone, Copy, Debug)]
pub struct Placement<'a> {
    /// An index into the rig's groups.
    pub group: usize,
    /// Where it is.
    pub world_from_local: Isometry3<f32>,
    /// Where it is on the undamaged body.
    pub body_from_local: Isometry3<f32>,
    /// Whether dents bend it. Wheels keep their shape.
    pub bends: bool,
    /// Its dents: the body's, or those that it had when it came off.
    pub damage: &'a Damage,
    /// Tells `damage` from every other in the world.
    pub damage_id: u64,
    /// How the road flattens it, if it is a wheel.
    pub tyre: Option<Tyre>,
}

/// A tyre about the origin of its placement, with its axle along X.
#[derive(Clone, Copy, Debug)]
pub struct Tyre {
    /// To the tread where that is round.
    pub radius: f32,
    /// The shortest way from the hub to the road, in the world. In the air it is a radius long.
    pub to_road: Vector3<f32>,
}

impl Body {
    /// What names it.
    pub fn id(&self) -> BodyId {
        self.id
    }

    /// Its model's name.
    pub fn name(&self) -> &str {
        &self.design.rig().model.name
    }

    /// `vehicle`, or `prop` if it has no wheels.
    pub fn kind(&self) -> &'static str {
        if self.chassis.wheels.is_empty() { "prop" } else { "vehicle" }
    }

    /// What it was made from.
    pub fn design(&self) -> &Arc<Design> {
        &self.design
    }

    /// Where it is. Its origin is on the ground under its middle.
    pub fn world_from_body(&self) -> Isometry3<f32> {
        self.motion.pose
    }

    /// Where it was at a moment of the latest step: `blend` is 0 at its start and 1 at its end.
    pub fn pose_at(&self, blend: f32) -> Isometry3<f32> {
        between(self.previous_pose, self.motion.pose, blend)
    }

    /// The velocity of its centre of mass, in the world.
    pub fn velocity(&self) -> Vector3<f32> {
        self.motion.velocity
    }

    /// Its width, height and length when undamaged.
    pub fn size(&self) -> Vector3<f32> {
        self.design.rig().bounds.size()
    }

    /// Its dents and scratches.
    pub fn damage(&self) -> &Damage {
        &self.damage
    }

    /// Its dirt.
    pub fn dirt(&self) -> &Dirt {
        &self.dirt
    }

    /// What its driver is doing.
    pub fn controls(&self) -> Controls {
        self.chassis.controls
    }

    /// One for each of the rig's wheels.
    pub fn wheels(&self) -> &[WheelState] {
        &self.chassis.wheels
    }

    /// How many wheels it has.
    pub fn wheel_count(&self) -> usize {
        self.chassis.wheels.len()
    }

    /// The state of each of the rig's panes.
    pub fn glass(&self) -> &Glass {
        &self.glass
    }

    /// Each pane's name, and whether it is `intact`, `bent`, `cracked`, `crazed` or `shattered`.
    pub fn panes(&self) -> impl Iterator<Item = (&str, &'static str)> {
        let panes = self.design.rig().panes.iter().zip(&self.glass.0);
        panes.map(|(pane, state)| (pane.name.as_str(), state.name(pane.kind)))
    }

    /// Each part's name, and whether it is `attached`, `swinging`, `held`, `detached` or `gone`.
    pub fn parts(&self) -> impl Iterator<Item = (&str, &'static str)> {
        let names = self.design.rig().parts.iter().map(|part| part.name.as_str());
        names.zip(self.parts.iter().map(PartState::name))
    }

    /// Everything of it that is to be drawn.
    pub fn placements(&self) -> impl Iterator<Item = Placement<'_>> {
        self.placements_at(1.0)
    }

    /// The same at a moment of the latest step, as for [`pose_at`](Self::pose_at). This keeps slow
    /// motion and fast displays smooth.
    pub fn placements_at(&self, blend: f32) -> impl Iterator<Item = Placement<'_>> {
        let pose = self.pose_at(blend);
        let groups = self.design.rig().groups.iter().enumerate();
        groups.filter_map(move |(index, group)| self.placement(index, group, pose, blend))
    }

    fn placement(
        &self,
        index: usize,
        group: &Group,
        pose: Isometry3<f32>,
        blend: f32,
    ) -> Option<Placement<'_>> {
        let mut placement = Placement {
            group: index,
            world_from_local: pose,
            body_from_local: Isometry3::identity(),
            bends: true,
            damage: &self.damage,
            damage_id: self.id.0.into(),
            tyre: None,
        };
        match group.role {
            Role::Shell => {}
            Role::Wheel(wheel) | Role::Hub(wheel) => {
                let (state, spec) = (&self.chassis.wheels[wheel], &self.design.rig().wheels[wheel]);
                let roll = state.roll - state.roll_rate * STEP * (1.0 - blend);
                let roll = if group.role == Role::Wheel(wheel) { roll } else { 0.0 };
                placement.world_from_local *= state.body_from_hub(spec)
                    * UnitQuaternion::from_axis_angle(&Vector3::x_axis(), roll);
                // The hub comes down by as much as the tyre gives.
                let down = state.road.map_or(-Vector3::y(), |road| -road.normal) * spec.radius;
                let sink = down * state.squash(self.design.rig());
                placement.world_from_local.translation.vector += sink;
                let tyre = Tyre { radius: spec.radius, to_road: down - sink };
                placement.tyre = (group.role == Role::Wheel(wheel)).then_some(tyre);
                placement.body_from_local = hub(spec).into();
                placement.bends = false;
            }
            Role::Part(part) => match &self.parts[part] {
                PartState::Attached | PartState::Held => {}
                PartState::Swinging(swing) => {
                    let angle = swing.angle + (swing.previous_angle - swing.angle) * (1.0 - blend);
                    placement.world_from_local *=
                        self.design.parts[part].opened(angle, self.bends[part]);
                }
                PartState::Detached(debris) => {
                    placement.world_from_local = between(debris.previous_pose, debris.pose, blend);
                    placement.damage = &debris.damage;
                    placement.damage_id |= (part as u64 + 1) << 32;
                }
                PartState::Gone => return None,
            },
        }
        Some(placement)
    }

    /// Feeds all that affects its future into a hash. Dirt does not.
    pub(crate) fn hash(&self, hasher: &mut Xxh3) {
        self.hash_wear(hasher);
        self.parts.iter().for_each(|part| hasher.update(part.name().as_bytes()));
        let mut feed = |numbers: &[f32]| hasher.update(bytemuck::cast_slice(numbers));
        let Controls { throttle, steer, brake, handbrake } = self.chassis.controls;
        feed(&[throttle, steer, brake, f32::from(handbrake), self.chassis.steering]);
        feed(self.motion.velocity.as_slice());
        feed(self.motion.spin.as_slice());
        for Placement { world_from_local, .. } in self.placements() {
            feed(world_from_local.translation.vector.as_slice());
            feed(world_from_local.rotation.coords.as_slice());
        }
    }
}

pub(crate) fn between(from: Isometry3<f32>, to: Isometry3<f32>, blend: f32) -> Isometry3<f32> {
    let is_moving = blend < 1.0 && from != to;
    is_moving.then(|| from.try_lerp_slerp(&to, blend, 1e-6)).flatten().unwrap_or(to)
}

//! Doors, hoods, boot lids and bumpers: they come ajar, swing, and come off.

mod debris;
mod hinge;
mod settings;
mod shape;

use crumple_content::Aabb;
use crumple_content::rig::Part;
use nalgebra::{Isometry3, Translation3, Vector3};
use rapier3d::parry::query;
use rapier3d::prelude::{Cuboid, Group, RigidBodyHandle};

use debris::Debris;
pub(crate) use debris::Footing;
pub(crate) use hinge::Swing;
pub use settings::{PartCollision, PartSettings};
pub(crate) use shape::{Bend, PartShape};

use crate::physics::{self, BODIES, GRAVITY, Motion, Physics, Probe, Ray, SCENERY, to_glam};
use crate::{Damage, STEP};

/// A hinge tears when its part runs into something this fast, in m/s.
const TEAR_SPEED: f32 = 7.0;
/// Beyond this share of the way from its hinge, it is a part's edge that touches, not its face.
const FREE_EDGE: f32 = 0.75;
/// The fastest that a vehicle is expected to close in on a held part, in m/s.
const MAX_CLOSING_SPEED: f32 = 60.0;

/// Where a part is.
#[derive(Clone, Debug, Default)]
pub(crate) enum PartState {
    #[default]
    Attached,
    Swinging(Swing),
    /// Torn off, but kept in place by whatever is at it.
    Held,
    Detached(Box<Debris>),
    Gone,
}

/// How well a part is still fixed. Every machine that shares a world agrees on this much.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(crate) enum Hold {
    Firm,
    Loose,
    Off,
}

impl PartState {
    pub fn hold(&self) -> Hold {
        match self {
            Self::Attached => Hold::Firm,
            Self::Swinging(swing) if !swing.is_torn => Hold::Loose,
            _ => Hold::Off,
        }
    }

    /// Loosens it, or has it fall in the next step, unless it is that far gone already.
    pub fn weaken(&mut self, hold: Hold, settings: &PartSettings) {
        match (&mut *self, hold) {
            (Self::Attached, Hold::Loose) => *self = Self::Swinging(Swing::ajar(settings)),
            (Self::Attached, Hold::Off) => *self = Self::Held,
            (Self::Swinging(swing), Hold::Off) => swing.is_torn = true,
            _ => {}
        }
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::Attached => "attached",
            Self::Swinging(_) => "swinging",
            Self::Held => "held",
            Self::Detached(_) => "detached",
            Self::Gone => "gone",
        }
    }

    pub fn is_on_body(&self) -> bool {
        !matches!(self, Self::Detached(_) | Self::Gone)
    }

    /// Whether it is due to fall, waits to, or has fallen and is still to be seen.
    pub fn is_falling(&self) -> bool {
        match self {
            Self::Attached | Self::Gone => false,
            Self::Swinging(swing) => swing.is_torn || swing.gives_way,
            Self::Held | Self::Detached(_) => true,
        }
    }

    /// The dents that it took along, while it lies by itself.
    pub fn own_damage(&self) -> Option<&Damage> {
        if let Self::Detached(debris) = self { Some(&debris.damage) } else { None }
    }

    /// Puts it back as new.
    pub fn reset(&mut self, physics: &mut Physics) {
        if let Self::Detached(debris) = self {
            debris.remove(physics);
        }
        *self = Self::Attached;
    }
}

/// A part, and what it needs to know of its body.
pub(crate) struct Mounted<'a> {
    pub part: &'a Part,
    pub shape: &'a PartShape,
    pub bend: Bend,
    pub damage: &'a Damage,
    pub body: RigidBodyHandle,
    pub motion: &'a Motion,
    /// Whether the hull of a part that comes off shows its dents.
    pub deforms_collision: bool,
    /// Whether another machine decides when it comes loose or off.
    pub is_remote: bool,
    pub settings: &'a PartSettings,
}

impl Mounted<'_> {
    /// Loosens or tears off a part that is dented deeply enough.
    pub fn review(&self, state: &mut PartState, physics: &mut Physics) {
        if self.is_remote || state.hold() == Hold::Off {
            return;
        }
        let dent = self.bend.depth;
        if dent >= self.part.detach_dent {
            *state = match state {
                PartState::Swinging(swing) if !self.is_held(physics) => {
                    self.release(Some(swing.angle), physics)
                }
                _ => self.hold_or_release(physics),
            };
        } else if dent >= self.part.loosen_dent && matches!(state, PartState::Attached) {
            *state = PartState::Swinging(Swing::ajar(self.settings));
        }
    }

    /// Moves a falling part on by a step.
    pub fn advance(&self, state: &mut PartState, physics: &mut Physics) {
        match state {
            PartState::Swinging(swing) if swing.is_torn || swing.gives_way => {
                *state = self.release(Some(swing.angle), physics);
            }
            PartState::Attached | PartState::Swinging(_) | PartState::Gone => {}
            PartState::Held => *state = self.hold_or_release(physics),
            PartState::Detached(debris) => {
                if !debris.advance(physics, self.settings) {
                    *state = PartState::Gone;
                }
            }
        }
    }

    /// Swings for a step, in which the body went from `before` to its present motion. `probe`
    /// finds the first thing of some groups along a ray, and is used if it `feels` or is touching.
    pub fn swing(
        &self,
        swing: &mut Swing,
        before: &Motion,
        feels: bool,
        probe: impl FnOnce(Ray, Group) -> Option<Probe>,
    ) {
        let shape = self.shape;
        let pivot = self.bend.pivot;
        let world_from_part = self.motion.pose.rotation * shape.turn(swing.angle);
        let velocity = |motion: &Motion| motion.velocity_at(motion.pose * pivot);
        // The corrections of a body that is played back would read as jolts.
        let push = if self.is_remote { 0.0 } else { self.settings.jolt_push };
        let jolt = (velocity(self.motion) - velocity(before)) * ((1.0 + push) / STEP);
        let felt = world_from_part.inverse_transform_vector(&(-Vector3::y() * GRAVITY - jolt));
        let acceleration = shape.arm.cross(&felt).dot(&shape.axis) / shape.inertia;

        let edge = Ray { origin: self.motion.pose * pivot, direction: world_from_part * shape.tip };
        let among = match self.settings.collision {
            PartCollision::WorldWhenDetached => BODIES,
            PartCollision::World | PartCollision::WorldAndParts => BODIES | SCENERY,
        };
        // A part that is all but shut lies within its body's own collision.
        let feels = swing.angle > 0.02 && (feels || swing.touches);
        let hit = feels.then(|| probe(edge, among)).flatten();
        swing.touches = hit.is_some();
        let blow =
            hit.map_or(0.0, |hit| self.collide(swing, edge, world_from_part * *shape.axis, hit));
        let open = self.part.open_angle.to_radians();
        let slam =
            swing.advance(acceleration, open, self.settings.swing_damping) * shape.tip.norm();

        let is_worn_out = swing.travel.to_degrees() > self.part.shake_off_travel;
        let can_tear = !self.is_remote && swing.age > self.settings.tear_grace;
        swing.gives_way = can_tear && (blow.max(slam) > TEAR_SPEED || is_worn_out);
    }

    /// Lets what lies between the hinge and the free edge push the part aside, and returns its speed.
    fn collide(&self, swing: &mut Swing, edge: Ray, axis: Vector3<f32>, hit: Probe) -> f32 {
        let arm = edge.direction * hit.distance;
        let (sweep, carried) =
            (axis.cross(&arm), self.motion.velocity_at(edge.origin + arm) - hit.velocity);
        if hit.distance < FREE_EDGE && sweep.norm() > 0.05 {
            // A corner has run into the part's face, and takes the part along.
            let closing = (carried + sweep * swing.rate).dot(&sweep.normalize());
            swing.rate -= closing / sweep.norm();
            return closing.abs();
        }
        let leverage = sweep.dot(&hit.normal);
        let parting = carried.dot(&hit.normal) + swing.rate * leverage;
        let overlap = (arm - edge.direction).dot(&hit.normal);
        let wanted = (0.2 * overlap / STEP).min(1.0);
        if parting < wanted && leverage.abs() > 0.05 {
            swing.rate += (wanted - parting) / leverage;
        }
        -parting
    }

    fn hold_or_release(&self, physics: &mut Physics) -> PartState {
        if self.is_held(physics) { PartState::Held } else { self.release(None, physics) }
    }

    /// Whether another vehicle is at the part's closed place or about to be, or scenery stands in it.
    fn is_held(&self, physics: &Physics) -> bool {
        let place = Aabb::from_points(self.shape.points.iter().map(|&it| self.damage.deform(it)));
        let center = self.motion.pose * place.center();
        let pose =
            physics::to_pose(&(self.motion.pose * Translation3::from(place.center().coords)));
        let cuboid = Cuboid::new(to_glam(place.size() / 2.0));
        let (margin, lookahead) = (self.settings.hold_margin / 100.0, self.settings.hold_lookahead);
        let reach = margin + lookahead * MAX_CLOSING_SPEED;

        let vehicles =
            physics.query_pipeline_with_filter(physics::only(BODIES).exclude_rigid_body(self.body));
        let nearby = rapier3d::prelude::Aabb::from_half_extents(
            pose.translation,
            to_glam([place.radius() + reach; 3]),
        );
        let is_at_it = vehicles.intersect_aabb_conservative(nearby).any(|(_, other)| {
            let Some(rigid) = other.parent() else { return false };
            let relative = to_glam(self.motion.velocity_at(center))
                - physics.bodies[rigid].velocity_at_point(pose.translation);
            let reach = margin + lookahead * relative.length();
            let contact = query::contact(&pose, &cuboid, other.position(), other.shape(), reach);
            contact.ok().flatten().is_some_and(|contact| {
                contact.dist <= margin + lookahead * relative.dot(contact.normal1).max(0.0)
            })
        });
        // Scenery that merely touches the place, like the road under a bumper, never moves off.
        let core = Cuboid::new(cuboid.half_extents * 0.5);
        let scenery = physics.query_pipeline_with_filter(physics::only(SCENERY));
        is_at_it || scenery.intersect_shape(pose, &core).next().is_some()
    }

    /// Lets go of a part that swings at an angle, or is in its place.
    fn release(&self, angle: Option<f32>, physics: &mut Physics) -> PartState {
        let opened = angle.map_or(Isometry3::identity(), |it| self.shape.opened(it, self.bend));
        PartState::Detached(self.debris(self.motion.pose * opened, physics))
    }

    /// The part by itself at a pose, moving with the body.
    pub fn debris(&self, pose: Isometry3<f32>, physics: &mut Physics) -> Box<Debris> {
        let place = |&point| if self.deforms_collision { self.damage.deform(point) } else { point };
        let points: Vec<_> = self.shape.points.iter().map(place).collect();
        let damage = self.damage.around(&self.shape.bounds);
        Box::new(Debris::new(&points, (pose, self.motion), damage, physics, self.settings))
    }
}

//! What the simulation knows of a part's shape.

use crumple_content::Aabb;
use crumple_content::rig::Part;
use nalgebra::{Isometry3, Point3, UnitQuaternion, UnitVector3, Vector3};

use crate::Damage;

/// How far in from its outer face a missing part takes the body's collision with it, in metres.
const MAX_NOTCH: f32 = 0.2;

/// How far the free edge of a loose part stands proud when it is shut, in metres and at most in radians.
const SPRUNG_GAP: f32 = 0.08;
const MAX_SPRUNG: f32 = 0.1;

/// What a body's dents have done to a part.
#[derive(Clone, Copy)]
pub(crate) struct Bend {
    /// Of the deepest dent in it.
    pub depth: f32,
    /// Where its hinge now is.
    pub pivot: Point3<f32>,
}

/// A closed, undamaged part in its body's space.
pub(crate) struct PartShape {
    /// Points from all over it.
    pub points: Vec<Point3<f32>>,
    pub bounds: Aabb,
    pub pivot: Point3<f32>,
    pub axis: UnitVector3<f32>,
    /// From the hinge line to the centre of mass.
    pub arm: Vector3<f32>,
    /// The moment of inertia about the hinge line, for each kilogram.
    pub inertia: f32,
    /// From the pivot to the middle of the free edge.
    pub tip: Vector3<f32>,
}

impl PartShape {
    pub fn new(part: &Part, mut points: Vec<Point3<f32>>) -> Self {
        let (pivot, axis) =
            (Point3::from(part.pivot), UnitVector3::new_normalize(part.axis.into()));
        if points.is_empty() {
            points.push(pivot);
        }
        let arms = points.iter().map(|point| point - pivot).map(|it| it - *axis * it.dot(&axis));
        let count = points.len() as f32;
        let arm = arms.clone().sum::<Vector3<f32>>() / count;
        let outward = arm.try_normalize(1e-6).unwrap_or_default();
        Self {
            bounds: Aabb::from_points(points.iter().copied()),
            pivot,
            axis,
            arm,
            inertia: (arms.clone().map(|arm| arm.norm_squared()).sum::<f32>() / count).max(0.01),
            tip: outward * arms.map(|arm| arm.dot(&outward)).fold(0.0, f32::max),
            points,
        }
    }

    /// The box round the circle that its free edge is on.
    pub fn swept(&self) -> Aabb {
        let reach = self.axis.map(|along| (1.0 - along * along).max(0.0).sqrt()) * self.tip.norm();
        Aabb { min: self.pivot - reach, max: self.pivot + reach }
    }

    /// Whether it or its hinge may lie within some bounds.
    pub fn meets(&self, bounds: &Aabb) -> bool {
        let slack = Vector3::repeat(0.001);
        bounds.min <= self.bounds.max.sup(&self.pivot) + slack
            && self.bounds.min.inf(&self.pivot) - slack <= bounds.max
    }

    pub fn bend(&self, damage: &Damage) -> Bend {
        let offsets = self.points.iter().map(|&point| damage.offset(point));
        let depth = offsets.map(|offset| offset.norm_squared()).fold(0.0, f32::max).sqrt();
        Bend { depth, pivot: damage.deform(self.pivot) }
    }

    /// From where it is when closed to where it is when open by `angle`, about its bent hinge.
    pub fn opened(&self, angle: f32, bend: Bend) -> Isometry3<f32> {
        Isometry3::rotation_wrt_point(self.turn(angle), bend.pivot)
    }

    /// How it is turned when open by `angle`. Its latch is bent, so it never lies flush again.
    pub fn turn(&self, angle: f32) -> UnitQuaternion<f32> {
        let sprung = (SPRUNG_GAP / self.tip.norm()).min(MAX_SPRUNG);
        UnitQuaternion::from_axis_angle(
            &self.axis,
            angle + (sprung - angle.max(0.0) / 2.0).max(0.0),
        )
    }

    /// Moves a point of the body's collision out of the space that this part has left.
    pub fn carve(&self, mut point: Point3<f32>, body: &Aabb) -> Point3<f32> {
        let thin = self.bounds.size().imin();
        let outward = (self.bounds.center() - body.center())[thin].signum();
        let is_beside =
            |axis: usize| !(self.bounds.min[axis]..=self.bounds.max[axis]).contains(&point[axis]);
        if !(0..3).any(|axis| axis != thin && is_beside(axis)) {
            let [inner, outer] = match outward > 0.0 {
                true => [self.bounds.min[thin], self.bounds.max[thin]],
                false => [-self.bounds.max[thin], -self.bounds.min[thin]],
            };
            point[thin] = outward * (outward * point[thin]).min(inner.max(outer - MAX_NOTCH));
        }
        point
    }
}

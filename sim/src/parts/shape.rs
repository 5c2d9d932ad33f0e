//! What the simulation knows of a part's shape.

use crumple_content::Aabb;
use crumple_content::rig::Part;
use nalgebra::{Isometry3, Point3, UnitQuaternion, UnitVector3, Vector3};

use crate::Damage;

/// How far in from its outer face a missing part takes the body's collision with it, in metres.
const MAX_NOTCH: f32 = 0.2;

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

    /// The deepest dent in it.
    pub fn dent(&self, damage: &Damage) -> f32 {
        let offsets = self.points.iter().map(|&point| damage.offset(point));
        offsets.map(|offset| offset.norm_squared()).fold(0.0, f32::max).sqrt()
    }

    /// From where it is when closed to where it is when open by `angle`, about its bent hinge.
    pub fn opened(&self, angle: f32, damage: &Damage) -> Isometry3<f32> {
        let turn = UnitQuaternion::from_axis_angle(&self.axis, angle);
        Isometry3::rotation_wrt_point(turn, damage.deform(self.pivot))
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

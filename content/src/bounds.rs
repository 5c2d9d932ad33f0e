//! Axis-aligned bounding boxes.

use nalgebra::{Matrix4, Point3, Vector3};

/// An axis-aligned box. [`Aabb::EMPTY`] holds nothing and grows as points are added.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aabb {
    /// The corner with the lowest coordinates.
    pub min: Point3<f32>,
    /// The corner with the highest coordinates.
    pub max: Point3<f32>,
}

impl Aabb {
    /// The box that holds nothing.
    pub const EMPTY: Self = Self {
        min: Point3::new(f32::INFINITY, f32::INFINITY, f32::INFINITY),
        max: Point3::new(f32::NEG_INFINITY, f32::NEG_INFINITY, f32::NEG_INFINITY),
    };

    /// The smallest box round these points.
    pub fn from_points(points: impl IntoIterator<Item = Point3<f32>>) -> Self {
        let boxes = points.into_iter().map(|point| Self { min: point, max: point });
        boxes.fold(Self::EMPTY, Self::union)
    }

    /// The smallest box round both.
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.inf(&other.min), max: self.max.sup(&other.max) }
    }

    /// The box with `margin` more on every side.
    pub fn grown(self, margin: f32) -> Self {
        let margin = Vector3::repeat(margin);
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// Whether the box holds no point.
    pub fn is_empty(&self) -> bool {
        self.min.x > self.max.x
    }

    /// The middle.
    #[inline]
    pub fn center(&self) -> Point3<f32> {
        nalgebra::center(&self.min, &self.max)
    }

    /// The length of each side.
    #[inline]
    pub fn size(&self) -> Vector3<f32> {
        self.max - self.min
    }

    /// The radius of the sphere through the corners.
    pub fn radius(&self) -> f32 {
        self.size().norm() / 2.0
    }

    /// Whether a ray starts in the box or runs into it.
    pub(crate) fn meets_ray(&self, origin: Point3<f32>, direction: Vector3<f32>) -> bool {
        let (mut enters, mut leaves) = (0.0_f32, f32::INFINITY);
        for axis in 0..3 {
            let [a, b] = [self.min, self.max].map(|it| (it[axis] - origin[axis]) / direction[axis]);
            (enters, leaves) = (enters.max(a.min(b)), leaves.min(a.max(b)));
        }
        enters <= leaves
    }

    /// The smallest box round this one after an affine transform.
    #[inline]
    pub fn transformed(&self, transform: &Matrix4<f32>) -> Self {
        if self.is_empty() {
            return *self;
        }
        let (middle, reach) = (self.center(), self.size() / 2.0);
        let [x, y, z, origin] = &transform.data.0;
        let center = Point3::from(
            [0, 1, 2].map(|i| x[i] * middle.x + y[i] * middle.y + z[i] * middle.z + origin[i]),
        );
        let half = Vector3::from(
            [0, 1, 2].map(|i| x[i].abs() * reach.x + y[i].abs() * reach.y + z[i].abs() * reach.z),
        );
        Self { min: center - half, max: center + half }
    }
}

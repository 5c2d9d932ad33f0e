//! Aims cameras.

use nalgebra::{Isometry3, Point3, UnitQuaternion, Vector3};

use crate::{Aabb, Camera, Projection};

const DEFAULT_Y_FOV: f32 = 45.0 * std::f32::consts::PI / 180.0;
const DEFAULT_NEAR: f32 = 0.05;

impl Default for Projection {
    fn default() -> Self {
        Self::Perspective { y_fov: DEFAULT_Y_FOV, near: DEFAULT_NEAR }
    }
}

impl Camera {
    /// An upright camera with the default lens.
    pub fn look_at(eye: Point3<f32>, target: Point3<f32>) -> Self {
        let back = (eye - target).try_normalize(f32::MIN_POSITIVE).unwrap_or(Vector3::z());
        let is_vertical = back.xz().norm() < 1e-5;
        let up = if is_vertical { Vector3::z() * -back.y } else { Vector3::y() };
        let rotation = UnitQuaternion::face_towards(&back, &up);
        let world_from_view = Isometry3::from_parts(eye.into(), rotation);
        Self { world_from_view, projection: Projection::default() }
    }

    /// Like [`Camera::look_at`], with this camera's lens.
    pub fn looking_at(self, eye: Point3<f32>, target: Point3<f32>) -> Self {
        Self { projection: self.projection, ..Self::look_at(eye, target) }
    }

    /// A three-quarter view that holds all of `bounds` in any image at least as wide as tall.
    pub fn framing(bounds: &Aabb) -> Self {
        let has_size = !bounds.is_empty() && bounds.radius() > 0.0;
        let (target, radius) =
            if has_size { (bounds.center(), bounds.radius()) } else { (Point3::origin(), 1.0) };
        let distance = radius / (DEFAULT_Y_FOV / 2.0).sin();
        let eye = target + Vector3::new(0.55, 0.32, 1.0).normalize() * distance;
        let near = DEFAULT_NEAR.min(radius / 20.0);
        let projection = Projection::Perspective { y_fov: DEFAULT_Y_FOV, near };
        Self { projection, ..Self::look_at(eye, target) }
    }

    /// Where the camera is.
    pub fn position(&self) -> Point3<f32> {
        self.world_from_view.translation.vector.into()
    }

    /// The unit direction in which it looks.
    pub fn forward(&self) -> Vector3<f32> {
        self.world_from_view * -Vector3::z()
    }
}

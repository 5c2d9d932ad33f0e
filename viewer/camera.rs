//! A camera that the user steers: it orbits a pivot, or flies and takes the pivot along.

use std::f32::consts::FRAC_PI_2;

use crumple_content::{Aabb, Camera, Projection};
use nalgebra::{Isometry3, Point3, UnitQuaternion, Vector2, Vector3};

/// Zooming stops here, since a distance of zero could never grow again.
const DISTANCE_RANGE: (f32, f32) = (1e-3, 1e5);

/// A level camera, and the point in front of it that it turns about.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FreeCamera {
    eye: Point3<f32>,
    /// About Y, in radians. At zero the camera looks along -Z.
    yaw: f32,
    /// Above the horizon, in radians.
    pitch: f32,
    /// From the eye to the pivot.
    distance: f32,
    projection: Projection,
}

impl FreeCamera {
    /// Takes over from `camera`, with the pivot `distance` ahead of it. Any roll is lost.
    pub fn new(camera: &Camera, distance: f32) -> Self {
        let (forward, right) = (camera.forward(), camera.world_from_view * Vector3::x());
        let level = forward.xz().norm();
        // Looking straight up or down, only the camera's side tells its heading.
        let heading = if level > 1e-4 { forward } else { Vector3::y().cross(&right) };
        Self {
            eye: camera.position(),
            yaw: (-heading.x).atan2(-heading.z),
            pitch: forward.y.atan2(level),
            distance: distance.clamp(DISTANCE_RANGE.0, DISTANCE_RANGE.1),
            projection: camera.projection,
        }
    }

    /// A camera at `eye` that looks at, and orbits, `target`.
    pub fn looking_at(eye: Point3<f32>, target: Point3<f32>, projection: Projection) -> Self {
        Self::new(&Camera { projection, ..Camera::look_at(eye, target) }, (target - eye).norm())
    }

    /// The point of view to draw from.
    pub fn camera(&self) -> Camera {
        let world_from_view = Isometry3::from_parts(self.eye.into(), self.rotation());
        Camera { world_from_view, projection: self.projection }
    }

    /// The point that the camera orbits.
    pub fn pivot(&self) -> Point3<f32> {
        self.eye + self.rotation() * -Vector3::z() * self.distance
    }

    /// Turns on the spot, right and down by these radians.
    pub fn look(&mut self, turn: Vector2<f32>) {
        self.yaw -= turn.x;
        self.pitch = (self.pitch - turn.y).clamp(-FRAC_PI_2, FRAC_PI_2);
    }

    /// Turns as [`look`](Self::look) does, but about the pivot.
    pub fn orbit(&mut self, turn: Vector2<f32>) {
        let pivot = self.pivot();
        self.look(turn);
        self.eye += pivot - self.pivot();
    }

    /// Slides sideways, so that the pivot moves right and down by these shares of the image's height.
    pub fn pan(&mut self, shift: Vector2<f32>) {
        let height = 2.0 * half_height_at(self.projection, self.distance);
        self.eye += self.rotation() * Vector3::new(-shift.x, shift.y, 0.0) * height;
    }

    /// Multiplies the distance to the pivot.
    pub fn zoom(&mut self, factor: f32) {
        let pivot = self.pivot();
        let distance = (self.distance * factor).clamp(DISTANCE_RANGE.0, DISTANCE_RANGE.1);
        if let Projection::Orthographic { half_height, .. } = &mut self.projection {
            *half_height *= distance / self.distance;
        }
        self.distance = distance;
        self.eye += pivot - self.pivot();
    }

    /// Moves by these metres: to the right, straight up, and along the line of sight.
    pub fn fly(&mut self, step: Vector3<f32>) {
        self.eye += self.rotation() * Vector3::new(step.x, 0.0, -step.z) + Vector3::y() * step.y;
    }

    /// Moves, without turning, to where `bounds` fills the picture, and orbits it from there.
    pub fn focus(&mut self, bounds: &Aabb) {
        let fitted = match self.projection {
            Projection::Perspective { y_fov, .. } => bounds.radius() / (y_fov / 2.0).sin(),
            Projection::Orthographic { half_height, .. } => {
                self.distance * bounds.radius() / half_height
            }
        };
        self.zoom(fitted / self.distance);
        self.eye += bounds.center() - self.pivot();
    }

    fn rotation(&self) -> UnitQuaternion<f32> {
        UnitQuaternion::from_axis_angle(&Vector3::y_axis(), self.yaw)
            * UnitQuaternion::from_axis_angle(&Vector3::x_axis(), self.pitch)
    }
}

/// Half the height of what a lens sees at a distance.
fn half_height_at(projection: Projection, distance: f32) -> f32 {
    match projection {
        Projection::Perspective { y_fov, .. } => (y_fov / 2.0).tan() * distance,
        Projection::Orthographic { half_height, .. } => half_height,
    }
}

/// The origin and unit direction of the ray through a pixel, counted from the top left.
pub fn ray_through(
    camera: &Camera,
    pixel: [f32; 2],
    size: [u32; 2],
) -> (Point3<f32>, Vector3<f32>) {
    let [width, height] = size.map(|side| side as f32);
    let across = Vector2::new(2.0 * pixel[0] - width, height - 2.0 * pixel[1]) / height;
    let at = |distance: f32| {
        let offset = across * half_height_at(camera.projection, distance);
        camera.world_from_view * Point3::new(offset.x, offset.y, -distance)
    };
    (at(0.0), (at(1.0) - at(0.0)).normalize())
}

/// The pixel, counted from the top left, at which a point of the camera's own space is seen. The
/// point must be in front of the camera.
pub fn pixel_of(projection: Projection, point: Point3<f32>, size: [u32; 2]) -> [f32; 2] {
    let [width, height] = size.map(|side| side as f32);
    let across = point.xy().coords / half_height_at(projection, -point.z) * height;
    [(width + across.x) / 2.0, (height - across.y) / 2.0]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn camera() -> FreeCamera {
        let (eye, target) = (Point3::new(3.0, 2.0, 5.0), Point3::new(0.0, 1.0, -1.0));
        FreeCamera::looking_at(eye, target, Projection::default())
    }

    #[test]
    fn orbiting_and_zooming_keep_the_pivot() {
        let mut camera = camera();
        camera.orbit(Vector2::new(1.0, 0.3));
        camera.zoom(0.5);
        assert!((camera.pivot() - Point3::new(0.0, 1.0, -1.0)).norm() < 1e-5);
        assert!(((camera.eye - camera.pivot()).norm() - 46.0_f32.sqrt() / 2.0).abs() < 1e-5);
    }

    #[test]
    fn panning_keeps_the_pivot_under_the_pointer() {
        let mut camera = camera();
        let grabbed = camera.pivot();
        camera.pan(Vector2::new(0.2, 0.1));
        let (origin, direction) = ray_through(&camera.camera(), [120.0, 60.0], [200, 100]);
        assert!((grabbed - origin).normalize().dot(&direction) > 0.99999);
    }

    #[test]
    fn a_camera_that_looks_straight_down_keeps_its_heading() {
        let mut camera = camera();
        camera.look(Vector2::new(0.0, 9.0));
        let taken_over = FreeCamera::new(&camera.camera(), 1.0);
        assert!(taken_over.rotation().angle_to(&camera.rotation()) < 1e-3);
    }
}

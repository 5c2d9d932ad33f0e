//! The camera's geometry: its projection, and the volume that it sees.

use crumple_content::{Camera, Projection};
use nalgebra::{Matrix4, Point3, Vector2, Vector3, Vector4};

/// A camera and the size of its picture.
#[derive(Clone, Copy)]
pub struct View {
    pub camera: Camera,
    pub size: [u32; 2],
    /// Width over height. A reflection keeps the camera's, whatever its own size.
    pub aspect: f32,
    /// The equation of a plane that takes the place of the near one. The eye is behind it.
    pub clip_plane: Option<Vector4<f32>>,
}

impl View {
    pub fn new(camera: Camera, size: [u32; 2]) -> Self {
        Self { camera, size, aspect: size[0] as f32 / size[1] as f32, clip_plane: None }
    }

    /// The depth of the nearest thing drawn.
    pub fn near(&self) -> f32 {
        let (Projection::Perspective { near, .. } | Projection::Orthographic { near, .. }) =
            self.camera.projection;
        near
    }

    pub fn eye(&self) -> Point3<f32> {
        self.camera.world_from_view.translation.vector.into()
    }

    pub fn forward(&self) -> Vector3<f32> {
        self.camera.world_from_view * -Vector3::z()
    }

    pub fn is_orthographic(&self) -> bool {
        matches!(self.camera.projection, Projection::Orthographic { .. })
    }

    /// Half the width and height of what is seen at a depth, in metres.
    pub fn half_extent(&self, depth: f32) -> Vector2<f32> {
        let half_height = match self.camera.projection {
            Projection::Perspective { y_fov, .. } => (y_fov / 2.0).tan() * depth,
            Projection::Orthographic { half_height, .. } => half_height,
        };
        Vector2::new(self.aspect, 1.0) * half_height
    }

    /// The height of a pixel at a depth, in metres.
    pub fn pixel_size(&self, depth: f32) -> f32 {
        2.0 * self.half_extent(depth).y / self.size[1] as f32
    }

    /// The corners of what is seen at a depth, in world space.
    pub fn corners(&self, depth: f32) -> [Point3<f32>; 4] {
        let half = self.half_extent(depth);
        [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)]
            .map(|(x, y)| self.camera.world_from_view * Point3::new(x * half.x, y * half.y, -depth))
    }

    /// Y points down, as in Vulkan. Depth is reversed, 1 at the near plane, because floats are
    /// densest near 0: that keeps distant surfaces apart with no far plane at all.
    pub fn clip_from_world(&self) -> Matrix4<f32> {
        let half = self.half_extent(1.0);
        let mut clip_from_view =
            Matrix4::from_diagonal(&[1.0 / half.x, -1.0 / half.y, 0.0, 0.0].into());
        match self.camera.projection {
            Projection::Perspective { near, .. } => {
                clip_from_view[(2, 3)] = near;
                clip_from_view[(3, 2)] = -1.0;
            }
            Projection::Orthographic { near, far, .. } => {
                clip_from_view[(2, 2)] = 1.0 / (far - near);
                clip_from_view[(2, 3)] = far / (far - near);
                clip_from_view[(3, 3)] = 1.0;
            }
        }
        let mut clip = clip_from_view * self.camera.world_from_view.inverse().to_homogeneous();
        if let Some(plane) = self.clip_plane {
            // Depth falls from 1 at the plane, slowly enough that nothing in view reaches 0.
            let rate = match self.camera.projection {
                Projection::Perspective { .. } => half.push(1.0).norm().recip(),
                Projection::Orthographic { far, .. } => (far + half.norm()).recip(),
            };
            clip.set_row(2, &(clip.row(3) - plane.transpose() * rate));
        }
        clip
    }

    /// See [`crate::shared::Frame::depth_terms`].
    pub fn depth_terms(&self) -> [f32; 4] {
        match self.camera.projection {
            Projection::Perspective { near, .. } => [near, 0.0, 0.0, 1.0],
            Projection::Orthographic { near, far, .. } => [far, near - far, 1.0, 0.0],
        }
    }

    /// The four sides and the near plane, with unit normals that point inwards.
    pub fn planes(&self) -> [Vector4<f32>; 5] {
        let clip = self.clip_from_world();
        let [x, y, z, w] = std::array::from_fn(|row| clip.row(row).transpose());
        [w + x, w - x, w + y, w - y, w - z].map(|plane| plane / plane.xyz().norm())
    }
}

#[cfg(test)]
pub mod tests {
    use nalgebra::Isometry3;

    use super::*;

    pub fn view_from(eye: Point3<f32>, projection: Projection) -> View {
        let target = eye + Vector3::new(3.0, -1.0, 2.0);
        let world_from_view = Isometry3::look_at_rh(&eye, &target, &Vector3::y()).inverse();
        View::new(Camera { world_from_view, projection }, [320, 180])
    }

    pub const LENSES: [Projection; 2] = [
        Projection::Perspective { y_fov: 1.0, near: 0.1 },
        Projection::Orthographic { half_height: 3.0, near: 0.1, far: 200.0 },
    ];

    #[test]
    fn corners_project_to_the_corners_of_the_picture_at_their_own_depth() {
        for lens in LENSES {
            let view = view_from(Point3::new(1.0, 2.0, 3.0), lens);
            let top_right = view.clip_from_world().transform_point(&view.corners(7.0)[2]);
            assert!((top_right.xy().coords - Vector2::new(1.0, -1.0)).norm() < 1e-5);
            let [a, b, c, d] = view.depth_terms();
            assert!(((a + b * top_right.z) / (c + d * top_right.z) - 7.0).abs() < 1e-3);
        }
    }

    #[test]
    fn planes_hold_what_is_ahead_and_not_what_is_behind() {
        for lens in LENSES {
            let view = view_from(Point3::new(1.0, 2.0, 3.0), lens);
            let sees = |depth: f32| {
                let point = (view.eye() + view.forward() * depth).to_homogeneous();
                view.planes().iter().all(|plane| plane.dot(&point) > 0.0)
            };
            assert!(sees(0.2) && sees(100.0) && !sees(0.05) && !sees(-1.0));
        }
    }
}

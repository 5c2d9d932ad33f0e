//! Where the camera was a step ago, whatever has been steering it.

use crumple_content::Camera;
use crumple_sim::STEP;

/// A camera that moves faster than this, in m/s, has cut to another shot.
const FASTEST: f32 = 200.0;

/// The latest camera with its time, and the one a step before that.
#[derive(Default)]
pub(super) struct CameraTrail(Option<(f64, Camera, Camera)>);

impl CameraTrail {
    /// Notes the camera at a simulated time, and returns where it was a step earlier. Moving it
    /// while time stands still leaves no trail.
    pub fn follow(&mut self, camera: Camera, time: f64) -> Camera {
        let earlier = match self.0 {
            Some((then, last, earlier)) if then == time && last == camera => earlier,
            Some((then, last, _)) if then < time => {
                let seconds = (time - then) as f32;
                let has_cut = (camera.position() - last.position()).norm() > FASTEST * seconds;
                let pose = camera.world_from_view.try_lerp_slerp(
                    &last.world_from_view,
                    STEP / seconds,
                    1e-9,
                );
                Camera {
                    world_from_view: pose.filter(|_| !has_cut).unwrap_or(camera.world_from_view),
                    ..camera
                }
            }
            _ => camera,
        };
        self.0 = Some((time, camera, earlier));
        earlier
    }
}

//! A scene's tour: the window's camera glides through its shots until the user does anything.

use crumple_content::Shot;

use super::App;
use crate::FreeCamera;

/// A tour that is playing.
#[derive(Default)]
pub struct Tour {
    seconds: f32,
    /// Where it last put the camera. If that has moved since, someone else has taken over.
    camera: Option<FreeCamera>,
}

/// The shot that shows at a time, round and round, and the share of it that has passed.
fn shot_at(shots: &[Shot], seconds: f32) -> Option<(&Shot, f32)> {
    let mut left = seconds % shots.iter().map(|shot| shot.seconds).sum::<f32>();
    let shot = shots.iter().find(|shot| {
        left -= shot.seconds;
        left < 0.0
    })?;
    Some((shot, 1.0 + left / shot.seconds))
}

impl App {
    /// Starts the scene's tour, if it has one, from wherever the camera is.
    pub(super) fn start_tour(&mut self) {
        let tour = Tour { seconds: 0.0, camera: self.stage.camera };
        self.tour = (!self.stage.scene().tour.is_empty()).then_some(tour);
    }

    /// Ends any tour, and goes back to the scene's first view.
    pub(super) fn end_tour(&mut self) {
        if self.tour.take().is_some() {
            self.stage.camera = None;
        }
    }

    pub(super) fn advance_tour(&mut self, seconds: f32) {
        self.tour.take_if(|tour| tour.camera != self.stage.camera);
        let Some(tour) = &mut self.tour else { return };
        // A stall, such as shaders compiling, must not skip a shot.
        tour.seconds += seconds.min(0.25);
        let scene = self.stage.scene();
        if let Some((shot, share)) = shot_at(&scene.tour, tour.seconds) {
            tour.camera = Some(FreeCamera::looking_at(
                shot.from.lerp(&shot.to, share),
                shot.target,
                scene.camera.projection,
            ));
            self.stage.camera = tour.camera;
        }
    }

    /// What the tour says of the shot that it is showing.
    pub(super) fn tour_caption(&self) -> Option<&str> {
        Some(&shot_at(&self.stage.scene().tour, self.tour.as_ref()?.seconds)?.0.caption)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shots_follow_each_other_and_start_again() {
        let (from, to, target) = Default::default();
        let shots = [("near", 2.0), ("far", 4.0)].map(|(caption, seconds)| Shot {
            from,
            to,
            target,
            seconds,
            caption: caption.into(),
        });
        let at =
            |seconds| shot_at(&shots, seconds).map(|(shot, share)| (shot.caption.as_str(), share));
        assert_eq!(
            [at(0.5), at(5.0), at(7.0)],
            [Some(("near", 0.25)), Some(("far", 0.75)), Some(("near", 0.5))]
        );
        assert!(shot_at(&[], 1.0).is_none());
    }
}

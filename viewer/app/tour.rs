//! A scene's tour: the window's camera glides through its shots until the user does anything.

use crumple_console::{Command, Reply};
use crumple_content::{Shot, Stunt};
use crumple_sim::{BodyId, Controls, DirtChange, STEP, World};
use nalgebra::Vector3;

use super::App;
use super::clock::MAX_STEPS_PER_FRAME;
use crate::FreeCamera;

/// A tour that is playing.
#[derive(Default)]
pub struct Tour {
    seconds: f32,
    /// Where it last put the camera. If that has moved since, someone else has taken over.
    camera: Option<FreeCamera>,
    /// The index of the shot that it is showing.
    shot: Option<usize>,
    /// The vehicle that is making a run.
    performer: Option<BodyId>,
}

pub fn commands() -> Vec<Command<App>> {
    let help = "Plays the scene's tour in the window, until a key is pressed.";
    vec![Command::new("tour", "", help, |app, _| {
        app.start_tour();
        app.tour.as_ref().ok_or("this scene has no [[shot]] to show")?;
        Ok(Reply::default())
    })]
}

/// Mends a vehicle, and sends it on its run.
fn perform(world: &mut World, body: BodyId, stunt: Stunt) -> Result<(), crumple_sim::Error> {
    world.repair(body)?;
    world.change_dirt(body, DirtChange::Wash(None))?;
    world.move_body(body, stunt.position, stunt.yaw)?;
    world.launch(body, Vector3::new(stunt.yaw.sin(), 0.0, stunt.yaw.cos()) * stunt.speed)?;
    world.drive(body, Controls { throttle: stunt.throttle, ..Controls::default() })
}

/// The index of the shot that shows at a time, round and round, and the share of it that has passed.
fn shot_at(shots: &[Shot], seconds: f32) -> Option<(usize, f32)> {
    let mut left = seconds % shots.iter().map(|shot| shot.seconds).sum::<f32>();
    let index = shots.iter().position(|shot| {
        left -= shot.seconds;
        left < 0.0
    })?;
    Some((index, 1.0 + left / shots[index].seconds))
}

impl App {
    /// Starts the scene's tour, if it has one, from wherever the camera is.
    pub(super) fn start_tour(&mut self) {
        self.stop_stunt();
        let tour = Tour { camera: self.stage.camera, ..Tour::default() };
        self.tour = (!self.stage.scene().tour.is_empty()).then_some(tour);
    }

    /// Ends any tour, and goes back to the scene's first view.
    pub(super) fn end_tour(&mut self) {
        self.stop_stunt();
        if self.tour.take().is_some() {
            self.stage.camera = None;
        }
    }

    pub(super) fn advance_tour(&mut self, seconds: f32) {
        if self.tour.as_ref().is_some_and(|tour| tour.camera != self.stage.camera) {
            self.stop_stunt();
            self.tour = None;
        }
        let (Some(tour), scene) = (&mut self.tour, self.stage.scene()) else { return };
        // On a slow device the shots slow down with the world, so that a stunt still fits in its own.
        tour.seconds += seconds.min(MAX_STEPS_PER_FRAME * STEP);
        let Some((index, share)) = shot_at(&scene.tour, tour.seconds) else { return };
        let Shot { from, to, target, stunt, .. } = scene.tour[index];
        if tour.shot.replace(index) != Some(index) {
            stunt.and_then(|stunt| self.start_stunt(stunt));
        }
        let (Some(tour), scene) = (&mut self.tour, self.stage.scene()) else { return };
        let performer = tour.performer.and_then(|id| self.stage.world.body(id).ok());
        let middle =
            performer.map(|it| it.pose_at(self.stage.blend) * it.design().rig().bounds.center());
        let target = target.or(middle).unwrap_or(scene.camera_target);
        tour.camera =
            Some(FreeCamera::looking_at(from.lerp(&to, share), target, scene.camera.projection));
        self.stage.camera = tour.camera;
    }

    /// What the tour says of the shot that it is showing.
    pub(super) fn tour_caption(&self) -> Option<&str> {
        Some(&self.stage.scene().tour.get(self.tour.as_ref()?.shot?)?.caption)
    }

    /// Does nothing if the vehicle has been removed, or is a server's.
    fn start_stunt(&mut self, stunt: Stunt) -> Option<()> {
        self.stop_stunt();
        let [vehicles, props] = self.stage.scene_bodies();
        // What the last round broke stands again.
        props.into_iter().flatten().for_each(|prop| _ = self.stage.world.repair(prop));
        let body = (*vehicles.get(stunt.vehicle)?)?;
        self.tour.as_mut()?.performer = Some(body);
        perform(&mut self.stage.world, body, stunt).ok()
    }

    fn stop_stunt(&mut self) {
        if let Some(body) = self.tour.as_mut().and_then(|tour| tour.performer.take()) {
            self.stage.world.drive(body, Controls { brake: 1.0, ..Controls::default() }).ok();
        }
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
            stunt: None,
        });
        let at = |seconds| {
            shot_at(&shots, seconds).map(|(index, share)| (shots[index].caption.as_str(), share))
        };
        assert_eq!(
            [at(0.5), at(5.0), at(7.0)],
            [Some(("near", 0.25)), Some(("far", 0.75)), Some(("near", 0.5))]
        );
        assert!(shot_at(&[], 1.0).is_none());
    }
}

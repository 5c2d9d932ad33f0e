//! Driving by keys, with a chase camera.

use std::f32::consts::{PI, TAU};

use crumple_content::Projection;
use crumple_sim::{Body, BodyId, Controls, Error};
use nalgebra::Vector3;

use crate::FreeCamera;
use crate::app::App;
use crate::app::controls::Held;

/// Rolling the other way faster than this, in m/s, a pedal brakes instead of driving.
const BRAKING_SPEED: f32 = 1.0;
/// How fast the camera swings in behind the car, in 1/s.
const CHASE_RATE: f32 = 3.0;

/// The vehicle that the keys control.
pub struct Driver {
    body: BodyId,
    /// Where the camera looks, in radians about Y. It trails the car's own heading.
    heading: f32,
    /// What the keys last asked for. Until that changes, a `drive` command stands.
    controls: Controls,
}

impl App {
    /// The vehicle being driven, if it still exists.
    pub(in crate::app) fn driven_body(&self) -> Option<BodyId> {
        self.vehicles
            .driver
            .as_ref()
            .map(|it| it.body)
            .filter(|&id| self.stage.world.body(id).is_ok())
    }

    /// Gets out of the present vehicle, which brakes, and into another or none.
    pub(super) fn take_wheel(&mut self, body: Option<BodyId>) -> Result<(), Error> {
        let (old, controls) = (self.driven_body(), Controls::default());
        let world = &mut self.stage.world;
        body.map_or(Ok(()), |id| world.drive(id, controls))?;
        if let Some(old) = old.filter(|&old| Some(old) != body) {
            world.drive(old, Controls { brake: 1.0, ..controls }).ok();
        }
        let heading = body.map(|id| world.body(id).map(heading)).transpose()?;
        self.vehicles.driver =
            body.zip(heading).map(|(body, heading)| Driver { body, heading, controls });
        self.chase(0.0);
        Ok(())
    }

    /// Hands the held keys to the driven vehicle.
    pub(in crate::app) fn steer_by_keys(&mut self) {
        let Some(driver) = &mut self.vehicles.driver else { return };
        let Ok(body) = self.stage.world.body(driver.body) else { return };
        let speed = body.velocity().dot(&(body.world_from_body() * Vector3::z()));
        let pedal = self.controls.axis(Held::Back, Held::Forward);
        let is_braking = pedal * speed < -BRAKING_SPEED;
        let controls = Controls {
            throttle: if is_braking { 0.0 } else { pedal },
            steer: self.controls.axis(Held::Left, Held::Right),
            brake: is_braking.into(),
            handbrake: self.vehicles.handbrake_is_held,
        };
        let has_changed = std::mem::replace(&mut driver.controls, controls) != controls;
        if has_changed && self.stage.world.drive(driver.body, controls).is_err() {
            // A reloaded rig has taken its wheels away.
            self.vehicles.driver = None;
        }
    }

    /// Puts the camera behind the driven vehicle, `seconds` after it was last put there.
    pub(in crate::app) fn chase(&mut self, seconds: f32) {
        let Some(driver) = &mut self.vehicles.driver else { return };
        let Ok(body) = self.stage.world.body(driver.body) else { return };
        let behind = (heading(body) - driver.heading + PI).rem_euclid(TAU) - PI;
        driver.heading += behind * (1.0 - (-CHASE_RATE * seconds).exp());

        let (bounds, up) = (body.design().rig().bounds, Vector3::y());
        let target =
            body.pose_at(self.stage.blend) * bounds.center() + up * (0.4 * bounds.size().y);
        let distance = self.vehicles.settings.chase_distance * bounds.size().z;
        let ahead = Vector3::new(driver.heading.sin(), 0.0, driver.heading.cos());
        let eye = target + (up * 0.22 - ahead) * distance;
        self.stage.camera = Some(FreeCamera::looking_at(eye, target, Projection::default()));
    }
}

fn heading(body: &Body) -> f32 {
    let nose = body.world_from_body() * Vector3::z();
    nose.x.atan2(nose.z)
}

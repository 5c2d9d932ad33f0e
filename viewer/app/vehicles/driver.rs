//! Driving by keys or a gamepad, with a chase camera.

use std::f32::consts::{PI, TAU};

use crumple_content::Projection;
use crumple_sim::{Body, BodyId, Controls, Error};
use nalgebra::Vector3;

use crate::FreeCamera;
use crate::app::App;
use crate::app::controls::Held;
use crate::app::mode::Mode;

/// Rolling the other way faster than this, in m/s, a pedal brakes instead of driving.
const BRAKING_SPEED: f32 = 1.0;
/// How fast the camera swings in behind the car, in 1/s.
const CHASE_RATE: f32 = 3.0;

/// A gamepad's triggers and left stick, each from -1 to 1.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pad {
    pub pedal: f32,
    pub stick: f32,
}

impl Pad {
    /// What it and the keys ask of a car that rolls forward at `speed`.
    fn controls(self, [key_pedal, key_steer]: [f32; 2], speed: f32) -> Controls {
        let pedal = (key_pedal + self.pedal).clamp(-1.0, 1.0);
        let is_braking = pedal.signum() * speed < -BRAKING_SPEED;
        Controls {
            throttle: if is_braking { 0.0 } else { pedal },
            // Squared, for fine corrections near the middle.
            steer: (key_steer + self.stick * self.stick.abs()).clamp(-1.0, 1.0),
            brake: if is_braking { pedal.abs() } else { 0.0 },
            handbrake: false,
        }
    }
}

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
    pub(in crate::app) fn take_wheel(&mut self, body: Option<BodyId>) -> Result<(), Error> {
        let (old, controls) = (self.driven_body(), Controls::default());
        let world = &mut self.stage.world;
        // In a replay it is only a passenger's seat.
        if !matches!(self.mode, Mode::Replay(_)) {
            body.map_or(Ok(()), |id| world.drive(id, controls))?;
            if let Some(old) = old.filter(|&old| Some(old) != body) {
                world.drive(old, Controls { brake: 1.0, ..controls }).ok();
            }
        }
        self.vehicles.driver = None;
        if let Some(body) = body {
            world.body(body)?;
            self.sit_in(body);
        }
        Ok(())
    }

    /// Follows a vehicle, and leaves its controls as they are until a key is pressed.
    pub(in crate::app) fn sit_in(&mut self, body: BodyId) {
        let heading = self.stage.world.body(body).map(heading).ok();
        self.vehicles.driver =
            heading.map(|heading| Driver { body, heading, controls: Controls::default() });
        self.chase(0.0);
    }

    /// Hands the held keys and the gamepad to the driven vehicle.
    pub(in crate::app) fn steer_by_keys(&mut self) {
        let Some(driver) = &mut self.vehicles.driver else { return };
        let Ok(body) = self.stage.world.body(driver.body) else { return };
        let speed = body.velocity().dot(&(body.world_from_body() * Vector3::z()));
        let keys = [(Held::Back, Held::Forward), (Held::Left, Held::Right)]
            .map(|(negative, positive)| self.controls.axis(negative, positive));
        let handbrake = self.vehicles.handbrake_is_held;
        let controls = Controls { handbrake, ..self.vehicles.pad.controls(keys, speed) };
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

#[cfg(test)]
mod tests {
    use super::*;

    fn asked(pad: Pad, keys: [f32; 2], speed: f32) -> [f32; 3] {
        let controls = pad.controls(keys, speed);
        [controls.throttle, controls.steer, controls.brake]
    }

    #[test]
    fn a_pedal_brakes_before_it_reverses() {
        let pad = Pad { pedal: -0.5, stick: 0.0 };
        assert_eq!(asked(pad, [0.0; 2], 10.0), [0.0, 0.0, 0.5]);
        assert_eq!(asked(pad, [0.0; 2], 0.5), [-0.5, 0.0, 0.0]);
        assert_eq!(asked(Pad::default(), [1.0, 0.0], -5.0), [0.0, 0.0, 1.0]);
        assert_eq!(asked(Pad::default(), [0.0; 2], -5.0), [0.0; 3]);
    }

    #[test]
    fn keys_and_a_gamepad_add_up_within_range() {
        assert_eq!(asked(Pad { pedal: 0.3, stick: -0.5 }, [0.0; 2], 0.0), [0.3, -0.25, 0.0]);
        assert_eq!(asked(Pad { pedal: 0.3, stick: -0.5 }, [1.0, -1.0], 0.0), [1.0, -1.0, 0.0]);
    }
}

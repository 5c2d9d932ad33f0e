//! Driving and crashing: their commands and settings, the chase camera and rig files.

mod commands;
mod driver;
mod outline;
mod pileup;
mod reload;
pub mod rig;

use crumple_console::settings;
use crumple_content::rig::DeformProfile;

pub use self::commands::{commands, for_any_world};
use self::driver::Driver;
pub use self::driver::Pad;
use super::App;

settings! {
    /// Driving, and the ways of watching a crash.
    pub struct VehicleSettings {
        /// The deform profile file of the bodies whose rig names none. Empty: ordinary steel.
        "Crushform.Profile.Default" => default_profile: String = String::new(), sim();
        /// How far the chase camera is behind a car, in lengths of that car.
        "cam.ChaseDistance" => chase_distance: f32 = 1.5, range(0.5, 20.0), saved();
        /// How many cars crash into each other when a scene opens.
        "scene.PileUp" => pile_up: u32 = 0, range(0.0, pileup::MAX_CARS.into()), unit("cars");
        /// Whether the window's time stands still. `step` still moves it.
        "t.Paused" => is_paused: bool = false;
        /// Whether the window's time runs at t.SlowMotion.Scale.
        "t.SlowMotion" => is_slow: bool = false;
        /// How fast time runs in slow motion.
        "t.SlowMotion.Scale" => slow_scale: f32 = 0.15, range(0.01, 1.0), saved();
        /// Whether each body's lattice, collision, wheels, hinges and panes are drawn over it.
        "ui.Rig" => shows_rig: bool = false;
    }
}

impl VehicleSettings {
    /// Simulated seconds for each real one.
    pub fn time_scale(&self) -> f32 {
        match (self.is_paused, self.is_slow) {
            (true, _) => 0.0,
            (false, true) => self.slow_scale,
            (false, false) => 1.0,
        }
    }
}

/// What the program keeps about vehicles, outside the world.
#[derive(Default)]
pub struct Vehicles {
    pub settings: VehicleSettings,
    pub pad: Pad,
    pub driver: Option<Driver>,
    handbrake_is_held: bool,
    pub default_profile: DeformProfile,
}

impl App {
    /// Takes the present cvars.
    pub(super) fn configure_vehicles(&mut self) {
        let old = std::mem::replace(&mut self.vehicles.settings, self.console.cvars.read());
        if old.default_profile != self.vehicles.settings.default_profile {
            self.switch_default_profile();
        }
        self.stage.world.set_default_profile(self.vehicles.default_profile);
    }

    /// Sets up a scene whose world is new.
    pub(super) fn start_vehicles(&mut self) {
        self.vehicles.driver = None;
        self.configure_vehicles();
        if let Err(error) = self.pile_up(self.vehicles.settings.pile_up, 1) {
            log::warn!("scene.PileUp: {error}");
        }
    }
}

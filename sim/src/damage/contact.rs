//! Tells a crash from a rest. A body that lies on another is pushed on every step, and must
//! not be dented on every step.

use crumple_console::settings;
use serde::{Deserialize, Serialize};

settings! {
    /// When a lasting contact dents.
    pub struct ContactSettings {
        /// How long two bodies must be apart for their next touch to be a new contact, which can dent.
        "Crushform.Contact.Gap" => gap: f32 = 0.1, range(0.0, 10.0), unit("s"), sim();
        /// How many times harder than a contact's running level a push must be to dent again.
        "Crushform.Contact.SpikeRatio" => spike_ratio: f32 = 2.0, range(1.0, 100.0), sim();
        /// How long after a contact's start, or a spike in it, every push dents.
        "Crushform.Contact.CrashWindow" => crash_window: f32 = 0.25, range(0.0, 10.0), unit("s"), sim();
        /// A steady contact that moves slower than this is at rest, and stops denting.
        "Crushform.Contact.RestSpeed" => rest_speed: f32 = 0.5, range(0.0, 100.0), unit("m/s"), sim();
    }
}

/// How much of the running level each push replaces.
const LEVEL_RESPONSE: f32 = 0.25;

/// One step's push from another body.
#[derive(Clone, Copy, Debug)]
pub struct Touch {
    /// Tells the other body from the rest.
    pub other: u64,
    /// The impulse, in any unit that stays the same.
    pub impulse: f32,
    /// The relative speed at the point of contact, in m/s.
    pub speed: f32,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Ongoing {
    other: u64,
    last_touch: f64,
    crash_start: f64,
    level: f32,
}

/// One body's memory of what it is touching.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ContactGate {
    ongoing: Vec<Ongoing>,
}

impl ContactGate {
    /// Notes a touch at `time`, in a step of `step` seconds, and says whether it may dent.
    pub fn admits(
        &mut self,
        touch: Touch,
        time: f64,
        step: f32,
        settings: &ContactSettings,
    ) -> bool {
        // A step longer than the gap must not make every touch a new contact.
        let gap = f64::from(settings.gap.max(1.5 * step));
        self.ongoing.retain(|contact| time - contact.last_touch <= gap);
        let Touch { other, impulse, speed } = touch;
        let Some(contact) = self.ongoing.iter_mut().find(|contact| contact.other == other) else {
            self.ongoing.push(Ongoing {
                other,
                last_touch: time,
                crash_start: time,
                level: impulse,
            });
            return true;
        };
        if impulse > settings.spike_ratio * contact.level {
            contact.crash_start = time;
        }
        contact.last_touch = time;
        contact.level += (impulse - contact.level) * LEVEL_RESPONSE;
        time - contact.crash_start <= f64::from(settings.crash_window)
            || speed >= settings.rest_speed
    }
}

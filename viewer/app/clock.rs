//! Turns real time into fixed steps, and remembers what they cost.

use crumple_sim::STEP;

/// A frame slower than this many steps slows the world down, or catching up would never end.
pub const MAX_STEPS_PER_FRAME: f32 = 8.0;
/// A frame within this share of a step of a whole number of steps counts as that number, so that
/// jitter on a 60 Hz display never gives one frame two steps and the next none.
const SNAP: f32 = 0.04;

#[derive(Debug, Default)]
pub struct Clock {
    /// The newest frame, from start to end.
    pub frame_ms: f32,
    /// The newest step of the world.
    pub sim_ms: f32,
    /// The part of a step that real time is ahead by.
    pub lead: f32,
}

impl Clock {
    /// How many steps are due now that `seconds` more have passed.
    pub fn steps_due(&mut self, seconds: f32) -> u32 {
        let steps = (seconds / STEP).min(MAX_STEPS_PER_FRAME);
        let is_whole = steps > 0.5 && (steps - steps.round()).abs() < SNAP;
        self.lead += if is_whole { steps.round() } else { steps };
        let due = self.lead.floor();
        self.lead -= due;
        due as u32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_second_has_sixty_steps_at_any_frame_rate() {
        for rate in [10, 30, 75, 144, 1000] {
            let mut clock = Clock::default();
            let steps: u32 = (0..10 * rate).map(|_| clock.steps_due(1.0 / rate as f32)).sum();
            assert!(steps.abs_diff(600) <= 1, "{steps} steps at {rate} Hz");
        }
    }

    #[test]
    fn jitter_and_stalls_do_not_show() {
        let mut clock = Clock::default();
        assert_eq!([0.0163, 0.0171, 0.0165, 5.0].map(|it| clock.steps_due(it)), [1, 1, 1, 8]);
    }
}

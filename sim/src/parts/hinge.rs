//! A part that swings. One angle in the body's frame is all its state, so the joint can neither
//! stretch nor push back on the body.

use serde::{Deserialize, Serialize};

use super::PartSettings;
use crate::STEP;

/// How many substeps the stiffest spring needs, and how many the stiffest stop.
const SUBSTEPS: [u32; 2] = [3, 16];

/// The state of a hinge.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Swing {
    /// Radians open.
    pub angle: f32,
    /// Its angle a step ago.
    pub previous_angle: f32,
    /// Radians a second, opening.
    pub rate: f32,
    /// Radians swung in all.
    pub travel: f32,
    /// Seconds since it came loose.
    pub age: f32,
    /// Whether the machine that owns its body has torn it off.
    pub is_torn: bool,
    /// Whether this step's swing has torn it.
    pub gives_way: bool,
    /// Whether something was in its way in the latest step.
    pub touches: bool,
    spring: f32,
    bounce: f32,
}

impl Swing {
    pub fn ajar(settings: &PartSettings) -> Self {
        Self {
            angle: 0.0,
            previous_angle: 0.0,
            rate: settings.ajar_speed.to_radians(),
            travel: 0.0,
            age: 0.0,
            is_torn: false,
            gives_way: false,
            touches: false,
            spring: 0.375 * settings.swing_spring,
            bounce: settings.stop_bounce,
        }
    }

    /// Swings for a step under an angular `acceleration`, between 0 and `open`, and returns
    /// how fast it ran into a stop.
    pub fn advance(&mut self, acceleration: f32, open: f32, damping: f32) -> f32 {
        let substeps = SUBSTEPS[usize::from(self.bounce > 0.0)];
        let dt = STEP / substeps as f32;
        let stop_rate = (33.0 / (self.bounce * self.bounce)).min(240.0);
        let stop_damping = 2.0 * stop_rate * (0.69 - 0.475 * self.bounce);
        let mut slam = 0.0_f32;
        self.previous_angle = self.angle;
        for _ in 0..substeps {
            self.rate += (acceleration - self.spring * self.angle - damping * self.rate) * dt;
            self.angle += self.rate * dt;
            let past = self.angle - self.angle.clamp(0.0, open);
            if past == 0.0 {
                continue;
            }
            slam = slam.max(self.rate * past.signum());
            if self.bounce > 0.0 {
                self.rate -= (stop_rate * stop_rate * past + stop_damping * self.rate) * dt;
            } else {
                (self.angle, self.rate) = (self.angle.clamp(0.0, open), 0.0);
            }
        }
        self.travel += (self.angle - self.previous_angle).abs();
        self.age += STEP;
        slam
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The furthest past closed, in degrees, and the share of its speed that comes back.
    fn slam(stop_bounce: f32) -> (f32, f32) {
        let mut swing = Swing::ajar(&PartSettings { stop_bounce, ..PartSettings::default() });
        (swing.angle, swing.rate) = (0.1, -180_f32.to_radians());
        let mut deepest = 0.0_f32;
        for _ in 0..15 {
            swing.advance(0.0, 1.0, 0.0);
            deepest = deepest.max(-swing.angle.to_degrees());
        }
        (deepest, swing.rate.to_degrees() / 180.0)
    }

    #[test]
    fn stops_are_as_lively_as_set() {
        assert_eq!(slam(0.0), (0.0, 0.0));
        assert!(slam(0.01).1 < 0.08);
        assert!((0.2..0.32).contains(&slam(0.66).1), "{:?}", slam(0.66));
        let (past, back) = slam(1.0);
        assert!((3.4..4.6).contains(&past) && (0.45..0.55).contains(&back), "{past} {back}");
    }
}

//! The settings that tuning may lower, and the values that it tries.

use crumple_console::{Assignment, Cvars, Priority, QualityGroup, Value};

/// No quality level sets this, but nothing else saves as much on a slow device.
const RESOLUTIONS: (&str, [u32; 5]) = ("r.ScreenPercentage", [90, 80, 70, 60, 50]);

pub struct Knob {
    pub name: String,
    /// From the present value, taken as the best, down.
    pub ladder: Vec<Value>,
}

impl Knob {
    /// Drops the lower values that fail a test, and says whether any is left.
    pub fn keep_what(&mut self, mut passes: impl FnMut(Assignment) -> bool) -> bool {
        let lower = self.ladder.split_off(1).into_iter();
        self.ladder.extend(lower.filter(|value| passes(Assignment::new(&self.name, value))));
        self.ladder.len() > 1
    }
}

/// Every cvar that a lower quality level changes, unless it is flagged `sim` or a layer stronger
/// than the profile's holds it.
pub fn find(cvars: &Cvars) -> Vec<Knob> {
    let lower_levels = |group| {
        (0..QualityGroup::DEFAULT_LEVEL)
            .rev()
            .flat_map(move |level| QualityGroup::level(group, level))
    };
    let resolutions = RESOLUTIONS.1.map(|percentage| Assignment::new(RESOLUTIONS.0, percentage));
    let candidates: Vec<_> =
        cvars.groups().iter().flat_map(lower_levels).chain(&resolutions).collect();
    let is_free = |priority| priority <= Priority::DeviceProfile;
    let free = cvars.declared().filter(|(cvar, it)| {
        is_free(cvar.winner().priority) && !it.flags.sim && !it.flags.needs_restart
    });
    let knobs = free.map(|(cvar, declaration)| {
        let mut ladder = vec![cvar.value().clone()];
        let own = candidates.iter().filter(|set| set.name.eq_ignore_ascii_case(cvar.name()));
        for value in own.filter_map(|set| declaration.parse(&set.text).ok()) {
            if !ladder.contains(&value) {
                ladder.push(value);
            }
        }
        Knob { name: cvar.name().to_owned(), ladder }
    });
    knobs.filter(|knob| knob.ladder.len() > 1).collect()
}

/// The knobs that `rungs` lowers, with their values.
pub fn lowered(knobs: &[Knob], rungs: &[usize]) -> Vec<Assignment> {
    let moved = knobs.iter().zip(rungs).filter(|(_, rung)| **rung > 0);
    moved.map(|(knob, &rung)| Assignment::new(&knob.name, &knob.ladder[rung])).collect()
}

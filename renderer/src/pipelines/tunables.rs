//! The values of the constants that shaders have marked as cvars.

use std::collections::HashMap;

use crumple_shaders::{Library, MAX_TUNABLES};

pub(super) struct Tunables {
    /// What the host has set. It outlasts a reload that changes the default.
    chosen: HashMap<usize, [f32; 4]>,
    values: Vec<[f32; 4]>,
}

impl Tunables {
    pub fn new(library: &Library) -> Self {
        let values = vec![[0.0; 4]; MAX_TUNABLES];
        let mut tunables = Self { chosen: HashMap::new(), values };
        tunables.read_defaults(library);
        tunables
    }

    pub fn read_defaults(&mut self, library: &Library) {
        for tunable in library.tunables() {
            let chosen = self.chosen.get(&tunable.slot).copied();
            self.values[tunable.slot] = chosen.unwrap_or(padded(&tunable.default));
        }
    }

    /// Returns whether the value is new.
    pub fn set(&mut self, slot: usize, value: &[f32]) -> bool {
        let Some(current) = self.values.get_mut(slot) else { return false };
        let value = padded(value);
        self.chosen.insert(slot, value);
        std::mem::replace(current, value) != value
    }

    pub fn values(&self) -> &[[f32; 4]] {
        &self.values
    }
}

fn padded(value: &[f32]) -> [f32; 4] {
    std::array::from_fn(|index| value.get(index).copied().unwrap_or(0.0))
}

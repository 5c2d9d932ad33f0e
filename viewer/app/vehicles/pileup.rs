//! A pile-up of built-in cars in several colours.

use crumple_sim::BodyId;

use crate::app::{App, catalog};

pub const MAX_CARS: u32 = 4096;

impl App {
    pub(super) fn pile_up(&mut self, count: u32, seed: u64) -> anyhow::Result<Vec<BodyId>> {
        let names = catalog::painted_cars().take(count as usize);
        let designs: anyhow::Result<Vec<_>> =
            names.map(|name| self.design(name.as_ref())).collect();
        Ok(self.stage.world.pile_up(&designs?, count as usize, seed)?)
    }
}

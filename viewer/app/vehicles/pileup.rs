//! A pile-up of built-in cars in several colours.

use std::path::Path;

use crumple_content::rig::{BUILT_IN, Rig};
use crumple_sim::{BodyId, Design};

use crate::app::App;

pub const MAX_CARS: u32 = 4096;
/// Linear colours. Their number shares no factor with that of the cars in a ring.
const PAINTS: [[f32; 3]; 5] = [
    [0.55, 0.02, 0.015],
    [0.02, 0.12, 0.5],
    [0.8, 0.8, 0.78],
    [0.85, 0.5, 0.02],
    [0.02, 0.22, 0.1],
];

impl App {
    pub(super) fn pile_up(&mut self, count: u32, seed: u64) -> anyhow::Result<Vec<BodyId>> {
        if count == 0 {
            return Ok(Vec::new());
        }
        let car = Rig::open(Path::new(BUILT_IN), self.folders.cache.as_deref())?;
        let mut designs = Vec::new();
        for paint in PAINTS.iter().take(count as usize) {
            let mut rig = car.clone();
            for material in rig.model.materials.iter_mut().filter(|it| it.name == "paint") {
                material.base_color[..3].copy_from_slice(paint);
            }
            // Under a name of their own, or `spawn car` would get the last of these colours.
            designs.push(self.add_design(Path::new("pileup"), Design::new(rig))?);
        }
        Ok(self.stage.world.pile_up(&designs, count as usize, seed)?)
    }
}

//! A mass crash, to show and to time.

use std::f32::consts::TAU;
use std::sync::Arc;

use nalgebra::{Point3, Vector3};

use crate::random::Random;
use crate::{BodyId, Design, Error, World};

/// Cars meet in groups of this many, so that every car crashes however many there are.
const GROUP: usize = 16;

impl World {
    /// Spawns `count` bodies in rings about the origin, and launches each ring at its own middle.
    /// The designs take turns.
    pub fn pile_up(
        &mut self,
        designs: &[Arc<Design>],
        count: usize,
        seed: u64,
    ) -> Result<Vec<BodyId>, Error> {
        let mut random = Random::new(seed);
        let length = designs.iter().map(|it| it.rig().bounds.size().max()).fold(0.0, f32::max);
        let columns = (count.div_ceil(GROUP) as f32).sqrt().ceil() as usize;
        let mut bodies = Vec::new();
        for (index, design) in designs.iter().cycle().take(count).enumerate() {
            let (group, seat) = (index / GROUP, index % GROUP);
            let place = |cell: usize| (cell as f32 - (columns - 1) as f32 / 2.0) * 9.0 * length;
            let middle = Point3::new(place(group % columns), 0.0, place(group / columns));
            let bearing = TAU * seat as f32 / GROUP as f32;
            let distance = length * (2.2 + 1.3 * (seat % 2) as f32 + random.between(0.0, 0.2));
            let yaw = bearing + random.between(-0.12, 0.12);
            let body = self.spawn(Arc::clone(design), middle - heading(bearing) * distance, yaw)?;
            self.launch(body, heading(yaw) * random.between(9.0, 20.0))?;
            bodies.push(body);
        }
        Ok(bodies)
    }
}

fn heading(yaw: f32) -> Vector3<f32> {
    Vector3::new(yaw.sin(), 0.0, yaw.cos())
}

//! Made-up damage, for benchmarks and scenery.

use crumple_content::Aabb;
use crumple_content::rig::{DeformProfile, LatticeFit};
use nalgebra::Vector3;

use super::{Blow, Damage, Face, Grid};
use crate::random::Random;
use crate::{Channel, Dirt};

/// Dents, scratches and all four kinds of dirt for a car that fills `bounds`, with Y up.
/// Each seed gives another wreck.
pub fn wreck(bounds: Aabb, seed: u64) -> (Damage, Dirt) {
    let grid = Grid::new(bounds, LatticeFit::for_bounds(&bounds).resolution);
    let (mut damage, mut dirt) = (Damage::new(grid, None, seed), Dirt::new(grid));
    let (mut random, profile) = (Random::new(seed), DeformProfile::default());
    let half = bounds.size() / 2.0;
    for side in [Vector3::z(), Vector3::x(), -Vector3::z(), -Vector3::x()] {
        let along = Vector3::y().cross(&side);
        let place = side + along * random.between(-0.7, 0.7) - Vector3::y() * 0.2;
        let point = bounds.center() + place.component_mul(&half);
        let speed = random.between(1.5, 3.0) * half.dot(&side).abs() + 2.5;
        let blow = Blow { point, direction: -side, speed, face: Face::POST };
        if damage.strike(&blow, &profile).is_ok() {
            for step in 0..8 {
                damage.scrape(point + along * (0.12 * step as f32), along * 0.08, 0.5, &profile);
            }
        }
    }
    let amounts = Channel::ALL.map(|_| random.between(0.25, 0.7));
    dirt.paint(|point| {
        let height = (point.y - grid.bounds.min.y) / grid.bounds.size().y;
        let [dust, mud, snow, wet] = amounts;
        [0.6 * dust, mud * (1.4 - 1.8 * height), snow * (1.6 * height - 0.7), wet]
    });
    (damage, dirt)
}

//! Dents a lattice from plain contacts, as a game with its own physics would.
//!
//! `cargo run -p crumple-sim --example own_physics`

use crumple_content::Aabb;
use crumple_content::rig::{DeformProfile, LatticeFit};
use crumple_sim::{Blow, ContactGate, ContactSettings, Damage, Error, Face, Grid, Touch};
use nalgebra::{Point3, Vector3};

const MASS: f32 = 1400.0;
const STEP: f32 = 1.0 / 120.0;
const WALL: u64 = 7;

fn main() -> Result<(), Error> {
    let bounds = Aabb { min: Point3::new(-0.9, 0.0, -2.2), max: Point3::new(0.9, 1.4, 2.2) };
    let grid = Grid::new(bounds, LatticeFit::for_bounds(&bounds).resolution);
    let mut damage = Damage::new(grid, Some([-1.3, 1.0]), 1);
    let (mut gate, settings) = (ContactGate::default(), ContactSettings::default());
    let nose = Point3::new(0.0, 0.5, 2.2);

    // What a solver might report: a crash at 56 km/h, then a second of pressing on the wall.
    for step in 0..120 {
        let (impulse, speed) = if step == 0 { (15.6 * MASS, 15.6) } else { (1.2 * MASS, 0.0) };
        let time = f64::from(step) * f64::from(STEP);
        let may_dent = gate.admits(Touch { other: WALL, impulse, speed }, time, STEP, &settings);
        if may_dent {
            let blow = Blow {
                point: damage.deform(nose),
                direction: -Vector3::z(),
                speed: impulse / MASS,
                face: Face::WALL,
            };
            damage.strike(&blow, &DeformProfile::default())?;
        }
        if step % 40 == 0 {
            let crush = -damage.offset(nose).z;
            println!("{time:.2} s: the nose is {crush:.3} m shorter; may dent: {may_dent}");
        }
    }
    // A renderer draws the mesh with these offsets interpolated over the bounds.
    println!("{} node offsets", damage.dents().values().map_or(0, <[_]>::len));
    Ok(())
}

//! Measures what the simulation costs.
//!
//! `cargo run -p crumple-sim --example figures -- hits [MODEL]`, or `pileup [CARS]`,
//! `save [CARS]` or `net [CLIENTS]`

mod lasting;

use std::error::Error;
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use crumple_content::rig::{BUILT_IN, Rig, RigFile};
use crumple_content::{builtin, load_model};
use crumple_sim::{Design, Ray, SimSettings, World};
use nalgebra::{Point3, Vector3};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    let mut arguments = std::env::args().skip(1);
    let (part, detail) = (arguments.next().unwrap_or_default(), arguments.next());
    let count = |usual: usize| detail.as_deref().map_or(Ok(usual), str::parse);
    match part.as_str() {
        "hits" => hits(rigging(detail.as_deref().unwrap_or(BUILT_IN).as_ref())?),
        "pileup" => pile_up(&car()?, count(256)?),
        "save" => lasting::save(&car()?, count(256)?),
        "net" => lasting::net(&car()?, count(32)?),
        _ => Err("name what to measure: hits, pileup, save or net".into()),
    }
}

fn car() -> Result<Arc<Design>> {
    Ok(Arc::new(Design::new(Rig::detect(&builtin::car())?)))
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    (work(), start.elapsed().as_secs_f64())
}

fn rigging(path: &Path) -> Result<Arc<Design>> {
    let model = if path == Path::new(BUILT_IN) { builtin::car() } else { load_model(path, None)? };
    let cache = tempfile::tempdir()?;
    let rig = || Rig::new(&model, &RigFile::default(), Some(cache.path())).map(Design::new);
    let ((_, cold), (design, cached)) = (timed(rig), timed(rig));
    let design = design?;
    let rig = design.rig();
    let pieces = rig.groups.iter().flat_map(|group| &group.assembly.pieces);
    let triangles: usize =
        pieces.map(|it| rig.model.geometries[it.primitive.geometry].triangles().len()).sum();
    println!("  rigged in {cold:.2} s cold and {cached:.2} s cached, to {triangles} triangles");
    Ok(Arc::new(design))
}

fn hits(design: Arc<Design>) -> Result<()> {
    let mut world = World::new();
    let body = world.spawn(design, Point3::origin(), 0.0)?;
    for speed in [5.0, 15.6] {
        let mut times = Vec::new();
        for turn in 0..1000 {
            let direction = Vector3::new((turn as f32).sin(), 0.0, (turn as f32).cos());
            let ray = Ray { origin: Point3::new(0.0, 0.55, 0.0) - direction * 8.0, direction };
            if turn % 4 == 0 {
                world.repair(body)?;
            }
            let (dent, seconds) = timed(|| world.hit(body, ray, speed));
            dent?;
            times.push(seconds * 1e6);
        }
        times.sort_by(f64::total_cmp);
        println!(
            "  a hit at {speed} m/s: median {:.0} µs, 95% under {:.0} µs",
            times[500], times[950]
        );
    }
    lasting::wreck(&mut world, body)?;
    (0..60).for_each(|_| world.step());
    let [own, fallen] = world.damage_bytes(body)?;
    println!("  a dirty wreck's damage takes {own} bytes, and that of its fallen parts {fallen}");
    Ok(())
}

/// With damage off and on by turns, so that both meet the same noise. Each step counts with its
/// median time.
fn pile_up(car: &Arc<Design>, count: usize) -> Result<()> {
    const ROUNDS: usize = 5;
    let mut runs = [Vec::new(), Vec::new()];
    for turn in 0..2 * ROUNDS {
        runs[turn % 2].push(time_steps(car, count, turn % 2 == 1)?);
    }
    let mean = |times: &[f64]| times.iter().sum::<f64>() / times.len() as f64;
    let [off, on] = [("off", &runs[0]), ("on", &runs[1])].map(|(name, runs)| {
        let times = medians(runs);
        let worst_second = times.windows(60).map(mean).fold(0.0, f64::max);
        println!(
            "{count} cars, damage {name}: {:.2} ms a step over 5 s, {worst_second:.2} ms in the worst second",
            mean(&times)
        );
        mean(&times)
    });
    println!("damage makes it {:.2} times as slow", on / off);
    Ok(())
}

/// Of each step, over several runs of the same steps.
fn medians(runs: &[Vec<f64>]) -> Vec<f64> {
    let median = |step: usize| {
        let mut times: Vec<f64> = runs.iter().map(|run| run[step]).collect();
        *times.select_nth_unstable_by(runs.len() / 2, f64::total_cmp).1
    };
    (0..runs[0].len()).map(median).collect()
}

/// In milliseconds.
fn time_steps(car: &Arc<Design>, count: usize, has_damage: bool) -> Result<Vec<f64>> {
    let (mut world, mut settings) = (World::new(), SimSettings::default());
    settings.body.contact_damage = has_damage;
    world.configure(settings);
    world.pile_up(std::slice::from_ref(car), count, 1)?;
    Ok((0..300).map(|_| timed(|| world.step()).1 * 1e3).collect())
}

//! `crumple bench`: times frames exactly as the Bevy peer does, and prints the same fields.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;

use anyhow::ensure;
use clap::value_parser;
use crumple_console::Host;
use crumple_content::{Scene, Sky};
use crumple_renderer::{Error, Stats};
use serde_json::{Map, Value, json};

use super::cli::{Options, png_path};
use super::launch::{Launch, Purpose};
use super::output::{print_line, save_png};
use super::{App, memory};
use crate::LoadedScene;

const DEFAULT_SIZE: [u32; 2] = [1920, 1080];
const PEER_SKY: Sky = Sky::Flat { background: [0.35, 0.5, 0.75], ambient: [0.6; 3] };
const WRECK_PREFIX: &str = "car_";
const MAX_FRAMES: i64 = 10_000_000;

#[derive(clap::Args)]
pub struct Arguments {
    /// A model (.gltf, .glb), a scene (.toml) or a built-in scene's name
    file: PathBuf,
    /// How many frames to time
    #[arg(long, value_name = "N", default_value_t = 300, value_parser = value_parser!(u32).range(1..=MAX_FRAMES))]
    frames: u32,
    /// How many frames to draw before those
    #[arg(long, value_name = "N", default_value_t = 60, value_parser = value_parser!(u32).range(0..=MAX_FRAMES))]
    warmup: u32,
    /// Save the last timed frame
    #[arg(long, value_name = "X.png", value_parser = png_path)]
    png: Option<PathBuf>,
    /// Dent, scratch and dirty every node named car_*, each differently
    #[arg(long)]
    damaged: bool,
    /// Draw as the window does, which does not wait for the shaders of a new kind of damage
    #[arg(long)]
    live: bool,
}

/// The timed frames.
#[derive(Default)]
struct Ledger {
    /// From the end of each frame to the end of the next.
    intervals_ms: Vec<f64>,
    /// Sums over the frames. Passes are in the order that they first ran.
    passes_ms: Vec<(&'static str, f64)>,
    cpu_ms: f64,
    triangles: u64,
    incomplete_frames: u32,
}

pub fn run(arguments: &Arguments, options: &Options, start: Instant) -> anyhow::Result<ExitCode> {
    if options.profile.is_some() {
        log::warn!("bench ignores device profiles; use --set");
    }
    let size = options.size.or(Some(DEFAULT_SIZE));
    let options = Options { size, profile: None, ..options.clone() };
    let damaged = arguments.damaged;
    let load = move |source: &Path, cache: Option<&Path>| load(source, cache, damaged);
    let mut app = Launch::with(&arguments.file, &options, Purpose::Benchmark, load).finish(None)?;
    for answer in options.exec.iter().flat_map(|line| app.execute(line)) {
        answer.0.map_err(anyhow::Error::msg)?;
    }

    app.draw()?;
    app.renderer.wait_idle()?;
    let first_frame_ms = start.elapsed().as_secs_f64() * 1000.0;
    ensure!(app.standing_errors().is_empty(), "a file has errors, so the times would mislead");
    time(&mut app, 0..arguments.warmup, arguments.live)?;
    let ledger =
        time(&mut app, arguments.warmup..arguments.warmup + arguments.frames, arguments.live)?;

    let report = report(&app, arguments, ledger, first_frame_ms);
    if let Some(path) = &arguments.png {
        save_png(path, &app.capture()?)?;
    }
    print_line(&report.to_string())?;
    Ok(ExitCode::SUCCESS)
}

fn load(source: &Path, cache: Option<&Path>, damaged: bool) -> anyhow::Result<LoadedScene> {
    let mut scene = Scene::open(source, cache)?;
    // A lone model has no sky of its own.
    if scene.director.is_some() {
        scene.sky = PEER_SKY;
    }
    let loaded =
        LoadedScene::new(scene, cache, |node| damaged && node.name.starts_with(WRECK_PREFIX))?;
    let name = source.display();
    ensure!(
        !damaged || loaded.wreck_count() > 0,
        "--damaged: {name} has no node named {WRECK_PREFIX}*"
    );
    Ok(loaded)
}

/// Draws frames from an idle GPU until it is idle again, with at most two in flight.
/// Frame `k` shows the world after `k` steps.
fn time(app: &mut App, frames: std::ops::Range<u32>, is_live: bool) -> Result<Ledger, Error> {
    let mut ledger = Ledger::default();
    let mut last_end = Instant::now();
    for frame in frames.clone() {
        if frame > 0 {
            app.resume_waiting_scripts();
            app.step();
        }
        // This returns when the frame before has finished.
        if is_live { app.draw_live() } else { app.draw() }?;
        if frame > frames.start {
            ledger.record(app.renderer.stats(), &mut last_end);
        }
    }
    app.renderer.wait_idle()?;
    ledger.record(app.renderer.stats(), &mut last_end);
    Ok(ledger)
}

impl Ledger {
    fn record(&mut self, finished: &Stats, last_end: &mut Instant) {
        let now = Instant::now();
        self.intervals_ms.push((now - std::mem::replace(last_end, now)).as_secs_f64() * 1000.0);
        self.cpu_ms += f64::from(finished.cpu_ms);
        self.triangles += finished.triangles;
        self.incomplete_frames += u32::from(finished.was_compiling);
        for pass in &finished.passes {
            match self.passes_ms.iter_mut().find(|(name, _)| *name == pass.name) {
                Some((_, sum)) => *sum += f64::from(pass.ms),
                None => self.passes_ms.push((pass.name, pass.ms.into())),
            }
        }
    }
}

/// The median, the 99th percentile and the longest. The first interval fills the pipeline and the last empties
/// it, so they are left out where there are others.
fn percentiles(intervals: &mut [f64]) -> [f64; 3] {
    let steady = match intervals {
        [_, steady @ .., _] if !steady.is_empty() => steady,
        all => all,
    };
    steady.sort_by(f64::total_cmp);
    let count = steady.len();
    let median = steady[(count - 1) / 2].midpoint(steady[count / 2]);
    [median, steady[(count * 99).div_ceil(100) - 1], steady[count - 1]]
}

fn report(app: &App, arguments: &Arguments, mut ledger: Ledger, first_frame_ms: f64) -> Value {
    let rounded = |value: f64| (value * 1000.0).round() / 1000.0;
    let mean = |sum: f64| rounded(sum / f64::from(arguments.frames));
    let size = |[width, height]: [u32; 2]| format!("{width}x{height}");
    let [median, p99, longest] = percentiles(&mut ledger.intervals_ms);
    let passes = ledger.passes_ms.iter().map(|&(name, sum)| (name.to_owned(), mean(sum).into()));
    let (device, settings, scene) =
        (app.renderer.device(), app.renderer.settings(), app.stage.scene());
    let nodes = scene.models.iter().flat_map(|placed| &placed.model.nodes);
    json!({
        "renderer": concat!("crumple ", env!("CARGO_PKG_VERSION")),
        "device": device.name,
        "driver": device.driver,
        "size": size(app.size),
        "msaa": settings.msaa,
        "tuning": "forward",
        "draws": "indirect",
        "tonemap": "khronos-pbr-neutral",
        "mesh_instances": nodes.map(|node| node.primitives.len()).sum::<usize>(),
        "warmup": arguments.warmup,
        "frames": arguments.frames,
        "incomplete_frames": ledger.incomplete_frames,
        "mean_ms": mean(ledger.intervals_ms.iter().sum()),
        "median_ms": rounded(median),
        "p99_ms": rounded(p99),
        "max_ms": rounded(longest),
        "first_frame_ms": rounded(first_frame_ms),
        "peak_rss_mib": memory::peak_resident_mib().map(rounded),
        "animation_time_s": (animation_time(app) * 1e6).round() / 1e6,
        "render_size": size(app.renderer.render_size(app.size)),
        "shadow_cascades": settings.shadow_cascades,
        "shadow_map_size": settings.shadow_map_size,
        "damaged": arguments.damaged,
        "cpu_ms": mean(ledger.cpu_ms),
        "gpu_ms": mean(ledger.passes_ms.iter().map(|(_, sum)| sum).sum()),
        "gpu_passes_ms": passes.collect::<Map<_, _>>(),
        "triangles": ledger.triangles / u64::from(arguments.frames),
        "gpu_bytes": app.renderer.stats().gpu_bytes,
    })
}

/// How far into its loop the scene's first animation is.
fn animation_time(app: &App) -> f64 {
    let mut models = app.stage.scene().models.iter();
    match models.find_map(|placed| placed.model.animations.first()) {
        Some(animation) if animation.duration > 0.0 => {
            app.stage.world.time() % f64::from(animation.duration)
        }
        _ => 0.0,
    }
}

#[cfg(test)]
mod tests {
    use super::percentiles;

    #[test]
    fn percentiles_leave_out_the_first_and_last_interval() {
        assert_eq!(percentiles(&mut [90.0, 4.0, 1.0, 2.0, 3.0, 0.1]), [2.5, 4.0, 4.0]);
        assert_eq!(percentiles(&mut [7.0]), [7.0; 3]);
    }
}

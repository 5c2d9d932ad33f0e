//! `crumple bench-effects`: what particles, splinters, dirt, breaking and fracturing cost.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Result, anyhow};
use crumple_console::Host;
use crumple_content::fracture::Profile;
use crumple_content::fx::{Assets, Power};
use crumple_content::rig::{BUILT_IN, Rig};
use crumple_content::{builtin, load_model};
use crumple_sim::{
    Design, Dirt, DirtSettings, Hit, PropDesign, Request, STEP, Spray, Tread, World,
};
use nalgebra::{Point3, Vector3};
use serde_json::{Map, Value, json};

use crate::app::cli::Options;
use crate::app::commands::number;
use crate::app::launch::{Launch, Purpose};
use crate::app::output::print_line;
use crate::app::{App, milliseconds_since};

const FRAMES: u32 = 30;
const DIRTY_BODIES: usize = 256;
const PROPS: u16 = 100;
/// CPU figures are the median of this many tries.
const TRIES: usize = 5;

/// Particles that stay in the air or bounce for the whole run, so that none sleeps.
const STORM: &str = "life = 60\nradius = 1\nspread = 70\nspeed = [2, 9]\ndrag = 0.2\nspin = 700\nbounce = 0.9\ncollision = 'bounce'\n";

#[derive(clap::Args)]
pub struct Arguments {
    /// The model to fracture and break [default: the built-in crate]
    #[arg(value_name = "MODEL")]
    model: Option<PathBuf>,
    /// How many particles to simulate
    #[arg(long, value_name = "N", default_value_t = 1_000_000)]
    particles: u32,
    /// How many splinters to draw
    #[arg(long, value_name = "N", default_value_t = 100_000)]
    splinters: u32,
}

pub fn run(arguments: &Arguments, options: &Options) -> Result<ExitCode> {
    let options = Options { size: options.size.or(Some([1920, 1080])), ..options.clone() };
    let mut app = Launch::new("destruction".as_ref(), &options, Purpose::Benchmark).finish(None)?;
    let folder = tempfile::tempdir()?;
    let storm = |name: &str, count: u32, emitter: &str| {
        let path = folder.path().join(name);
        std::fs::write(&path, format!("[[emitter]]\ncount = {count}\n{emitter}\n{STORM}"))
            .map(|()| path)
    };
    let splinters = "mesh = 'splinter'\nsource = 'texture'\nsize = [0.06, 0.3]";
    order(
        &mut app,
        &format!("fx.MaxParticles {}", arguments.particles.max(arguments.splinters).max(1)),
    )?;
    // The first storm is behind the camera, so it is only simulated.
    order(&mut app, "camera 0 6 -900 0 6 -999")?;
    let particles =
        gpu_passes(&mut app, &storm("particles.toml", arguments.particles, "turbulence = 1")?)?;
    order(&mut app, "camera 16 6 16 0 3 0")?;
    let splinters =
        gpu_passes(&mut app, &storm("splinters.toml", arguments.splinters, splinters)?)?;

    let (design, fracture) = fracture(arguments.model.as_deref())?;
    let report = json!({
        "device": app.renderer.device().name,
        "particles": particles,
        "splinters": splinters,
        "fracture": fracture,
        "breaking": breaking(&design)?,
        "dirt": dirt()?,
    });
    print_line(&report.to_string())?;
    Ok(ExitCode::SUCCESS)
}

fn order(app: &mut App, line: &str) -> Result<()> {
    app.execute(line)
        .into_iter()
        .try_for_each(|answer| answer.0.map(drop).map_err(|error| anyhow!("{line}: {error}")))
}

/// The mean GPU time of each particle pass, from half a second after an effect starts.
fn gpu_passes(app: &mut App, effect: &Path) -> Result<Value> {
    let appearance = app.stage.prop_designs().find_map(|it| it.fractured().appearance.clone());
    let request =
        Request::custom(&effect.to_string_lossy(), Point3::new(0.0, 1.5, 0.0), Vector3::y());
    app.stage.world.request_effect(Request { appearance, ..request })?;
    (0..FRAMES).for_each(|_| app.step());
    app.play(2)?;
    let mut passes: std::collections::BTreeMap<&str, f32> = Default::default();
    for _ in 0..FRAMES {
        app.play(1)?;
        for pass in
            app.renderer.stats().passes.iter().filter(|pass| pass.name.starts_with("particle"))
        {
            *passes.entry(pass.name).or_default() += pass.ms / FRAMES as f32;
        }
    }
    let (stats, total) = (app.renderer.particle_stats(), passes.values().sum());
    let passes: Map<_, _> =
        passes.into_iter().map(|(name, ms)| (name.into(), number(ms))).collect();
    Ok(
        json!({"alive": stats.alive, "drawn": stats.drawn, "gpu_ms": number(total), "passes": passes}),
    )
}

fn median(mut times: Vec<f32>) -> Value {
    times.sort_by(f32::total_cmp);
    number(times[times.len() / 2])
}

/// With no cache.
fn fracture(path: Option<&Path>) -> Result<(Arc<PropDesign>, Value)> {
    let model = path
        .map(|path| load_model(path, None))
        .transpose()?
        .or_else(|| builtin::prop("crate"))
        .unwrap_or_default();
    let profile = Profile::open("wood", &Assets::default())?;
    let make = || PropDesign::new(Default::default(), &model, profile.clone(), None);
    let time = |_| {
        let start = Instant::now();
        make().map(|_| milliseconds_since(start))
    };
    let (design, times) = (make()?, (0..TRIES).map(time).collect::<Result<_, _>>()?);
    let triangles: usize = model
        .assembly()
        .pieces
        .iter()
        .map(|it| model.geometries[it.primitive.geometry].triangles().len())
        .sum();
    let figures = json!({"triangles": triangles, "pieces": design.fractured().fragments.len(), "ms": median(times)});
    Ok((Arc::new(design), figures))
}

/// The strikes and the step that follows them, and then the mean step of the next two seconds.
fn breaking(design: &Arc<PropDesign>) -> Result<Value> {
    let mut standing = World::new();
    let spacing = 3.0 * design.fractured().bounds.radius();
    for index in 0..PROPS {
        let place = Point3::new(f32::from(index % 10), 0.0, f32::from(index / 10)) * spacing;
        standing.place_prop(design.clone(), place, 0.0, false)?;
    }
    standing.step();
    let (mut breaks, mut afters) = (Vec::new(), Vec::new());
    for _ in 0..TRIES {
        let (mut world, start) = (standing.clone(), Instant::now());
        for prop in standing.props() {
            world.strike(
                prop.id(),
                Hit::new(prop.bounds().center(), Vector3::z(), -Vector3::z(), Power::Massive),
            )?;
        }
        world.step();
        breaks.push(milliseconds_since(start));
        let start = Instant::now();
        (0..120).for_each(|_| world.step());
        afters.push(milliseconds_since(start) / 120.0);
    }
    Ok(json!({"props": PROPS, "ms": median(breaks), "later_step_ms": median(afters)}))
}

/// Every tyre throws all four channels, and the bodies take turns as a world's do.
fn dirt() -> Result<Value> {
    let mut world = World::new();
    let id = world.spawn(
        Arc::new(Design::new(Rig::open(BUILT_IN.as_ref(), None)?)),
        Point3::origin(),
        0.0,
    )?;
    let (body, settings) = (world.body(id)?, DirtSettings::default());
    let spray = Spray::new(body.damage().grid(), &body.design().rig().wheels);
    let (mut bodies, tyres) =
        (vec![Dirt::for_spray(&spray); DIRTY_BODIES], [Tread { speed: 8.0, rates: [0.05; 4] }; 4]);
    let interval = (settings.interval / STEP).round() as usize;
    let second = |second: usize| {
        let start = Instant::now();
        for step in 60 * second..60 * (second + 1) {
            for (index, dirt) in bodies.iter_mut().enumerate() {
                if (step + index).is_multiple_of(interval) {
                    dirt.advance(settings.interval, &tyres, &spray, &settings);
                }
                dirt.take_report(step as f64 * f64::from(STEP), &settings);
            }
        }
        milliseconds_since(start) / 60.0
    };
    Ok(json!({"bodies": DIRTY_BODIES, "step_ms": median((0..TRIES).map(second).collect())}))
}

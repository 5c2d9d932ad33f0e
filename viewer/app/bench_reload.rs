//! `crumple bench-reload`: the time from saving a file to a finished frame that shows it.
//!
//! It runs the window's own loop offscreen, at 60 Hz with the world paused, on a scratch project.
//! Each save comes just after a frame, which is the worst moment, and is new to every cache.

use std::path::Path;
use std::process::ExitCode;
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context, Result, ensure};
use clap::value_parser;
use crumple_console::write_atomically;
use serde_json::{Value, json};

use super::cli::{Options, Source};
use super::launch::{Launch, Purpose};
use super::output::print_line;
use super::{App, milliseconds_since};

const FRAME: Duration = Duration::from_micros(16_667);
/// Frames between saves, which show what a frame costs when nothing reloads.
const QUIET_FRAMES: usize = 5;
const PATIENCE: Duration = Duration::from_secs(120);

/// A kind of file to save, and how to make it scale the picture's brightness.
struct Subject {
    name: &'static str,
    path: &'static str,
    edit: fn(original: &str, factor: f32) -> String,
}

const SUBJECTS: [Subject; 3] = [
    Subject {
        name: "setting",
        path: "project.ini",
        edit: |_, factor| format!("r.Exposure={factor}\n"),
    },
    Subject {
        name: "post_shader",
        path: "shaders/post/tonemap.comp",
        edit: |original, factor| {
            format!(
                "#define imageStore(i, p, c) imageStore(i, p, (c) * vec4(vec3({factor:?}), 1))\n{original}"
            )
        },
    },
    Subject {
        name: "material_include",
        path: "shaders/lighting/shade.glsl",
        edit: |original, factor| {
            original
                .replace("return shaded;", &format!("shaded.direct *= {factor:?}; return shaded;"))
        },
    },
];

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    source: Source,
    /// How many times to save each kind of file
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = value_parser!(u32).range(1..=10_000))]
    saves: u32,
}

pub fn run(arguments: &Arguments, options: &Options) -> Result<ExitCode> {
    ensure!(
        options.project.is_none(),
        "bench-reload edits a scratch project, so it takes no --project"
    );
    let project = tempfile::tempdir()?;
    let options = Options { project: Some(project.path().to_owned()), ..options.clone() };
    for subject in &SUBJECTS {
        subject.save(project.path(), 1.0)?;
    }
    let mut app =
        Launch::new(arguments.source.or_default(), &options, Purpose::Interactive).finish(None)?;
    let mut report =
        json!({"device": app.renderer.device().name, "size": app.size, "saves": arguments.saves});
    for subject in &SUBJECTS {
        report[subject.name] = measure(&mut app, subject, project.path(), arguments.saves)?;
    }
    print_line(&report.to_string())?;
    Ok(ExitCode::SUCCESS)
}

impl Subject {
    fn save(&self, project: &Path, factor: f32) -> Result<()> {
        let embedded = crumple_shaders::embedded()
            .find(|(name, _)| self.path.strip_prefix("shaders/") == Some(name));
        let text = (self.edit)(embedded.map_or("", |(_, text)| text), factor);
        Ok(write_atomically(&project.join(self.path), &text)?)
    }
}

fn measure(app: &mut App, subject: &Subject, project: &Path, saves: u32) -> Result<Value> {
    let (mut latencies, mut quiet, mut slowest) = (Vec::new(), Vec::new(), Vec::new());
    for round in 0..saves {
        let before = app.capture()?;
        let mut pacer = Pacer(Instant::now());
        for _ in 0..QUIET_FRAMES {
            quiet.push(pacer.frame(app)?);
        }
        let novelty = SystemTime::UNIX_EPOCH.elapsed()?.subsec_micros() as f32 * 1e-7;
        subject.save(project, if round % 2 == 0 { 0.6 } else { 0.9 } + novelty)?;
        let (saved, reloads) = (Instant::now(), app.reload_count());
        let mut slowest_ms = 0.0;
        while app.reload_count() == reloads {
            ensure!(
                app.standing_errors().is_empty() && saved.elapsed() < PATIENCE,
                "{} did not reload",
                subject.path
            );
            slowest_ms = pacer.frame(app)?.max(slowest_ms);
        }
        latencies.push(milliseconds_since(saved));
        slowest.push(slowest_ms);
        ensure!(
            app.capture()?.pixels != before.pixels,
            "{} did not change the picture",
            subject.path
        );
    }
    let [frame_ms, slowest_quiet_ms] = median_and_max(quiet)?;
    let ([median_ms, max_ms], slowest) = (median_and_max(latencies)?, median_and_max(slowest)?);
    let [held_median_ms, held_max_ms] = slowest.map(|ms| ms - frame_ms);
    let figures = [
        ("median_ms", median_ms),
        ("max_ms", max_ms),
        ("frame_ms", frame_ms),
        ("held_up_median_ms", held_median_ms),
        ("held_up_max_ms", held_max_ms),
        ("quiet_jitter_max_ms", slowest_quiet_ms - frame_ms),
    ];
    Ok(figures
        .map(|(name, ms)| (name, (f64::from(ms) * 100.0).round() / 100.0))
        .into_iter()
        .collect())
}

/// Holds the start of the last frame.
struct Pacer(Instant);

impl Pacer {
    /// Waits for the next refresh, then runs a frame to its end on the GPU and says how long it took.
    fn frame(&mut self, app: &mut App) -> Result<f32> {
        std::thread::sleep(FRAME.saturating_sub(self.0.elapsed()));
        self.0 = Instant::now();
        app.advance(0.0);
        app.draw_live()?;
        app.renderer.wait_idle()?;
        Ok(milliseconds_since(self.0))
    }
}

fn median_and_max(mut times: Vec<f32>) -> Result<[f32; 2]> {
    times.sort_by(f32::total_cmp);
    let max = *times.last().context("nothing was timed")?;
    Ok([times[times.len() / 2], max])
}

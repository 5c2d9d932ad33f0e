//! `crumple doctor`: what this machine has, what it lacks, and how to get that.

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result};
use crumple_console::{Answer, Host, Reply};
use crumple_content::Scene;
use serde_json::json;
use winit::event_loop::EventLoop;

use super::App;
use super::cli::Options;
use super::folders::Folders;
use super::launch::{Launch, Purpose};
use super::logging::describe;
use super::output::print_answer;
use crate::LoadedScene;

/// Fails only if nothing can be drawn. The rest can be done without.
pub fn run(options: &Options) -> Result<ExitCode> {
    let (folders, mut checks) = (Folders::find(), Vec::new());
    let status = match start(options) {
        Ok(mut app) => {
            checks.extend([("device", Ok(device(&app))), ("profile", profile(&mut app))]);
            drop(app);
            let validating = Options { validate: true, ..options.clone() };
            checks
                .push(("validation", start(&validating).map(|_| "--validate can be used".into())));
            ExitCode::SUCCESS
        }
        Err(error) => {
            checks.push(("device", Err(error)));
            ExitCode::FAILURE
        }
    };
    checks.push(("display", display()));
    for (name, folder) in
        [("settings", folders.config), ("history", folders.state), ("cache", folders.cache)]
    {
        checks.push((name, writable(folder.as_deref())));
    }
    let (mut lines, mut rows) =
        (vec![concat!("crumple ", env!("CARGO_PKG_VERSION")).to_owned()], Vec::new());
    for (name, outcome) in checks {
        let (is_ok, text) = (outcome.is_ok(), outcome.unwrap_or_else(|error| describe(&error)));
        lines.push(format!("{:<8}{name:<11}{text}", if is_ok { "ok" } else { "MISSING" }));
        rows.push(json!({"name": name, "ok": is_ok, "text": text}));
    }
    print_answer(&Answer(Ok(Reply::lines(lines).with("checks", rows))), options.json)?;
    Ok(status)
}

fn start(options: &Options) -> Result<App> {
    let blank =
        |name: &Path, _: Option<&Path>| Ok(LoadedScene::new(Scene::blank(name), None, |_| false)?);
    Launch::with("doctor".as_ref(), options, Purpose::Batch, blank).finish(None)
}

fn device(app: &App) -> String {
    let device = app.renderer.device();
    let (name, kind, mib) = (&device.name, device.kind, device.memory_bytes >> 20);
    format!("{name} ({kind:?}, {mib} MiB, driver {}): {}", device.driver, device.reason)
}

fn profile(app: &mut App) -> Result<String> {
    let answer = app.execute("profile").pop().context("there is no profile")?;
    Ok(answer.0.map_err(anyhow::Error::msg)?.text)
}

fn display() -> Result<String> {
    let advice = "no window can open, but `render` and --headless work. On Linux, set DISPLAY or WAYLAND_DISPLAY; \
                  X11 also needs libx11-xcb1, libxcursor1, libxi6 and libxkbcommon-x11-0";
    EventLoop::new().ok().map(|_| "a window can open".to_owned()).context(advice)
}

fn writable(folder: Option<&Path>) -> Result<String> {
    let folder = folder.context("there is no home folder, so this is not kept between runs")?;
    let probe = std::fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder));
    probe.with_context(|| {
        format!("cannot write to {}, so this is not kept between runs", folder.display())
    })?;
    Ok(folder.display().to_string())
}

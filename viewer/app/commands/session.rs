//! Commands about the run as a whole: its scene, its time, its pictures and its end.

use std::path::{Path, PathBuf};

use crumple_console::{Args, Command, Outcome, Reply};

use crumple_renderer::ShaderCost;
use serde_json::json;

use super::number;
use crate::LoadedScene;
use crate::app::App;
use crate::app::output::{check_png_name, numbered_name, save_png};

pub fn commands() -> Vec<Command<App>> {
    vec![
        Command::new(
            "open",
            "FILE|showcase|empty",
            "Replaces the scene and every body with a scene file, a model or a built-in scene.",
            open,
        ),
        Command::new(
            "step",
            "[FRAMES]",
            "Applies saved files, then simulates and draws one frame of 1/60 s, or FRAMES of them.",
            step,
        ),
        Command::new(
            "screenshot",
            "[PATH]",
            "Draws the present state, without the interface, to a PNG. With no PATH it picks a new name.",
            screenshot,
        ),
        Command::new(
            "stats",
            "",
            "Shows what the last frame cost, and any errors in saved files.",
            stats,
        ),
        Command::new(
            "shaders",
            "[WORD]",
            "Lists the compiled shaders whose path has WORD, with their macros, instructions and texture reads.",
            shaders,
        ),
        Command::new("quit", "", "Ends the program.", |app, _| {
            app.quit = true;
            Ok(Reply::default())
        }),
    ]
}

fn open(app: &mut App, args: &Args) -> Outcome {
    let source = Path::new(args.text(0)?);
    app.open(source, LoadedScene::open(source, app.folders.cache.as_deref())?)?;
    let name = app.stage.scene().name.as_str();
    Ok(Reply::new(format!("opened {name}")).with("name", name))
}

fn step(app: &mut App, args: &Args) -> Outcome {
    let frames = if args.is_empty() { 1 } else { args.whole(0)? };
    app.finish_reloads();
    app.play(frames)?;
    Ok(Reply::default().with("time", app.stage.world.time()))
}

fn screenshot(app: &mut App, args: &Args) -> Outcome {
    let path =
        args.get(0).map_or_else(|| numbered_name("screenshot".as_ref(), "png"), PathBuf::from);
    check_png_name(&path)?;
    app.finish_reloads();
    save_png(&path, &app.capture()?)?;
    let path = path.display().to_string();
    Ok(Reply::new(format!("wrote {path}")).with("path", path))
}

fn shaders(app: &mut App, args: &Args) -> Outcome {
    let mut costs = app.renderer.shader_costs();
    costs.retain(|cost| cost.path.contains(args.get(0).unwrap_or_default()));
    costs.sort_by(|a, b| (a.path, &a.defines).cmp(&(b.path, &b.defines)));
    let line = |ShaderCost { path, defines, work }: &ShaderCost| {
        format!(
            "{:>7} instructions {:>4} reads  {path} {}",
            work.instructions,
            work.texture_reads,
            defines.join(" ")
        )
    };
    let row = |ShaderCost { path, defines, work }: &ShaderCost| json!({"path": path, "defines": defines, "instructions": work.instructions, "texture_reads": work.texture_reads});
    Ok(Reply::lines(costs.iter().map(line))
        .with("shaders", costs.iter().map(row).collect::<Vec<_>>()))
}

fn stats(app: &mut App, _: &Args) -> Outcome {
    app.finish_reloads();
    let (clock, drawn, errors) = (&app.clock, app.renderer.stats(), app.standing_errors());
    let (reloads, hash) = (app.reload_count(), format!("{:016x}", app.stage.world.state_hash()));
    let summary = format!(
        "frame {:.2} ms, simulation {:.2} ms, GPU {:.2} ms; {} triangles; {} MiB of GPU memory\n\
         {reloads} reloads; state {hash}",
        clock.frame_ms,
        clock.sim_ms,
        drawn.gpu_ms,
        drawn.triangles,
        drawn.gpu_bytes >> 20,
    );
    Ok(Reply::lines(
        [summary].into_iter().chain(errors.iter().map(|error| format!("error: {error}"))),
    )
    .with("frame_ms", number(clock.frame_ms))
    .with("sim_ms", number(clock.sim_ms))
    .with("gpu_ms", number(drawn.gpu_ms))
    .with("triangles", drawn.triangles)
    .with("gpu_bytes", drawn.gpu_bytes)
    .with("resident_mib", crate::app::memory::resident_mib())
    .with("reloads", reloads)
    .with("errors", errors)
    .with("damage_hash", format!("{:016x}", app.stage.world.damage_hash()))
    .with("state_hash", hash))
}

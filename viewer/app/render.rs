//! `crumple render`: one picture.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use crumple_console::{Answer, Reply};

use super::cli::{Options, Source, png_path};
use super::launch::{Launch, Purpose};
use super::output::{print_answer, save_png};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    source: Source,
    /// The PNG file to write
    #[arg(long, short, value_name = "X.png", value_parser = png_path)]
    out: PathBuf,
    /// Simulate this many frames of 1/60 s first
    #[arg(long, value_name = "N", default_value_t = 0)]
    frames: u32,
}

pub fn run(arguments: &Arguments, options: &Options) -> anyhow::Result<ExitCode> {
    let launch = Launch::new(arguments.source.or_default(), options, Purpose::Batch);
    write(launch, arguments.frames, &arguments.out, options)
}

/// Runs the commands of `--exec`, then `frames` steps, and saves the picture.
pub fn write(
    launch: Launch,
    frames: u32,
    out: &Path,
    options: &Options,
) -> anyhow::Result<ExitCode> {
    let mut app = launch.finish(None)?;
    app.run_opening_script(options)?;
    // Nothing that is drawn depends on earlier frames, so they need only be simulated.
    (0..frames).for_each(|_| app.simulate_frame());
    app.finish_loads();
    save_png(out, &app.capture()?)?;
    let path = out.display().to_string();
    let reply = Reply::new(format!("wrote {path}")).with("path", path);
    print_answer(&Answer(Ok(reply)), options.json)?;
    // With nobody watching the screen, a picture drawn without one of its files must not pass.
    app.failed |= !app.standing_errors().is_empty();
    Ok(app.exit_code())
}

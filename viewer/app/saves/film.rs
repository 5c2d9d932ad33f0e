//! `crumple film`: a recording as numbered pictures.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::bail;
use crumple_console::{Answer, Reply};
use crumple_sim::STEPS_PER_SECOND;

use crate::app::App;
use crate::app::cli::Options;
use crate::app::launch::{Launch, Purpose};
use crate::app::mode::Mode;
use crate::app::output::{print_answer, save_png};

#[derive(clap::Args)]
pub struct Arguments {
    /// A file that `record` wrote
    recording: PathBuf,
    /// The folder for 00001.png, 00002.png and so on
    #[arg(long, short, value_name = "DIR")]
    out: PathBuf,
    /// Pictures for each second of the recording. More than the film is shown at gives slow motion
    #[arg(long, value_name = "N", default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..=10_000))]
    fps: u32,
    /// Where to start
    #[arg(long, value_name = "SECONDS", default_value_t = 0.0)]
    from: f32,
    /// Where to stop [default: the end]
    #[arg(long, value_name = "SECONDS")]
    to: Option<f32>,
}

pub fn run(arguments: &Arguments, options: &Options) -> anyhow::Result<ExitCode> {
    let mut app = Launch::new("empty".as_ref(), options, Purpose::Batch).finish(None)?;
    app.start_replay(&arguments.recording)?;
    app.seek_replay(arguments.from)?;
    app.run_opening_script(options)?;

    let ([first, length], rate) = (progress(&app)?, u64::from(STEPS_PER_SECOND));
    let last = arguments.to.map_or(length, |to| length.min((to * rate as f32).round() as u64));
    if last < first {
        bail!("--to comes before --from");
    }
    let fps = u64::from(arguments.fps);
    let count = (last - first) * fps / rate + 1;
    for frame in 0..count {
        // A picture falls within the step that ends at or after it.
        let steps = (frame * rate).div_ceil(fps);
        while progress(&app)?[0] < first + steps {
            app.step();
        }
        app.stage.blend = 1.0 - (steps * fps - frame * rate) as f32 / fps as f32;
        app.follow_recorded_camera();
        app.chase(1.0 / fps as f32);
        save_png(&arguments.out.join(format!("{:05}.png", frame + 1)), &app.capture()?)?;
    }
    let reply = Reply::new(format!("wrote {count} pictures to {}", arguments.out.display()));
    print_answer(&Answer(Ok(reply.with("pictures", count))), options.json)?;
    Ok(app.exit_code())
}

fn progress(app: &App) -> anyhow::Result<[u64; 2]> {
    match &app.mode {
        Mode::Replay(replay) => Ok(replay.player.progress(&app.stage.world)),
        _ => bail!("the replay has ended early"),
    }
}

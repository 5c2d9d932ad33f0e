//! The command line.

use std::io::ErrorKind::BrokenPipe;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;

use clap::error::ErrorKind;
use clap::{Args, CommandFactory, Parser, Subcommand};
use crumple_console::Assignment;

use super::{
    bench, bench_reload, headless, init, logging, output, profile, remote, render, window,
};

/// The scene that opens when none is named.
pub const DEFAULT_SCENE: &str = "showcase";
/// No Vulkan device offers a larger image.
const MAX_SIDE: u32 = 1 << 15;

/// A Vulkan renderer and viewer for things that get damaged.
#[derive(Parser)]
#[command(name = "crumple", version, disable_help_subcommand = true)]
struct Cli {
    #[command(subcommand)]
    action: Option<Action>,
    #[command(flatten)]
    source: Source,
    /// Open no window, and read console commands from standard input
    #[arg(long)]
    headless: bool,
    #[command(flatten)]
    options: Options,
}

#[derive(Subcommand)]
enum Action {
    /// Draw one picture into a PNG file
    Render(render::Arguments),
    /// Time frames, and print the figures as JSON
    Bench(bench::Arguments),
    /// Time hot reload, from saving a file to the changed picture
    BenchReload(bench_reload::Arguments),
    /// Time particles, splinters, dirt, breaking and fracturing
    BenchEffects(super::fx::bench::Arguments),
    /// Print how different two pictures look, as their mean FLIP
    Compare(super::compare::Arguments),
    /// Write an editable project: shaders, settings, device profiles and a scene
    Init(init::Arguments),
    /// Write a model's wheels, hinges, handling and collision as a file to edit
    Rig(super::vehicles::rig::Arguments),
    /// Draw a recording into numbered PNG files
    Film(super::saves::film::Arguments),
    /// Run a multiplayer server, which needs no GPU
    Serve(super::net::serve::Arguments),
    /// List, resolve, compare, check or tune device profiles
    #[command(subcommand)]
    Profile(profile::Action),
    /// Open the console of a running `crumple --listen`
    Connect(remote::Arguments),
    /// Say which device and profile would be used and why, and what is missing
    Doctor,
    /// Print a script that completes this command line in a shell
    Completions {
        /// The shell to write it for
        shell: clap_complete::Shell,
    },
}

/// What to open.
#[derive(Args)]
pub struct Source {
    /// A scene (.toml), a model (.gltf, .glb) or a built-in scene's name [default: showcase]
    pub file: Option<PathBuf>,
}

impl Source {
    pub fn or_default(&self) -> &Path {
        self.file.as_deref().unwrap_or(DEFAULT_SCENE.as_ref())
    }
}

/// Options that every way of running shares.
#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "Common options")]
pub struct Options {
    /// A folder whose shaders and settings override the built-in ones, and reload when saved
    #[arg(long, global = true, value_name = "DIR")]
    pub project: Option<PathBuf>,
    /// The picture's size in pixels [default: 1280x720; for bench, 1920x1080]
    #[arg(long, global = true, value_name = "WxH", value_parser = size)]
    pub size: Option<[u32; 2]>,
    /// The Vulkan device, by part of its name or by its index
    #[arg(long, global = true, value_name = "NAME|INDEX")]
    pub device: Option<String>,
    /// The device profile to use, in place of the one that the rules pick
    #[arg(long, global = true, value_name = "NAME")]
    pub profile: Option<String>,
    /// One more file of device profiles or quality levels (repeatable)
    #[arg(long, global = true, value_name = "FILE")]
    pub profiles: Vec<PathBuf>,
    /// Set a cvar, at Commandline priority (repeatable)
    #[arg(long, global = true, value_name = "NAME=VALUE", value_parser = assignment)]
    pub set: Vec<Assignment>,
    /// Run console commands, separated by `;`, once the scene is open (repeatable)
    #[arg(long, global = true, value_name = "COMMANDS", allow_hyphen_values = true)]
    pub exec: Vec<String>,
    /// Turn on the Vulkan validation layer, and fail if it reports an error
    #[arg(long, global = true)]
    pub validate: bool,
    /// Answer in JSON, one line for each command
    #[arg(long, global = true)]
    pub json: bool,
    #[command(flatten)]
    pub remote: remote::RemoteOptions,
    #[command(flatten)]
    pub joining: super::net::JoinOptions,
}

/// Runs the program, and returns 0 for success, 1 for failure, 2 for wrong usage or 130 after Ctrl-C.
pub fn main() -> ExitCode {
    let start = Instant::now();
    let mut cli = Cli::parse();
    if let Err(misuse) = cli.check() {
        Cli::command().error(ErrorKind::ArgumentConflict, misuse).exit();
    }
    if cli.options.joining.join.is_some() {
        // The server says which scene to open.
        cli.source.file.get_or_insert("empty".into());
    }
    logging::start();
    let status = cli.run(start).unwrap_or_else(|error| {
        // A reader such as `head` has seen all that it wants.
        if error.downcast_ref::<std::io::Error>().is_some_and(|it| it.kind() == BrokenPipe) {
            return ExitCode::SUCCESS;
        }
        log::error!("{}", logging::describe(&error));
        ExitCode::FAILURE
    });
    // The renderer has been dropped, so whatever it leaked is counted too.
    match crumple_renderer::validation_errors() {
        0 if super::faults::is_interrupted() => super::faults::INTERRUPTED_STATUS.into(),
        0 => status,
        count => {
            log::error!("Vulkan validation errors: {count}");
            ExitCode::FAILURE
        }
    }
}

impl Cli {
    fn check(&self) -> Result<(), String> {
        if self.action.is_some() && (self.headless || self.source.file.is_some()) {
            return Err("a FILE or --headless cannot come before a command".into());
        }
        if self.action.is_some() && self.options.joining.join.is_some() {
            return Err("--join cannot come before a command".into());
        }
        // Of a repeated option, clap keeps only the uses on one side of the command.
        let Options { set, exec, profiles, .. } = &self.options;
        for (name, kept) in
            [("--set", set.len()), ("--exec", exec.len()), ("--profiles", profiles.len())]
        {
            let is_use =
                |word: &std::ffi::OsString| word.to_string_lossy().split('=').next() == Some(name);
            if self.action.is_some() && std::env::args_os().filter(is_use).count() > kept {
                return Err(format!("put every {name} after the command"));
            }
        }
        Ok(())
    }

    fn run(&self, start: Instant) -> anyhow::Result<ExitCode> {
        let options = &self.options;
        match &self.action {
            None if self.headless => headless::run(self.source.or_default(), options),
            None => window::run(&self.source, options),
            Some(Action::Render(arguments)) => render::run(arguments, options),
            Some(Action::Bench(arguments)) => bench::run(arguments, options, start),
            Some(Action::BenchReload(arguments)) => bench_reload::run(arguments, options),
            Some(Action::BenchEffects(arguments)) => super::fx::bench::run(arguments, options),
            Some(Action::Compare(arguments)) => super::compare::run(arguments),
            Some(Action::Init(arguments)) => init::run(arguments, options),
            Some(Action::Rig(arguments)) => super::vehicles::rig::run(arguments, options),
            Some(Action::Film(arguments)) => super::saves::film::run(arguments, options),
            Some(Action::Serve(arguments)) => super::net::serve::run(arguments, options),
            Some(Action::Profile(action)) => profile::run(action, options),
            Some(Action::Doctor) => super::doctor::run(options),
            Some(Action::Completions { shell }) => completions(*shell),
            Some(Action::Connect(arguments)) => remote::connect(arguments, options),
        }
    }
}

fn completions(shell: clap_complete::Shell) -> anyhow::Result<ExitCode> {
    // Not straight to standard output, since the generator panics if that is closed.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "crumple", &mut script);
    output::print_line(String::from_utf8(script)?.trim_end())?;
    Ok(ExitCode::SUCCESS)
}

/// Parses the name of a picture to write.
pub fn png_path(text: &str) -> Result<PathBuf, String> {
    output::check_png_name(text.as_ref()).map(|()| text.into())
}

fn size(text: &str) -> Result<[u32; 2], String> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| (1..=MAX_SIDE).contains(side));
    let sides = text.split_once(['x', 'X', '×']).and_then(|(w, h)| Some([side(w)?, side(h)?]));
    sides.ok_or(format!("expected a size such as 1920x1080, with sides from 1 to {MAX_SIDE}"))
}

fn assignment(text: &str) -> Result<Assignment, &'static str> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE, such as r.MSAA=1")?;
    Ok(Assignment::new(name.trim(), value))
}

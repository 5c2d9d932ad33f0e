//! `crumple profile`: works on device profiles. Only `tune` needs a GPU.

mod inspect;
mod tune;

use std::process::ExitCode;

use anyhow::ensure;
use crumple_console::{Answer, Cvars, Profiles};
use crumple_shaders::Library;

use super::cli::Options;
use super::config::{self, Tunables};
use super::folders::Folders;
use super::launch;
use super::output::print_answer;

#[derive(clap::Subcommand)]
pub enum Action {
    /// List the profiles, the rules that pick them and the quality groups
    List,
    /// Show every value that a profile, or a level such as ShadowQuality@2, sets
    Resolve {
        /// The profile or level
        name: String,
    },
    /// Show the values in which two profiles differ
    Diff {
        /// The first profile or level
        a: String,
        /// The second
        b: String,
    },
    /// Check every profile, quality level and rule
    Lint {
        /// More files to check, as with --profiles
        #[arg(value_name = "FILE")]
        files: Vec<std::path::PathBuf>,
    },
    /// Measure this machine, and write the best-looking profile that meets a frame time
    Tune(tune::Arguments),
}

pub fn run(action: &Action, options: &Options) -> anyhow::Result<ExitCode> {
    let reply = match action {
        Action::List => read(options).and_then(|(profiles, _)| inspect::list(&profiles)),
        Action::Resolve { name } => {
            read(options).and_then(|(profiles, cvars)| inspect::resolve(&profiles, &cvars, name))
        }
        Action::Diff { a, b } => {
            read(options).and_then(|(profiles, cvars)| inspect::diff(&profiles, &cvars, [a, b]))
        }
        Action::Lint { files } => {
            let profiles = [&options.profiles[..], files].concat();
            read(&Options { profiles, ..options.clone() })
                .and_then(|(profiles, cvars)| inspect::lint(&profiles, &cvars))
        }
        Action::Tune(arguments) => tune::run(arguments, options),
    };
    let answer = Answer(reply.map_err(|error| super::logging::describe(&error)));
    print_answer(&answer, options.json)?;
    if options.json {
        // A person who pipes the JSON elsewhere still sees what went wrong.
        Answer(
            answer.0.clone().map(|reply| crumple_console::Reply::default().warn(reply.warnings)),
        )
        .log();
    }
    Ok(if answer.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// The profiles that a run with these options would load, and the cvars that it would declare.
fn read(options: &Options) -> anyhow::Result<(Profiles, Cvars)> {
    if let Some(project) = &options.project {
        ensure!(project.is_dir(), "there is no project folder {}", project.display());
    }
    let folders = Folders::find();
    let profiles = config::files(options, &folders).read_profiles()?;
    let mut cvars = launch::console().cvars;
    let shaders = Library::new(folders.shader_overrides(options.project.as_deref()), None);
    Tunables::default().update(shaders.tunables(), &mut cvars);
    cvars.set_groups(profiles.groups());
    Ok((profiles, cvars))
}

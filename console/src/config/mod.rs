//! The files that set cvars: where they are, and how they are loaded, reloaded and saved.

mod device;
mod locations;
mod save;
mod user;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

pub use locations::ConfigFiles;
pub(crate) use save::save;

use self::device::ActiveProfile;
use crate::profile::assignments;
use crate::{Assignment, Console, Cvars, Device, Error, Host, Priority, Profiles, TextFile};

/// Files that load together, and fail together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    Project,
    Profiles,
    User,
}

/// What to do with files that have errors.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Occasion {
    /// There is no last good state, so their good lines apply.
    Start,
    /// They change nothing.
    Reload,
}

#[derive(Default)]
pub(crate) struct Config {
    files: ConfigFiles,
    device: Option<Device>,
    pub profiles: Profiles,
    pub active: Option<ActiveProfile>,
    /// Keys of the saved cvars that `unset --user` dropped and `saveconfig` has yet to erase.
    forgotten: BTreeSet<String>,
    errors: BTreeMap<Part, Vec<Error>>,
}

impl<H> Console<H> {
    /// What is still wrong with the configuration files, each with its file and line.
    pub fn config_errors(&self) -> Vec<String> {
        self.config.errors.values().flatten().map(Error::to_string).collect()
    }

    /// The files to watch for [`Host::reload_config`], whether or not they exist yet.
    pub fn config_paths(&self) -> Vec<PathBuf> {
        [Part::Project, Part::Profiles, Part::User]
            .iter()
            .flat_map(|&part| self.config.files.paths(part))
            .collect()
    }
}

pub(crate) fn load<H: Host>(
    host: &mut H,
    files: ConfigFiles,
    device: Option<Device>,
) -> Result<(), Error> {
    let Console { config, cvars, .. } = host.console();
    *config = Config { files, device, ..Config::default() };
    // Profiles come first, because they declare the groups that the other files may set.
    let errors = config.load_profiles(cvars, Occasion::Start)?;
    config.record(Part::Profiles, errors);
    load_part(host, Part::Project, Occasion::Start);
    load_part(host, Part::User, Occasion::Start);
    host.apply_settings();
    Ok(())
}

pub(crate) fn reload<H: Host>(host: &mut H, changed: &[PathBuf]) -> usize {
    let mut accepted = 0;
    for part in [Part::Profiles, Part::Project, Part::User] {
        let paths = host.console().config.files.paths(part);
        let touched = paths
            .iter()
            .filter(|path| changed.iter().any(|other| crate::watch::is_same_file(path, other)))
            .count();
        if touched > 0 && load_part(host, part, Occasion::Reload) {
            accepted += touched;
        }
    }
    host.apply_settings();
    accepted
}

/// Whether it had no errors.
fn load_part<H: Host>(host: &mut H, part: Part, occasion: Occasion) -> bool {
    let Console { config, cvars, .. } = host.console();
    let errors = match part {
        Part::Project => config.load_project(cvars, occasion),
        Part::Profiles => config.load_profiles(cvars, occasion).unwrap_or_else(|error| vec![error]),
        Part::User => user::load(host, occasion),
    };
    host.console().config.record(part, errors)
}

impl Config {
    fn record(&mut self, part: Part, errors: Vec<Error>) -> bool {
        errors.iter().for_each(|error| log::error!("{error}"));
        self.errors.entry(part).insert_entry(errors).get().is_empty()
    }

    fn load_project(&self, cvars: &mut Cvars, occasion: Occasion) -> Vec<Error> {
        let mut errors = Vec::new();
        let files = read_optional(&self.files.paths(Part::Project), &mut errors);
        let values: Vec<_> = files.iter().flat_map(|file| assignments(file, &mut errors)).collect();
        errors.extend(cvars.check(&values));
        if errors.is_empty() || occasion == Occasion::Start {
            replace_layer(cvars, Priority::ProjectSetting, &values, occasion);
            if let Some(summary) = cvars.summarise_undeclared(&values) {
                log::warn!("project.ini: {summary}");
            }
        }
        errors
    }
}

fn read_optional(paths: &[PathBuf], errors: &mut Vec<Error>) -> Vec<TextFile> {
    let read =
        |path: &PathBuf| TextFile::read_optional(path).map_err(|error| errors.push(error)).ok();
    paths.iter().filter_map(read).collect()
}

/// Replaces a layer, and tells whoever just edited a line if it will have no effect.
fn replace_layer(cvars: &mut Cvars, priority: Priority, values: &[Assignment], occasion: Occasion) {
    let before: BTreeMap<_, _> =
        cvars.layer(priority).into_iter().map(|set| (set.name, set.text)).collect();
    cvars.replace_layer(priority, values);
    if occasion == Occasion::Reload {
        let edited = cvars
            .layer(priority)
            .into_iter()
            .filter(|set| before.get(&set.name) != Some(&set.text));
        edited
            .flat_map(|set| cvars.outranked(&set.name, priority))
            .for_each(|note| log::warn!("{note}"));
    }
}

//! Where the configuration files are.

use std::path::PathBuf;

use super::{Part, read_optional};
use crate::{Error, Profiles, TextFile};

const SAVED_SETTINGS: &str = "settings.cfg";
const AUTOEXEC: &str = "autoexec.cfg";

/// Where a program's configuration comes from. Files in the two folders need not exist.
#[derive(Clone, Debug, Default)]
pub struct ConfigFiles {
    /// The name and text of the embedded profiles and quality levels.
    pub built_in: Vec<(&'static str, &'static str)>,
    /// The folder with `project.ini`, `DeviceProfiles.ini`, `Scalability.ini` and `autoexec.cfg`.
    pub project: Option<PathBuf>,
    /// More files of profiles or quality levels, weakest first. These must exist.
    pub profiles: Vec<PathBuf>,
    /// The user's own folder, which has `settings.cfg` and may have the project's other files
    /// except `project.ini`.
    pub user: Option<PathBuf>,
    /// The profile to use in place of the one that the rules pick.
    pub profile: Option<String>,
}

impl ConfigFiles {
    /// The file in either folder that a tuning tool may overwrite. It loads after the others there.
    pub const TUNED_PROFILE: &str = "TunedProfile.ini";

    /// Reads and merges every file of profiles and quality levels.
    ///
    /// # Errors
    /// If one of [`Self::profiles`] cannot be read. Other faults are in [`Profiles::errors`].
    pub fn read_profiles(&self) -> Result<Profiles, Error> {
        let built_in: Vec<_> =
            self.built_in.iter().map(|(name, text)| TextFile::new(name, text)).collect();
        let mut unreadable = Vec::new();
        let mut files = read_optional(&self.optional_profiles(), &mut unreadable);
        for path in &self.profiles {
            files.push(TextFile::read(path)?);
        }
        Ok(Profiles::new(&built_in, &files).with_errors(unreadable))
    }

    pub(super) fn saved_settings(&self) -> Option<PathBuf> {
        Some(self.user.as_ref()?.join(SAVED_SETTINGS))
    }

    /// Weakest first.
    pub(super) fn paths(&self, part: Part) -> Vec<PathBuf> {
        match part {
            Part::Project => self.project.iter().map(|folder| folder.join("project.ini")).collect(),
            Part::Profiles => [self.optional_profiles(), self.profiles.clone()].concat(),
            // What was written by hand comes last, so that saving never overrides it.
            Part::User => {
                self.saved_settings().into_iter().chain(self.in_each_folder(&[AUTOEXEC])).collect()
            }
        }
    }

    fn optional_profiles(&self) -> Vec<PathBuf> {
        self.in_each_folder(&["Scalability.ini", "DeviceProfiles.ini", Self::TUNED_PROFILE])
    }

    fn in_each_folder(&self, names: &[&str]) -> Vec<PathBuf> {
        let folders = self.project.iter().chain(&self.user);
        folders.flat_map(|folder| names.iter().map(|name| folder.join(name))).collect()
    }
}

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
    /// A folder whose files take the place of the embedded ones of the same names, for working on
    /// those without a rebuild.
    pub built_in_sources: Option<PathBuf>,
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
        let source = |(name, text): &(&str, &str)| match self
            .source_of(name)
            .filter(|path| path.is_file())
        {
            Some(path) => TextFile::read(&path),
            None => Ok(TextFile::new(&format!("built-in {name}"), text)),
        };
        let built_in = self.built_in.iter().map(source).collect::<Result<Vec<_>, _>>()?;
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
            Part::Profiles => {
                let sources = self.built_in.iter().filter_map(|(name, _)| self.source_of(name));
                sources.chain(self.optional_profiles()).chain(self.profiles.clone()).collect()
            }
            // What was written by hand comes last, so that saving never overrides it.
            Part::User => {
                self.saved_settings().into_iter().chain(self.in_each_folder(&[AUTOEXEC])).collect()
            }
        }
    }

    fn source_of(&self, built_in: &str) -> Option<PathBuf> {
        Some(self.built_in_sources.as_ref()?.join(built_in))
    }

    fn optional_profiles(&self) -> Vec<PathBuf> {
        self.in_each_folder(&["Scalability.ini", "DeviceProfiles.ini", Self::TUNED_PROFILE])
    }

    fn in_each_folder(&self, names: &[&str]) -> Vec<PathBuf> {
        let folders = self.project.iter().chain(&self.user);
        folders.flat_map(|folder| names.iter().map(|name| folder.join(name))).collect()
    }
}

//! Picks the device profile, and writes its two layers.

use super::{Config, Occasion, replace_layer};
use crate::{Cvars, Error, Priority, Profiles, Resolved, Rule};

/// The profile in use.
pub(crate) struct ActiveProfile {
    pub profile: Resolved,
    /// Nothing if it was chosen by name.
    pub rule: Option<Rule>,
}

impl Config {
    /// Switches to the profile `name`, or to the one that the rules pick, and gives its warning.
    /// On an error nothing changes.
    pub(crate) fn switch_profile(
        &mut self,
        cvars: &mut Cvars,
        name: Option<&str>,
    ) -> Result<Option<String>, Error> {
        let active = self.choose(&self.profiles, name)?;
        if let Some(error) = faults(cvars, active.as_ref()).into_iter().next() {
            return Err(error);
        }
        self.files.profile = name.map(str::to_owned);
        Ok(self.activate(cvars, active, Occasion::Start))
    }

    /// Fails if a file or profile that was asked for by name cannot be had.
    pub(super) fn load_profiles(
        &mut self,
        cvars: &mut Cvars,
        occasion: Occasion,
    ) -> Result<Vec<Error>, Error> {
        let profiles = self.files.read_profiles()?;
        let mut errors = profiles.errors().to_vec();
        let active = match self.choose(&profiles, self.files.profile.as_deref()) {
            // A bad line is the likelier cause of a profile that has gone missing.
            Err(error) if self.files.profile.is_some() => {
                return Err(errors.into_iter().next().unwrap_or(error));
            }
            chosen => chosen.map_err(|error| errors.push(error)).unwrap_or_default(),
        };
        let mut regrouped = cvars.clone();
        regrouped.set_groups(profiles.groups());
        let levels = || regrouped.groups().iter().flat_map(|group| group.levels.values().flatten());
        errors.extend(regrouped.check(levels()));
        errors.extend(faults(&regrouped, active.as_ref()));
        if errors.is_empty() || occasion == Occasion::Start {
            let foreign = regrouped
                .summarise_undeclared(levels())
                .map(|summary| format!("quality levels: {summary}"));
            *cvars = regrouped;
            let warning = self.activate(cvars, active, occasion);
            profiles
                .warnings
                .iter()
                .take(5)
                .chain(&foreign)
                .chain(&warning)
                .for_each(|warning| log::warn!("{warning}"));
            self.profiles = profiles;
        }
        Ok(errors)
    }

    fn choose(
        &self,
        profiles: &Profiles,
        name: Option<&str>,
    ) -> Result<Option<ActiveProfile>, Error> {
        let rule = self
            .device
            .as_ref()
            .filter(|_| name.is_none())
            .and_then(|device| profiles.pick(device));
        let Some(name) = name.or(rule.map(|rule| rule.profile.as_str())) else { return Ok(None) };
        Ok(Some(ActiveProfile { profile: profiles.resolve(name)?, rule: rule.cloned() }))
    }

    fn activate(
        &mut self,
        cvars: &mut Cvars,
        active: Option<ActiveProfile>,
        occasion: Occasion,
    ) -> Option<String> {
        for (priority, locked) in [(Priority::DeviceProfile, false), (Priority::DeviceLock, true)] {
            let values = active.as_ref().map(|active| active.profile.assignments(locked));
            replace_layer(cvars, priority, &values.unwrap_or_default(), occasion);
        }
        self.active = active;
        self.active.as_ref()?.profile.warning(cvars)
    }
}

fn faults(cvars: &Cvars, active: Option<&ActiveProfile>) -> Vec<Error> {
    cvars.check(
        active.iter().flat_map(|active| &active.profile.values).map(|value| &value.assignment),
    )
}

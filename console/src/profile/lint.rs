//! Checks every profile, quality level and rule, whether or not this machine would use it.

use std::collections::BTreeSet;

use super::{Profiles, Rule};
use crate::{Cvars, Error, did_you_mean};

/// What [`Profiles::lint`] found.
#[derive(Clone, Debug, Default)]
pub struct Lint {
    /// What would be refused.
    pub errors: Vec<Error>,
    /// What would load, but may not do what was meant.
    pub warnings: Vec<String>,
}

impl Profiles {
    /// Checks everything against the declarations in `cvars`.
    pub fn lint(&self, cvars: &Cvars) -> Lint {
        let mut cvars = cvars.clone();
        cvars.set_groups(self.groups());
        let own_values =
            self.iter().flat_map(|profile| profile.cvars.iter().chain(profile.locked.iter()));
        let levels = cvars.groups().iter().flat_map(|group| group.levels.values().flatten());
        let assignments: Vec<_> = own_values.chain(levels).collect();

        let mut errors = self.errors.clone();
        errors.extend(self.iter().filter_map(|profile| self.chain(profile).err()));
        errors.extend(cvars.check(assignments.iter().copied()));

        let mut warnings = self.warnings.clone();
        warnings.extend(self.iter().flat_map(|profile| profile.conflicts()));
        warnings.extend(self.rules().into_iter().filter_map(|rule| self.rule_flaw(rule)));
        let foreign: Vec<_> = self
            .missing_parents()
            .into_iter()
            .chain(cvars.summarise_undeclared(assignments))
            .collect();
        warnings.extend((!foreign.is_empty()).then(|| foreign.join("; ")));
        Lint { errors, warnings }
    }

    fn rule_flaw(&self, rule: &Rule) -> Option<String> {
        match self.get(&rule.profile) {
            Some(_) => rule.flaw(),
            None => Some(format!(
                "{}: this rule picks {}, which is in no file",
                rule.origin, rule.profile
            )),
        }
    }

    fn missing_parents(&self) -> Option<String> {
        const LISTED: usize = 20;
        let parents = self.iter().filter_map(|profile| profile.parent.as_deref());
        let missing: BTreeSet<_> = parents.filter(|parent| self.get(parent).is_none()).collect();
        let hinted = |parent: &&str| {
            format!("{parent}{}", did_you_mean(parent, self.iter().map(|it| it.name.as_str())))
        };
        let listed = missing.iter().take(LISTED).map(hinted).collect::<Vec<_>>().join(", ");
        (!missing.is_empty()).then(|| format!("parents that are in no file: {listed}"))
    }
}

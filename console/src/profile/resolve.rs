//! Works out what a profile sets, through its parents and its quality groups.

use std::collections::BTreeMap;

use super::set::group_and_level;
use super::{Profile, Profiles};
use crate::cvar::{RESOLUTION_GROUP, SCREEN_PERCENTAGE, key, number};
use crate::suggest::summarise_unknown;
use crate::{Assignment, Cvars, Error, did_you_mean};

/// Real chains are under ten long.
const MAX_ANCESTORS: usize = 256;

/// A value that a profile gives a cvar.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ProfileValue {
    /// The cvar, its value and the line that says so.
    pub assignment: Assignment,
    /// The profile itself or the ancestor that it comes from.
    pub profile: String,
    /// Whether it is one of the `+LockedCVars=`.
    pub locked: bool,
    /// The quality group that it expands from.
    pub group: Option<String>,
}

/// A profile with its ancestors applied.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Resolved {
    /// The profile's name as its section spells it.
    pub name: String,
    /// Its parent, its parent's parent and so on.
    pub ancestors: Vec<String>,
    /// A parent that no file defines, as when a project patches an engine's profile.
    pub missing_parent: Option<String>,
    /// One for each cvar among the unlocked values, and one among the locked.
    pub values: Vec<ProfileValue>,
    /// Says where one profile gives one cvar two values.
    pub conflicts: Vec<String>,
}

impl Resolved {
    /// The locked values, or the others.
    pub fn assignments(&self, locked: bool) -> Vec<Assignment> {
        let layer = self.values.iter().filter(|value| value.locked == locked);
        layer.map(|value| value.assignment.clone()).collect()
    }

    /// One message for all that is odd about it but not fatal.
    pub fn warning(&self, cvars: &Cvars) -> Option<String> {
        let missing =
            self.missing_parent.iter().map(|parent| format!("its ancestor {parent} is in no file"));
        let unknown = cvars.summarise_undeclared(self.values.iter().map(|value| &value.assignment));
        let notes: Vec<_> =
            missing.chain(unknown).chain(self.conflicts.iter().take(3).cloned()).collect();
        (!notes.is_empty()).then(|| format!("profile {}: {}", self.name, notes.join("; ")))
    }
}

impl Cvars {
    /// A clause that lists the names among `assignments` that nothing declares.
    pub fn summarise_undeclared<'a>(
        &self,
        assignments: impl IntoIterator<Item = &'a Assignment>,
    ) -> Option<String> {
        let names = assignments.into_iter().map(|assignment| assignment.name.as_str());
        let mut unknown: Vec<_> = names.filter(|name| self.declaration(name).is_none()).collect();
        unknown.sort_unstable();
        unknown.dedup();
        let known: Vec<_> = self.declared().map(|(cvar, _)| cvar.name()).collect();
        (!unknown.is_empty()).then(|| summarise_unknown(&unknown, &known))
    }
}

impl Profiles {
    /// Applies the ancestors of the profile `name` and then the profile. A quality level such as
    /// `ShadowQuality@2` resolves as a profile that picks only that level.
    ///
    /// # Errors
    /// If there is no such profile, or its parents form a cycle.
    pub fn resolve(&self, name: &str) -> Result<Resolved, Error> {
        let Some(profile) = self.get(name) else {
            let hint = || did_you_mean(name, self.iter().map(|profile| profile.name.as_str()));
            let unknown = || Error::new(format!("there is no profile {name:.80}{}", hint()));
            return self.resolve_level(name).ok_or_else(unknown);
        };
        let chain = self.chain(profile)?;
        let mut values = BTreeMap::new();
        for ancestor in chain.iter().rev() {
            values.extend(
                ancestor.values().map(|value| ((value.locked, key(&value.assignment.name)), value)),
            );
        }
        Ok(Resolved {
            name: profile.name.clone(),
            ancestors: chain[1..].iter().map(|ancestor| ancestor.name.clone()).collect(),
            missing_parent: chain.last().and_then(|root| root.parent.clone()),
            values: values.into_values().collect(),
            conflicts: chain.iter().flat_map(|ancestor| ancestor.conflicts()).collect(),
        })
    }

    /// The winning value of each cvar that `resolved` sets, itself or through a quality group,
    /// sorted by name.
    pub fn expand(&self, resolved: &Resolved) -> Vec<ProfileValue> {
        let mut winners = BTreeMap::new();
        let name_of = |value: &ProfileValue| key(&value.assignment.name);
        winners.extend(resolved.values.iter().map(|value| (name_of(value), value.clone())));
        let members: Vec<_> = winners.values().flat_map(|value| self.members(value)).collect();
        for member in members {
            let rank = |value: &ProfileValue| (value.locked, value.group.is_none());
            if winners.get(&name_of(&member)).is_none_or(|rival| rank(rival) <= rank(&member)) {
                winners.insert(name_of(&member), member);
            }
        }
        winners.into_values().collect()
    }

    /// What `value` expands to, if it picks a quality level.
    fn members(&self, value: &ProfileValue) -> Vec<ProfileValue> {
        let group = &value.assignment;
        let assignments = if group.name.eq_ignore_ascii_case(RESOLUTION_GROUP) {
            vec![Assignment { name: SCREEN_PERCENTAGE.to_owned(), ..group.clone() }]
        } else {
            let level = number(&group.text).filter(|level| *level >= 0.0 && level.fract() == 0.0);
            level
                .and_then(|level| self.level(&group.name, level as u32))
                .into_iter()
                .flatten()
                .cloned()
                .collect()
        };
        let member = |assignment| ProfileValue {
            assignment,
            group: Some(group.name.clone()),
            ..value.clone()
        };
        assignments.into_iter().map(member).collect()
    }

    fn resolve_level(&self, name: &str) -> Option<Resolved> {
        let (group, level) =
            group_and_level(name).filter(|(group, level)| self.level(group, *level).is_some())?;
        let assignment = Assignment::new(group, level);
        let value =
            ProfileValue { assignment, profile: name.to_owned(), locked: false, group: None };
        Some(Resolved { name: name.to_owned(), values: vec![value], ..Resolved::default() })
    }

    /// `profile` and the ancestors that exist, nearest first.
    pub(super) fn chain<'a>(&'a self, profile: &'a Profile) -> Result<Vec<&'a Profile>, Error> {
        let mut chain = vec![profile];
        let mut child = profile;
        while let Some(parent) = child.parent.as_ref().and_then(|name| self.get(name)) {
            let is_cycle = chain.iter().any(|seen| std::ptr::eq(*seen, parent));
            chain.push(parent);
            if is_cycle {
                let names =
                    chain.iter().map(|link| link.name.as_str()).collect::<Vec<_>>().join(" -> ");
                return Err(Error::at(Some(&child.origin), format!("parent cycle: {names}")));
            }
            if chain.len() > MAX_ANCESTORS {
                let message = format!("{} has more than {MAX_ANCESTORS} ancestors", profile.name);
                return Err(Error::at(Some(&profile.origin), message));
            }
            child = parent;
        }
        Ok(chain)
    }
}

impl Profile {
    /// Its own lines, in order.
    pub(super) fn values(&self) -> impl Iterator<Item = ProfileValue> {
        [(false, &self.cvars), (true, &self.locked)].into_iter().flat_map(move |(locked, list)| {
            list.iter().map(move |assignment| ProfileValue {
                assignment: assignment.clone(),
                profile: self.name.clone(),
                locked,
                group: None,
            })
        })
    }

    pub(super) fn conflicts(&self) -> Vec<String> {
        let mut seen = BTreeMap::new();
        let conflict = |ProfileValue { assignment: set, locked, .. }| {
            let earlier = seen.insert((locked, key(&set.name)), set.text.clone())?;
            let message = format!(
                "{} sets {} twice, to {earlier} and then to {}",
                self.name, set.name, set.text
            );
            (earlier != set.text).then(|| Error::at(set.origin.as_ref(), message).to_string())
        };
        self.values().filter_map(conflict).collect()
    }
}

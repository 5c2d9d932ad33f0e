//! All the cvars of a program.

use std::collections::BTreeMap;

use super::groups::{is_group, resolution_declaration};
use super::{
    Assignment, Cvar, Declaration, Layer, Priority, QualityGroup, RESOLUTION_GROUP,
    SCREEN_PERCENTAGE, SettingType, Settings,
};
use crate::{Error, did_you_mean};

/// The cvar that unlocks those flagged as cheats.
const CHEATS: &str = "sv_cheats";

/// Names ignore case.
pub(crate) fn key(name: &str) -> String {
    name.to_ascii_lowercase()
}

/// Every cvar, with every layer's value.
#[derive(Clone, Debug, Default)]
pub struct Cvars {
    by_key: BTreeMap<String, Cvar>,
    groups: Vec<QualityGroup>,
    generation: u64,
}

impl Cvars {
    /// Declares the fields of `S`.
    pub fn register<S: Settings>(&mut self) {
        S::declarations().into_iter().for_each(|declaration| self.declare(declaration));
    }

    /// Declares one cvar, or changes its declaration. Values written earlier are adopted; those
    /// that do not fit are logged and dropped.
    pub fn declare(&mut self, declaration: Declaration) {
        if self.declaration(&declaration.name) == Some(&declaration) {
            return;
        }
        if declaration.flags.cheat && self.declaration(CHEATS).is_none() {
            self.declare(Declaration::new(CHEATS, false, "Lets the console change cheat cvars."));
        }
        if declaration.name == SCREEN_PERCENTAGE {
            self.declare(resolution_declaration(&declaration));
        }
        self.entry(&declaration.name).redeclare(Some(declaration));
        self.settle();
    }

    /// Forgets a declaration, but keeps the written values in case it comes back.
    pub fn undeclare(&mut self, name: &str) {
        self.entry(name).redeclare(None);
        self.settle();
    }

    /// A snapshot of `S`. Take one between frames, so that changes land together.
    pub fn read<S: Settings>(&self) -> S {
        S::read(self)
    }

    /// The value of one declared cvar, if it has type `T`.
    pub fn get<T: SettingType>(&self, name: &str) -> Option<T> {
        let cvar = self.find(name).filter(|cvar| cvar.declaration.is_some())?;
        T::from_value(cvar.held.as_ref().unwrap_or(cvar.value()))
    }

    /// Grows whenever a value may have changed.
    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// The cvar of this name, declared or not.
    pub fn find(&self, name: &str) -> Option<&Cvar> {
        self.by_key.get(&key(name))
    }

    /// The declaration of this name.
    pub fn declaration(&self, name: &str) -> Option<&Declaration> {
        self.find(name)?.declaration()
    }

    /// Every declared cvar, sorted by name.
    pub fn declared(&self) -> impl Iterator<Item = (&Cvar, &Declaration)> {
        self.by_key.values().filter_map(|cvar| Some((cvar, cvar.declaration()?)))
    }

    /// The error for a name that is not declared, with a suggestion.
    pub fn unknown(&self, name: &str) -> Error {
        let hint = did_you_mean(name, self.declared().map(|(cvar, _)| cvar.name()));
        Error::new(format!("there is no cvar {name:.80}{hint}"))
    }

    /// Writes one layer of a declared cvar.
    ///
    /// # Errors
    /// If the name is unknown or [`Self::assign`] fails; nothing changes then.
    pub fn set(
        &mut self,
        name: &str,
        value: impl ToString,
        priority: Priority,
    ) -> Result<(), Error> {
        self.declaration(name).ok_or_else(|| self.unknown(name))?;
        self.assign(&Assignment::new(name, value), priority)
    }

    /// Writes one layer. The value of an undeclared name is kept until it is declared.
    ///
    /// # Errors
    /// If the value does not fit or a flag forbids the write; nothing changes then.
    pub fn assign(&mut self, assignment: &Assignment, priority: Priority) -> Result<(), Error> {
        self.admit(assignment, priority)?;
        self.write(assignment, priority, None)?;
        self.generation += 1;
        if is_group(&assignment.name) && self.declaration(&assignment.name).is_some() {
            self.settle();
        }
        Ok(())
    }

    /// Drops one layer of one cvar, so that the next strongest surfaces.
    pub fn unset(&mut self, name: &str, priority: Priority) {
        self.entry(name).layers.retain(|layer| !layer.is_explicit(priority));
        self.settle();
    }

    /// Says what beats the value that `priority` gives `name` or, for a quality group, its members.
    pub fn outranked(&self, name: &str, priority: Priority) -> Vec<String> {
        let beaten = |cvar: &Cvar, group: Option<&str>| {
            let is_ours =
                |layer: &&Layer| layer.priority == priority && layer.group.as_deref() == group;
            let (ours, winner) = (cvar.layers.iter().find(is_ours)?, cvar.winner());
            (ours.value != winner.value).then(|| {
                let (name, lost, won) = (&cvar.name, &ours.value, &winner.value);
                format!(
                    "{name} = {lost} ({}) is outranked by {won} ({})",
                    ours.source(),
                    winner.source()
                )
            })
        };
        let Some(cvar) = self.find(name) else { return Vec::new() };
        let members = self.by_key.values().take_while(|_| is_group(name));
        beaten(cvar, None)
            .into_iter()
            .chain(members.filter_map(|member| beaten(member, Some(&cvar.name))))
            .collect()
    }

    /// What is wrong with the values of `assignments`. Undeclared names are not errors.
    pub fn check<'a>(&self, assignments: impl IntoIterator<Item = &'a Assignment>) -> Vec<Error> {
        let fault =
            |set: &Assignment| self.find(&set.name)?.parse(&set.text, set.origin.as_ref()).err();
        assignments.into_iter().filter_map(fault).collect()
    }

    /// Makes `assignments` all that a layer holds, so that a deleted line reverts its value.
    /// Values that do not fit are left out and returned; [`Self::check`] first for all or nothing.
    pub fn replace_layer(&mut self, priority: Priority, assignments: &[Assignment]) -> Vec<Error> {
        for cvar in self.by_key.values_mut() {
            cvar.layers.retain(|layer| !layer.is_explicit(priority));
        }
        let errors =
            assignments.iter().filter_map(|set| self.write(set, priority, None).err()).collect();
        self.settle();
        errors
    }

    /// What a layer holds, in the form that [`Self::replace_layer`] takes.
    pub fn layer(&self, priority: Priority) -> Vec<Assignment> {
        let written = |cvar: &Cvar| {
            let layer = cvar.layers.iter().find(|layer| layer.is_explicit(priority))?;
            Some(Assignment {
                origin: layer.origin.clone(),
                ..Assignment::new(&cvar.name, &layer.value)
            })
        };
        self.by_key.values().filter_map(written).collect()
    }

    /// Records what the device gives for the cvars whose value it cannot give, in place of the
    /// last such list. The requested values stay as they are.
    pub fn set_effective<'a>(&mut self, limits: impl IntoIterator<Item = (&'a str, &'a str)>) {
        self.by_key.values_mut().for_each(|cvar| cvar.limit = None);
        for (name, text) in limits {
            if let Some(cvar) = self.by_key.get_mut(&key(name)) {
                let as_text = || super::Value::Text(text.to_owned());
                cvar.limit = Some(cvar.parse(text, None).unwrap_or_else(|_| as_text()));
            }
        }
    }

    /// From now on, cvars that need a restart read as the value they have now.
    pub fn finish_startup(&mut self) {
        for cvar in self.by_key.values_mut() {
            let needs_restart = cvar.declaration().is_some_and(|it| it.flags.needs_restart);
            cvar.held = needs_restart.then(|| cvar.value().clone());
        }
    }

    /// The quality groups.
    pub fn groups(&self) -> &[QualityGroup] {
        &self.groups
    }

    /// Replaces the quality groups, and declares a cvar for each.
    pub fn set_groups(&mut self, groups: Vec<QualityGroup>) {
        for old in std::mem::replace(&mut self.groups, groups) {
            self.entry(&old.name).redeclare(None);
        }
        for declaration in self.groups.iter().map(QualityGroup::declaration).collect::<Vec<_>>() {
            self.entry(&declaration.name).redeclare(Some(declaration));
        }
        self.settle();
    }

    fn entry(&mut self, name: &str) -> &mut Cvar {
        self.by_key.entry(key(name)).or_insert_with(|| Cvar::named(name))
    }

    /// Whether [`Self::assign`] would succeed.
    pub(crate) fn admit(&self, assignment: &Assignment, priority: Priority) -> Result<(), Error> {
        let is_player = matches!(priority, Priority::Console | Priority::User);
        let refusal = match self.declaration(&assignment.name).filter(|_| is_player) {
            Some(it) if it.flags.read_only => format!("{} is read-only", it.name),
            Some(it) if it.flags.cheat && self.get(CHEATS) != Some(true) => {
                format!("{} is a cheat: set {CHEATS} 1 first", it.name)
            }
            _ => return self.check([assignment]).pop().map_or(Ok(()), Err),
        };
        Err(Error::at(assignment.origin.as_ref(), refusal))
    }

    fn write(
        &mut self,
        set: &Assignment,
        priority: Priority,
        group: Option<&str>,
    ) -> Result<(), Error> {
        let cvar = self.entry(&set.name);
        let value = cvar.parse(&set.text, set.origin.as_ref())?;
        cvar.insert(Layer {
            priority,
            value,
            origin: set.origin.clone(),
            group: group.map(Into::into),
        });
        Ok(())
    }

    /// Expands every group afresh and drops names that hold nothing. Only a group's winning level
    /// expands, so nothing of an outranked level lingers.
    fn settle(&mut self) {
        self.by_key.retain(|_, cvar| {
            cvar.layers.retain(|layer| layer.group.is_none());
            !cvar.layers.is_empty()
        });
        for (group, priority, assignments) in self.expansions() {
            for assignment in &assignments {
                // A value that does not fit was reported when its file was checked.
                self.write(assignment, priority.max(Priority::Scalability), Some(&group)).ok();
            }
        }
        self.generation += 1;
    }

    fn expansions(&self) -> Vec<(String, Priority, Vec<Assignment>)> {
        let levels = self.groups.iter().filter_map(|group| {
            let priority = self.find(&group.name)?.winner().priority;
            Some((group.name.clone(), priority, group.level(self.get(&group.name)?).to_vec()))
        });
        let percentage = self.find(RESOLUTION_GROUP).map(Cvar::winner);
        let resolution =
            percentage.filter(|layer| layer.priority > Priority::Default).map(|layer| {
                let origin = layer.origin.clone();
                let set = Assignment { origin, ..Assignment::new(SCREEN_PERCENTAGE, &layer.value) };
                (RESOLUTION_GROUP.to_owned(), layer.priority, vec![set])
            });
        levels.chain(resolution).collect()
    }
}

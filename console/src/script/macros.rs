//! Named lines of commands: aliases, or key binds.

use std::collections::BTreeMap;

use crate::Priority;
use crate::cvar::key;

/// The program's own, under those of the user's files, under those typed in this run. `None`
/// marks a removal.
#[derive(Clone, Debug, Default)]
pub(crate) struct Macros {
    pub defaults: BTreeMap<String, Option<String>>,
    pub saved: BTreeMap<String, Option<String>>,
    pub typed: BTreeMap<String, Option<String>>,
}

impl Macros {
    pub fn get(&self, name: &str) -> Option<&str> {
        [&self.typed, &self.saved, &self.defaults]
            .iter()
            .find_map(|layer| layer.get(&key(name)))?
            .as_deref()
    }

    pub fn set(&mut self, name: &str, line: Option<String>, priority: Priority) {
        let layer = if priority == Priority::User { &mut self.saved } else { &mut self.typed };
        layer.insert(key(name), line);
    }

    /// Each name and its line, sorted.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        let merged: BTreeMap<_, _> =
            self.defaults.iter().chain(&self.saved).chain(&self.typed).collect();
        merged.into_iter().filter_map(|(name, line)| Some((name.as_str(), line.as_deref()?)))
    }
}

//! Named lines of commands: aliases, or key binds.

use std::collections::BTreeMap;

use crate::Priority;
use crate::cvar::key;

/// What the user's files define, under what this run has changed. Nothing marks a removal.
#[derive(Clone, Debug, Default)]
pub(crate) struct Macros {
    pub saved: BTreeMap<String, Option<String>>,
    pub typed: BTreeMap<String, Option<String>>,
}

impl Macros {
    pub fn get(&self, name: &str) -> Option<&str> {
        self.typed.get(&key(name)).or_else(|| self.saved.get(&key(name)))?.as_deref()
    }

    pub fn set(&mut self, name: &str, line: Option<String>, priority: Priority) {
        let layer = if priority == Priority::User { &mut self.saved } else { &mut self.typed };
        layer.insert(key(name), line);
    }

    /// Each name and its line, sorted.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        let merged: BTreeMap<_, _> = self.saved.iter().chain(&self.typed).collect();
        merged.into_iter().filter_map(|(name, line)| Some((name.as_str(), line.as_deref()?)))
    }
}

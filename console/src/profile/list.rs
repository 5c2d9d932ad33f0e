//! The list that an ini key holds, as the operators `+ - . !` edit it.

use std::collections::HashMap;

use super::ini::{Line, Operator};
use crate::Assignment;

#[derive(Clone, Debug)]
pub(super) struct List<T> {
    /// Removal leaves a hole, so that `positions` stays right.
    entries: Vec<Option<T>>,
    /// Where the entries with each lower-case text are.
    positions: HashMap<String, Vec<usize>>,
}

impl<T> Default for List<T> {
    fn default() -> Self {
        Self { entries: Vec::new(), positions: HashMap::new() }
    }
}

impl<T> List<T> {
    /// Applies `operator` to `entry`, which equals any other with the same `text`.
    pub fn edit(&mut self, operator: Operator, text: &str, entry: T) {
        if matches!(operator, Operator::Replace | Operator::Clear) {
            *self = Self::default();
        }
        let positions = self.positions.entry(text.to_ascii_lowercase()).or_default();
        match operator {
            Operator::Clear => {}
            Operator::AddUnique if !positions.is_empty() => {}
            Operator::Remove => positions.drain(..).for_each(|at| self.entries[at] = None),
            Operator::Replace | Operator::AddUnique | Operator::Add => {
                positions.push(self.entries.len());
                self.entries.push(Some(entry));
            }
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.entries.iter().flatten()
    }
}

impl List<Assignment> {
    pub fn edit_assignment(&mut self, operator: Operator, assignment: Assignment) {
        self.edit(operator, &format!("{}={}", assignment.name, assignment.text), assignment);
    }

    /// Applies a line of a section whose keys are cvars, so that no line speaks for the whole list.
    pub fn edit_by_name(&mut self, line: &Line) {
        match line.operator {
            Operator::Clear => {}
            Operator::Remove => self.edit_assignment(Operator::Remove, line.assignment()),
            _ => self.edit_assignment(Operator::Add, line.assignment()),
        }
    }
}

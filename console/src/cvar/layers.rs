//! One cvar, with a value for each layer that has written it.

use std::fmt;

use super::{Declaration, Value};
use crate::{Error, Origin};

/// Who wrote a value. Later variants beat earlier ones, whatever the order of the writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Priority {
    /// The declaration.
    Default,
    /// A quality group left at its default level.
    Scalability,
    /// `project.ini`.
    ProjectSetting,
    /// The open scene's file.
    Scene,
    /// The device profile's `+CVars=`.
    DeviceProfile,
    /// Saved choices and `autoexec.cfg`.
    User,
    /// The device profile's `+LockedCVars=`, for what a driver cannot do.
    DeviceLock,
    /// The command line.
    Commandline,
    /// The host program.
    Code,
    /// Typed lines, `exec` and a settings panel.
    Console,
}

impl fmt::Display for Priority {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&format!("{self:?}"))
    }
}

/// A request to give a cvar a value, not yet parsed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Assignment {
    /// The cvar, in any case.
    pub name: String,
    /// The value as it was written.
    pub text: String,
    /// Where it was written, if in a file.
    pub origin: Option<Origin>,
}

impl Assignment {
    /// An assignment that comes from no file.
    pub fn new(name: impl Into<String>, value: impl ToString) -> Self {
        Self { name: name.into(), text: value.to_string(), origin: None }
    }

    /// Records where it was written.
    pub fn at(self, origin: Origin) -> Self {
        Self { origin: Some(origin), ..self }
    }
}

/// One writer's value for a cvar.
#[derive(Clone, Debug, PartialEq)]
pub struct Layer {
    /// Who wrote it.
    pub priority: Priority,
    /// Parsed if the cvar is declared, otherwise the text as written.
    pub value: Value,
    /// Where it was written, if in a file.
    pub origin: Option<Origin>,
    /// The quality group that it expands from, which puts it just under its priority.
    pub group: Option<String>,
}

impl Layer {
    fn rank(&self) -> (Priority, bool) {
        (self.priority, self.group.is_none())
    }

    pub(super) fn is_explicit(&self, priority: Priority) -> bool {
        self.rank() == (priority, true)
    }

    /// Who wrote it and where, such as `DeviceProfile via sg.ShadowQuality, Scalability.ini:7`.
    pub fn source(&self) -> String {
        let group = self.group.as_ref().map_or_else(String::new, |group| format!(" via {group}"));
        let origin = self.origin.as_ref().map_or_else(String::new, |origin| format!(", {origin}"));
        format!("{}{group}{origin}", self.priority)
    }
}

/// A name that is declared, or that a file has given a value in the hope that it will be.
#[derive(Clone, Debug)]
pub struct Cvar {
    pub(super) name: String,
    pub(super) declaration: Option<Declaration>,
    /// Strongest first. The registry drops a cvar when this becomes empty.
    pub(super) layers: Vec<Layer>,
    /// What the device gives in place of the requested value.
    pub(super) limit: Option<Value>,
    /// The start-up value of a cvar that needs a restart.
    pub(super) held: Option<Value>,
}

impl Cvar {
    pub(super) fn named(name: &str) -> Self {
        Self { name: name.to_owned(), declaration: None, layers: vec![], limit: None, held: None }
    }

    /// As declared, or else as first written.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Nothing for a name that the program does not know.
    pub fn declaration(&self) -> Option<&Declaration> {
        self.declaration.as_ref()
    }

    /// Every layer that holds a value, strongest first.
    pub fn layers(&self) -> &[Layer] {
        &self.layers
    }

    /// The strongest layer.
    pub fn winner(&self) -> &Layer {
        &self.layers[0]
    }

    /// The requested value: that of the strongest layer.
    pub fn value(&self) -> &Value {
        &self.winner().value
    }

    /// The value in effect and the reason, when that is not the requested one.
    pub fn effective(&self) -> Option<(&Value, &'static str)> {
        let held = self.held.as_ref().map(|value| (value, "until a restart"));
        let limit = self.limit.as_ref().map(|value| (value, "on this device"));
        [limit, held].into_iter().flatten().find(|(value, _)| *value != self.value())
    }

    pub(super) fn parse(&self, text: &str, origin: Option<&Origin>) -> Result<Value, Error> {
        match &self.declaration {
            Some(declaration) => declaration.parse(text).map_err(|error| Error::at(origin, error)),
            None => Ok(Value::Text(text.to_owned())),
        }
    }

    /// Adds `layer` in place of the same writer's earlier one.
    pub(super) fn insert(&mut self, layer: Layer) {
        self.layers.retain(|old| (old.priority, &old.group) != (layer.priority, &layer.group));
        let stronger = self.layers.partition_point(|old| old.rank() > layer.rank());
        self.layers.insert(stronger, layer);
    }

    /// Swaps the declaration, and reads each written value again under the new one.
    pub(super) fn redeclare(&mut self, declaration: Option<Declaration>) {
        self.declaration = declaration;
        for layer in std::mem::take(&mut self.layers) {
            match self.parse(&layer.value.to_string(), layer.origin.as_ref()) {
                _ if layer.is_explicit(Priority::Default) => {}
                Ok(value) => self.layers.push(Layer { value, ..layer }),
                Err(error) => log::warn!("{error}"),
            }
        }
        if let Some(declaration) = &self.declaration {
            self.name.clone_from(&declaration.name);
            let value = declaration.default.clone();
            self.insert(Layer { priority: Priority::Default, value, origin: None, group: None });
        }
    }
}

//! What a command gives back: one reply, for people and for programs.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// The result of a command that worked.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Reply {
    /// For people; may be empty or have many lines.
    pub text: String,
    /// For programs: the fields that follow `"ok": true`.
    pub fields: Map<String, Value>,
    /// For both.
    pub warnings: Vec<String>,
}

impl Reply {
    /// A reply with no fields yet.
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    /// A reply with one line of text for each item.
    pub fn lines(lines: impl IntoIterator<Item = String>) -> Self {
        Self::new(lines.into_iter().collect::<Vec<_>>().join("\n"))
    }

    /// Adds a JSON field.
    pub fn with(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.fields.insert(name.to_owned(), value.into());
        self
    }

    /// Adds any number of warnings.
    pub fn warn(mut self, warnings: impl IntoIterator<Item = String>) -> Self {
        self.warnings.extend(warnings);
        self
    }
}

/// What became of one command. An alias or an `exec` counts as one, however much it runs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Answer(pub Result<Reply, String>);

impl Answer {
    /// Whether the command worked.
    pub fn is_ok(&self) -> bool {
        self.0.is_ok()
    }

    /// The reply followed by its warnings, or else the error.
    pub fn text(&self) -> String {
        match &self.0 {
            Ok(reply) => {
                let warnings = reply.warnings.iter().map(|warning| format!("warning: {warning}"));
                let text = Some(reply.text.clone()).filter(|text| !text.is_empty());
                Reply::lines(text.into_iter().chain(warnings)).text
            }
            Err(error) => error.clone(),
        }
    }

    /// `{"ok": true, ...}` or `{"ok": false, "error": "..."}`.
    pub fn to_json(&self) -> Value {
        let mut object = Map::from_iter([("ok".to_owned(), self.is_ok().into())]);
        match &self.0 {
            Ok(reply) => {
                object.extend(reply.fields.clone());
                if !reply.warnings.is_empty() {
                    object.insert("warnings".to_owned(), reply.warnings.clone().into());
                }
            }
            Err(error) => drop(object.insert("error".to_owned(), error.clone().into())),
        }
        object.into()
    }

    /// [`Self::to_json`] as one line.
    pub fn json(&self) -> String {
        self.to_json().to_string()
    }

    /// Sends it to the log, for a command that nobody is waiting on.
    pub fn log(&self) {
        match &self.0 {
            Ok(reply) => {
                reply.text.lines().for_each(|line| log::info!("{line}"));
                reply.warnings.iter().for_each(|warning| log::warn!("{warning}"));
            }
            Err(error) => log::error!("{error}"),
        }
    }
}

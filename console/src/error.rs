//! The crate's error, and the place in a file that it may point to.

use std::fmt;
use std::sync::Arc;

/// A line of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Origin {
    /// The file's path, or a label for embedded text.
    pub file: Arc<str>,
    /// Counted from 1.
    pub line: usize,
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

/// A message for the user, which starts with `file:line` when it is about a file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

impl Error {
    /// An error that says `message`.
    pub fn new(message: impl Into<String>) -> Self {
        Self(message.into())
    }

    pub(crate) fn at(origin: Option<&Origin>, message: impl fmt::Display) -> Self {
        match origin {
            Some(origin) => Self(format!("{origin}: {message}")),
            None => Self(message.to_string()),
        }
    }
}

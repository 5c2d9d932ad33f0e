//! The error that every loader gives.

use std::fmt;
use std::path::{Path, PathBuf};

/// Why a file cannot be used. It prints as `path:line: message`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// The file at fault.
    pub path: PathBuf,
    /// The line at fault, counted from 1, where the file is text.
    pub line: Option<usize>,
    /// What is wrong.
    pub message: String,
    /// The other files that it names. A change to one of them may put the error right.
    pub related: Vec<PathBuf>,
}

impl Error {
    /// An error about a whole file.
    pub fn new(path: &Path, message: impl fmt::Display) -> Self {
        Self {
            path: path.to_owned(),
            line: None,
            message: message.to_string(),
            related: Vec::new(),
        }
    }

    /// The same fault, as an error of the file that names this one.
    pub(crate) fn within(self, outer: &Path) -> Self {
        let error = Self::new(outer, &self);
        Self { related: [vec![self.path], self.related].concat(), ..error }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}", self.path.display())?;
        if let Some(line) = self.line {
            write!(formatter, ":{line}")?;
        }
        write!(formatter, ": {}", self.message)
    }
}

impl std::error::Error for Error {}

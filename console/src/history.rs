//! The lines a user has typed, kept between runs.

use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::{TextFile, write_privately};

const MAX_ENTRIES: usize = 1000;

/// Typed lines, oldest first. The default keeps them in memory only.
#[derive(Clone, Debug, Default)]
pub struct History {
    entries: Vec<String>,
    path: Option<PathBuf>,
}

impl History {
    /// Loads the history in `path`, which need not exist. Faults are logged, since a console
    /// works without it.
    pub fn open(path: impl Into<PathBuf>) -> Self {
        let path = path.into();
        let file = TextFile::read_optional(&path)
            .inspect_err(|error| log::warn!("{error}"))
            .unwrap_or_default();
        let mut history = Self::default();
        let lines: Vec<_> = file.text().lines().collect();
        let stale = lines.len().saturating_sub(MAX_ENTRIES);
        lines[stale..].iter().for_each(|line| history.push(line));
        if stale > MAX_ENTRIES
            && let Err(error) = write_privately(&path, &(history.entries.join("\n") + "\n"))
        {
            log::warn!("{error}");
        }
        Self { path: Some(path), ..history }
    }

    /// Makes `line` the newest entry. It is appended to the file at once, so that neither a crash
    /// nor a second console loses it.
    pub fn push(&mut self, line: &str) {
        let line = line.trim().replace(['\r', '\n'], " ");
        if line.is_empty() || self.entries.last() == Some(&line) {
            return;
        }
        if let Some(Err(error)) = self.path.as_ref().map(|path| append(path, &line)) {
            log::warn!("the console history is not being saved: {error}");
            self.path = None;
        }
        self.entries.retain(|entry| *entry != line);
        self.entries.push(line);
        self.entries.drain(..self.entries.len().saturating_sub(MAX_ENTRIES));
    }

    /// Oldest first, with no repeats.
    pub fn entries(&self) -> &[String] {
        &self.entries
    }

    /// The entries that contain `text` in any case, newest first.
    pub fn search(&self, text: &str) -> Vec<&str> {
        let text = text.to_lowercase();
        self.entries
            .iter()
            .rev()
            .map(String::as_str)
            .filter(|entry| entry.to_lowercase().contains(&text))
            .collect()
    }
}

fn append(path: &Path, line: &str) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    OpenOptions::new()
        .create(true)
        .append(true)
        .open(path)?
        .write_all(format!("{line}\n").as_bytes())
}

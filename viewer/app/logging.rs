//! Sends the log to standard error, and keeps its end for the window's console.

use std::collections::VecDeque;
use std::io::Write;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use log::{Level, LevelFilter, Log, Metadata, Record};

const KEPT_LINES: usize = 5000;

static TRANSCRIPT: Mutex<VecDeque<Line>> = Mutex::new(VecDeque::new());

/// What a line of the transcript is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Something that the user typed.
    Input,
    /// A reply or a note.
    Info,
    Warning,
    Error,
}

/// One line of the transcript.
#[derive(Clone, Debug)]
pub struct Line {
    pub kind: Kind,
    pub text: String,
    pub time: Instant,
}

/// Starts logging, at the level that `CRUMPLE_LOG` names.
pub fn start() {
    log::set_logger(&Logger).expect("this is the program's only logger");
    log::set_max_level(LevelFilter::Info);
    if let Ok(level) = std::env::var("CRUMPLE_LOG") {
        match level.parse() {
            Ok(level) => log::set_max_level(level),
            Err(_) => log::warn!("CRUMPLE_LOG is not off, error, warn, info, debug or trace"),
        }
    }
}

/// The newest lines, oldest first. Logging waits while this is held.
pub fn transcript() -> MutexGuard<'static, VecDeque<Line>> {
    TRANSCRIPT.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Adds text to the transcript alone.
pub fn record(kind: Kind, text: &str) {
    let time = Instant::now();
    let mut transcript = transcript();
    transcript.extend(text.lines().map(|text| Line { kind, text: text.to_owned(), time }));
    let excess = transcript.len().saturating_sub(KEPT_LINES);
    transcript.drain(..excess);
}

/// An error and its causes on one line, without those that it quotes itself.
pub fn describe(error: &anyhow::Error) -> String {
    error.chain().skip(1).map(ToString::to_string).fold(error.to_string(), |text, cause| {
        if text.contains(&cause) { text } else { format!("{text}: {cause}") }
    })
}

struct Logger;

impl Log for Logger {
    fn enabled(&self, metadata: &Metadata) -> bool {
        // Libraries warn of things that users cannot act on, such as a missing X extension.
        metadata.target().starts_with("crumple")
            || metadata.level() == Level::Error
            || log::max_level() > LevelFilter::Info
    }

    fn log(&self, entry: &Record) {
        if !self.enabled(entry.metadata()) {
            return;
        }
        let (kind, prefix) = match entry.level() {
            Level::Error => (Kind::Error, "error: "),
            Level::Warn => (Kind::Warning, "warning: "),
            _ => (Kind::Info, ""),
        };
        let text = entry.args().to_string();
        // If standard error is closed, there is nowhere left to say so.
        writeln!(std::io::stderr(), "{prefix}{text}").ok();
        record(kind, &text);
    }

    fn flush(&self) {}
}

//! A command's declaration, and the arguments it is called with.

use std::str::FromStr;

use super::{Reply, quote};
use crate::cvar::number;
use crate::{Error, Origin, Priority};

/// What a command returns. `?` turns most errors, and strings, into its error.
pub type Outcome = Result<Reply, Box<dyn std::error::Error + Send + Sync>>;

pub(crate) enum Action<H> {
    /// Runs once each time it is written.
    Once(fn(&mut H, &Args) -> Outcome),
    /// Only describes settings, so it runs again when its file is reloaded.
    Repeatable(fn(&mut H, &Args) -> Outcome),
    Exec,
    Wait,
}

impl<H> Clone for Action<H> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<H> Copy for Action<H> {}

/// A command that runs on a host of type `H`.
pub struct Command<H> {
    /// One word; look-ups ignore case.
    pub name: &'static str,
    /// Its arguments, such as `BODY dust|mud [X Y Z]` or `WORD...`. Their number is checked
    /// against this, and the lower-case alternatives are offered as completions.
    pub usage: &'static str,
    /// One or two sentences.
    pub help: &'static str,
    pub(crate) action: Action<H>,
}

impl<H> Command<H> {
    /// Declares a command.
    pub fn new(
        name: &'static str,
        usage: &'static str,
        help: &'static str,
        run: fn(&mut H, &Args) -> Outcome,
    ) -> Self {
        Self { name, usage, help, action: Action::Once(run) }
    }

    /// Its name and arguments.
    pub fn synopsis(&self) -> String {
        format!("{} {}", self.name, self.usage).trim_end().to_owned()
    }

    /// Whether it can take `count` arguments: a bracketed group comes whole or not at all.
    pub(crate) fn accepts(&self, count: usize) -> bool {
        let words: Vec<_> = self.usage.split_whitespace().collect();
        if count > words.len() {
            return self.usage.contains("...");
        }
        let mut totals = vec![0];
        // The totals from before each open bracket, which stay possible if its group is left out.
        let mut skips = Vec::new();
        for word in words {
            skips.extend(word.matches('[').map(|_| totals.clone()));
            totals.iter_mut().for_each(|total| *total += 1);
            totals.extend(word.matches(']').filter_map(|_| skips.pop()).flatten());
        }
        totals.contains(&count)
    }
}

/// The words after a command's name, counted from 0.
#[derive(Clone, Debug)]
pub struct Args {
    pub(crate) words: Vec<String>,
    pub(crate) usage: &'static str,
    /// The layer that the command writes to.
    pub(crate) priority: Priority,
    pub(crate) origin: Option<Origin>,
}

impl Args {
    /// How many there are.
    pub fn len(&self) -> usize {
        self.words.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    /// An optional argument.
    pub fn get(&self, index: usize) -> Option<&str> {
        self.words.get(index).map(String::as_str)
    }

    /// The arguments from `index` on.
    pub fn rest(&self, index: usize) -> &[String] {
        self.words.get(index..).unwrap_or_default()
    }

    /// A required argument.
    pub fn text(&self, index: usize) -> Result<&str, Error> {
        self.get(index).ok_or_else(|| Error::new(format!("{} is missing", self.label(index))))
    }

    /// A finite number.
    pub fn float(&self, index: usize) -> Result<f32, Error> {
        let finite = |word: &str| Some(number(word)? as f32).filter(|value| value.is_finite());
        self.convert(index, "a finite number", finite)
    }

    /// Three finite numbers, from `index` on.
    pub fn vector(&self, index: usize) -> Result<[f32; 3], Error> {
        Ok([self.float(index)?, self.float(index + 1)?, self.float(index + 2)?])
    }

    /// A whole number that fits `T`.
    pub fn whole<T: FromStr>(&self, index: usize) -> Result<T, Error> {
        self.convert(index, "a whole number in range", |word| word.parse().ok())
    }

    /// The option whose name the argument is, in any case.
    pub fn choice<T: Clone>(&self, index: usize, options: &[(&str, T)]) -> Result<T, Error> {
        let names = options.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(", ");
        let pick = |word: &str| options.iter().find(|(name, _)| name.eq_ignore_ascii_case(word));
        self.convert(index, &format!("one of {names}"), pick).map(|(_, option)| option.clone())
    }

    /// The arguments from `index` on as a line to run later: one word as it is, several requoted.
    pub(crate) fn line(&self, index: usize) -> String {
        match self.rest(index) {
            [line] => line.clone(),
            words => words.iter().map(|word| quote(word)).collect::<Vec<_>>().join(" "),
        }
    }

    fn convert<T>(
        &self,
        index: usize,
        expected: &str,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Result<T, Error> {
        let word = self.text(index)?;
        parse(word).ok_or_else(|| {
            Error::new(format!("{} must be {expected}, not \"{word:.80}\"", self.label(index)))
        })
    }

    fn label(&self, index: usize) -> &str {
        let placeholder =
            self.usage.split_whitespace().nth(index).filter(|word| !word.contains('|'));
        placeholder.map_or("the argument", |word| word.trim_matches(['[', ']', '.']))
    }
}

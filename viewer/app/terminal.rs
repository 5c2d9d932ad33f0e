//! Reads console lines from standard input, with editing and completion if a person is typing.

use std::borrow::Cow;
use std::io::{self, BufRead, IsTerminal};
use std::ops::ControlFlow;

use crumple_console::remote::Link;
use crumple_console::{Completion, History};
use rustyline::completion::{Completer, Pair};
use rustyline::error::ReadlineError;
use rustyline::highlight::Highlighter;
use rustyline::hint::{Hint, Hinter};
use rustyline::history::MemHistory;
use rustyline::validate::Validator;
use rustyline::{CompletionType, Config, Context, Editor, Helper};

use super::folders::Folders;

const PROMPT: &str = "] ";
/// How much of a name's help fits beside it.
const SUMMARY_CHARS: usize = 48;

/// Whether a person is typing, and can see the result.
pub fn is_interactive() -> bool {
    io::stdin().is_terminal() && io::stdout().is_terminal()
}

/// Hands each line to `run`, until input ends or `run` breaks off.
pub fn read_lines(
    console: &dyn Link,
    folders: &Folders,
    mut run: impl FnMut(String) -> anyhow::Result<ControlFlow<()>>,
) -> anyhow::Result<()> {
    let lines: Box<dyn Iterator<Item = anyhow::Result<String>>> = if is_interactive() {
        let mut prompt = Prompt::new(console, folders)?;
        Box::new(std::iter::from_fn(move || prompt.read().transpose()))
    } else {
        Box::new(
            io::stdin()
                .lock()
                .split(b'\n')
                .map(|line| Ok(String::from_utf8_lossy(&line?).into_owned())),
        )
    };
    for line in lines {
        if run(line?)?.is_break() {
            break;
        }
    }
    Ok(())
}

struct Prompt<'a> {
    editor: Editor<Assistant<'a>, MemHistory>,
    /// Shared with the window's console.
    history: History,
}

impl<'a> Prompt<'a> {
    fn new(console: &'a dyn Link, folders: &Folders) -> anyhow::Result<Self> {
        let history = folders
            .state
            .as_ref()
            .map(|folder| History::open(folder.join("history")))
            .unwrap_or_default();
        let config = Config::builder()
            .completion_type(CompletionType::List)
            .max_history_size(usize::MAX)?
            .build();
        let mut editor = Editor::with_history(config.clone(), MemHistory::with_config(&config))?;
        editor.set_helper(Some(Assistant(console)));
        for entry in history.entries() {
            editor.add_history_entry(entry)?;
        }
        Ok(Self { editor, history })
    }

    fn read(&mut self) -> anyhow::Result<Option<String>> {
        match self.editor.readline(PROMPT) {
            Ok(line) => {
                self.editor.add_history_entry(&line)?;
                self.history.push(&line);
                Ok(Some(line))
            }
            Err(ReadlineError::Interrupted) => Ok(Some(String::new())),
            Err(ReadlineError::Eof) => Ok(None),
            Err(error) => Err(error.into()),
        }
    }
}

/// Asks the console, near or far, how a line could go on.
struct Assistant<'a>(&'a dyn Link);

impl Helper for Assistant<'_> {}

impl Validator for Assistant<'_> {}

impl Completer for Assistant<'_> {
    type Candidate = Pair;

    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &Context,
    ) -> rustyline::Result<(usize, Vec<Pair>)> {
        let typed = &line[..cursor];
        let mut offers = self.0.complete(typed).unwrap_or_default();
        // The editor fills in what all offers share, which a match in mid-name would spoil.
        let continues =
            |offer: &Completion| offer.line.to_lowercase().starts_with(&typed.to_lowercase());
        if offers.iter().any(continues) {
            offers.retain(continues);
        }
        let pair = |offer: Completion| Pair {
            display: format!("{:<32} {}", offer.name, summary(&offer)),
            replacement: offer.line,
        };
        Ok((0, offers.into_iter().map(pair).collect()))
    }
}

/// Shown after the cursor, and never inserted.
struct Note(String);

impl Hint for Note {
    fn display(&self) -> &str {
        &self.0
    }

    fn completion(&self) -> Option<&str> {
        None
    }
}

impl Hinter for Assistant<'_> {
    type Hint = Note;

    fn hint(&self, line: &str, cursor: usize, _: &Context) -> Option<Note> {
        let offers = self.0.complete(line).ok().filter(|_| cursor == line.len())?;
        let offer = offers.iter().find(|offer| offer.line.eq_ignore_ascii_case(line))?;
        Some(Note(format!("   {}", summary(offer))))
    }
}

impl Highlighter for Assistant<'_> {
    fn highlight_hint<'h>(&self, hint: &'h str) -> Cow<'h, str> {
        format!("\x1b[2m{hint}\x1b[0m").into()
    }
}

fn summary(Completion { value, help, .. }: &Completion) -> String {
    let ellipsis = if help.chars().count() > SUMMARY_CHARS { "…" } else { "" };
    format!("{value}  {help:.SUMMARY_CHARS$}{ellipsis}").trim().to_owned()
}

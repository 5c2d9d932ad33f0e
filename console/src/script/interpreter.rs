//! Runs commands, expanding aliases and files on a stack of its own so that loops are caught.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::{Action, Answer, Args, Outcome, Reply, split};
use crate::commands::cvars::{access, write};
use crate::suggest::summarise_unknown;
use crate::{Assignment, Error, Host, Origin, Priority, TextFile, did_you_mean};

const MAX_DEPTH: usize = 32;
/// How many commands one command may expand to before the next frame.
const MAX_STEPS: usize = 100_000;
const MAX_WAITING_SCRIPTS: usize = 256;
const MAX_LISTED_ERRORS: usize = 10;

/// No reply comes of a step that only expands to others, or is skipped.
type StepOutcome = Result<Option<Reply>, Box<dyn std::error::Error + Send + Sync>>;

struct Step {
    words: Vec<String>,
    origin: Option<Origin>,
    /// How many aliases and files it is inside.
    depth: usize,
}

/// Commands still to run.
pub(crate) struct Script {
    /// The next is last.
    stack: Vec<Step>,
    pub priority: Priority,
    /// Skips commands that would do something twice, because their file has run before.
    is_reload: bool,
    pub frames_to_wait: u32,
}

/// What a script has done since it last started or resumed.
#[derive(Default)]
struct Transcript {
    replies: Vec<Reply>,
    errors: Vec<String>,
    unknown_names: BTreeSet<String>,
    expanded_steps: usize,
    ran_file: bool,
}

/// Runs each command of a typed line, and gives an answer for each.
pub(crate) fn run_line<H: Host>(host: &mut H, line: &str) -> Vec<Answer> {
    let mut steps = match steps_of(line, None, 0) {
        Ok(steps) => steps.into_iter(),
        Err(error) => return vec![Answer(Err(error.to_string()))],
    };
    let mut answers = Vec::new();
    while let Some(step) = steps.next().filter(|_| !host.has_quit()) {
        let mut script = Script {
            stack: vec![step],
            priority: Priority::Console,
            is_reload: false,
            frames_to_wait: 0,
        };
        answers.push(script.advance(host));
        if script.frames_to_wait > 0 {
            script.stack.splice(..0, steps.by_ref().rev());
            script.park(host);
        }
    }
    answers
}

impl Script {
    /// A script that runs one of the user's own files.
    pub fn user_file(path: &Path, is_reload: bool) -> Self {
        let step =
            Step { words: vec!["exec".into(), path.display().to_string()], origin: None, depth: 0 };
        Self { stack: vec![step], priority: Priority::User, is_reload, frames_to_wait: 0 }
    }

    /// Runs to the end, or to a `wait` and leaves the rest with the console.
    pub fn run<H: Host>(mut self, host: &mut H) -> Answer {
        let answer = self.advance(host);
        self.park(host);
        answer
    }

    fn park<H: Host>(mut self, host: &mut H) {
        if !self.stack.is_empty() {
            // A loop that waits is how scripts animate, so depth counts from each frame's start.
            self.stack.iter_mut().for_each(|step| step.depth = 0);
            host.console().waiting.push(self);
        }
    }

    fn advance<H: Host>(&mut self, host: &mut H) -> Answer {
        let before = host.console().cvars.layer(self.priority);
        let mut transcript = Transcript::default();
        while self.frames_to_wait == 0
            && let Some(step) = self.stack.pop().filter(|_| !host.has_quit())
        {
            if let Some(runaway) = self.runaway(&step, &transcript) {
                self.stack.clear();
                host.console().cvars.replace_layer(self.priority, &before);
                host.apply_settings();
                return Answer(Err(runaway.to_string()));
            }
            match self.perform(host, &step, &mut transcript) {
                Ok(reply) => transcript.replies.extend(reply),
                Err(error) => transcript
                    .errors
                    .push(Error::at(step.origin.as_ref(), describe(&*error)).to_string()),
            }
        }
        host.apply_settings();
        transcript.into_answer(&host.console().names())
    }

    fn runaway(&self, step: &Step, transcript: &Transcript) -> Option<Error> {
        let symptom = if step.depth > MAX_DEPTH {
            format!("aliases and files nest more than {MAX_DEPTH} deep")
        } else if transcript.expanded_steps.max(self.stack.len()) > MAX_STEPS {
            format!("it expands to more than {MAX_STEPS} commands")
        } else {
            return None;
        };
        let message = format!(
            "alias or exec loop at \"{:.80}\": {symptom}; its cvar changes are undone",
            step.words.join(" ")
        );
        Some(Error::at(step.origin.as_ref(), message))
    }

    fn perform<H: Host>(
        &mut self,
        host: &mut H,
        step: &Step,
        transcript: &mut Transcript,
    ) -> StepOutcome {
        let name = &step.words[0];
        let console = host.console();
        let mut args = Args {
            words: step.words[1..].to_vec(),
            usage: "",
            priority: self.priority,
            origin: step.origin.clone(),
        };
        let Some(command) = console.command(name) else {
            if let Some(line) = console.aliases.get(name) {
                self.push(steps_of(line, step.origin.as_ref(), step.depth + 1)?, transcript);
                return Ok(None);
            }
            return use_name(host, name, args, transcript);
        };
        if !command.accepts(args.len()) {
            return Err(format!("usage: {}", command.synopsis()).into());
        }
        args.usage = command.usage;
        match command.action {
            Action::Once(_) if self.is_reload => Ok(None),
            Action::Once(run) => {
                host.apply_settings();
                run(host, &args).map(Some)
            }
            Action::Repeatable(run) => run(host, &args).map(Some),
            Action::Wait => self.wait(console.waiting.len(), &args).map(Some),
            Action::Exec => {
                self.exec(
                    &TextFile::read(&script_path(args.text(0)?, step))?,
                    step.depth + 1,
                    transcript,
                );
                Ok(None)
            }
        }
    }

    fn wait(&mut self, already_waiting: usize, args: &Args) -> Outcome {
        if already_waiting >= MAX_WAITING_SCRIPTS {
            self.stack.clear();
            return Err(format!("{MAX_WAITING_SCRIPTS} scripts are already waiting").into());
        }
        self.frames_to_wait = if args.is_empty() { 1 } else { args.whole(0)? };
        Ok(Reply::default().with("frames", self.frames_to_wait))
    }

    fn exec(&mut self, file: &TextFile, depth: usize, transcript: &mut Transcript) {
        let mut steps = Vec::new();
        for (origin, line) in file.lines() {
            match steps_of(line, Some(&origin), depth) {
                _ if line.contains('\0') => {
                    return transcript
                        .errors
                        .push(format!("{origin}: not text (UTF-16 needs a byte order mark)"));
                }
                Ok(more) => steps.extend(more),
                Err(error) => transcript.errors.push(Error::at(Some(&origin), error).to_string()),
            }
            if steps.len() + transcript.errors.len() > MAX_STEPS {
                break;
            }
        }
        transcript.ran_file = true;
        // Blank lines count too, or a loop could read a large file without end.
        transcript.expanded_steps += file.text().len() >> 10;
        self.push(steps, transcript);
    }

    fn push(&mut self, steps: Vec<Step>, transcript: &mut Transcript) {
        transcript.expanded_steps += steps.len();
        self.stack.extend(steps.into_iter().rev());
    }
}

/// Reads or writes the cvar `name`. A file may be meant for another game or a later shader, so its
/// unknown names are kept and summarised, while a typed one is an error.
fn use_name<H: Host>(
    host: &mut H,
    name: &str,
    args: Args,
    transcript: &mut Transcript,
) -> StepOutcome {
    let console = host.console();
    let (name, attached) =
        name.split_once('=').map_or((name, None), |(name, value)| (name, Some(value)));
    let is_query = args.is_empty() && attached.is_none();
    if console
        .cvars
        .find(name)
        .is_some_and(|cvar| cvar.declaration().is_some() || (is_query && args.origin.is_none()))
    {
        // `name=value` and `name = value` are ini habits, and the way to store a lone `?`.
        let is_assignment = attached.is_some() || (args.len() > 1 && args.words[0] == "=");
        let words = match attached.filter(|value| !value.is_empty()) {
            Some(value) => [&[value.to_owned()], args.rest(0)].concat(),
            None => args.rest(usize::from(is_assignment && attached.is_none())).to_vec(),
        };
        let outcome = if is_assignment {
            write(host, name, &words.join(" "), &args)
        } else {
            access(host, name, &args)
        };
        return outcome.map(Some);
    }
    let Some(origin) = args.origin else {
        let hint = did_you_mean(name, console.names().into_iter());
        return Err(format!("there is no command or cvar {name:.80}{hint}").into());
    };
    if attached.is_none() && !args.words.is_empty() {
        console
            .cvars
            .assign(&Assignment::new(name, args.words.join(" ")).at(origin), args.priority)?;
    }
    transcript.unknown_names.insert(name.to_owned());
    Ok(None)
}

fn steps_of(line: &str, origin: Option<&Origin>, depth: usize) -> Result<Vec<Step>, Error> {
    let step = |statement: super::Statement| Step {
        words: statement.words,
        origin: origin.cloned(),
        depth,
    };
    Ok(split(line)?.into_iter().map(step).collect())
}

/// Looks beside the file that asks and then in the working folder, with and without `.cfg`.
fn script_path(name: &str, step: &Step) -> PathBuf {
    let beside = step.origin.as_ref().and_then(|origin| Path::new(&*origin.file).parent());
    let folders = beside.into_iter().chain([Path::new("")]);
    let mut candidates =
        folders.flat_map(|folder| [folder.join(name), folder.join(format!("{name}.cfg"))]);
    candidates.find(|path| path.is_file()).unwrap_or_else(|| name.into())
}

/// An error and its causes, on one line.
fn describe(error: &(dyn std::error::Error + 'static)) -> String {
    let mut text = error.to_string();
    for cause in
        std::iter::successors(error.source(), |cause| cause.source()).map(ToString::to_string)
    {
        if !text.contains(&cause) {
            text = format!("{text}: {cause}");
        }
    }
    text
}

impl Transcript {
    fn into_answer(mut self, known_names: &[&str]) -> Answer {
        if !self.errors.is_empty() {
            let unlisted = self.errors.len().saturating_sub(MAX_LISTED_ERRORS);
            self.errors.truncate(MAX_LISTED_ERRORS);
            self.errors.extend((unlisted > 0).then(|| format!("and {unlisted} more errors")));
            return Answer(Err(self.errors.join("\n")));
        }
        let reply = if self.replies.len() == 1 && !self.ran_file {
            self.replies.remove(0)
        } else {
            merge(self.replies)
        };
        let unknown: Vec<_> = self.unknown_names.iter().map(String::as_str).collect();
        Answer(Ok(
            reply.warn((!unknown.is_empty()).then(|| summarise_unknown(&unknown, known_names)))
        ))
    }
}

fn merge(replies: Vec<Reply>) -> Reply {
    let texts = replies.iter().map(|reply| reply.text.clone()).filter(|text| !text.is_empty());
    let merged = Reply::lines(texts).warn(replies.iter().flat_map(|reply| reply.warnings.clone()));
    merged.with("replies", replies.into_iter().map(|reply| reply.fields).collect::<Vec<_>>())
}

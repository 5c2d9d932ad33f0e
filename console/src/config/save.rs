//! `saveconfig`: edits the user's settings file in place, so that comments and hand edits stay.

use std::collections::BTreeMap;

use super::{Occasion, Part, load_part};
use crate::cvar::key;
use crate::script::{Statement, split};
use crate::{Args, Console, Error, Host, Outcome, Priority, Reply, TextFile, quote};

/// What a statement sets: `bind` or `alias` or, for a cvar, nothing; and the lower-case name.
type Subject = (&'static str, String);
/// The statement that each subject should have, or nothing to erase it.
type Edits = BTreeMap<Subject, Option<String>>;

pub(crate) fn save<H: Host>(host: &mut H, args: &Args) -> Outcome {
    let console = host.console();
    let path =
        console.config.files.saved_settings().ok_or("this run has no folder for saved settings")?;
    let (names, skipped) = cvars_to_save(console, args.rest(0))?;
    let edits = edits(console, &names, args.is_empty());
    let file = TextFile::read_optional(&path)?;
    let text = format!("saved {} changes to {}", edits.len(), path.display());
    file.rewrite(&path, &rewrite(file.text(), edits))?;
    load_part(host, Part::User, Occasion::Reload);

    let console = host.console();
    let overridden = names.iter().filter_map(|name| {
        let layers = console.cvars.find(name)?.layers();
        let origin =
            layers.iter().find(|layer| layer.priority == Priority::User)?.origin.as_ref()?;
        (*origin.file != path.display().to_string())
            .then(|| format!("at the next start, {origin} overrides the saved {name}"))
    });
    let unsaved = (!skipped.is_empty())
        .then(|| format!("not saved unless named, as in `saveconfig {}`", skipped.join(" ")));
    let unread = console.config.errors.get(&Part::User).into_iter().flatten().map(Error::to_string);
    let reply = Reply::new(text).warn(overridden).warn(unsaved).warn(unread);
    Ok(reply.with("path", path.display().to_string()).with("saved", names))
}

/// The cvars to save, and those changed at the console that are left out.
fn cvars_to_save<H>(
    console: &Console<H>,
    named: &[String],
) -> Result<(Vec<String>, Vec<String>), Error> {
    let cvars = &console.cvars;
    if named.is_empty() {
        let changed = cvars
            .layer(Priority::Console)
            .into_iter()
            .filter_map(|set| cvars.declaration(&set.name));
        let names = changed.map(|declaration| declaration.name.clone());
        return Ok(names.partition(|name| {
            cvars.declaration(name).is_some_and(|it| it.flags.saved && !it.flags.cheat)
        }));
    }
    let saveable = |name: &String| match cvars.declaration(name) {
        Some(it) if it.flags.read_only || it.flags.cheat => {
            Err(Error::new(format!("{} is read-only or a cheat", it.name)))
        }
        Some(declaration) => Ok(declaration.name.clone()),
        None => Err(cvars.unknown(name)),
    };
    Ok((named.iter().map(saveable).collect::<Result<_, _>>()?, Vec::new()))
}

fn edits<H>(console: &Console<H>, cvars: &[String], with_macros: bool) -> Edits {
    let mut edits: Edits =
        console.config.forgotten.iter().map(|name| (("", name.clone()), None)).collect();
    for cvar in cvars.iter().filter_map(|name| console.cvars.find(name)) {
        // A lone `?` would ask for help.
        let equals = if cvar.value().to_string() == "?" { "=" } else { " " };
        edits.insert(
            ("", key(cvar.name())),
            Some(format!("{}{equals}{}", cvar.name(), quote(&cvar.value().to_string()))),
        );
    }
    for (command, macros) in [("alias", &console.aliases), ("bind", &console.binds)] {
        for (name, line) in macros.typed.iter().filter(|_| with_macros) {
            let statement = match line {
                Some(line) => Some(format!("{command} {} {}", quote(name), quote(line))),
                None => macros
                    .defaults
                    .contains_key(name)
                    .then(|| format!("un{command} {}", quote(name))),
            };
            edits.insert((command, name.clone()), statement);
        }
    }
    edits
}

fn subject(statement: &Statement) -> Option<Subject> {
    let [first, rest @ ..] = statement.words.as_slice() else { return None };
    let name = || rest.first().map(|name| key(name));
    match key(first).as_str() {
        "bind" | "unbind" => Some(("bind", name()?)),
        "alias" | "unalias" => Some(("alias", name()?)),
        cvar => match cvar.split_once('=') {
            Some((cvar, _)) => Some(("", cvar.to_owned())),
            None => name().map(|_| ("", cvar.to_owned())),
        },
    }
}

/// Changes the statements that `edits` is about where they stand, and appends those that are new.
fn rewrite(text: &str, edits: Edits) -> String {
    let mut unplaced = edits.clone();
    let mut output = String::new();
    for line in text.split_inclusive('\n') {
        let mut edited = line.to_owned();
        for statement in split(line).unwrap_or_default().iter().rev() {
            if let Some((subject, new)) =
                subject(statement).and_then(|subject| edits.get_key_value(&subject))
            {
                edited.replace_range(statement.span.clone(), new.as_deref().unwrap_or_default());
                unplaced.remove(subject);
            }
        }
        if edited == line || !edited.trim().is_empty() {
            output += &edited;
        }
    }
    if !output.is_empty() && !output.ends_with('\n') {
        output.push('\n');
    }
    unplaced.into_values().flatten().fold(output, |output, statement| output + &statement + "\n")
}

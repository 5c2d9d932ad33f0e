//! Commands that explain the others.

use super::cvars::status;
use crate::{Args, Command, Cvar, Host, Outcome, Reply, did_you_mean};

pub(super) fn commands<H: Host>() -> Vec<Command<H>> {
    vec![
        Command::new(
            "help",
            "[NAME]",
            "Explains a command, cvar or alias, or lists the commands.",
            help,
        ),
        Command::new(
            "find",
            "[WORD...]",
            "Lists the commands and cvars whose name, help or flags have every word.",
            find,
        ),
    ]
}

pub(super) fn describe_cvar(cvar: &Cvar) -> Reply {
    let mut reply = status(cvar);
    let Some(declaration) = cvar.declaration() else { return reply };
    let flags = declaration.flags.names();
    let facts =
        [declaration.accepts(), format!("default {}", declaration.default), flags.join(", ")];
    reply.text +=
        &format!("\n  {}\n  {}", declaration.help, facts.join("; ").trim_end_matches("; "));
    reply
        .with("help", declaration.help.as_str())
        .with("type", declaration.kind.name())
        .with("accepts", declaration.accepts())
        .with("default", declaration.default.to_json())
        .with("range", declaration.range.map(Vec::from))
        .with("choices", declaration.choices())
        .with("unit", declaration.unit)
        .with("flags", flags)
}

fn describe_command<H>(command: &Command<H>) -> Reply {
    Reply::new(format!("{}\n  {}", command.synopsis(), command.help))
        .with("name", command.name)
        .with("usage", command.synopsis())
        .with("help", command.help)
}

fn listing(field: &str, entries: impl Iterator<Item = Reply>) -> Reply {
    let (texts, rows): (Vec<_>, Vec<_>) = entries.map(|entry| (entry.text, entry.fields)).unzip();
    Reply::lines(texts).with(field, rows)
}

fn help<H: Host>(host: &mut H, args: &Args) -> Outcome {
    let console = host.console();
    let Some(name) = args.get(0) else {
        let mut reply = listing("commands", console.commands().map(describe_command));
        reply.text += "\nA cvar's name shows it, `NAME VALUE` sets it and `NAME ?` explains it; `find` lists them.";
        return Ok(reply);
    };
    let alias =
        |line: &str| Reply::new(format!("{name} is an alias for: {line}")).with("help", line);
    let reply = (console.command(name).map(describe_command))
        .or_else(|| console.aliases.get(name).map(alias))
        .or_else(|| console.cvars.find(name).map(describe_cvar));
    Ok(reply.ok_or_else(|| {
        format!("nothing is called {name:.80}{}", did_you_mean(name, console.names().into_iter()))
    })?)
}

fn find<H: Host>(host: &mut H, args: &Args) -> Outcome {
    let console = host.console();
    let words: Vec<_> = args.rest(0).iter().map(|word| word.to_lowercase()).collect();
    let has_every_word = |entry: &Reply| {
        let text = entry.text.to_lowercase();
        words.iter().all(|word| text.contains(word))
    };
    let cvars = console.cvars.declared().map(|(cvar, _)| describe_cvar(cvar));
    let mut reply = listing(
        "matches",
        console.commands().map(describe_command).chain(cvars).filter(has_every_word),
    );
    if reply.text.is_empty() {
        reply.text = "nothing matches".to_owned();
    }
    Ok(reply)
}

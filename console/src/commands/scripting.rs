//! Commands that make and run scripts.

use crate::script::{Action, Macros, split};
use crate::{Args, Command, Host, Outcome, Reply, quote};

pub(super) fn commands<H: Host>() -> Vec<Command<H>> {
    vec![
        Command::new("echo", "[TEXT...]", "Prints its arguments.", echo),
        Command::new(
            "alias",
            "[NAME [COMMANDS...]]",
            "Lists, shows or defines a name for a line of commands.",
            alias,
        )
        .repeatable(),
        Command::new("unalias", "NAME", "Removes an alias.", unalias).repeatable(),
        Command::new(
            "bind",
            "[KEY [COMMANDS...]]",
            "Lists, shows or sets what a key runs. A +action runs -action when the key comes up.",
            bind,
        )
        .repeatable(),
        Command::new("unbind", "KEY", "Removes a key's bind.", unbind).repeatable(),
        Command {
            name: "exec",
            usage: "PATH",
            help: "Runs a file of commands, carrying on past any that fail.",
            action: Action::Exec,
        },
        Command {
            name: "wait",
            usage: "[FRAMES]",
            help: "Holds back the rest of its line, alias or file for a frame, or for FRAMES.",
            action: Action::Wait,
        },
    ]
}

fn echo<H>(_: &mut H, args: &Args) -> Outcome {
    let text = args.rest(0).join(" ");
    Ok(Reply::new(&text).with("text", text))
}

fn alias<H: Host>(host: &mut H, args: &Args) -> Outcome {
    let console = host.console();
    let is_taken =
        |name: &&str| console.command(name).is_some() || console.cvars.declaration(name).is_some();
    if let Some(name) = args.get(0).filter(is_taken) {
        return Err(format!("{name} is already a command or cvar").into());
    }
    define(&mut console.aliases, "aliases", args)
}

fn unalias<H: Host>(host: &mut H, args: &Args) -> Outcome {
    remove(&mut host.console().aliases, "aliases", args)
}

fn bind<H: Host>(host: &mut H, args: &Args) -> Outcome {
    define(&mut host.console().binds, "binds", args)
}

fn unbind<H: Host>(host: &mut H, args: &Args) -> Outcome {
    remove(&mut host.console().binds, "binds", args)
}

/// Lists all of `macros`, shows one or sets one, by the number of arguments.
fn define(macros: &mut Macros, plural: &str, args: &Args) -> Outcome {
    let shown = |(name, line): (&str, &str)| format!("{name} = {}", quote(line));
    let Some(name) = args.get(0) else {
        return Ok(Reply::lines(macros.iter().map(shown))
            .with(plural, macros.iter().collect::<serde_json::Value>()));
    };
    if args.len() == 1 {
        let line =
            macros.get(name).ok_or_else(|| format!("{name:.80} is not among the {plural}"))?;
        return Ok(Reply::new(shown((name, line))).with("value", line));
    }
    let line = args.line(1);
    split(&line)?;
    macros.set(name, Some(line.clone()), args.priority);
    Ok(Reply::default().with("value", line))
}

fn remove(macros: &mut Macros, plural: &str, args: &Args) -> Outcome {
    let name = args.text(0)?;
    let warning =
        macros.get(name).is_none().then(|| format!("{name:.80} is not among the {plural}"));
    macros.set(name, None, args.priority);
    Ok(Reply::default().warn(warning))
}

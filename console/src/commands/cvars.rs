//! Commands that read and write cvars.

use serde_json::{Map, json};

use super::help::describe_cvar;
use crate::{
    Args, Assignment, Command, Cvar, Cvars, Declaration, Error, Host, Kind, Layer, Outcome,
    Priority, Reply, Value,
};

pub(super) fn commands<H: Host>() -> Vec<Command<H>> {
    vec![
        Command::new(
            "why",
            "CVAR",
            "Lists every layer's value, strongest first, with file and line.",
            why,
        ),
        Command::new(
            "unset",
            "CVAR|--all|--user [CVAR]",
            "Drops a cvar's Console layer. --all drops every cvar's; --user drops the saved layer, of one cvar or of all, and saveconfig makes that last.",
            unset,
        ),
        Command::new(
            "differences",
            "",
            "Lists the cvars that are not at their default.",
            differences,
        ),
        Command::new(
            "toggle",
            "CVAR [VALUE...]",
            "Flips a bool or a 0, or steps through an enum or the values given.",
            toggle,
        )
        .repeatable(),
        Command::new(
            "cycle",
            "CVAR [VALUE...]",
            "Steps to the next of the values given, or of all that the cvar can have.",
            cycle,
        )
        .repeatable(),
        Command::new(
            "incrementvar",
            "CVAR MIN MAX STEP",
            "Adds STEP, wrapping round past MIN or MAX.",
            increment,
        )
        .repeatable(),
    ]
}

/// `Name`, `Name ?` or `Name value`.
pub(crate) fn access<H: Host>(host: &mut H, name: &str, args: &Args) -> Outcome {
    match args.rest(0) {
        [] => Ok(status(find(&host.console().cvars, name)?)),
        [mark] if mark == "?" => Ok(describe_cvar(find(&host.console().cvars, name)?)),
        words => write(host, name, &words.join(" "), args),
    }
}

pub(super) fn find<'a>(cvars: &'a Cvars, name: &str) -> Result<&'a Cvar, Error> {
    cvars.find(name).ok_or_else(|| cvars.unknown(name))
}

fn declared<'a>(cvars: &'a Cvars, name: &str) -> Result<(&'a Value, &'a Declaration), Error> {
    let cvar = find(cvars, name)?;
    Ok((cvar.value(), cvar.declaration().ok_or_else(|| cvars.unknown(name))?))
}

/// The value, who set it, and what is in effect if that differs.
pub(super) fn status(cvar: &Cvar) -> Reply {
    let unit = cvar.declaration().map_or("", |declaration| declaration.unit);
    let shown = |value: &Value| format!("{value} {unit}").trim_end().to_owned();
    let mut reply = Reply::new(format!(
        "{} = {} ({})",
        cvar.name(),
        shown(cvar.value()),
        cvar.winner().source()
    ))
    .with("name", cvar.name())
    .with("value", cvar.value().to_json())
    .with("source", cvar.winner().priority.to_string());
    if let Some((effective, reason)) = cvar.effective() {
        reply.text += &format!(" is requested, but {} is in effect {reason}", shown(effective));
        reply =
            reply.with("requested", cvar.value().to_json()).with("effective", effective.to_json());
    }
    if cvar.declaration().is_none() {
        reply.text += ", but this program has no such cvar";
        reply = reply.with("known", false);
    }
    reply
}

pub(crate) fn write<H: Host>(host: &mut H, name: &str, text: &str, args: &Args) -> Outcome {
    let cvars = &mut host.console().cvars;
    // Checked without the origin, which the interpreter puts before every error.
    let assignment = Assignment::new(name, text);
    cvars.admit(&assignment, args.priority)?;
    cvars.assign(&Assignment { origin: args.origin.clone(), ..assignment }, args.priority)?;
    // A file's writes land together, at its end.
    if args.origin.is_none() {
        host.apply_settings();
    }
    let cvars = &host.console().cvars;
    let mut reply = status(find(cvars, name)?).warn(cvars.outranked(name, args.priority));
    if args.origin.is_some() {
        reply.text.clear();
    }
    Ok(reply)
}

pub(super) fn layer_fields(layer: &Layer) -> Map<String, serde_json::Value> {
    let mut fields = Reply::default()
        .with("source", layer.priority.to_string())
        .with("value", layer.value.to_json());
    if let Some(origin) = &layer.origin {
        fields = fields.with("file", &*origin.file).with("line", origin.line);
    }
    if let Some(group) = &layer.group {
        fields = fields.with("group", group.as_str());
    }
    fields.fields
}

fn why<H: Host>(host: &mut H, args: &Args) -> Outcome {
    let cvar = find(&host.console().cvars, args.text(0)?)?;
    let mut reply = status(cvar);
    for layer in cvar.layers() {
        reply.text += &format!("\n  {:<12} {}", layer.value.to_string(), layer.source());
    }
    Ok(reply.with("layers", cvar.layers().iter().map(layer_fields).collect::<Vec<_>>()))
}

fn unset<H: Host>(host: &mut H, args: &Args) -> Outcome {
    let (priority, name) = match (args.text(0)?, args.get(1)) {
        ("--all", None) => (Priority::Console, None),
        ("--user", name) => (Priority::User, name),
        (name, None) => (Priority::Console, Some(name)),
        (_, Some(_)) => return Err("usage: unset CVAR, unset --all or unset --user [CVAR]".into()),
    };
    let console = host.console();
    name.map(|name| find(&console.cvars, name)).transpose()?;
    let is_dropped = |set: &Assignment| name.is_none_or(|name| set.name.eq_ignore_ascii_case(name));
    let (dropped, kept): (Vec<_>, Vec<_>) =
        console.cvars.layer(priority).into_iter().partition(is_dropped);
    console.cvars.replace_layer(priority, &kept);
    if priority == Priority::User {
        console.config.forget(&dropped);
    }
    host.apply_settings();
    let reply = name.and_then(|name| host.console().cvars.find(name)).map(status);
    Ok(reply
        .unwrap_or_else(|| Reply::new(format!("dropped {} {priority} values", dropped.len())))
        .with("dropped", dropped.len()))
}

fn differences<H: Host>(host: &mut H, _: &Args) -> Outcome {
    let changed = host
        .console()
        .cvars
        .declared()
        .filter(|(cvar, declaration)| *cvar.value() != declaration.default);
    let (lines, rows): (Vec<_>, Vec<_>) = changed
        .map(|(cvar, declaration)| {
            let row = status(cvar).with("default", declaration.default.to_json());
            (format!("{}, default {}", row.text, declaration.default), json!(row.fields))
        })
        .unzip();
    let reply = if lines.is_empty() {
        Reply::new("every cvar is at its default")
    } else {
        Reply::lines(lines)
    };
    Ok(reply.with("cvars", rows))
}

/// As `cycle`, except that a bare number flips between 0 and 1, as in Source.
fn toggle<H: Host>(host: &mut H, args: &Args) -> Outcome {
    let (value, declaration) = declared(&host.console().cvars, args.text(0)?)?;
    let is_number = matches!(declaration.kind, Kind::Int | Kind::Unsigned | Kind::Float);
    if args.len() == 1
        && is_number
        && let (Ok(zero), Ok(_)) = (declaration.parse("0"), declaration.parse("1"))
    {
        let flipped = if *value == zero { "1" } else { "0" };
        return write(host, args.text(0)?, flipped, args);
    }
    cycle(host, args)
}

fn cycle<H: Host>(host: &mut H, args: &Args) -> Outcome {
    let name = args.text(0)?;
    let (value, declaration) = declared(&host.console().cvars, name)?;
    let texts = if args.len() > 1 { args.rest(1).to_vec() } else { declaration.choices() };
    let values = texts.iter().map(|text| declaration.parse(text)).collect::<Result<Vec<_>, _>>()?;
    let next = values
        .iter()
        .position(|candidate| candidate == value)
        .map_or(0, |present| (present + 1) % values.len());
    let text = texts
        .get(next)
        .ok_or_else(|| format!("list the values for {} to step through", declaration.name))?;
    write(host, name, text, args)
}

fn increment<H: Host>(host: &mut H, args: &Args) -> Outcome {
    let name = args.text(0)?;
    let [min, max, step] = args.vector(1)?;
    if min > max {
        return Err("MIN is greater than MAX".into());
    }
    let present = match declared(&host.console().cvars, name)? {
        (Value::Int(value), _) => *value as f32,
        (Value::Float(value), _) => *value,
        (_, declaration) => return Err(format!("{} is not a number", declaration.name).into()),
    };
    // Ten steps of 0.1 must reach 1, not overshoot it by a rounding error and wrap.
    let slack = step.abs() * 1e-3;
    let next = match decimal_sum(present, step) {
        next if next > f64::from(max + slack) => min.to_string(),
        next if next < f64::from(min - slack) => max.to_string(),
        next => (next as f32).clamp(min, max).to_string(),
    };
    write(host, name, &next, args)
}

/// Adds the numbers as they are shown, so that errors do not build up over many steps.
fn decimal_sum(left: f32, right: f32) -> f64 {
    [left, right].iter().filter_map(|term| Value::Float(*term).to_json().as_f64()).sum()
}

//! `crumple profile list`, `resolve`, `diff` and `lint`.

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use crumple_console::{Cvars, Error, ProfileValue, Profiles, Reply};
use serde_json::{Map, Value, json};

pub fn list(profiles: &Profiles) -> Result<Reply> {
    refuse(profiles.errors())?;
    let mut lines = vec!["Profiles:".to_owned()];
    let mut rows = Vec::new();
    for profile in profiles.iter() {
        let parent =
            profile.parent.as_ref().map_or_else(String::new, |parent| format!(" < {parent}"));
        lines.push(format!("  {:<40} {}", format!("{}{parent}", profile.name), profile.origin));
        let origin = &profile.origin;
        rows.push(json!({"name": profile.name, "parent": profile.parent, "file": *origin.file, "line": origin.line}));
    }
    lines.push("Rules, of which the first that holds wins:".to_owned());
    let rules = profiles.rules();
    lines.extend(rules.iter().map(|rule| format!("  {:<12} {}", rule.profile, rule.condition())));
    let rules =
        rules.iter().map(|rule| json!({"profile": rule.profile, "condition": rule.condition()}));
    let groups: Vec<_> = profiles.groups().into_iter().map(|group| group.name).collect();
    lines.push(format!("Quality groups: {}", groups.join(", ")));
    Ok(Reply::lines(lines)
        .with("profiles", rows)
        .with("rules", rules.collect::<Vec<_>>())
        .with("groups", groups))
}

pub fn resolve(profiles: &Profiles, cvars: &Cvars, name: &str) -> Result<Reply> {
    let (values, warning) = expand(profiles, cvars, name)?;
    let (mut lines, mut rows) = (Vec::new(), Map::new());
    for ProfileValue { assignment: set, profile, locked, group } in values {
        let is_known = cvars.declaration(&set.name).is_some();
        let notes = [
            Some(profile.clone()),
            group.as_ref().map(|group| format!("via {group}")),
            set.origin.as_ref().map(ToString::to_string),
            locked.then(|| "locked".to_owned()),
            (!is_known).then(|| "unknown".to_owned()),
        ];
        let notes = notes.into_iter().flatten().collect::<Vec<_>>().join(", ");
        lines.push(format!("{:<44} {notes}", format!("{} = {}", set.name, set.text)));
        let (file, line) = set.origin.as_ref().map(|origin| (&*origin.file, origin.line)).unzip();
        let row = json!({
            "value": set.text, "profile": profile, "file": file, "line": line,
            "known": is_known, "locked": locked, "group": group,
        });
        rows.insert(set.name, row);
    }
    lines.extend(rows.is_empty().then(|| format!("{name} sets nothing")));
    Ok(Reply::lines(lines).with("cvars", rows).warn(warning))
}

pub fn diff(profiles: &Profiles, cvars: &Cvars, names: [&str; 2]) -> Result<Reply> {
    let mut table: BTreeMap<String, (String, [Option<String>; 2])> = BTreeMap::new();
    let mut warnings = Vec::new();
    for (side, name) in names.into_iter().enumerate() {
        let (values, warning) = expand(profiles, cvars, name)?;
        warnings.extend(warning);
        for set in values.into_iter().map(|value| value.assignment) {
            table.entry(set.name.to_ascii_lowercase()).or_insert((set.name, [None, None])).1
                [side] = Some(set.text);
        }
    }
    let mut lines = vec![format!("{:<40} {:<20} {}", "", names[0], names[1])];
    let mut rows = Map::new();
    for (name, texts) in table.into_values() {
        let [a, b] = texts.each_ref().map(|text| meaning(cvars, &name, text.as_deref()));
        if a != b {
            let [a, b] = [a, b].map(|value| value.unwrap_or_else(|| "(not set)".to_owned()));
            lines.push(format!("{name:<40} {a:<20} {b}"));
            rows.insert(name, json!({"a": texts[0], "b": texts[1]}));
        }
    }
    let reply =
        if rows.is_empty() { Reply::new("they give the same values") } else { Reply::lines(lines) };
    Ok(reply.with("cvars", Value::Object(rows)).warn(warnings))
}

pub fn lint(profiles: &Profiles, cvars: &Cvars) -> Result<Reply> {
    let lint = profiles.lint(cvars);
    if !lint.errors.is_empty() {
        lint.warnings.iter().for_each(|warning| log::warn!("{warning}"));
    }
    refuse(&lint.errors)?;
    let count = profiles.iter().count();
    Ok(Reply::new(format!("no errors in {count} profiles"))
        .with("profiles", count)
        .warn(lint.warnings))
}

/// What a profile sets, and its one warning.
fn expand(
    profiles: &Profiles,
    cvars: &Cvars,
    name: &str,
) -> Result<(Vec<ProfileValue>, Option<String>)> {
    refuse(profiles.errors())?;
    let resolved = profiles.resolve(name)?;
    let values = profiles.expand(&resolved);
    refuse(&cvars.check(values.iter().map(|value| &value.assignment)))?;
    Ok((values, resolved.warning(cvars)))
}

/// The value that `text`, or its absence, leaves a cvar with, so that `1m` equals `100`.
fn meaning(cvars: &Cvars, name: &str, text: Option<&str>) -> Option<String> {
    match (cvars.find(name).filter(|cvar| cvar.declaration().is_some()), text) {
        (Some(cvar), Some(text)) => Some(cvar.declaration()?.parse(text).ok()?.to_string()),
        (Some(cvar), None) => Some(cvar.value().to_string()),
        (None, text) => text.map(str::to_owned),
    }
}

fn refuse(errors: &[Error]) -> Result<()> {
    if !errors.is_empty() {
        bail!(errors.iter().map(Error::to_string).collect::<Vec<_>>().join("\n"));
    }
    Ok(())
}

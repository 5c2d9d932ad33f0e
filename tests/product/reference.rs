//! Keeps `docs/reference.md` equal to what the program declares.

use std::fs;

use serde_json::Value;

use crate::support::Sandbox;

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/reference.md");
const INTRODUCTION: &str = "# Commands, cvars and parameters

This page is generated from the declarations by `CRUMPLE_BLESS=1 scripts/test reference`. In the
console, `help NAME` and `find WORD` give the same text. [The console](console.md) explains the syntax
and the flags.
";

fn cell(value: &Value) -> String {
    match value {
        Value::Array(items) => items.iter().map(cell).collect::<Vec<_>>().join(", "),
        Value::String(text) => text.replace('|', "\\|"),
        Value::Number(number) => number.as_f64().unwrap().to_string(),
        other => other.to_string(),
    }
}

fn page(entries: &[Value]) -> String {
    let (commands, cvars): (Vec<_>, Vec<_>) =
        entries.iter().partition(|entry| entry["usage"].is_string());
    let mut page = format!("{INTRODUCTION}\n## Commands\n\n| Command | Effect |\n|---|---|\n");
    for command in commands {
        page += &format!("| `{}` | {} |\n", cell(&command["usage"]), cell(&command["help"]));
    }
    page += "\n## Cvars\n\n| Name | Default | Accepts | Flags | Effect |\n|---|---|---|---|---|\n";
    for cvar in cvars {
        let [name, rest @ ..] =
            ["name", "default", "accepts", "flags", "help"].map(|field| cell(&cvar[field]));
        page += &format!("| `{name}` | {} |\n", rest.join(" | "));
    }
    page + "\n## Material parameters\n" + &["pbr", "water", "character"].map(parameters).concat()
}

fn parameters(kind: &str) -> String {
    let mut material = crumple_content::Material::default();
    material.set_type(kind).unwrap();
    let rows = material
        .parameters()
        .into_iter()
        .map(|it| format!("| `{}` | {} | {} |\n", it.name, it.value, it.help));
    format!(
        "\n### {kind}\n\n| Name | Default | Effect |\n|---|---|---|\n{}",
        rows.collect::<String>()
    )
}

#[test]
fn the_reference_page_is_current() {
    let sandbox = Sandbox::new();
    let mut session = sandbox.headless(&["empty"]);
    let page = page(session.ok("find")["matches"].as_array().unwrap());
    session.finish();
    if std::env::var_os("CRUMPLE_BLESS").is_some() {
        fs::write(PAGE, &page).unwrap();
    }
    let is_current = fs::read_to_string(PAGE).is_ok_and(|written| written.lines().eq(page.lines()));
    assert!(is_current, "docs/reference.md is stale: run `CRUMPLE_BLESS=1 scripts/test reference`");
}

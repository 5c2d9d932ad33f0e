//! Reads a scene file's `[cvars]` table as console text, with the line of each value.

use toml::de::{DeTable, DeValue};

use super::SceneCvar;
use crate::files::LineIndex;

/// The settings in the order written. Both `r.MSAA = 4` and `"r.MSAA" = 4` name `r.MSAA`.
pub(super) fn read(text: &str, lines: &LineIndex) -> Vec<SceneCvar> {
    let (document, _) = DeTable::parse_recoverable(text);
    let mut cvars = Vec::new();
    if let Some(table) = document.get_ref().get("cvars").and_then(|it| it.get_ref().as_table()) {
        flatten(table, "", lines, &mut cvars);
    }
    cvars.sort_by_key(|cvar| cvar.line);
    cvars
}

fn flatten(table: &DeTable, prefix: &str, lines: &LineIndex, into: &mut Vec<SceneCvar>) {
    for (key, value) in table {
        let name = format!("{prefix}{}", key.get_ref());
        match value.get_ref() {
            DeValue::Table(inner) => flatten(inner, &format!("{name}."), lines, into),
            leaf => {
                let line = lines.line_at(value.span().start);
                into.push(SceneCvar { name, value: console_text(leaf), line });
            }
        }
    }
}

fn console_text(value: &DeValue) -> String {
    match value {
        DeValue::String(text) => text.to_string(),
        DeValue::Integer(number) => i128::from_str_radix(number.as_str(), number.radix())
            .map_or_else(|_| number.to_string(), |whole| whole.to_string()),
        DeValue::Float(number) => number.to_string(),
        DeValue::Boolean(switch) => switch.to_string(),
        DeValue::Datetime(moment) => moment.to_string(),
        DeValue::Array(items) => {
            items.iter().map(|item| console_text(item.get_ref())).collect::<Vec<_>>().join(" ")
        }
        DeValue::Table(_) => value.type_str().to_owned(),
    }
}

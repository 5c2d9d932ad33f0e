//! The `material` command.

use std::collections::BTreeSet;

use crumple_console::{
    Args, Color, Command, Declaration, Error, Outcome, Reply, did_you_mean, quote,
};
use crumple_content::{Material, Parameter, Value};
use serde_json::Map;

use super::number;
use crate::app::App;
use crate::app::editor::materials::{TYPE, set};

pub fn commands() -> Vec<Command<App>> {
    vec![Command::new(
        "material",
        "[NAME [PARAMETER|type [VALUE...]]]",
        "Lists the materials or the parameters of one, reads a parameter, or sets it in every material of that name. * names all that are opaque.",
        material,
    )]
}

fn material(app: &mut App, args: &Args) -> Outcome {
    if args.is_empty() {
        let names = names(app);
        let lines = names.iter().map(|name| quote(name));
        return Ok(Reply::lines(lines).with("materials", Vec::from_iter(names)));
    }
    describe(&app.set_materials(args.text(0)?, args.rest(1))?, args.rest(1))
}

fn names(app: &App) -> BTreeSet<&str> {
    app.stage.materials().map(|it| it.name.as_str()).collect()
}

impl App {
    /// Does what `PARAMETER VALUE...` asks to every material of a name, and returns the first.
    fn set_materials(
        &mut self,
        name: &str,
        words: &[String],
    ) -> Result<Material, Box<dyn std::error::Error + Send + Sync>> {
        let is_named = |material: &Material| material.answers_to(name);
        let mut first =
            self.stage.materials().find(|it| is_named(it)).cloned().ok_or_else(|| {
                format!(
                    "there is no material {name:.80}{}",
                    did_you_mean(name, names(self).into_iter())
                )
            })?;
        if let Some((parameter, value)) = requested_change(&first, words)? {
            set(&mut first, parameter, &value)?;
            self.stage.edit_materials(&mut self.renderer, |material| {
                if is_named(material) {
                    // Water and paint may share a name, and then only one type has the parameter.
                    set(material, parameter, &value).ok();
                }
            });
        }
        Ok(first)
    }
}

/// What the words `PARAMETER VALUE...` ask of a material. Fewer words ask for nothing.
pub fn requested_change(
    material: &Material,
    words: &[String],
) -> Result<Option<(&'static str, Value)>, Error> {
    let [name, _, ..] = words else { return Ok(None) };
    let text = words[1..].join(" ");
    if name.eq_ignore_ascii_case(TYPE) {
        return Ok(Some((TYPE, Value::Text(text))));
    }
    let parameter = material.parameter(name).map_err(Error::new)?;
    Ok(Some((parameter.name, parse(&parameter, &text)?)))
}

/// The answer to the words `[PARAMETER [VALUE...]]`, once any change has been made.
pub fn describe(material: &Material, words: &[String]) -> Outcome {
    let Some(name) = words.first() else { return Ok(list(material)) };
    if name.eq_ignore_ascii_case(TYPE) {
        let kind = material.type_name();
        return Ok(Reply::new(format!("{TYPE} = {kind}")).with("value", kind));
    }
    let Parameter { name, value, help, .. } = material.parameter(name)?;
    let help = if words.len() > 1 { String::new() } else { format!("\n  {help}") };
    Ok(Reply::new(format!("{name} = {value}{help}")).with("value", json(&value)))
}

fn list(material: &Material) -> Reply {
    let parameters = material.parameters();
    let lines = parameters.iter().map(|it| format!("{} = {}", it.name, it.value));
    let fields: Map<_, _> = parameters.iter().map(|it| (it.name.into(), json(&it.value))).collect();
    Reply::lines(lines).with("parameters", fields)
}

/// Reads switches, numbers and `#rrggbb` as cvars do.
fn parse(parameter: &Parameter, text: &str) -> Result<Value, Error> {
    let name = parameter.name;
    Ok(match parameter.value {
        Value::Text(_) => Value::Text(text.to_owned()),
        Value::Whole(_) => text.parse().map_or_else(|_| Value::Text(text.to_owned()), Value::Whole),
        Value::Switch(_) => Value::Switch(
            Declaration::new(name, false, "").parse(text)? == crumple_console::Value::Bool(true),
        ),
        Value::Numbers(_) => {
            let kind = match text.starts_with('#') {
                true => Declaration::new(name, Color([0.0; 3]), ""),
                false => Declaration::new(name, 0.0_f32, ""),
            };
            let words = text.split([' ', ',']).filter(|word| !word.is_empty());
            let values = words.map(|word| kind.parse(word)).collect::<Result<Vec<_>, _>>()?;
            Value::Numbers(values.iter().flat_map(|value| value.floats()).copied().collect())
        }
    })
}

/// Several numbers are a string, like a cvar's value.
fn json(value: &Value) -> serde_json::Value {
    match value {
        Value::Numbers(numbers) if numbers.len() == 1 => number(numbers[0]),
        Value::Whole(bits) => (*bits).into(),
        Value::Switch(is_on) => (*is_on).into(),
        Value::Numbers(_) | Value::Text(_) => value.to_string().into(),
    }
}

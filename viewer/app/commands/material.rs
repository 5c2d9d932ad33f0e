//! The `material` command.

use std::collections::BTreeSet;
use std::path::Path;

use crumple_console::{
    Args, Color, Command, Declaration, Error, Outcome, Reply, did_you_mean, quote,
};
use crumple_content::{Material, Parameter, Value};
use serde_json::Map;

use super::number;
use crate::app::App;

pub fn commands() -> Vec<Command<App>> {
    vec![Command::new(
        "material",
        "[NAME [PARAMETER|type [VALUE...]]]",
        "Lists the materials or the parameters of one, reads a parameter, or sets it in every material of that name. * names all that are opaque.",
        material,
    )]
}

fn material(app: &mut App, args: &Args) -> Outcome {
    let names: BTreeSet<&str> = app.stage.materials().map(|it| it.name.as_str()).collect();
    let Some(name) = args.get(0) else {
        let lines = names.iter().map(|name| quote(name));
        return Ok(Reply::lines(lines).with("materials", Vec::from_iter(names)));
    };
    let is_named = |material: &Material| material.answers_to(name);
    let Some(mut first) = app.stage.materials().find(|it| is_named(it)).cloned() else {
        let hint = did_you_mean(name, names.into_iter());
        return Err(format!("there is no material {name:.80}{hint}").into());
    };
    let Some(parameter) = args.get(1) else { return Ok(list(&first)) };

    if parameter.eq_ignore_ascii_case("type") {
        if let Some(kind) = args.get(2) {
            first.set_type(kind)?;
            app.stage.edit_materials(&mut app.renderer, |material| {
                if is_named(material) {
                    material.set_type(kind).expect("the first of them took it");
                }
            });
        }
        return Ok(
            Reply::new(format!("type = {}", first.type_name())).with("value", first.type_name())
        );
    }
    if args.len() > 2 {
        let value = parse(&first.parameter(parameter)?, &args.rest(2).join(" "))?;
        let set =
            |material: &mut Material| material.set_parameter(parameter, &value, Path::new(""));
        set(&mut first).map_err(|error| error.message)?;
        app.stage.edit_materials(&mut app.renderer, |material| {
            if is_named(material) {
                // Water and paint may share a name, and then only one type has the parameter.
                set(material).ok();
            }
        });
    }
    let Parameter { name, value, help, .. } = first.parameter(parameter)?;
    let text = if args.len() > 2 {
        format!("{name} = {value}")
    } else {
        format!("{name} = {value}\n  {help}")
    };
    Ok(Reply::new(text).with("value", json(&value)))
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

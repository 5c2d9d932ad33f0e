//! The `material` command.

use std::collections::BTreeSet;

use crumple_console::{
    Args, Color, Command, Declaration, Error, Outcome, Reply, did_you_mean, quote,
};
use crumple_content::Material;
use serde_json::{Map, Value};

use super::number;
use crate::app::App;

pub fn commands() -> Vec<Command<App>> {
    vec![Command::new(
        "material",
        "[NAME [PARAMETER [VALUE...]]]",
        "Lists the materials or the parameters of one, reads a parameter, or sets it in every material of that name.",
        material,
    )]
}

fn material(app: &mut App, args: &Args) -> Outcome {
    let names: BTreeSet<&str> = app.stage.materials().map(|it| it.name.as_str()).collect();
    let Some(name) = args.get(0) else {
        let lines = names.iter().map(|name| quote(name));
        return Ok(Reply::lines(lines).with("materials", Vec::from_iter(names)));
    };
    let is_named = |material: &Material| material.name.eq_ignore_ascii_case(name);
    let Some(mut first) = app.stage.materials().find(|it| is_named(it)).cloned() else {
        let hint = did_you_mean(name, names.into_iter());
        return Err(format!("there is no material {name:.80}{hint}").into());
    };
    let Some(parameter) = args.get(1) else { return Ok(list(&first)) };

    if parameter.eq_ignore_ascii_case(Material::SURFACE) {
        let file = args
            .get(2)
            .map_or(first.surface_function, |it| (!it.is_empty()).then(|| it.to_owned()));
        app.stage.edit_materials(&mut app.renderer, |material| {
            if is_named(material) && args.len() > 2 {
                material.surface_function.clone_from(&file);
            }
        });
        let file = file.unwrap_or_default();
        return Ok(Reply::new(format!("{parameter} = {}", quote(&file))).with("value", file));
    }
    if args.len() > 2 {
        let values = parse(parameter, &args.rest(2).join(" "))?;
        first.set_parameter(parameter, &values)?;
        app.stage.edit_materials(&mut app.renderer, |material| {
            if is_named(material) {
                // Water and paint may share a name, and then only one kind has the parameter.
                material.set_parameter(parameter, &values).ok();
            }
        });
    }
    let values = first.parameter(parameter)?;
    Ok(Reply::new(format!("{parameter} = {}", text(&values))).with("value", json(&values)))
}

fn list(material: &Material) -> Reply {
    let parameters = material.parameters();
    let lines = parameters.iter().map(|(name, values)| format!("{name} = {}", text(values)));
    let fields: Map<_, _> =
        parameters.iter().map(|(name, it)| ((*name).into(), json(it))).collect();
    Reply::lines(lines).with("parameters", fields)
}

/// Reads numbers or `#rrggbb` as cvars do.
fn parse(parameter: &str, text: &str) -> Result<Vec<f32>, Error> {
    let kind = if text.starts_with('#') {
        Declaration::new(parameter, Color([0.0; 3]), "")
    } else {
        Declaration::new(parameter, 0.0_f32, "")
    };
    let words = text.split([' ', ',']).filter(|word| !word.is_empty());
    let values = words.map(|word| kind.parse(word)).collect::<Result<Vec<_>, _>>()?;
    Ok(values.iter().flat_map(|value| value.floats()).copied().collect())
}

fn text(values: &[f32]) -> String {
    values.iter().map(f32::to_string).collect::<Vec<_>>().join(" ")
}

/// One number as a number, and several as a string, like a cvar's value.
fn json(values: &[f32]) -> Value {
    if let [value] = values { number(*value) } else { text(values).into() }
}

//! Commands about the scene's models: their clips, sides and variants.

use std::collections::BTreeSet;

use crumple_console::{Args, Command, Error, Outcome, Reply, did_you_mean, quote};
use crumple_content::{Act, PlacedModel};
use serde_json::{Value, json};

use crate::app::App;

pub fn commands() -> Vec<Command<App>> {
    vec![
        Command::new("models", "", "Lists the scene's models, with their numbers and clips.", list),
        Command::new(
            "clip",
            "NAME [MODEL]",
            "Plays a clip from its start, on one model or on all that have it.",
            clip,
        ),
        Command::new(
            "side",
            "MODEL ally|enemy|default",
            "Picks the rim that the character master gives one model.",
            side,
        ),
        Command::new(
            "variant",
            "[NAME]",
            "Lists the glTF material variants, or dresses every model that has this one.",
            variant,
        ),
    ]
}

fn list(app: &mut App, _: &Args) -> Outcome {
    let (mut lines, mut rows) = (Vec::new(), Vec::new());
    for (number, PlacedModel { model, act, .. }) in (1..).zip(&app.stage.scene().models) {
        let clips: Vec<_> = model.animations.iter().map(|clip| clip.name.as_str()).collect();
        let playing = clips.get(act.clip.unwrap_or(0));
        let choices: Vec<_> = clips.iter().map(|name| quote(name)).collect();
        let note =
            playing.map(|name| format!(", playing {} of {}", quote(name), choices.join(" ")));
        lines.push(format!("model {number}: {}{}", model.name, note.unwrap_or_default()));
        rows.push(json!({"model": number, "name": model.name, "clips": clips, "clip": playing}));
    }
    Ok(Reply::lines(lines).with("models", Value::from(rows)))
}

fn clip(app: &mut App, args: &Args) -> Outcome {
    let (name, models) = (args.text(0)?, &app.stage.scene().models);
    let chosen =
        if args.len() > 1 { vec![model(app, args, 1)?] } else { (0..models.len()).collect() };
    let start = |&index: &usize| {
        let PlacedModel { model, act, .. } = &models[index];
        let phase = -app.stage.world.time() * act.speed;
        Some((index, Act { clip: Some(model.find_clip(name).ok()?), phase, ..*act }))
    };
    let acts: Vec<_> = chosen.iter().filter_map(start).collect();
    if acts.is_empty() {
        let clips = chosen.iter().flat_map(|&index| &models[index].model.animations);
        let hint = did_you_mean(name, clips.map(|clip| clip.name.as_str()));
        return Err(format!("`models` lists no such clip as {name:.80}{hint}").into());
    }
    acts.into_iter().for_each(|(index, act)| app.stage.set_act(index, act));
    Ok(Reply::default())
}

fn side(app: &mut App, args: &Args) -> Outcome {
    let is_enemy =
        args.choice(1, &[("ally", Some(false)), ("enemy", Some(true)), ("default", None)])?;
    app.stage.set_enemy(model(app, args, 0)?, is_enemy);
    Ok(Reply::default())
}

fn variant(app: &mut App, args: &Args) -> Outcome {
    let names: BTreeSet<_> = app.stage.variants().collect();
    if args.is_empty() {
        return Ok(Reply::lines(names.iter().map(|name| quote(name)))
            .with("variants", Vec::from_iter(names)));
    }
    let name = args.text(0)?;
    if !names.iter().any(|known| known.eq_ignore_ascii_case(name)) {
        return Err(format!(
            "there is no variant {name:.80}{}",
            did_you_mean(name, names.into_iter())
        )
        .into());
    }
    app.stage.wear_variant(&mut app.renderer, name);
    Ok(Reply::default())
}

/// The index of the model whose number is an argument.
pub fn model(app: &App, args: &Args, argument: usize) -> Result<usize, Error> {
    match args.whole::<usize>(argument)? {
        number if (1..=app.stage.scene().models.len()).contains(&number) => Ok(number - 1),
        number => Err(Error::new(format!("there is no model {number}; `models` lists them"))),
    }
}

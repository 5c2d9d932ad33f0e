//! Commands that add, damage, dirty, mend and describe bodies.

use std::collections::BTreeMap;
use std::path::Path;

use crumple_console::{Args, Command, Outcome, Reply};
use crumple_sim::{Body, BodyId, Channel, DirtChange, Error, Prop, Ray, Reach, World};
use nalgebra::Point3;
use serde_json::{Map, Value, json};

use super::{WorldHost, body, number, numbers};
use crate::LoadedScene;
use crate::app::fx::props;
use crate::app::{App, spawning};

pub fn commands() -> Vec<Command<App>> {
    vec![
        Command::new(
            "spawn",
            "FILE|car [X Y Z [YAW]]",
            "Rigs a vehicle from a model, a rig file or the built-in car, at rest on the ground. With no place it takes the origin, or the nearest free one.",
            spawn,
        ),
        Command::new(
            "vehicle",
            "",
            "Rigs the model that is open by itself, and sets it on empty ground to be dented and driven.",
            vehicle,
        ),
        Command::new("remove", "BODY|all", "Takes a body away.", remove),
    ]
}

pub fn for_any_world<H: WorldHost>() -> Vec<Command<H>> {
    vec![
        Command::new("bodies", "", "Lists the bodies and their ids.", list),
        Command::new(
            "hit",
            "BODY X Y Z DX DY DZ SPEED",
            "Dents a body where a ray in its own space (+Z forward, +X left) first meets it, as a post would at SPEED m/s.",
            hit,
        ),
        Command::new(
            "dirt",
            "BODY|all dust|mud|snow|wet AMOUNT",
            "Fills one kind of dirt, from 0 to 1.",
            dirt,
        ),
        Command::new(
            "adddirt",
            "BODY|all dust|mud|snow|wet AMOUNT [X Y Z RADIUS]",
            "Adds one kind of dirt, from -1 to 1, everywhere or round a point of the body's own space.",
            |app: &mut H, args| {
                let change = DirtChange::Add(channel(app, args)?, args.float(2)?, reach(args, 3)?);
                change_dirt(app, args, change)
            },
        ),
        Command::new(
            "wash",
            "BODY|all [X Y Z RADIUS]",
            "Clears a body's dirt, everywhere or round a point of its own space.",
            |app: &mut H, args| change_dirt(app, args, DirtChange::Wash(reach(args, 1)?)),
        ),
        Command::new(
            "repair",
            "BODY|all",
            "Undoes a body's damage. Its dirt stays.",
            |app: &mut H, args| for_each(app, args, World::repair),
        ),
        Command::new("inspect", "BODY", "Shows a body's place, size, damage and dirt.", inspect),
    ]
}

fn spawn(app: &mut App, args: &Args) -> Outcome {
    let given = (args.len() > 1).then(|| args.vector(1)).transpose()?;
    let yaw = if args.len() > 4 { args.float(4)? } else { 0.0 };
    let design = app.design(&spawning::source(Path::new(args.text(0)?)))?;
    let (world, origin) = (&app.stage.world, Point3::origin());
    let position = match given {
        Some(given) => given.into(),
        None if world.vacancy(&design)(origin) => origin,
        None => world.clear_place(&design, origin),
    };
    let id = app.spawn(design, position, yaw.to_radians())?;
    Ok(Reply::new(title(app.stage.world.body(id)?)).with("body", id.0))
}

fn vehicle(app: &mut App, _: &Args) -> Outcome {
    const GROUND: &str = "empty";
    app.stage.scene().director.ok_or("no model is open by itself; try `spawn FILE`")?;
    let (source, cache) = (spawning::source(&app.source), app.folders.cache.as_deref());
    let design = spawning::load(&source, cache)?;
    app.open(GROUND.as_ref(), LoadedScene::open(GROUND.as_ref(), cache)?)?;
    let design = app.add_design(&source, design)?;
    let bounds = design.rig().bounds;
    let id = app.spawn(design, Point3::origin(), 0.0)?;
    app.stage.steer().focus(&bounds);
    Ok(Reply::new(title(app.stage.world.body(id)?)).with("body", id.0))
}

fn list(app: &mut impl WorldHost, _: &Args) -> Outcome {
    let row = |body: &Body| json!({"body": body.id().0, "name": body.name(), "kind": body.kind()});
    let world = app.world();
    let prop_row = |it: &Prop| json!({"body": it.id().0, "name": props::name(it), "kind": "prop"});
    let props = world.props().map(|it| (it.id(), (props::title(it), prop_row(it))));
    let all: BTreeMap<_, _> =
        world.bodies().map(|it| (it.id(), (title(it), row(it)))).chain(props).collect();
    let (titles, rows): (Vec<_>, Vec<_>) = all.into_values().unzip();
    Ok(Reply::lines(titles).with("bodies", rows))
}

fn title(body: &Body) -> String {
    format!("body {}: {} ({})", body.id().0, body.name(), body.kind())
}

fn remove(app: &mut App, args: &Args) -> Outcome {
    let reply = for_each(app, args, World::remove)?;
    app.stage.drop_unused_designs(&mut app.renderer);
    Ok(reply)
}

fn hit(app: &mut impl WorldHost, args: &Args) -> Outcome {
    let ray = Ray { origin: args.vector(1)?.into(), direction: args.vector(4)?.into() };
    if app.world().prop(body(args, 0)?).is_ok() {
        return props::hit(app.world(), body(args, 0)?, ray, args.float(7)?);
    }
    let dent = app.world().hit(body(args, 0)?, ray, args.float(7)?)?;
    Ok(Reply::new(format!("dented {:.1} cm", 100.0 * dent.depth))
        .with("point", numbers(dent.point))
        .with("depth", number(dent.depth)))
}

fn dirt(app: &mut impl WorldHost, args: &Args) -> Outcome {
    let change = DirtChange::Fill(channel(app, args)?, args.float(2)?);
    change_dirt(app, args, change)
}

fn change_dirt(app: &mut impl WorldHost, args: &Args, change: DirtChange) -> Outcome {
    for_each(app, args, |world, id| world.change_dirt(id, change))
}

/// The second argument: a channel by its own name, or by the project's.
fn channel(app: &mut impl WorldHost, args: &Args) -> Result<Channel, crumple_console::Error> {
    let mut names = Channel::ALL.map(|channel| (channel.name(), channel)).to_vec();
    let given = app.world().settings().dirt.names().into_iter().zip(Channel::ALL);
    names.extend(given.filter(|(name, channel)| *name != channel.name()));
    args.choice(1, &names)
}

fn reach(args: &Args, first: usize) -> Result<Option<Reach>, crumple_console::Error> {
    let reach = || Ok(Reach { center: args.vector(first)?.into(), radius: args.float(first + 3)? });
    (args.len() > first).then(reach).transpose()
}

/// Acts on the body that the first argument names, or on all.
fn for_each(
    app: &mut impl WorldHost,
    args: &Args,
    act: impl Fn(&mut World, BodyId) -> Result<(), Error>,
) -> Outcome {
    let world = app.world();
    let is_all = args.text(0)?.eq_ignore_ascii_case("all");
    let all = || world.bodies().map(Body::id).chain(world.props().map(Prop::id)).collect();
    let ids = if is_all { all() } else { vec![body(args, 0)?] };
    // Of all bodies, breakable props take only what applies to them.
    let applies =
        |result: &Result<(), Error>| !(is_all && matches!(result, Err(Error::Breakable(_))));
    ids.iter().map(|&id| act(world, id)).filter(applies).collect::<Result<(), _>>()?;
    Ok(Reply::default().warn(ids.is_empty().then(|| "there are no bodies; try `spawn car`".into())))
}

fn inspect(app: &mut impl WorldHost, args: &Args) -> Outcome {
    let world = app.world();
    if let Ok(prop) = world.prop(body(args, 0)?) {
        return Ok(props::inspect(prop));
    }
    let body = world.body(body(args, 0)?)?;
    let position = body.world_from_body().translation.vector;
    let (size, max_dent) = (body.size(), body.damage().max_dent());
    let dirt = Channel::ALL.map(|channel| (channel.name(), body.dirt().mean(channel)));
    let names = world.settings().dirt.names();
    let wheel_dirt: Value = body
        .dirt()
        .wheels()
        .map(|it| it.cover.into_iter().map(number).collect::<Value>())
        .collect();
    let (panes, parts): (Vec<_>, Vec<_>) = (body.panes().collect(), body.parts().collect());

    let listed = |states: &[(&str, &str)]| {
        let words: Vec<_> = states.iter().map(|(name, state)| format!("{name} {state}")).collect();
        if words.is_empty() { "none".to_owned() } else { words.join(", ") }
    };
    let rows = |states: &[(&str, &str)]| -> Value {
        states.iter().map(|(name, state)| json!({"name": name, "state": state})).collect()
    };
    let lines = [
        format!("{}, {} wheels", title(body), body.wheel_count()),
        format!(
            "at {:.2} {:.2} {:.2}, moving at {:.1} m/s",
            position.x,
            position.y,
            position.z,
            body.velocity().norm()
        ),
        format!("{:.2} m wide, {:.2} m high, {:.2} m long", size.x, size.y, size.z),
        format!("deepest dent: {:.1} cm", 100.0 * max_dent),
        format!(
            "dirt: {}",
            Channel::ALL
                .map(|it| format!("{} {:.2}", names[it as usize], dirt[it as usize].1))
                .join(", ")
        ),
        format!("panes: {}", listed(&panes)),
        format!("parts: {}", listed(&parts)),
    ];
    let dirt: Map<_, _> =
        dirt.into_iter().map(|(name, mean)| (name.into(), number(mean))).collect();
    Ok(Reply::lines(lines)
        .with("position", numbers(position))
        .with("velocity", numbers(body.velocity()))
        .with("size", numbers(size))
        .with("max_dent", number(max_dent))
        .with("dirt", dirt)
        .with("wheel_dirt", wheel_dirt)
        .with("wheels", body.wheel_count())
        .with("panes", rows(&panes))
        .with("parts", rows(&parts)))
}

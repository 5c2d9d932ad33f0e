//! Commands that move bodies.

use crumple_console::{Args, Command, Outcome, Reply};
use crumple_sim::{BodyId, Controls, Event, EventKind, World};
use serde_json::{Value, json};

use super::pileup::MAX_CARS;
use crate::app::App;
use crate::app::commands::{WorldHost, body, number, numbers};

pub fn commands() -> Vec<Command<App>> {
    vec![
        Command::new(
            "enter",
            "[BODY]",
            "Drives a vehicle by keys, with a chase camera. With no BODY, gets into the nearest, or gets out.",
            enter,
        ),
        Command::new(
            "upright",
            "[BODY]",
            "Stands a body, or the one being driven, back on its wheels.",
            upright,
        ),
        Command::new("+handbrake", "", "Pulls the handbrake while its key is down.", |app, _| {
            handbrake(app, true)
        }),
        Command::new("-handbrake", "", "Ends +handbrake.", |app, _| handbrake(app, false)),
        Command::new(
            "pileup",
            "CARS [SEED]",
            "Launches rings of built-in cars at each other.",
            pile_up,
        ),
    ]
}

pub fn for_any_world<H: WorldHost>() -> Vec<Command<H>> {
    vec![
        Command::new(
            "launch",
            "BODY VX VY VZ",
            "Sets a body's velocity in the world, in m/s.",
            launch,
        ),
        Command::new(
            "drive",
            "BODY THROTTLE STEER BRAKE [HANDBRAKE]",
            "Holds a vehicle's controls: throttle -1 (reverse) to 1, steer -1 (left) to 1, brake 0 to 1, handbrake 0 or 1.",
            drive,
        ),
        Command::new("events", "", "Lists the damage events since it was last asked.", events),
    ]
}

fn launch(app: &mut impl WorldHost, args: &Args) -> Outcome {
    app.world().launch(body(args, 0)?, args.vector(1)?.into())?;
    Ok(Reply::default())
}

fn drive(app: &mut impl WorldHost, args: &Args) -> Outcome {
    let [throttle, steer, brake] = args.vector(1)?;
    let handbrake = args.len() > 4 && args.choice(4, &[("0", false), ("1", true)])?;
    app.world().drive(body(args, 0)?, Controls { throttle, steer, brake, handbrake })?;
    Ok(Reply::default())
}

fn enter(app: &mut App, args: &Args) -> Outcome {
    let chosen = match args.is_empty() {
        true if app.driven_body().is_some() => None,
        true => Some(nearest_vehicle(app).ok_or("there is no vehicle; try `spawn car`")?),
        false => Some(body(args, 0)?),
    };
    app.take_wheel(chosen)?;
    let text = chosen.map_or("got out".into(), |id| format!("driving body {}", id.0));
    Ok(Reply::new(text).with("body", chosen.map(|id| id.0)))
}

fn nearest_vehicle(app: &App) -> Option<BodyId> {
    let pivot = app.stage.free_view().pivot();
    let vehicles = app.stage.world.bodies().filter(|body| body.wheel_count() > 0);
    let distances = vehicles
        .map(|it| ((it.world_from_body().translation.vector - pivot.coords).norm(), it.id()));
    distances.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, id)| id)
}

fn upright(app: &mut App, args: &Args) -> Outcome {
    let id = match args.is_empty() {
        true => app.driven_body().ok_or("nothing is being driven; name a body")?,
        false => body(args, 0)?,
    };
    app.stage.world.reset(id)?;
    Ok(Reply::default())
}

fn handbrake(app: &mut App, is_held: bool) -> Outcome {
    app.vehicles.handbrake_is_held = is_held;
    Ok(Reply::default())
}

fn pile_up(app: &mut App, args: &Args) -> Outcome {
    let count: u32 = args.whole(0)?;
    if count > MAX_CARS {
        return Err(format!("a pile-up has at most {MAX_CARS} cars").into());
    }
    let seed: u32 = if args.len() > 1 { args.whole(1)? } else { 1 };
    let ids = app.pile_up(count, seed.into())?;
    Ok(Reply::default().with("bodies", ids.iter().map(|id| id.0).collect::<Value>()))
}

fn events(app: &mut impl WorldHost, _: &Args) -> Outcome {
    let events: Vec<Event> = app.world().take_events().collect();
    let rows: Vec<Value> = events.iter().map(|event| describe(event, app.world())).collect();
    Ok(Reply::lines(rows.iter().map(Value::to_string)).with("events", rows))
}

fn describe(event: &Event, world: &World) -> Value {
    // The body may have gone, or been given another rig, since.
    let part = |index: usize| Some(world.body(event.body).ok()?.parts().nth(index)?.0);
    let pane = |index: usize| Some(world.body(event.body).ok()?.panes().nth(index)?.0);
    let mut row = match event.kind {
        EventKind::Dented(dent) => {
            json!({"kind": "dented", "point": numbers(dent.point), "depth": number(dent.depth)})
        }
        EventKind::Scratched(point) => json!({"kind": "scratched", "point": numbers(point)}),
        EventKind::PartLoosened(index) => json!({"kind": "loosened", "part": part(index)}),
        EventKind::PartDetached(index) => json!({"kind": "detached", "part": part(index)}),
        EventKind::PaneCracked(index) => json!({"kind": "pane_cracked", "pane": pane(index)}),
        EventKind::PaneFailed(index) => json!({"kind": "pane_failed", "pane": pane(index)}),
        EventKind::DirtChanged => json!({"kind": "dirt_changed"}),
        EventKind::Broke => json!({"kind": "broke"}),
        EventKind::Repaired => json!({"kind": "repaired"}),
    };
    (row["body"], row["time"]) = (event.body.0.into(), number(event.time as f32));
    row
}

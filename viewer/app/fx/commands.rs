//! Commands that ask for effects, and tell of those that were asked for.

use crumple_console::{Args, Command, Outcome, Reply};
use crumple_content::fx::Power;
use crumple_sim::Request;
use nalgebra::Vector3;
use serde_json::{Value, json};

use crate::app::App;
use crate::app::commands::{body, number, numbers};

pub fn commands() -> Vec<Command<App>> {
    let own = [
        Command::new(
            "effect",
            "NAME X Y Z [NX NY NZ [POWER [SEED [BODY]]]]",
            "Asks for an effect, by name or file, at a point. It faces up, or along the normal given. With a prop as BODY, its profile picks the effect.",
            effect,
        ),
        Command::new(
            "vfx",
            "[reset]",
            "Shows the counts of effects and particles, and the last request; or clears them.",
            vfx,
        ),
    ];
    own.into_iter().chain(super::props::commands()).collect()
}

fn effect(app: &mut App, args: &Args) -> Outcome {
    let normal = if args.len() > 4 { args.vector(4)?.into() } else { Vector3::y() };
    let power = if args.len() > 7 { args.choice(7, Power::ALL)? } else { Power::Medium };
    let seed = if args.len() > 8 { Some(args.whole(8)?) } else { None };
    let request = Request::custom(args.text(0)?, args.vector(1)?.into(), normal).with_power(power);
    let source =
        if args.len() > 9 { Some(app.stage.world.prop(body(args, 9)?)?.id()) } else { None };
    app.stage.world.request_effect(Request { seed, source, ..request })?;
    Ok(Reply::default())
}

fn vfx(app: &mut App, args: &Args) -> Outcome {
    if !args.is_empty() {
        args.choice(0, &[("reset", ())])?;
        app.stage.world.effects_mut().reset_stats();
    }
    let effects = app.stage.world.effects();
    let (stats, particles, last) =
        (effects.stats(), app.renderer.particle_stats(), effects.last_request());
    let lines = [
        format!(
            "{} requests, {} spawned ({} in this frame), {} over the budget",
            stats.requests, stats.spawn_attempts, stats.attempts_this_frame, stats.suppressed
        ),
        format!(
            "{} particles, {} in view, {} dropped from a full pool",
            particles.alive, particles.drawn, particles.dropped
        ),
    ];
    let last_line = last.map(|it| {
        let [x, y, z]: [f32; 3] = it.location.into();
        format!(
            "last: {:?} at {x:.2} {y:.2} {z:.2}, as {}",
            it.event,
            it.effect.as_deref().unwrap_or("no effect")
        )
    });
    Ok(Reply::lines(lines.into_iter().chain(last_line))
        .with("requests", stats.requests)
        .with("spawn_attempts", stats.spawn_attempts)
        .with("suppressed", stats.suppressed)
        .with("attempts_this_frame", stats.attempts_this_frame)
        .with("particles", particles.alive)
        .with("particles_in_view", particles.drawn)
        .with("particles_dropped", particles.dropped)
        .with("last", last.map(payload)))
}

fn payload(request: &Request) -> Value {
    let appearance = request
        .appearance
        .as_ref()
        .map(|it| json!({"image": it.image, "average_color": numbers(it.average_color)}));
    json!({
        "event": request.event,
        "custom_name": request.custom_name,
        "source": request.source.map(|body| body.0),
        "location": numbers(request.location),
        "normal": numbers(request.normal),
        "direction": numbers(request.direction),
        "rotation": request.rotation.coords.iter().copied().map(number).collect::<Value>(),
        "scale": number(request.scale),
        "speed": number(request.speed),
        "power": request.power,
        "strength": number(request.strength),
        "effect": request.effect,
        "seed": request.seed,
        "variation": request.variation,
        "spawn_requested": request.spawn_requested,
        "spawn_attempted": request.spawn_attempted,
        "spawn_suppressed": request.spawn_suppressed,
        "splinter_origin": numbers(request.splinter_origin),
        "splinter_direction": numbers(request.splinter_direction),
        "bounds": {"min": numbers(request.bounds.min), "max": numbers(request.bounds.max)},
        "appearance": appearance,
        "velocity": numbers(request.velocity),
        "meshes": request.meshes,
    })
}

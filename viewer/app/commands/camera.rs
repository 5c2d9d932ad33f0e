//! Commands that place the camera.

use crumple_console::{Args, Command, Outcome, Reply};
use crumple_content::Aabb;
use crumple_sim::{Body, MAX_DISTANCE};
use nalgebra::Point3;

use super::{body, numbers};
use crate::FreeCamera;
use crate::app::App;

pub fn commands() -> Vec<Command<App>> {
    vec![
        Command::new(
            "camera",
            "[X|reset [Y Z TX TY TZ]]",
            "Shows the camera, puts it at one point looking at another, or goes back to the scene's own.",
            camera,
        ),
        Command::new(
            "focus",
            "[BODY]",
            "Frames a body and orbits it. With no BODY, the next one.",
            focus,
        ),
    ]
}

fn camera(app: &mut App, args: &Args) -> Outcome {
    match args.rest(0) {
        [] => {}
        [word] if word.eq_ignore_ascii_case("reset") => app.stage.camera = None,
        [_] => return Err("usage: camera [X Y Z TX TY TZ], or camera reset".into()),
        _ => {
            let (eye, target) = (Point3::from(args.vector(0)?), Point3::from(args.vector(3)?));
            if eye.coords.amax().max(target.coords.amax()) > MAX_DISTANCE {
                return Err(crumple_sim::Error::Position.into());
            }
            if !(target - eye).norm().is_normal() {
                return Err("the camera cannot look at the point where it is".into());
            }
            app.stage.camera =
                Some(FreeCamera::looking_at(eye, target, app.stage.view().projection));
        }
    }
    let (eye, target) = (app.stage.view().position(), app.stage.free_view().pivot());
    let words: Vec<_> = eye.iter().chain(target.iter()).map(|at| format!("{at:.3}")).collect();
    let text = if args.is_empty() { format!("camera {}", words.join(" ")) } else { String::new() };
    Ok(Reply::new(text).with("position", numbers(eye)).with("target", numbers(target)))
}

fn focus(app: &mut App, args: &Args) -> Outcome {
    let (world, pivot) = (&app.stage.world, app.stage.free_view().pivot());
    let chosen = if args.is_empty() {
        let is_elsewhere = |body: &&Body| (bounds(body).center() - pivot).norm() > 0.5;
        let after_focused = world.bodies().skip_while(is_elsewhere).nth(1);
        after_focused.or(world.bodies().next()).ok_or("there are no bodies; try `spawn car`")?
    } else {
        world.body(body(args, 0)?)?
    };
    let (id, bounds) = (chosen.id(), bounds(chosen));
    app.stage.steer().focus(&bounds);
    Ok(Reply::default().with("body", id.0))
}

/// A box of the body's size about its middle, whichever way it is turned.
fn bounds(body: &Body) -> Aabb {
    let center = body.world_from_body() * body.design().rig().bounds.center();
    Aabb { min: center - body.size() / 2.0, max: center + body.size() / 2.0 }
}

//! The console commands that the viewer adds to the console's own.

mod bodies;
mod camera;
pub mod material;
mod models;
mod session;

use crumple_console::{Args, Command, Error, Host};
use crumple_sim::{BodyId, World};

pub use self::models::model;
use super::{App, controls};

pub fn all() -> impl Iterator<Item = Command<App>> {
    let groups = [
        bodies::commands(),
        camera::commands(),
        controls::commands(),
        material::commands(),
        models::commands(),
        super::editor::commands(),
        super::faults::commands(),
        session::commands(),
        super::fx::commands(),
        super::net::commands(),
        super::saves::commands(),
        super::tools::commands(),
        super::tour::commands(),
        super::vehicles::commands(),
    ];
    groups.into_iter().flatten().chain(for_any_world())
}

/// A program with a world: the viewer, or a server.
pub trait WorldHost: Host + 'static {
    fn world(&mut self) -> &mut World;
}

impl WorldHost for App {
    fn world(&mut self) -> &mut World {
        &mut self.stage.world
    }
}

/// The commands that need nothing but a world.
pub fn for_any_world<H: WorldHost>() -> impl Iterator<Item = Command<H>> {
    bodies::for_any_world().into_iter().chain(super::vehicles::for_any_world())
}

/// The id of a body, which may not exist.
pub fn body(args: &Args, index: usize) -> Result<BodyId, Error> {
    args.whole(index).map(BodyId)
}

/// A float as JSON, without the noise digits that widening it would add.
pub fn number(value: f32) -> serde_json::Value {
    crumple_console::Value::Float(value).to_json()
}

/// A point or a vector as a JSON list.
pub fn numbers(values: impl Into<[f32; 3]>) -> serde_json::Value {
    values.into().into_iter().map(number).collect()
}

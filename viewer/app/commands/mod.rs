//! The console commands that the viewer adds to the console's own.

mod bodies;
mod camera;
mod material;
mod models;
mod session;

use crumple_console::{Args, Command, Error};
use crumple_sim::BodyId;

use super::{App, controls};

pub fn all() -> impl Iterator<Item = Command<App>> {
    let groups = [
        bodies::commands(),
        camera::commands(),
        controls::commands(),
        material::commands(),
        models::commands(),
        session::commands(),
        super::fx::commands(),
        super::vehicles::commands(),
    ];
    groups.into_iter().flatten()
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

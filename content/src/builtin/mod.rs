//! Content that is made by code or embedded, so that the program needs no files.

mod car;
mod cove;
mod finishes;
mod ford;
mod ground;
mod modelling;
mod patch;
mod props;
mod proving_ground;
mod riverside;
mod stylized;
mod surfaces;
mod trees;

use std::collections::BTreeMap;
use std::path::Path;

pub use car::car;
pub(crate) use cove::lilies;
pub(crate) use ground::{Pool, ground};
pub(crate) use modelling::noise::random;
pub(crate) use patch::patch;
pub(crate) use props::broken_face;
pub use props::{PROPS, prop};
pub(crate) use surfaces::Surface;

use crate::{Model, Solid};

/// The names that [`Scene::open`](crate::Scene::open) knows.
pub const SCENES: &[&str] = &["showcase", "empty", "water", "pileup", "stylized", "destruction"];

/// A commented scene file to start a project from.
pub const STARTER_SCENE: &str = include_str!("../../scenes/starter.toml");

/// A commented material file to start from.
pub const STARTER_MATERIAL: &str = include_str!("../../materials/character.material.toml");

/// The gradient atlas that a stylized material has unless it names another.
pub const GRADIENTS: &str = include_str!("../../materials/gradients.toml");

/// The device profiles that a project's own file adds to.
pub const DEVICE_PROFILES: &str = include_str!("../../profiles/DeviceProfiles.ini");

/// The quality groups that a project's own file adds to.
pub const SCALABILITY: &str = include_str!("../../profiles/Scalability.ini");

/// The scene file of each of [`SCENES`].
const SCENE_FILES: [&str; SCENES.len()] = [
    include_str!("../../scenes/showcase.toml"),
    include_str!("../../scenes/empty.toml"),
    include_str!("../../scenes/water.toml"),
    include_str!("../../scenes/pileup.toml"),
    include_str!("../../scenes/stylized.toml"),
    include_str!("../../scenes/destruction.toml"),
];

/// The name and the text of the built-in scene that `name` stands for, in any case.
pub fn scene(name: &Path) -> Option<(&'static str, &'static str)> {
    let mut scenes = SCENES.iter().copied().zip(SCENE_FILES);
    scenes.find(|(known, _)| name.as_os_str().eq_ignore_ascii_case(known))
}

/// The model that a scene means by a name with no extension.
pub(crate) fn model(name: &str) -> Option<Model> {
    Some(match name {
        "car" => car(),
        "ally" => stylized::character(false),
        "enemy" => stylized::character(true),
        "blaster" => stylized::blaster(),
        "camp" => stylized::camp(),
        _ => prop(name).or_else(|| Some(scenery(name)?.model))?,
    })
}

/// A model, and simple solids that stand for it in collisions.
#[derive(Clone)]
pub(crate) struct Scenery {
    pub(crate) model: Model,
    pub(crate) solids: Vec<Solid>,
    /// What the solids that are ground are covered with, by their index.
    pub(crate) surfaces: BTreeMap<usize, Surface>,
}

/// The scenery that a scene can place by this name.
pub(crate) fn scenery(name: &str) -> Option<Scenery> {
    match name {
        "proving_ground" => Some(proving_ground::proving_ground()),
        "cove" => Some(cove::cove()),
        _ => None,
    }
}

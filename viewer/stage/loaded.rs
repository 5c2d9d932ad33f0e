//! The part of opening a scene that needs no GPU, and so can run on any thread.

use std::path::Path;
use std::sync::Arc;

use crumple_content::{Error, Node, Scene};

use super::cast::Role;
use super::scenery::Fixture;

/// A scene whose models are grouped for drawing and whose vehicles are rigged.
pub struct LoadedScene {
    /// What the file says.
    pub scene: Scene,
    pub(super) fixtures: Vec<Fixture>,
    pub(super) roles: Vec<Role>,
}

impl LoadedScene {
    /// Loads a built-in scene, a scene file or a model.
    pub fn open(name_or_path: &Path, cache_folder: Option<&Path>) -> Result<Self, Error> {
        Self::new(Scene::open(name_or_path, cache_folder)?, cache_folder, |_| false)
    }

    /// Prepares a scene. Nodes that `is_wrecked` picks are dented, scratched and dirtied, each
    /// differently, without becoming bodies.
    pub fn new(
        scene: Scene,
        cache_folder: Option<&Path>,
        is_wrecked: impl Fn(&Node) -> bool,
    ) -> Result<Self, Error> {
        let mut fixtures: Vec<Fixture> = Vec::new();
        for (index, placed) in scene.models.iter().enumerate() {
            let known = fixtures.iter().position(|it| Arc::ptr_eq(&it.model, &placed.model));
            let at = known.unwrap_or_else(|| {
                fixtures.push(Fixture::new(placed.model.clone(), &is_wrecked));
                fixtures.len() - 1
            });
            fixtures[at].places.push(index);
        }
        let roles = Role::rig_all(&scene.vehicles, cache_folder)?;
        Ok(Self { scene, fixtures, roles })
    }

    /// How many nodes were wrecked.
    pub fn wreck_count(&self) -> usize {
        self.fixtures.iter().map(|fixture| fixture.wrecks.len()).sum()
    }
}

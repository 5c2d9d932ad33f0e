//! The part of opening a scene that needs no GPU, and so can run on any thread.

use std::path::Path;
use std::sync::Arc;

use crumple_content::fx::Assets;
use crumple_content::{Error, Node, Scene};
use crumple_sim::{Design, Prop, World};

use super::cast::Role;
use super::load_prop;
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

    /// The designs of the scene's vehicles.
    pub fn cast(&self) -> Vec<Arc<Design>> {
        self.roles.iter().map(|role| role.design.clone()).collect()
    }

    /// Gives a world the scene's solids, vehicles and props, with no GPU. Configure it first.
    pub fn populate(
        &mut self,
        world: &mut World,
        assets: &Assets,
        cache_folder: Option<&Path>,
    ) -> Result<(), Box<dyn std::error::Error + Send + Sync>> {
        furnish(world, &self.scene);
        Role::cast_all(&mut self.roles, world, &self.scene.name);
        for spawn in &self.scene.props {
            let known = world.props().map(Prop::design).find(|it| it.names == spawn.names).cloned();
            let load = || load_prop(&spawn.names, assets, cache_folder).map(Arc::new);
            world.place_prop(
                known.map_or_else(load, Ok)?,
                spawn.position,
                spawn.yaw,
                spawn.is_anchored,
            )?;
        }
        Ok(())
    }

    /// How many nodes were wrecked.
    pub fn wreck_count(&self) -> usize {
        self.fixtures.iter().map(|fixture| fixture.wrecks.len()).sum()
    }
}

/// Gives a world all of a scene that never moves.
pub(super) fn furnish(world: &mut World, scene: &Scene) {
    world.set_solids(&scene.solids);
    world.set_coverings(&scene.coverings);
    world.set_water(scene.water_bodies(), &scene.spacers);
}

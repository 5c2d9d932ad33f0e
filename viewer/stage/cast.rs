//! The vehicles that a scene file places.

use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

use crumple_content::rig::{BUILT_IN, Rig, RigFile};
use crumple_content::{self as content, VehicleSpawn};
use crumple_sim::{BodyId, Channel, Design, Error, Ray, World};

/// The design of a scene's vehicle is named this and the vehicle's number.
pub const CAST_PREFIX: &str = "scene:";

/// One vehicle of a scene.
#[derive(Clone)]
pub(super) struct Role {
    spawn: VehicleSpawn,
    pub design: Arc<Design>,
    /// When each of its files was last saved.
    saved: Vec<Option<SystemTime>>,
    /// Whether it has had its turn to be spawned.
    is_cast: bool,
    pub body: Option<BodyId>,
}

impl Role {
    /// Rigs each distinct model once, however many colours it comes in.
    pub fn rig_all(
        spawns: &[VehicleSpawn],
        cache: Option<&Path>,
    ) -> Result<Vec<Self>, content::Error> {
        let mut roles: Vec<Self> = Vec::new();
        for (number, spawn) in (1..).zip(spawns) {
            let relatives = || {
                roles
                    .iter()
                    .filter(|role| (&role.spawn.path, &role.spawn.rig) == (&spawn.path, &spawn.rig))
            };
            let twin = relatives().find(|role| role.spawn.model.materials == spawn.model.materials);
            let design = match (twin, relatives().next()) {
                (Some(twin), _) => twin.design.clone(),
                (None, Some(relative)) => painted(relative.design.rig().clone(), spawn, number),
                (None, None) => painted(rig(spawn, cache)?, spawn, number),
            };
            let files = design.rig().files.iter();
            let saved =
                files.map(|file| file.metadata().and_then(|it| it.modified()).ok()).collect();
            roles.push(Self { spawn: spawn.clone(), design, saved, is_cast: false, body: None });
        }
        Ok(roles)
    }

    /// Whether a reload has left this vehicle's model and start as they were, so that its body can
    /// stay.
    pub fn starts_like(&self, other: &Self) -> bool {
        let (a, b) = (&self.spawn, &other.spawn);
        (&a.path, a.position, a.yaw, &a.hits, a.dirt)
            == (&b.path, b.position, b.yaw, &b.hits, b.dirt)
    }

    /// Takes over the body of an earlier version, and its design if that is still right.
    pub fn succeed(&mut self, old: Self) {
        let (a, b) = (&self.spawn, &old.spawn);
        if (&a.rig, &a.model.materials, &self.saved) == (&b.rig, &b.model.materials, &old.saved)
            && self.design.name() == old.design.name()
        {
            self.design = old.design;
        }
        (self.body, self.is_cast) = (old.body, old.is_cast);
    }

    /// This role, played by a body that is in the world already.
    pub fn played_by(&self, body: Option<BodyId>) -> Self {
        Self { body, is_cast: true, ..self.clone() }
    }

    /// Spawns those that have yet to appear.
    pub fn cast_all(roles: &mut [Self], world: &mut World, scene: &str) {
        for (number, role) in (1..).zip(roles) {
            if let Err(error) = role.cast(world) {
                log::warn!("{scene}, vehicle {number}: {error}");
            }
        }
    }

    /// Puts the vehicle in the world with its dents and dirt, the first time that it is called.
    fn cast(&mut self, world: &mut World) -> Result<(), Error> {
        if std::mem::replace(&mut self.is_cast, true) {
            return Ok(());
        }
        let body = world.spawn(self.design.clone(), self.spawn.position, self.spawn.yaw)?;
        self.body = Some(body);
        for (channel, amount) in Channel::ALL.into_iter().zip(self.spawn.dirt) {
            if amount > 0.0 {
                world.dirt_mut(body)?.fill(channel, amount)?;
            }
        }
        for hit in &self.spawn.hits {
            world.hit(body, Ray { origin: hit.origin, direction: hit.direction }, hit.speed)?;
        }
        Ok(())
    }
}

/// Rigs the model that the scene has already loaded, unless it has a rig file.
fn rig(spawn: &VehicleSpawn, cache: Option<&Path>) -> Result<Rig, content::Error> {
    if let Some(file) = &spawn.rig {
        return Rig::open(file, cache);
    }
    let beside = spawn.path.as_deref().map(RigFile::beside);
    if let Some(file) = beside.as_ref().filter(|file| file.exists()) {
        return Rig::open(file, cache);
    }
    let name = spawn.path.as_deref().unwrap_or(BUILT_IN.as_ref());
    let rig = Rig::new(&spawn.model, &RigFile::default(), cache);
    let mut rig = rig.map_err(|error| content::Error::new(name, error))?;
    rig.files.extend(beside);
    Ok(rig)
}

/// Gives a rig the scene's changes to its materials, if it is of the scene's model.
fn painted(mut rig: Rig, spawn: &VehicleSpawn, number: u32) -> Arc<Design> {
    if rig.model.materials.iter().map(|it| &it.name).eq(spawn
        .model
        .materials
        .iter()
        .map(|it| &it.name))
    {
        rig.model.materials.clone_from(&spawn.model.materials);
    }
    Arc::new(Design::new(rig).named(format!("{CAST_PREFIX}{number}")))
}

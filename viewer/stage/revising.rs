//! Changes to the scene that is on the stage, which keep its world going.

use std::sync::Arc;

use crumple_content::rig::Rig;
use crumple_content::{Entry, Material, Stance};
use crumple_renderer::{Error, Renderer};
use crumple_sim::{Body, BodyId, Design};

use super::scenery::Scenery;
use super::{LoadedScene, Stage, loaded};

impl Stage {
    /// Takes a newer version of the scene, or on failure changes nothing. Time runs on and bodies
    /// stay, except for those of the scene's vehicles that the new version starts differently or
    /// leaves out.
    pub fn revise(&mut self, renderer: &mut Renderer, loaded: LoadedScene) -> Result<(), Error> {
        let LoadedScene { scene, fixtures, mut roles } = loaded;
        let uploaded = roles
            .iter()
            .try_for_each(|role| self.garage.add(renderer, None, &role.design))
            .and_then(|()| Scenery::upload(renderer, fixtures));
        let scenery = uploaded.inspect_err(|_| self.drop_unused_designs(renderer))?;
        std::mem::replace(&mut self.scenery, scenery).release(renderer);

        for role in &mut roles {
            if let Some(same) = self.roles.iter().position(|old| old.starts_like(role)) {
                role.succeed(self.roles.remove(same));
            }
            if let Some(body) = role.body.and_then(|id| self.world.body(id).ok())
                && !Arc::ptr_eq(body.design(), &role.design)
            {
                // A server's bodies are not ours to change.
                self.world.refit(body.id(), role.design.clone()).ok();
            }
        }
        for body in std::mem::replace(&mut self.roles, roles).iter().filter_map(|old| old.body) {
            // The user may have removed it already.
            self.world.remove(body).ok();
        }
        self.drop_unused_designs(renderer);

        if scene.camera != self.scene.camera && scene.director.is_none() {
            self.camera = None;
        }
        self.scene = scene;
        self.furnish();
        Ok(())
    }

    /// Like [`revise`](Self::revise), for a version that was written from the stage as it is.
    /// `vehicles` and `props` are the bodies that its tables stand for, and they stay as they are.
    pub fn revise_as_saved(
        &mut self,
        renderer: &mut Renderer,
        loaded: LoadedScene,
        [vehicles, props]: [Vec<Option<BodyId>>; 2],
    ) -> Result<(), Error> {
        let roles = loaded.roles.iter().zip(vehicles).map(|(role, body)| role.played_by(body));
        let old = std::mem::replace(&mut self.roles, roles.collect());
        let (placed, camera) = ((loaded.scene.props.clone(), props), self.camera);
        self.revise(renderer, loaded).inspect_err(|_| self.roles = old)?;
        (self.yard.placed, self.camera) = (placed, camera);
        Ok(())
    }

    /// Moves a piece of scenery, with all that collides with it.
    pub fn move_scenery(&mut self, entry: Entry, stance: Stance) {
        self.scene.move_entry(entry, stance);
        self.furnish();
    }

    /// The designs of all the vehicles, the scene's and those that were added.
    pub fn vehicle_designs(&self) -> impl Iterator<Item = &Arc<Design>> {
        self.garage.0.iter().map(|bay| &bay.design)
    }

    /// Gives another rig of the same model to every body of a design. They look as they did.
    pub fn rerig(
        &mut self,
        renderer: &mut Renderer,
        old: &Arc<Design>,
        mut rig: Rig,
    ) -> Result<(), Box<dyn std::error::Error + Send + Sync>> {
        let bay = self.garage.bay(old).ok_or("the design is not on the stage")?;
        let (source, worn, variant) =
            (bay.source.clone(), bay.gpu.materials.clone(), bay.gpu.variant);
        rig.model
            .materials
            .iter_mut()
            .zip(&bay.gpu.saved_materials)
            .for_each(|(new, old)| new.clone_from(old));
        rig.files.clone_from(&old.rig().files);
        let new = Arc::new(Design::new(rig).named(old.name()));
        self.garage.add(renderer, source.as_deref(), &new)?;
        self.garage.0.last_mut().expect("it was just added").gpu.edit(renderer, |gpu| {
            gpu.variant = variant.filter(|&index| index < gpu.variants.len());
            for (new, old) in gpu.materials.iter_mut().zip(worn) {
                *new = Material { is_pane: new.is_pane, ..old };
            }
        });
        for role in self.roles.iter_mut().filter(|role| Arc::ptr_eq(&role.design, old)) {
            role.design = new.clone();
        }
        self.refit(renderer, old, &new).map_err(Into::into)
    }

    /// Gives a design that is on the stage to every body of another.
    pub fn refit(
        &mut self,
        renderer: &mut Renderer,
        old: &Arc<Design>,
        new: &Arc<Design>,
    ) -> Result<(), crumple_sim::Error> {
        let bodies = self.world.bodies().filter(|body| Arc::ptr_eq(body.design(), old));
        let ids: Vec<_> = bodies.map(Body::id).collect();
        let outcome = ids.into_iter().try_for_each(|id| self.world.refit(id, new.clone()));
        self.drop_unused_designs(renderer);
        outcome
    }

    fn furnish(&mut self) {
        loaded::furnish(&mut self.world, &self.scene);
        self.effects.forget_scenery();
    }
}

//! The designs of breakable props on the GPU, and the props that a scene places.

use std::path::Path;
use std::sync::Arc;

use crumple_content::fracture::Profile;
use crumple_content::fx::{Appearance, Assets};
use crumple_content::{self as content, PropSpawn, builtin, load_model};
use crumple_renderer::{Error, Instance, ModelId, Renderer};
use crumple_sim::{BodyId, PropDesign, World};

use super::Stage;
use super::description::Description;
use super::gpu_model::GpuModel;

/// Reads a model, built in or not, and a profile, and fractures the one by the other.
pub fn load_prop(
    names: &[String; 2],
    assets: &Assets,
    cache_folder: Option<&Path>,
) -> Result<PropDesign, content::Error> {
    let [file, profile] = names;
    let profile = Profile::open(profile, assets)?;
    let model = builtin::prop(file).map_or_else(|| load_model(file.as_ref(), cache_folder), Ok)?;
    PropDesign::new(names.clone(), &model, profile, cache_folder)
}

#[derive(Default)]
pub(super) struct Yard {
    /// The first assembly of each is the whole prop, and the others are its fragments.
    pub designs: Vec<(Arc<PropDesign>, GpuModel)>,
    /// What the scene asked for when its props were placed, and their ids.
    pub placed: (Vec<PropSpawn>, Vec<Option<BodyId>>),
}

impl Yard {
    pub fn gpu_model(&self, design: &Arc<PropDesign>) -> Option<&GpuModel> {
        self.designs.iter().find(|(it, _)| Arc::ptr_eq(it, design)).map(|(_, gpu)| gpu)
    }

    pub fn model_of(&self, appearance: &Arc<Appearance>) -> Option<ModelId> {
        let has_it = |design: &PropDesign| {
            design.fractured().appearance.as_ref().is_some_and(|it| Arc::ptr_eq(it, appearance))
        };
        self.designs.iter().find(|(design, _)| has_it(design)).map(|(_, gpu)| gpu.id)
    }

    pub fn retain(&mut self, renderer: &mut Renderer, is_used: impl Fn(&Arc<PropDesign>) -> bool) {
        self.designs
            .extract_if(.., |(design, _)| !is_used(design))
            .for_each(|(_, gpu)| renderer.remove_model(gpu.id));
    }

    pub fn describe(&self, world: &World, blend: f32, description: &mut Description) {
        for prop in world.props() {
            let Some(gpu) = self.gpu_model(prop.design()) else { continue };
            description.instances.extend(world.prop_placements(prop, blend).map(
                |(fragment, world_from_local)| Instance {
                    assembly: gpu.assemblies[fragment.map_or(0, |it| it + 1)],
                    world_from_local,
                    attachment: None,
                    figure: None,
                },
            ));
        }
    }
}

impl Stage {
    /// Uploads a prop's design, so that its props are drawn.
    pub fn add_prop_design(
        &mut self,
        renderer: &mut Renderer,
        design: impl Into<Arc<PropDesign>>,
    ) -> Result<Arc<PropDesign>, Error> {
        let design = design.into();
        if self.prop_designs().any(|added| Arc::ptr_eq(added, &design)) {
            return Ok(design);
        }
        let fractured = design.fractured();
        let assemblies =
            [&fractured.whole].into_iter().chain(&fractured.fragments).map(|it| &it.assembly);
        let mut gpu = GpuModel::upload(renderer, &fractured.model, assemblies)?;
        dress(renderer, &mut gpu, &design, &self.scene.props);
        self.yard.designs.push((design.clone(), gpu));
        Ok(design)
    }

    /// Each added design, oldest first.
    pub fn prop_designs(&self) -> impl Iterator<Item = &Arc<PropDesign>> {
        self.yard.designs.iter().map(|(design, _)| design)
    }

    /// The design of a model and a profile, which is loaded unless it has been added.
    pub fn prop_design(
        &mut self,
        renderer: &mut Renderer,
        names: &[String; 2],
        cache_folder: Option<&Path>,
    ) -> Result<Arc<PropDesign>, Box<dyn std::error::Error + Send + Sync>> {
        if let Some(design) = self.prop_designs().filter(|design| design.names == *names).last() {
            return Ok(design.clone());
        }
        let design = load_prop(names, &self.effects.assets, cache_folder)?;
        Ok(self.add_prop_design(renderer, design)?)
    }

    /// Places the scene's props, unless they have been. Their profiles are looked for where
    /// [effects](Self::effects) are.
    pub fn place_props(&mut self, renderer: &mut Renderer, cache_folder: Option<&Path>) {
        for (design, gpu) in &mut self.yard.designs {
            dress(renderer, gpu, design, &self.scene.props);
        }
        if self.yard.placed.0 == self.scene.props {
            return;
        }
        let (_, old) =
            std::mem::replace(&mut self.yard.placed, (self.scene.props.clone(), Vec::new()));
        // The user may have removed some already.
        old.into_iter().flatten().for_each(|id| _ = self.world.remove(id));
        for (number, PropSpawn { names, position, yaw, is_anchored, .. }) in
            (1..).zip(self.scene.props.clone())
        {
            let design = self.prop_design(renderer, &names, cache_folder);
            let place = |design| Ok(self.world.place_prop(design, position, yaw, is_anchored)?);
            let warn = |error: &_| log::error!("{}, prop {number}: {error}", self.scene.name);
            self.yard.placed.1.push(design.and_then(place).inspect_err(warn).ok());
        }
        self.drop_unused_designs(renderer);
    }
}

/// Gives a design the materials that a scene gives any prop of it.
fn dress(renderer: &mut Renderer, gpu: &mut GpuModel, design: &PropDesign, props: &[PropSpawn]) {
    gpu.edit(renderer, |gpu| {
        gpu.materials.clone_from(&design.fractured().model.materials);
        for spawn in props.iter().filter(|spawn| spawn.names == design.names) {
            gpu.materials
                .iter_mut()
                .zip(&spawn.materials)
                .for_each(|(old, new)| old.clone_from(new));
        }
        gpu.saved_materials.clone_from(&gpu.materials);
    });
}

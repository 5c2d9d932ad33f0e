//! Live changes to the materials on the stage.

use std::sync::Arc;

use crumple_content::Material;
use crumple_renderer::Renderer;
use crumple_sim::Design;

use super::Stage;
use super::gpu_model::GpuModel;

impl Stage {
    /// Every material, as it is drawn now.
    pub fn materials(&self) -> impl Iterator<Item = &Material> {
        self.gpu_models().flat_map(|gpu| &gpu.materials)
    }

    /// The materials of a design, as they are drawn now.
    pub fn materials_of<'a>(&'a self, design: &'a Arc<Design>) -> &'a [Material] {
        self.garage.bay(design).map_or(&design.rig().model.materials, |bay| &bay.gpu.materials)
    }

    /// Lets `edit` change any of the materials.
    pub fn edit_materials(&mut self, renderer: &mut Renderer, mut edit: impl FnMut(&mut Material)) {
        self.edit_models(renderer, |gpu| gpu.materials.iter_mut().for_each(&mut edit));
    }

    /// The name of each variant of each model.
    pub fn variants(&self) -> impl Iterator<Item = &str> {
        self.gpu_models().flat_map(|gpu| &gpu.variants).map(|variant| variant.name.as_str())
    }

    /// Dresses every model that has a variant of this name, in any case.
    pub fn wear_variant(&mut self, renderer: &mut Renderer, name: &str) {
        self.edit_models(renderer, |gpu| {
            if let Some(variant) = gpu.variants.iter().find(|it| it.name.eq_ignore_ascii_case(name))
            {
                variant.apply(&mut gpu.materials);
            }
        });
    }

    fn gpu_models(&self) -> impl Iterator<Item = &GpuModel> {
        self.scenery
            .0
            .iter()
            .map(|(_, gpu)| gpu)
            .chain(self.garage.0.iter().map(|bay| &bay.gpu))
            .chain(self.yard.designs.iter().map(|(_, gpu)| gpu))
    }

    fn edit_models(&mut self, renderer: &mut Renderer, mut edit: impl FnMut(&mut GpuModel)) {
        let scenery = self.scenery.0.iter_mut().map(|(_, gpu)| gpu);
        for gpu in scenery
            .chain(self.garage.0.iter_mut().map(|bay| &mut bay.gpu))
            .chain(self.yard.designs.iter_mut().map(|(_, gpu)| gpu))
        {
            let before = gpu.materials.clone();
            edit(gpu);
            for (index, material) in gpu.materials.iter().enumerate() {
                if *material != before[index] {
                    renderer.set_material(gpu.id, index, material);
                }
            }
        }
    }
}

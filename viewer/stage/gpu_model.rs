//! A model's handles on the GPU.

use crumple_content::{Assembly, Material, Model, Variant};
use crumple_renderer::{AssemblyId, Error, ModelId, Renderer};

/// An uploaded model.
pub(super) struct GpuModel {
    pub id: ModelId,
    /// In the order that they were given.
    pub assemblies: Vec<AssemblyId>,
    /// As they are drawn now, live edits included.
    pub materials: Vec<Material>,
    /// As their files have them.
    pub saved_materials: Vec<Material>,
    pub variants: Vec<Variant>,
}

impl GpuModel {
    pub fn upload<'a>(
        renderer: &mut Renderer,
        model: &Model,
        assemblies: impl IntoIterator<Item = &'a Assembly>,
    ) -> Result<Self, Error> {
        let id = renderer.add_model(model)?;
        let assemblies = assemblies.into_iter().map(|it| renderer.add_assembly(id, it)).collect();
        Ok(Self {
            id,
            assemblies,
            materials: model.materials.clone(),
            saved_materials: model.materials.clone(),
            variants: model.variants.clone(),
        })
    }

    /// Lets `edit` change the materials, and sends those that it did to the GPU.
    pub fn edit(&mut self, renderer: &mut Renderer, edit: impl FnOnce(&mut Self)) {
        let before = self.materials.clone();
        edit(self);
        for (index, material) in self.materials.iter().enumerate() {
            if *material != before[index] {
                renderer.set_material(self.id, index, material);
            }
        }
    }
}

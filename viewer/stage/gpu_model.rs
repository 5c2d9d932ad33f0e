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
    /// The one that has been put on since the model was loaded.
    pub variant: Option<usize>,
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
            variant: None,
        })
    }

    /// Puts on the variant of this name, in any case, if there is one.
    pub fn wear(&mut self, name: &str) {
        if let Some(index) = self.variants.iter().position(|it| it.name.eq_ignore_ascii_case(name))
        {
            self.variants[index].apply(&mut self.materials);
            self.variant = Some(index);
        }
    }

    /// What its files have for a material, in the variant that it wears.
    pub fn saved(&self, index: usize) -> &Material {
        let mut swaps = self.variant.iter().flat_map(|&it| &self.variants[it].swaps);
        &self.saved_materials[swaps.find(|swap| swap.0 == index).map_or(index, |swap| swap.1)]
    }

    /// Whether anything is drawn with a material, which variants may only copy from.
    pub fn is_drawn(&self, index: usize) -> bool {
        self.variants.iter().flat_map(|it| &it.swaps).all(|swap| swap.1 != index)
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

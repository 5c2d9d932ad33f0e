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
            variants: model.variants.clone(),
        })
    }
}

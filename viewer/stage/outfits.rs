//! Live changes to the materials on the stage.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

use crumple_content::{Entry, Material};
use crumple_renderer::Renderer;
use crumple_sim::Design;

use super::gpu_model::GpuModel;
use super::{Object, Stage};

/// One material of an object.
#[derive(Clone, Copy)]
pub struct Worn<'a> {
    /// As it is drawn.
    pub now: &'a Material,
    /// As its files have it.
    pub saved: &'a Material,
}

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

    /// Those of an object's materials that a scene file can change.
    pub fn outfit(&self, object: Object) -> impl Iterator<Item = Worn<'_>> {
        self.wardrobe(object).into_iter().flat_map(|(gpu, own)| {
            let drawn = own.filter(|&index| gpu.is_drawn(index));
            drawn.map(|index| Worn { now: &gpu.materials[index], saved: gpu.saved(index) })
        })
    }

    /// Lets `edit` change each material of an [outfit](Self::outfit).
    pub fn edit_outfit(
        &mut self,
        renderer: &mut Renderer,
        object: Object,
        edit: impl FnMut(&mut Material),
    ) {
        self.edit_wardrobe(renderer, object, |gpu, own| {
            gpu.materials[own].iter_mut().for_each(edit)
        });
    }

    /// Each model that has been edited or given a variant: the first object that it draws, and
    /// all of its materials.
    pub fn restyled_models(&self) -> Vec<(Object, Vec<Worn<'_>>)> {
        let is_restyled =
            |gpu: &&GpuModel| gpu.variant.is_some() || gpu.materials != gpu.saved_materials;
        let mut left: HashSet<_> = self.gpu_models().filter(is_restyled).map(|it| it.id).collect();
        let first_of_its_model = |object| {
            let (gpu, _) = (!left.is_empty()).then(|| self.wardrobe(object))??;
            let all = gpu.materials.iter().enumerate();
            let worn = all.map(|(index, now)| Worn { now, saved: gpu.saved(index) });
            left.remove(&gpu.id).then(|| (object, worn.collect()))
        };
        self.objects().into_iter().filter_map(first_of_its_model).collect()
    }

    /// Lets `edit` change all the materials of the model that draws an object.
    pub fn edit_model_of(
        &mut self,
        renderer: &mut Renderer,
        object: Object,
        edit: impl FnOnce(&mut [Material]),
    ) {
        self.edit_wardrobe(renderer, object, |gpu, _| edit(&mut gpu.materials));
    }

    /// Makes every material what its files say, in the variant that they say.
    pub fn revert_materials(&mut self, renderer: &mut Renderer) {
        self.edit_models(renderer, |gpu| {
            gpu.materials.clone_from(&gpu.saved_materials);
            gpu.variant = None;
        });
    }

    /// The variants that a scene file can give an object, and the one put on since it was loaded.
    pub fn variants_of(&self, object: Object) -> (Vec<&str>, Option<&str>) {
        let is_prop = matches!(object, Object::Body(id) if self.world.prop(id).is_ok());
        let Some((gpu, _)) = self.wardrobe(object).filter(|_| !is_prop) else {
            return Default::default();
        };
        let names: Vec<_> = gpu.variants.iter().map(|it| it.name.as_str()).collect();
        let worn = gpu.variant.map(|index| names[index]);
        (names, worn)
    }

    /// Like [`wear_variant`](Self::wear_variant), for one object and those that look the same.
    pub fn dress_in(&mut self, renderer: &mut Renderer, object: Object, variant: &str) {
        self.edit_wardrobe(renderer, object, |gpu, _| gpu.wear(variant));
    }

    /// Whether two objects look the same, and so are drawn with the very same materials.
    pub fn share_outfit(&self, objects: [Object; 2]) -> bool {
        let [a, b] = objects.map(|it| self.wardrobe(it).map(|(gpu, own)| (gpu.id, own)));
        a == b
    }

    /// The name of each variant of each model.
    pub fn variants(&self) -> impl Iterator<Item = &str> {
        self.gpu_models().flat_map(|gpu| &gpu.variants).map(|variant| variant.name.as_str())
    }

    /// Dresses every model that has a variant of this name, in any case.
    pub fn wear_variant(&mut self, renderer: &mut Renderer, name: &str) {
        self.edit_models(renderer, |gpu| gpu.wear(name));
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
        self.gpu_models_mut().for_each(|gpu| gpu.edit(renderer, &mut edit));
    }

    fn gpu_models_mut(&mut self) -> impl Iterator<Item = &mut GpuModel> {
        let scenery = self.scenery.0.iter_mut().map(|(_, gpu)| gpu);
        let bodies = self.garage.0.iter_mut().map(|bay| &mut bay.gpu);
        let props = self.yard.designs.iter_mut().map(|(_, gpu)| gpu);
        scenery.chain(bodies).chain(props)
    }

    fn edit_wardrobe(
        &mut self,
        renderer: &mut Renderer,
        object: Object,
        edit: impl FnOnce(&mut GpuModel, Range<usize>),
    ) {
        if let Some((id, own)) = self.wardrobe(object).map(|(gpu, own)| (gpu.id, own))
            && let Some(gpu) = self.gpu_models_mut().find(|gpu| gpu.id == id)
        {
            gpu.edit(renderer, |gpu| edit(gpu, own));
        }
    }

    /// The model that draws an object, and those of its materials that a scene file can change.
    fn wardrobe(&self, object: Object) -> Option<(&GpuModel, Range<usize>)> {
        let gpu = match object {
            Object::Body(id) => match self.world.prop(id) {
                Ok(prop) => self.yard.gpu_model(prop.design())?,
                Err(_) => &self.garage.bay(self.world.body(id).ok()?.design())?.gpu,
            },
            Object::Scenery(entry) => &self.scenery.fixture(self.places(entry).next()?)?.1,
        };
        let own = match object {
            Object::Scenery(Entry::Ground) => 0..1,
            Object::Scenery(Entry::Pool(index)) => {
                self.scene.basins.get(index).map(|it| it.material..it.material + 1)?
            }
            // The last is that of its broken faces, which its profile gives.
            Object::Body(id) if self.world.prop(id).is_ok() => {
                0..gpu.materials.len().saturating_sub(1)
            }
            _ => 0..gpu.materials.len(),
        };
        Some((gpu, own))
    }
}

//! Loads a scene's models, and dresses them in its variants and changes to materials.

use std::collections::HashMap;
use std::sync::Arc;

use toml::Spanned;

use super::file::Overrides;
use super::materials::{Changes, changes_type};
use super::reader::Reader;
use crate::model::find;
use crate::{Error, Material, Model, builtin, gltf};

/// A variant's name, and changes to materials.
type Outfit = (Option<Spanned<String>>, Overrides);

/// What has been loaded so far, so that placements which look the same share one copy.
#[derive(Default)]
pub(super) struct Wardrobe {
    /// By file, and by whether all its UVs were kept.
    loaded: HashMap<(String, bool), Arc<Model>>,
    dressed: HashMap<String, Vec<(Outfit, Arc<Model>)>>,
}

impl Reader<'_> {
    pub(super) fn dressed_model(
        &mut self,
        file: &Spanned<String>,
        variant: Option<&Spanned<String>>,
        overrides: &Overrides,
    ) -> Result<Arc<Model>, Error> {
        let outfit = (variant.cloned(), overrides.clone());
        let mut known = self.wardrobe.dressed.get(file.get_ref()).into_iter().flatten();
        if let Some((_, model)) = known.find(|(other, _)| *other == outfit) {
            return Ok(model.clone());
        }
        let mut model = self.model(file, overrides.values().any(changes_type))?;
        if let Some(name) = variant {
            let index = model.find_variant(name.get_ref()).map_err(|why| self.error(name, why))?;
            let Model { variants, materials, .. } = Arc::make_mut(&mut model);
            variants[index].apply(materials);
        }
        let mut ordered: Vec<_> = overrides.iter().collect();
        ordered.sort_by_key(|(name, _)| name.get_ref() != Material::EVERY);
        for (name, changes) in ordered {
            self.dress(&mut Arc::make_mut(&mut model).materials, name, changes)?;
        }
        self.wardrobe
            .dressed
            .entry(file.get_ref().clone())
            .or_default()
            .push((outfit, model.clone()));
        Ok(model)
    }

    fn model(&mut self, file: &Spanned<String>, keeps_uvs: bool) -> Result<Arc<Model>, Error> {
        let key = (file.get_ref().clone(), keeps_uvs);
        if !self.wardrobe.loaded.contains_key(&key) {
            let load = || gltf::load(&self.resolve(&key.0), self.cache_folder, keeps_uvs);
            let model = builtin::model(&key.0)
                .map_or_else(load, Ok)
                .map_err(|error| self.error_in(file, error))?;
            self.files.extend(model.files.iter().cloned());
            self.wardrobe.loaded.insert(key.clone(), Arc::new(model));
        }
        Ok(self.wardrobe.loaded[&key].clone())
    }

    fn dress(
        &mut self,
        materials: &mut [Material],
        name: &Spanned<String>,
        changes: &Changes,
    ) -> Result<(), Error> {
        if name.get_ref() != Material::EVERY {
            let names = materials.iter().map(|it| it.name.as_str());
            find("material", name.get_ref(), names).map_err(|why| self.error(name, why))?;
        }
        // Materials that all get a new master share one copy of its images.
        let mut new_master = None;
        for material in materials.iter_mut().filter(|it| it.answers_to(name.get_ref())) {
            match new_master.clone().filter(|_| material.stylized.is_none()) {
                Some((master, parameters)) => material.set_master(master, parameters),
                None => {
                    let had_none = material.stylized.is_none();
                    self.set_parameters(material, changes)?;
                    new_master = new_master.or(material.stylized.clone().filter(|_| had_none));
                }
            }
        }
        Ok(())
    }
}

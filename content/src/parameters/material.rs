//! Listing and setting the parameters of a material of any type.

use std::path::Path;

use super::slot::Refusal;
use super::{Field, Kind, Parameter, Slot, Value, is_same_name};
use crate::{Error, Material};

/// The types that [`Material::set_type`] knows.
const TYPES: [&str; 2] = ["pbr", "water"];

impl Material {
    /// The parameters of this material's type.
    pub fn parameters(&self) -> Vec<Parameter> {
        self.clone().fields().iter().map(Field::describe).collect()
    }

    /// One parameter. Names ignore case, spaces and underscores.
    pub fn parameter(&self, name: &str) -> Result<Parameter, String> {
        Ok(self.clone().find(name)?.describe())
    }

    /// Sets a parameter, or changes nothing. `source` is the file that asks for it: an error
    /// names that, and a texture is looked for beside it.
    pub fn set_parameter(&mut self, name: &str, value: &Value, source: &Path) -> Result<(), Error> {
        let mut field = self.find(name).map_err(|message| Error::new(source, message))?;
        let outcome = field.slot.set(value, &field.range, crate::files::folder_of(source));
        outcome.map_err(|refusal| match refusal {
            Refusal::Takes(values) => Error::new(source, format!("{} takes {values}", field.name)),
            Refusal::File(cause) => Error {
                related: vec![cause.path.clone()],
                ..Error::new(source, format!("{}: {cause}", field.name))
            },
        })
    }

    /// Makes it `pbr` or `water`. One that has the type already keeps its parameters.
    pub fn set_type(&mut self, name: &str) -> Result<(), String> {
        match TYPES.into_iter().find(|known| is_same_name(known, name)) {
            Some("water") => self.water = Some(self.water.take().unwrap_or_default()),
            Some(_) => self.water = None,
            None => {
                return Err(format!("there is no type {name:.80}; there are {}", TYPES.join(", ")));
            }
        }
        Ok(())
    }

    /// The files of the textures that its parameters name.
    pub(crate) fn texture_files(&mut self) -> Vec<std::path::PathBuf> {
        let file = |field: Field| match field.slot {
            Slot::Texture(texture) => texture.file().map(Path::to_owned),
            _ => None,
        };
        self.fields().into_iter().filter_map(file).collect()
    }

    fn find(&mut self, name: &str) -> Result<Field<'_>, String> {
        let mut fields = self.fields();
        let names: Vec<_> = fields.iter().map(|field| field.name).collect();
        match names.iter().position(|known| is_same_name(known, name)) {
            Some(index) => Ok(fields.swap_remove(index)),
            None => {
                Err(format!("there is no parameter {name:.80}; there are {}", names.join(", ")))
            }
        }
    }

    fn fields(&mut self) -> Vec<Field<'_>> {
        if let Some(water) = &mut self.water {
            return water.fields();
        }
        let (color, alpha) = self.base_color.split_at_mut(3);
        // These reach shaders through a struct of their own, with the glTF textures' transforms.
        let field = |name, slot, range, help| Field { name, member: "", help, range, slot };
        let (share, slope) = (|| 0.0..=1.0, || -10.0..=10.0);
        vec![
            field("BaseColor", Slot::Numbers(color), share(), "The linear colour."),
            field("Alpha", Slot::Numbers(alpha), share(), "Coverage, if it blends or masks."),
            field("Metallic", self.metallic.slot(), share(), "0 is a dielectric, 1 a metal."),
            field("Roughness", self.roughness.slot(), share(), "Perceptual roughness."),
            field("Emissive", self.emissive.slot(), 0.0..=1000.0, "The light that it gives off."),
            field("NormalScale", self.normal_scale.slot(), slope(), "Scales the normal map."),
            field(
                "OcclusionStrength",
                self.occlusion_strength.slot(),
                share(),
                "How much of the occlusion map applies.",
            ),
            field("Clearcoat", self.clearcoat.slot(), share(), "The strength of the coat."),
            field(
                "ClearcoatRoughness",
                self.clearcoat_roughness.slot(),
                share(),
                "The coat's roughness.",
            ),
            field(
                "ClearcoatNormalScale",
                self.clearcoat_normal_scale.slot(),
                slope(),
                "Scales the coat's normal map.",
            ),
            field("Transmission", self.transmission.slot(), share(), "The light that passes."),
            field("Ior", self.ior.slot(), 1.0..=4.0, "The index of refraction."),
            field("Thickness", self.thickness.slot(), 0.0..=1000.0, "0 bends no light."),
            field(
                "Surface",
                Slot::Shader(&mut self.surface_function),
                share(),
                "A GLSL file that has the last word on the surface.",
            ),
        ]
    }
}

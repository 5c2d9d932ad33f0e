//! Listing and setting the parameters of a material of any type.

use std::path::Path;

use super::slot::Refusal;
use super::{Field, Kind, Parameter, Slot, Value, is_same_name};
use crate::{Error, Master, Material};

/// The types besides the masters.
const TYPES: [&str; 2] = ["pbr", "water"];

impl Material {
    /// In place of a name: every material but water and those that are see-through.
    pub const EVERY: &str = "*";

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

    /// Makes it `pbr`, `water`, or a master: `character`, `weapon` or `base`. It keeps the
    /// parameters that the two types share.
    pub fn set_type(&mut self, name: &str) -> Result<(), String> {
        match TYPES.into_iter().find(|known| is_same_name(known, name)) {
            Some("water") => {
                (self.water, self.stylized) = (Some(self.water.take().unwrap_or_default()), None)
            }
            Some(_) => (self.water, self.stylized) = (None, None),
            None => {
                let master = Master::named(name).ok_or_else(|| {
                    format!("there is no type {name:.80}; there are {}", Self::types().join(", "))
                })?;
                let parameters = self.stylized.take().map(|(_, kept)| kept).unwrap_or_default();
                self.set_master(master, parameters);
            }
        }
        Ok(())
    }

    /// The names that [`Self::set_type`] takes.
    pub fn types() -> Vec<&'static str> {
        [&TYPES[..], &Master::ALL.map(Master::name)].concat()
    }

    /// What [`Self::set_type`] calls its type.
    pub fn type_name(&self) -> &'static str {
        self.stylized.as_ref().map_or(TYPES[usize::from(self.water.is_some())], |it| it.0.name())
    }

    /// Whether it has this name, in any case, or is among [`Self::EVERY`].
    pub fn answers_to(&self, name: &str) -> bool {
        match name {
            Self::EVERY => !self.is_see_through() && self.water.is_none(),
            _ => self.name.eq_ignore_ascii_case(name),
        }
    }

    /// The files of the textures that its parameters name.
    pub(crate) fn texture_files(&mut self) -> Vec<std::path::PathBuf> {
        let file = |field: Field| match field.slot {
            Slot::File(loaded) => loaded.file().map(Path::to_owned),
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
        if let Some((master, parameters)) = &mut self.stylized {
            return parameters.fields().into_iter().filter(|it| master.has(it.name)).collect();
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
            field("Specular", self.specular.slot(), 0.0..=25.0, "Scales a non-metal's reflection."),
            field("Thickness", self.thickness.slot(), 0.0..=1000.0, "0 bends no light."),
            field(
                "AttenuationColor",
                self.attenuation_color.slot(),
                share(),
                "The light left after AttenuationDistance inside.",
            ),
            field(
                "AttenuationDistance",
                self.attenuation_distance.slot(),
                0.001..=1000.0,
                "In metres.",
            ),
            field("Iridescence", self.iridescence.slot(), share(), "The strength of a thin film."),
            field("IridescenceIor", self.iridescence_ior.slot(), 1.0..=4.0, "The film's index."),
            field(
                "IridescenceThickness",
                self.iridescence_thickness.slot(),
                0.0..=10_000.0,
                "The film's nanometres where its map is 0 and 1.",
            ),
            field(
                "Surface",
                Slot::Shader(&mut self.surface_function),
                share(),
                "A GLSL file that has the last word on the surface.",
            ),
        ]
    }
}

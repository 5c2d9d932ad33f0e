//! A material's numbers by name, for scene files and consoles.

use std::ops::RangeInclusive;
use std::slice::from_mut;

use crate::Material;

/// A name, the numbers that it stands for, and the range of each.
type Parameter<'a> = (&'static str, &'a mut [f32], RangeInclusive<f32>);

impl Material {
    /// The name and value of each parameter. Water has its own set.
    pub fn parameters(&self) -> Vec<(&'static str, Vec<f32>)> {
        let mut copy = self.clone();
        copy.declared().into_iter().map(|(name, values, _)| (name, values.to_vec())).collect()
    }

    /// One parameter's value. Names ignore case and underscores.
    pub fn parameter(&self, name: &str) -> Result<Vec<f32>, String> {
        Ok(self.clone().find(name)?.1.to_vec())
    }

    /// Sets a parameter, or says why not. Names ignore case and underscores.
    pub fn set_parameter(&mut self, name: &str, new_values: &[f32]) -> Result<(), String> {
        let (name, values, range) = self.find(name)?;
        if new_values.len() != values.len() || new_values.iter().any(|it| !range.contains(it)) {
            let count = ["a number", "two numbers", "three numbers"][values.len() - 1];
            return Err(format!("{name} takes {count} from {} to {}", range.start(), range.end()));
        }
        values.copy_from_slice(new_values);
        Ok(())
    }

    fn find(&mut self, name: &str) -> Result<Parameter<'_>, String> {
        let (mut declared, wanted) = (self.declared(), name.replace('_', ""));
        let names: Vec<_> = declared.iter().map(|parameter| parameter.0).collect();
        match names.iter().position(|known| known.eq_ignore_ascii_case(&wanted)) {
            Some(index) => Ok(declared.swap_remove(index)),
            None => Err(format!("there is no parameter {name}; there are {}", names.join(", "))),
        }
    }

    fn declared(&mut self) -> Vec<Parameter<'_>> {
        if let Some(water) = &mut self.water {
            return vec![
                ("DeepColor", &mut water.deep_color, 0.0..=1.0),
                ("Transmittance", &mut water.transmittance, 0.001..=1.0),
                ("Wavelength", from_mut(&mut water.wavelength), 0.05..=100.0),
                ("Ripple", from_mut(&mut water.ripple), 0.0..=1.0),
                ("Wind", &mut water.wind, -50.0..=50.0),
            ];
        }
        let (color, alpha) = self.base_color.split_at_mut(3);
        vec![
            ("BaseColor", color, 0.0..=1.0),
            ("Alpha", alpha, 0.0..=1.0),
            ("Metallic", from_mut(&mut self.metallic), 0.0..=1.0),
            ("Roughness", from_mut(&mut self.roughness), 0.0..=1.0),
            ("Emissive", &mut self.emissive, 0.0..=1000.0),
            ("NormalScale", from_mut(&mut self.normal_scale), -10.0..=10.0),
            ("OcclusionStrength", from_mut(&mut self.occlusion_strength), 0.0..=1.0),
            ("Clearcoat", from_mut(&mut self.clearcoat), 0.0..=1.0),
            ("ClearcoatRoughness", from_mut(&mut self.clearcoat_roughness), 0.0..=1.0),
            ("ClearcoatNormalScale", from_mut(&mut self.clearcoat_normal_scale), -10.0..=10.0),
            ("Transmission", from_mut(&mut self.transmission), 0.0..=1.0),
            ("Ior", from_mut(&mut self.ior), 1.0..=4.0),
            ("Thickness", from_mut(&mut self.thickness), 0.0..=1000.0),
        ]
    }
}

//! The three stylized master materials.

mod gradients;
mod panorama;
mod parameters;

pub use gradients::{Gradient, Gradients, Stop};
pub use panorama::SpecPanorama;
pub use parameters::Stylized;

use crate::parameters::is_same_name;
use crate::{AlphaMode, Material};

/// Which responses a stylized material has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Master {
    /// Gradient diffuse, skin, a rim, and brightening with distance.
    Character,
    /// Two colours with a soft edge between them.
    Weapon,
    /// Gradient diffuse alone.
    Base,
}

impl Master {
    pub(crate) const ALL: [Self; 3] = [Self::Character, Self::Weapon, Self::Base];

    pub(crate) fn name(self) -> &'static str {
        ["character", "weapon", "base"][self as usize]
    }

    /// By its own name or by Unreal's, such as `M_FortWeapon`.
    pub(crate) fn named(name: &str) -> Option<Self> {
        let is_named =
            |own: &str| is_same_name(own, name) || is_same_name(&format!("M_Fort{own}"), name);
        Self::ALL.into_iter().find(|master| is_named(master.name()))
    }

    /// Whether one of the parameters of [`Stylized`] does anything in this master.
    pub fn has(self, parameter: &str) -> bool {
        let mentions = |words: &[&str]| words.iter().any(|word| parameter.contains(word));
        match parameter {
            "ShadowEdge" | "LightEdge" | "ShadowColor" | "LightColor" => self == Self::Weapon,
            "Atlas" | "DiffuseRow" => self != Self::Weapon,
            _ => self == Self::Character || !mentions(&["Rim", "Enemy", "Skin", "Underglow"]),
        }
    }
}

impl Material {
    /// Shades the material with a master. It keeps its colour, its textures and any holes, but is
    /// no longer see-through.
    pub fn set_master(&mut self, master: Master, parameters: Box<Stylized>) {
        if self.alpha_mode == AlphaMode::Blend {
            self.alpha_mode = AlphaMode::Mask(0.5);
        }
        (self.transmission, self.water) = (0.0, None);
        self.stylized = Some((master, parameters));
    }
}

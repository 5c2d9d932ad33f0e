//! Plain materials that the built-in models start from.

use crate::Material;

/// A non-metal of one linear colour.
pub(super) fn plain(name: &str, [red, green, blue]: [f32; 3], roughness: f32) -> Material {
    Material {
        name: name.to_owned(),
        base_color: [red, green, blue, 1.0],
        metallic: 0.0,
        roughness,
        ..Material::default()
    }
}

pub(super) fn metal(name: &str, color: [f32; 3], roughness: f32) -> Material {
    Material { metallic: 1.0, ..plain(name, color, roughness) }
}

/// A glossy lens that gives off light.
pub(super) fn lamp(name: &str, emissive: [f32; 3]) -> Material {
    Material { emissive, ..plain(name, emissive.map(|value| (value * 0.1).min(0.6)), 0.15) }
}

//! The car's materials.

use std::sync::Arc;

use crate::builtin::finishes::{lamp, metal, plain};
use crate::builtin::modelling::Kit;
use crate::builtin::modelling::lettering::name_sign;
use crate::builtin::modelling::math::ramp;
use crate::builtin::modelling::texture::paint;
use crate::{Image, Material, TextureSlot};

/// Indices into the model's materials.
pub(super) struct Palette {
    pub(super) paint: usize,
    pub(super) glass: usize,
    /// Satin black plastic.
    pub(super) trim: usize,
    pub(super) gloss_black: usize,
    /// Matt black, for what lies in permanent shadow.
    pub(super) cavity: usize,
    pub(super) grille: usize,
    /// Bright metal, tinted by vertex colours.
    pub(super) alloy: usize,
    pub(super) rubber: usize,
    /// Tinted by vertex colours.
    pub(super) upholstery: usize,
    pub(super) plate: usize,
    pub(super) headlight: usize,
    pub(super) indicator: usize,
    pub(super) tail_light: usize,
    pub(super) display: usize,
}

impl Palette {
    pub(super) fn new(kit: &mut Kit) -> Self {
        let mut pictured =
            |material, image| kit.material(material, [(TextureSlot::BaseColor, Arc::new(image))]);
        let grille = pictured(plain("grille", [1.0; 3], 0.6), honeycomb());
        let plate = pictured(plain("plate", [1.0; 3], 0.4), name_sign(256, [0.05; 3], [0.88; 3]));
        let mut add = |material| kit.material(material, []);
        Self {
            paint: add(Material {
                metallic: 0.55,
                clearcoat: 1.0,
                clearcoat_roughness: 0.03,
                ..plain("paint", [0.55, 0.012, 0.01], 0.36)
            }),
            glass: add(Material {
                transmission: 1.0,
                double_sided: true,
                ..plain("glass", [0.42, 0.5, 0.5], 0.0)
            }),
            trim: add(plain("trim", [0.014; 3], 0.5)),
            gloss_black: add(plain("gloss_black", [0.004; 3], 0.08)),
            cavity: add(Material { ior: 1.0, ..plain("cavity", [0.005; 3], 1.0) }),
            grille,
            alloy: add(metal("alloy", [0.85, 0.86, 0.88], 0.24)),
            rubber: add(plain("rubber", [0.016; 3], 0.72)),
            upholstery: add(plain("upholstery", [1.0; 3], 0.7)),
            plate,
            headlight: add(lamp("headlight", [4.0, 4.5, 5.2])),
            indicator: add(lamp("indicator", [2.2, 0.6, 0.02])),
            tail_light: add(lamp("tail_light", [2.0, 0.012, 0.008])),
            display: add(lamp("display", [0.04, 0.22, 0.4])),
        }
    }
}

/// One repeat of a mesh of hexagons.
fn honeycomb() -> Image {
    paint([64, 64], |[u, v]| {
        let from_centre = |x: f32, y: f32| x.abs().max(0.5 * x.abs() + 1.5 * y.abs());
        let (x, y) = ((u - 0.5).abs(), (v - 0.5).abs());
        let reach = from_centre(x, y).min(from_centre(x - 0.5, y - 0.5));
        [0.01 + 0.24 * ramp(0.38, 0.45, reach); 3]
    })
}

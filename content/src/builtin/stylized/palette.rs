//! Colours as swatches of a tiny texture, so that a whole character is one material.

use std::sync::Arc;

use crate::builtin::modelling::{Kit, Shape, Vertex};
use crate::{Image, Master, Material, Stylized, TextureSlot};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Swatch {
    Team,
    Accent,
    Cloth,
    Leather,
    Hair,
    Skin,
    White,
    Black,
    Steel,
    Brass,
    Glow,
}

/// By swatch: sRGB and the emissive mask; then cavity, roughness and metalness.
fn texels(is_enemy: bool) -> [([u8; 4], [u8; 3]); 11] {
    let pick = |ally, enemy| if is_enemy { enemy } else { ally };
    [
        (pick([40, 125, 235, 0], [205, 42, 52, 0]), [255, 150, 0]),
        (pick([255, 176, 40, 0], [95, 60, 135, 0]), [255, 120, 0]),
        (pick([62, 74, 110, 0], [66, 58, 76, 0]), [255, 220, 0]),
        (pick([135, 82, 48, 0], [58, 48, 52, 0]), [240, 140, 0]),
        (pick([190, 84, 34, 0], [232, 232, 240, 0]), [245, 130, 0]),
        (pick([248, 196, 158, 0], [190, 132, 96, 0]), [255, 170, 0]),
        ([240, 240, 236, 0], [255, 90, 0]),
        ([34, 34, 44, 0], [235, 70, 0]),
        ([170, 180, 198, 0], [255, 80, 255]),
        ([250, 196, 88, 0], [255, 70, 255]),
        (pick([60, 225, 255, 255], [255, 110, 30, 255]), [255, 60, 0]),
    ]
}

impl Swatch {
    pub(super) fn paint(self, shape: Shape) -> Shape {
        let uv = [(self as u8 as f32 + 0.5) / texels(false).len() as f32, 0.5];
        // The character master reads red as its skin mask, and so does not tint by it.
        let color = [f32::from(self == Self::Skin), 1.0, 1.0, 1.0];
        shape.map(|vertex| Vertex { uv, color, ..vertex })
    }
}

/// Adds a material that reads the swatches, and returns its index.
pub(super) fn material(kit: &mut Kit, name: &str, master: Master, is_enemy: bool) -> usize {
    let mut material = Material { name: name.to_owned(), ..Material::default() };
    let parameters = Stylized {
        use_crm_texture: true,
        emissive: true,
        emissive_intensity: 2.0,
        skin_amount: 1.0,
        enemy: is_enemy,
        ..Stylized::default()
    };
    material.set_master(master, parameters.into());
    let image =
        |pixels: [[u8; 4]; 11]| Arc::new(Image { width: 11, height: 1, pixels: pixels.concat() });
    let colors = image(texels(is_enemy).map(|(color, _)| color));
    let crm = image(
        texels(is_enemy).map(|(_, [cavity, roughness, metal])| [cavity, roughness, metal, 255]),
    );
    kit.material(
        material,
        [(TextureSlot::BaseColor, colors), (TextureSlot::MetallicRoughness, crm)],
    )
}

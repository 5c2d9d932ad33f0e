//! The tiling surfaces that ground and masonry are made of.

use std::sync::{Arc, OnceLock};

use serde::Deserialize;

use super::finishes::plain;
use super::modelling::Kit;
use super::modelling::math::{mix, ramp};
use super::modelling::noise::{fractal, random, smooth, stone};
use super::modelling::texture::{Texel, bake};
use crate::{Image, TextureSlot};

/// A surface with colour, normal and roughness maps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Surface {
    Asphalt,
    #[default]
    Concrete,
    Grass,
    Gravel,
    Tiles,
    Mud,
    Snow,
    Water,
}

struct Recipe {
    name: &'static str,
    texels: u32,
    metres: f32,
    texel: fn([f32; 2]) -> Texel,
}

/// In the order of [`Surface`].
const RECIPES: [Recipe; 8] = [
    Recipe { name: "asphalt", texels: 512, metres: 2.5, texel: asphalt },
    Recipe { name: "concrete", texels: 512, metres: 3.0, texel: concrete },
    Recipe { name: "grass", texels: 512, metres: 5.0, texel: grass },
    Recipe { name: "gravel", texels: 256, metres: 1.4, texel: gravel },
    Recipe { name: "tiles", texels: 256, metres: 1.6, texel: tiles },
    Recipe { name: "mud", texels: 512, metres: 4.0, texel: mud },
    Recipe { name: "snow", texels: 512, metres: 4.0, texel: snow },
    Recipe { name: "water", texels: 256, metres: 3.0, texel: shallow_water },
];

type Images = [(TextureSlot, Arc<Image>); 3];

impl Surface {
    /// What its material, and its row of the surface table, are called.
    pub(crate) fn name(self) -> &'static str {
        RECIPES[self as usize].name
    }

    /// The width of one repeat, in metres.
    pub(super) fn metres(self) -> f32 {
        RECIPES[self as usize].metres
    }

    /// Adds its material, and returns the index.
    pub(super) fn add_to(self, kit: &mut Kit) -> usize {
        kit.material(plain(RECIPES[self as usize].name, [1.0; 3], 1.0), self.maps())
    }

    /// Its images, which are painted once.
    pub(super) fn maps(self) -> Images {
        static MAPS: [OnceLock<Images>; RECIPES.len()] = [const { OnceLock::new() }; RECIPES.len()];
        let paint = || {
            let recipe = &RECIPES[self as usize];
            let maps = bake(recipe.texels, recipe.metres, recipe.texel);
            [
                (TextureSlot::BaseColor, Arc::new(maps.color)),
                (TextureSlot::Normal, Arc::new(maps.normal)),
                (TextureSlot::MetallicRoughness, Arc::new(maps.roughness)),
            ]
        };
        MAPS[self as usize].get_or_init(paint).clone()
    }
}

fn asphalt(place: [f32; 2]) -> Texel {
    let chip = stone(place, 256, 1);
    let exposed = ramp(0.0, 0.35, chip.inset);
    let wear = fractal(place, 8, 4, 0.8, 3);
    let shade = 0.37 + 0.03 * wear + exposed * (0.015 + 0.15 * chip.identity.powi(5));
    Texel {
        color: [shade * 1.02, shade, shade * 0.96],
        height: 0.0016 * exposed * (0.4 + chip.identity),
        roughness: 0.86 - 0.12 * exposed * chip.identity + 0.06 * wear,
    }
}

/// One slab, with a sawn joint round it.
fn concrete(place: [f32; 2]) -> Texel {
    let from_joint = place.map(|value| value.min(1.0 - value)).into_iter().fold(1.0, f32::min);
    let joint = ramp(0.004, 0.001, from_joint);
    let grain = fractal(place, 128, 2, 0.9, 5);
    let stains = fractal(place, 4, 5, 0.75, 6);
    let brushing = smooth(place, [8, 256], 7);
    let pit = ramp(0.86, 0.97, smooth(place, [256; 2], 8));
    let grime = 0.03 * ramp(0.04, 0.0, from_joint) + 0.27 * joint + 0.08 * pit;
    let shade = 0.62 + 0.06 * stains + 0.03 * grain + 0.008 * brushing - grime;
    Texel {
        color: [shade, shade * 0.98, shade * 0.94],
        height: 0.0006 * grain + 0.0002 * brushing - 0.001 * pit - 0.005 * joint,
        roughness: 0.82 + 0.1 * stains,
    }
}

fn grass(place: [f32; 2]) -> Texel {
    let blades = smooth(place, [512, 128], 9).max(smooth(place, [128, 512], 10));
    let tufts = fractal(place, 32, 3, 0.8, 11);
    let dryness = ramp(-0.35, 0.6, fractal(place, 8, 3, 0.8, 12));
    let leaf = mix([0.33, 0.43, 0.17], [0.5, 0.5, 0.26], dryness);
    let cover = ramp(-0.9, 0.8, 0.7 * blades + 0.8 * tufts);
    Texel {
        color: mix([0.17, 0.21, 0.09], leaf, cover),
        height: 0.004 * blades + 0.02 * tufts,
        roughness: 1.0 - 0.1 * cover,
    }
}

fn gravel(place: [f32; 2]) -> Texel {
    let pebble = stone(place, 64, 13);
    let dome = ramp(0.0, 0.55, pebble.inset);
    let rock = mix([0.46, 0.43, 0.39], [0.72, 0.67, 0.58], pebble.identity);
    let dust = ramp(0.0, 0.7, fractal(place, 8, 3, 0.7, 15));
    let stony = mix([0.27, 0.24, 0.2], rock, ramp(0.0, 0.25, pebble.inset));
    Texel {
        color: mix(stony, [0.52, 0.47, 0.39], 0.7 * dust),
        height: 0.007 * dome * (1.0 - 0.7 * dust),
        roughness: 0.95 - 0.15 * dome,
    }
}

/// Eight by eight glazed tiles.
fn tiles(place: [f32; 2]) -> Texel {
    let [x, y] = place.map(|value| value * 8.0);
    let from_grout = 0.5 - (x.fract() - 0.5).abs().max((y.fract() - 0.5).abs());
    let glazed = ramp(0.015, 0.06, from_grout);
    let glaze = mix([0.42, 0.68, 0.78], [0.68, 0.85, 0.88], random(x as u32, y as u32, 16));
    Texel {
        color: mix([0.3, 0.42, 0.46], glaze, glazed),
        height: 0.002 * glazed,
        roughness: 0.9 - 0.65 * glazed,
    }
}

/// Churned and rutted along Z, with water standing in the hollows.
fn mud(place: [f32; 2]) -> Texel {
    let wander = 0.02 * smooth(place, [4, 4], 17);
    let ruts = smooth([place[0] + wander, place[1]], [16, 2], 18);
    let clods = fractal(place, 32, 4, 0.62, 19);
    let level = 0.45 * ruts + 0.8 * fractal(place, 4, 3, 0.6, 20) + 0.4 * clods;
    let (puddle, dry) = (ramp(-0.3, -0.36, level), ramp(-0.1, 0.6, level));
    let earth =
        mix([0.24, 0.18, 0.125], [0.39, 0.31, 0.22], dry).map(|it| it * (1.0 + 0.2 * clods));
    Texel {
        color: mix(earth, [0.27, 0.21, 0.15], puddle),
        height: 0.05 * level.max(-0.36) + 0.012 * clods * (1.0 - puddle),
        roughness: (0.45 + 0.45 * dry) * (1.0 - 0.9 * puddle),
    }
}

/// Drifts, ribbed by the wind.
fn snow(place: [f32; 2]) -> Texel {
    let drifts = fractal(place, 4, 4, 0.5, 21);
    let ribs = smooth([place[0], place[1] + 0.05 * drifts], [8, 32], 22);
    let grain = fractal(place, 128, 2, 0.9, 23);
    Texel {
        color: mix([0.86, 0.89, 0.94], [0.94, 0.95, 0.97], ramp(-0.6, 0.4, drifts + 0.3 * grain)),
        height: 0.14 * drifts + 0.008 * ribs + 0.003 * grain,
        roughness: 0.7 + 0.25 * grain,
    }
}

/// A few centimetres over a dark bed, just stirred by the wind.
fn shallow_water(place: [f32; 2]) -> Texel {
    let bed =
        ramp(0.0, 0.4, stone(place, 32, 24).inset) * ramp(-0.5, 0.5, fractal(place, 4, 2, 0.7, 25));
    Texel {
        color: mix([0.13, 0.16, 0.17], [0.2, 0.21, 0.19], bed),
        height: 0.003 * fractal(place, 16, 2, 0.4, 26),
        roughness: 0.03,
    }
}

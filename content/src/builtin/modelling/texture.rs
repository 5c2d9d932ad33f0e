//! Paints textures from functions of the place on them.

use rayon::prelude::*;

use super::vec3;
use crate::Image;

/// What a surface is like at one place.
#[derive(Clone, Copy)]
pub(crate) struct Texel {
    /// sRGB, from 0 to 1.
    pub(crate) color: [f32; 3],
    /// In metres.
    pub(crate) height: f32,
    pub(crate) roughness: f32,
}

/// The images of a tiling material.
pub(crate) struct Maps {
    pub(crate) color: Image,
    pub(crate) normal: Image,
    pub(crate) roughness: Image,
}

/// An opaque image. `color` is given each texel's centre, from 0 to 1.
pub(crate) fn paint(size: [u32; 2], color: impl Fn([f32; 2]) -> [f32; 3] + Sync) -> Image {
    encode(size, &sample(size, color), |color| *color)
}

/// The maps of a square tile, `side` texels and `metres` across.
pub(crate) fn bake(side: u32, metres: f32, texel: impl Fn([f32; 2]) -> Texel + Sync) -> Maps {
    let size = [side; 2];
    let texels = sample(size, texel);
    let height = |x: u32, y: u32| texels[(y % side * side + x % side) as usize].height;
    let normals = for_each_texel(size, |x, y| {
        // Green points up the image.
        let across = height(x + side - 1, y) - height(x + 1, y);
        let up = height(x, y + 1) - height(x, y + side - 1);
        vec3(across, up, 2.0 * metres / side as f32).normalize()
    });
    Maps {
        color: encode(size, &texels, |texel| texel.color),
        normal: encode(size, &normals, |normal| normal.map(|value| 0.5 + 0.5 * value).into()),
        roughness: encode(size, &texels, |texel| [1.0, texel.roughness, 1.0]),
    }
}

fn sample<T: Send>(size: [u32; 2], value: impl Fn([f32; 2]) -> T + Sync) -> Vec<T> {
    let [width, height] = size.map(|side| side as f32);
    for_each_texel(size, |x, y| value([(x as f32 + 0.5) / width, (y as f32 + 0.5) / height]))
}

fn for_each_texel<T: Send>([width, height]: [u32; 2], at: impl Fn(u32, u32) -> T + Sync) -> Vec<T> {
    (0..width * height).into_par_iter().map(|index| at(index % width, index / width)).collect()
}

fn encode<T>([width, height]: [u32; 2], texels: &[T], color: impl Fn(&T) -> [f32; 3]) -> Image {
    let bytes = |texel| {
        let [red, green, blue] = color(texel).map(|value| (value * 255.0 + 0.5) as u8);
        [red, green, blue, u8::MAX]
    };
    Image { width, height, pixels: texels.iter().map(bytes).collect::<Vec<_>>().into_flattened() }
}

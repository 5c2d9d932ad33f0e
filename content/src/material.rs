//! Materials and the images that they sample.

use crate::{Master, Stylized, Topology, Water};
use nalgebra::Vector3;

/// Decoded pixels. The slot that samples them decides whether they are sRGB.
#[derive(Clone, Debug)]
pub struct Image {
    /// Texels across.
    pub width: u32,
    /// Texels down.
    pub height: u32,
    /// RGBA, eight bits each, top row first.
    pub pixels: Vec<u8>,
}

impl Image {
    /// The linear colour of the sRGB texel at a point of a triangle of texture coordinates, which
    /// repeat. `weights` are those of its corners.
    pub fn color_within(&self, uvs: &[[f32; 2]; 3], weights: [f32; 3]) -> Vector3<f32> {
        let [x, y] = [(0, self.width), (1, self.height)].map(|(axis, side)| {
            let place: f32 = (0..3).map(|corner| weights[corner] * uvs[corner][axis]).sum();
            ((place.rem_euclid(1.0) * side as f32) as u32).min(side - 1) as usize
        });
        let first = 4 * (y * self.width as usize + x);
        Vector3::from_fn(|channel, _| (f32::from(self.pixels[first + channel]) / 255.0).powf(2.2))
    }
}

/// What a texture shows outside 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Wrap {
    /// The image again.
    #[default]
    Repeat,
    /// The image again, flipped each time.
    Mirror,
    /// Its edge.
    Clamp,
}

/// How a texture is read between its texels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Filter {
    /// Blended between texels.
    #[default]
    Linear,
    /// In sharp squares.
    Nearest,
}

/// How a texture is read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sampler {
    /// Along U and V.
    pub wrap: [Wrap; 2],
    /// The magnification filter.
    pub filter: Filter,
    /// The minification filter.
    pub minify: Filter,
    /// Reads the full-size image at any distance, so that a palette's colours never mix.
    pub skips_mips: bool,
}

/// A material's use of an image.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TextureRef {
    /// An index into [`Model::images`](crate::Model::images).
    pub image: usize,
    /// How it is read.
    pub sampler: Sampler,
    /// 0 or 1.
    pub uv_set: u32,
    /// The rows of an affine transform of the texture coordinates.
    pub transform: [[f32; 3]; 2],
}

impl TextureRef {
    /// Reads `image` with the first UV set, repeated and untransformed.
    pub fn new(image: usize) -> Self {
        let transform = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
        Self { image, sampler: Sampler::default(), uv_set: 0, transform }
    }

    /// Where in the image a texture coordinate of its UV set lies.
    pub fn transformed(&self, [u, v]: [f32; 2]) -> [f32; 2] {
        self.transform.map(|row| row[0] * u + row[1] * v + row[2])
    }
}

/// The inputs of a material that a texture can drive. Channels are glTF's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextureSlot {
    /// Colour and alpha.
    BaseColor,
    /// Roughness in green, metalness in blue.
    MetallicRoughness,
    /// A tangent-space normal.
    Normal,
    /// Ambient occlusion in red.
    Occlusion,
    /// Emitted colour.
    Emissive,
    /// The coat's strength in red.
    Clearcoat,
    /// The coat's roughness in green.
    ClearcoatRoughness,
    /// The coat's tangent-space normal.
    ClearcoatNormal,
    /// Transmission in red.
    Transmission,
    /// The thin film's strength in red.
    Iridescence,
    /// The thin film's thickness in green.
    IridescenceThickness,
    /// The share of the volume's thickness in green.
    Thickness,
}

impl TextureSlot {
    /// Every slot, in the order of [`Material::textures`].
    pub const ALL: [Self; 12] = [
        Self::BaseColor,
        Self::MetallicRoughness,
        Self::Normal,
        Self::Occlusion,
        Self::Emissive,
        Self::Clearcoat,
        Self::ClearcoatRoughness,
        Self::ClearcoatNormal,
        Self::Transmission,
        Self::Iridescence,
        Self::IridescenceThickness,
        Self::Thickness,
    ];

    /// Whether the slot holds sRGB colour rather than linear data.
    pub fn is_srgb(self) -> bool {
        matches!(self, Self::BaseColor | Self::Emissive)
    }
}

/// What the base colour's alpha means.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum AlphaMode {
    /// Nothing.
    #[default]
    Opaque,
    /// The surface is cut away where alpha is below this value.
    Mask(f32),
    /// Coverage.
    Blend,
}

/// A glTF metallic-roughness material. Colours are linear; defaults are glTF's.
#[derive(Clone, Debug, PartialEq)]
pub struct Material {
    /// The artist's name for it.
    pub name: String,
    /// Colour and alpha.
    pub base_color: [f32; 4],
    /// 0 is a dielectric, 1 a metal.
    pub metallic: f32,
    /// Perceptual roughness.
    pub roughness: f32,
    /// Emitted colour, with its strength multiplied in.
    pub emissive: [f32; 3],
    /// Scales the slopes of the normal map.
    pub normal_scale: f32,
    /// How much of the occlusion map applies.
    pub occlusion_strength: f32,
    /// The strength of the clear coat.
    pub clearcoat: f32,
    /// The coat's perceptual roughness.
    pub clearcoat_roughness: f32,
    /// Scales the slopes of the coat's normal map.
    pub clearcoat_normal_scale: f32,
    /// The share of light that passes through instead of scattering.
    pub transmission: f32,
    /// The index of refraction.
    pub ior: f32,
    /// Scales how much a non-metal reflects straight on.
    pub specular: f32,
    /// How far light travels inside, in the mesh's units. 0 is a thin wall, which bends no light.
    pub thickness: f32,
    /// The share of red, green and blue light that is left after `attenuation_distance` inside.
    pub attenuation_color: [f32; 3],
    /// In metres.
    pub attenuation_distance: f32,
    /// The strength of a thin film, which colours reflections as oil does on water.
    pub iridescence: f32,
    /// The film's index of refraction.
    pub iridescence_ior: f32,
    /// The film's nanometres where its map is 0 and 1. With no map, it has the second.
    pub iridescence_thickness: [f32; 2],
    /// That of the geometry which is drawn with it.
    pub topology: Topology,
    /// What alpha means.
    pub alpha_mode: AlphaMode,
    /// Whether back faces are drawn.
    pub double_sided: bool,
    /// Whether the base colour is shown as it is.
    pub unlit: bool,
    /// Whether a body's broken panes show on it.
    pub is_pane: bool,
    /// A user's GLSL file that has the last word on the surface, or nothing.
    pub surface_function: Option<String>,
    /// One for each of [`TextureSlot::ALL`].
    pub textures: [Option<TextureRef>; TextureSlot::ALL.len()],
    /// Draws the surface as water, in place of all the above.
    pub water: Option<Box<Water>>,
    /// Shades the surface with a master, which keeps only its colour and some of its textures.
    pub stylized: Option<(Master, Box<Stylized>)>,
}

impl Material {
    /// The texture in a slot.
    pub fn texture(&self, slot: TextureSlot) -> Option<&TextureRef> {
        self.textures[slot as usize].as_ref()
    }

    /// Whether what lies behind the surface shows through it.
    pub fn is_see_through(&self) -> bool {
        self.alpha_mode == AlphaMode::Blend || self.transmission > 0.0
    }
}

impl Default for Material {
    fn default() -> Self {
        Self {
            name: String::new(),
            base_color: [1.0; 4],
            metallic: 1.0,
            roughness: 1.0,
            emissive: [0.0; 3],
            normal_scale: 1.0,
            occlusion_strength: 1.0,
            clearcoat: 0.0,
            clearcoat_roughness: 0.0,
            clearcoat_normal_scale: 1.0,
            transmission: 0.0,
            ior: 1.5,
            specular: 1.0,
            thickness: 0.0,
            attenuation_color: [1.0; 3],
            attenuation_distance: 1.0,
            iridescence: 0.0,
            iridescence_ior: 1.3,
            iridescence_thickness: [100.0, 400.0],
            topology: Topology::Triangles,
            alpha_mode: AlphaMode::Opaque,
            double_sided: false,
            unlit: false,
            is_pane: false,
            surface_function: None,
            textures: Default::default(),
            water: None,
            stylized: None,
        }
    }
}

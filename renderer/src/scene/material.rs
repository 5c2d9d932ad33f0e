//! A model's materials: their textures on the GPU, and what shaders are told of them.

use std::collections::HashMap;
use std::sync::Arc;

use ash::vk;
use crumple_content::{
    self as content, AlphaMode, Filter, Material, Model, TextureSlot, Topology, Wrap,
};

use crate::backend::{Image, ImageDesc, Sampler};
use crate::error::{Error, Result};
use crate::graph::{Bindings, Graph};
use crate::shared::{self, Features, feature, when};

/// The samplers in `material/inputs.glsl`, in the order of [`TextureSlot::ALL`].
pub const SAMPLER_NAMES: [&str; TextureSlot::ALL.len()] = [
    "base_color_map",
    "metallic_roughness_map",
    "normal_map",
    "occlusion_map",
    "emissive_map",
    "clearcoat_map",
    "clearcoat_roughness_map",
    "clearcoat_normal_map",
    "transmission_map",
    "film_map",
    "film_thickness_map",
    "thickness_map",
];

/// Thin glass smoother than this blurs nothing, and is blended with no copy of the scene.
const CLEAR_GLASS_ROUGHNESS: f32 = 0.1;

pub struct Materials {
    materials: Vec<Material>,
    /// By image, and by whether it is read as sRGB.
    textures: HashMap<(usize, bool), Arc<Image>>,
    has_vertex_colors: bool,
}

impl Materials {
    pub fn upload(graph: &mut Graph, model: &Model) -> Result<Self> {
        let mut textures = HashMap::new();
        for material in &model.materials {
            for slot in TextureSlot::ALL {
                let Some(texture) = material.texture(slot) else { continue };
                let key = (texture.image, slot.is_srgb());
                if let Some(image) = model.images.get(texture.image)
                    && !textures.contains_key(&key)
                {
                    let name = format!("image {} of {}", texture.image, model.name);
                    textures.insert(key, upload_texture(graph, &name, image, slot)?);
                }
            }
        }
        let mut vertices = model.geometries.iter().flat_map(|geometry| &geometry.attributes);
        let has_vertex_colors = vertices.any(|vertex| vertex.color != [u8::MAX; 4]);
        Ok(Self { materials: model.materials.clone(), textures, has_vertex_colors })
    }

    pub fn len(&self) -> usize {
        self.materials.len()
    }

    pub fn get(&self, index: usize) -> &Material {
        &self.materials[index]
    }

    /// An image that some material reads as colour.
    pub fn color_texture(&self, image: usize) -> Option<&Arc<Image>> {
        self.textures.get(&(image, true))
    }

    pub fn set(&mut self, index: usize, material: &Material) {
        if let Some(stored) = self.materials.get_mut(index) {
            stored.clone_from(material);
        }
    }

    fn texture(
        &self,
        index: usize,
        slot: TextureSlot,
    ) -> Option<(&Arc<Image>, &content::TextureRef)> {
        let texture = self.get(index).texture(slot)?;
        Some((self.textures.get(&(texture.image, slot.is_srgb()))?, texture))
    }

    /// The parts of the shader that a material needs.
    pub fn features(&self, index: usize) -> Features {
        let material = self.get(index);
        if material.water.is_some() {
            return 0;
        }
        let textures = TextureSlot::ALL.into_iter().filter_map(|slot| {
            let (_, texture) = self.texture(index, slot)?;
            let bit = feature::FIRST_TEXTURE << slot as u32;
            Some(bit | when(texture.uv_set > 0, feature::SECOND_UV_SET))
        });
        let transmits = material.transmission > 0.0;
        let bends_or_blurs = material.thickness > 0.0 || material.roughness > CLEAR_GLASS_ROUGHNESS;
        textures.fold(0, |all, bits| all | bits)
            | when(self.has_vertex_colors, feature::VERTEX_COLORS)
            | when(matches!(material.alpha_mode, AlphaMode::Mask(_)), feature::ALPHA_MASK)
            | when(material.alpha_mode == AlphaMode::Blend, feature::ALPHA_BLEND)
            | when(material.clearcoat > 0.0, feature::CLEARCOAT)
            | when(transmits, feature::TRANSMISSION)
            | when(transmits && bends_or_blurs, feature::REFRACTION)
            | when(material.unlit, feature::UNLIT)
            | when(material.surface_function.is_some(), feature::SURFACE_FUNCTION)
            | when(material.iridescence > 0.0, feature::IRIDESCENCE)
            | when(material.topology == Topology::Points, feature::POINTS)
    }

    /// A material's parameters and textures, for one draw.
    pub fn bind(&self, graph: &mut Graph, index: usize, anisotropy: u32) -> Result<Bindings> {
        let material = self.get(index);
        // The water pass binds its own.
        if material.water.is_some() {
            return Ok(Bindings::default());
        }
        let unused = graph.unused_image(ImageDesc::texture(vk::Format::R8G8B8A8_UNORM, [1, 1]))?;
        let mut bindings =
            Bindings::default().uniform("material", &graph.stage(&[parameters(material)])?);
        for (slot, name) in TextureSlot::ALL.into_iter().zip(SAMPLER_NAMES) {
            bindings = match self.texture(index, slot) {
                Some((image, texture)) => {
                    bindings.sample(name, image, sampler(texture.sampler, anisotropy))
                }
                None => bindings.fetch(name, &unused),
            };
        }
        Ok(bindings)
    }
}

/// With its mips, in the colour space that `slot` reads.
pub fn upload_texture(
    graph: &mut Graph,
    name: &str,
    image: &content::Image,
    slot: TextureSlot,
) -> Result<Arc<Image>> {
    let format =
        if slot.is_srgb() { vk::Format::R8G8B8A8_SRGB } else { vk::Format::R8G8B8A8_UNORM };
    graph.texture(name, ImageDesc::texture(format, checked_size(image)?).with_mips(), &image.pixels)
}

/// An image's width and height, if it has the pixels for them.
pub fn checked_size(image: &content::Image) -> Result<[u32; 2]> {
    let content::Image { width, height, pixels } = image;
    if pixels.len() as u64 != 4 * u64::from(*width) * u64::from(*height) {
        return Err(Error::Content(format!("a {width}x{height} image has {} bytes", pixels.len())));
    }
    Ok([*width, *height])
}

pub fn sampler(sampler: content::Sampler, anisotropy: u32) -> Sampler {
    let wrap = sampler.wrap.map(|wrap| match wrap {
        Wrap::Repeat => vk::SamplerAddressMode::REPEAT,
        Wrap::Mirror => vk::SamplerAddressMode::MIRRORED_REPEAT,
        Wrap::Clamp => vk::SamplerAddressMode::CLAMP_TO_EDGE,
    });
    let [magnify, minify] = [sampler.filter, sampler.minify].map(|filter| match filter {
        Filter::Linear => vk::Filter::LINEAR,
        Filter::Nearest => vk::Filter::NEAREST,
    });
    // Some drivers blur a sharp texture when anisotropy is on.
    let anisotropy = if [magnify, minify].contains(&vk::Filter::NEAREST) { 1 } else { anisotropy };
    Sampler { wrap, magnify, minify, anisotropy, skips_mips: sampler.skips_mips, ..Sampler::LINEAR }
}

fn parameters(material: &Material) -> shared::Material {
    let has_own_color =
        material.stylized.as_ref().is_some_and(|it| it.1.base_color.image().is_some());
    let uv_rows = |row: usize| {
        material.textures.map(|texture| {
            let Some(texture) = texture else {
                return [[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0]][row];
            };
            let [u, v, offset] = texture.transform[row];
            [u, v, offset, texture.uv_set as f32]
        })
    };
    shared::Material {
        // A master's own texture replaces the model's colour too.
        base_color: if has_own_color { [1.0; 4] } else { material.base_color },
        emissive: material.emissive,
        alpha_cutoff: if let AlphaMode::Mask(cutoff) = material.alpha_mode { cutoff } else { 0.0 },
        metallic: material.metallic,
        roughness: material.roughness,
        normal_scale: material.normal_scale,
        occlusion_strength: material.occlusion_strength,
        clearcoat: material.clearcoat,
        clearcoat_roughness: material.clearcoat_roughness,
        clearcoat_normal_scale: material.clearcoat_normal_scale,
        transmission: material.transmission,
        ior: material.ior,
        thickness: material.thickness,
        surface_function: material.surface_function.as_deref().map_or(0, crumple_shaders::look_key),

        film_thickness: material.iridescence_thickness,
        extinction: material
            .attenuation_color
            .map(|share| -share.max(1e-6).ln() / material.attenuation_distance),
        film: material.iridescence,
        reflectance: (((material.ior - 1.0) / (material.ior + 1.0)).powi(2) * material.specular)
            .min(1.0),
        double_sided: material.double_sided.into(),
        film_ior: material.iridescence_ior,
        u_rows: uv_rows(0),
        v_rows: uv_rows(1),
    }
}

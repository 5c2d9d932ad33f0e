//! Converts the materials that are drawn, and notes the images that they need.

use std::collections::HashMap;

use super::accessor::check_numbers;
use super::schema::{self, Document, TextureInfo, TextureTransform};
use super::{Context, Result, Warnings, item};
use crate::{AlphaMode, Filter, Material, Sampler, TextureRef, TextureSlot, Wrap};

const NEAREST: u32 = 9728;
const CLAMP_TO_EDGE: u32 = 33071;
const MIRRORED_REPEAT: u32 = 33648;

/// The texture coordinates that a material reads.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct UvUse {
    /// The number of the file's `TEXCOORD` attribute that fills each of a vertex's two sets.
    pub(super) sets: [Option<u32>; 2],
    /// Which of the two a normal map reads.
    pub(super) normal_map: Option<u32>,
}

impl UvUse {
    /// The vertex's set that holds, or will hold, one of the file's. The first set has the more
    /// precise format, so it is always filled first.
    fn place(&mut self, file_set: u32) -> Option<u32> {
        let place = self.sets.iter().position(|set| set.is_none_or(|set| set == file_set))?;
        self.sets[place] = Some(file_set);
        Some(place as u32)
    }
}

/// The materials that have been asked for so far.
pub(super) struct Materials<'a> {
    document: &'a Document,
    pub(super) converted: Vec<Material>,
    /// For each image of the model, its index in the file.
    pub(super) images: Vec<usize>,
    known: HashMap<Option<usize>, (usize, UvUse)>,
    known_images: HashMap<usize, usize>,
}

impl<'a> Materials<'a> {
    pub(super) fn new(document: &'a Document) -> Self {
        let (known, known_images) = Default::default();
        Self { document, converted: Vec::new(), images: Vec::new(), known, known_images }
    }

    /// The model's index for one of the file's materials, or for glTF's default one.
    pub(super) fn get(
        &mut self,
        index: Option<usize>,
        warnings: &mut Warnings,
    ) -> Result<(usize, UvUse)> {
        if let Some(&known) = self.known.get(&index) {
            return Ok(known);
        }
        let (material, uvs) = match index {
            Some(index) => {
                let material = item(&self.document.materials, index, "material")?;
                self.convert(material, warnings).within("material", index)?
            }
            None => Default::default(),
        };
        self.converted.push(material);
        Ok(*self.known.entry(index).or_insert((self.converted.len() - 1, uvs)))
    }

    fn convert(
        &mut self,
        source: &schema::Material,
        warnings: &mut Warnings,
    ) -> Result<(Material, UvUse)> {
        let mut material = factors(source)?;
        let mut uvs = UvUse::default();
        for slot in TextureSlot::ALL {
            let Some(info) = texture_info(source, slot) else { continue };
            let Some(uv_set) =
                uvs.place(info.extensions.transform.tex_coord.unwrap_or(info.tex_coord))
            else {
                warnings.add("a material can read two UV sets; textures on a third are left out");
                continue;
            };
            material.textures[slot as usize] = self.texture(info, uv_set)?;
        }
        let normal_map = material
            .texture(TextureSlot::Normal)
            .or(material.texture(TextureSlot::ClearcoatNormal));
        uvs.normal_map = normal_map.map(|texture| texture.uv_set);
        if source.extensions.specular_glossiness.is_some() {
            warnings.add("specular-glossiness materials are approximated as non-metals");
        }
        Ok((material, uvs))
    }

    fn texture(&mut self, info: &TextureInfo, uv_set: u32) -> Result<Option<TextureRef>> {
        let texture = item(&self.document.textures, info.index, "texture")?;
        let Some(source) = texture.extensions.webp.source.or(texture.source) else {
            return Ok(None);
        };
        let image = *self.known_images.entry(source).or_insert_with(|| {
            self.images.push(source);
            self.images.len() - 1
        });
        let sampler = match texture.sampler {
            Some(index) => sampler(item(&self.document.samplers, index, "sampler")?),
            None => Sampler::default(),
        };
        let transform = uv_transform(&info.extensions.transform);
        check_numbers(transform.as_flattened())?;
        Ok(Some(TextureRef { image, sampler, uv_set, transform }))
    }
}

fn factors(source: &schema::Material) -> Result<Material> {
    let (pbr, extensions) = (&source.pbr_metallic_roughness, &source.extensions);
    let coat = &extensions.clearcoat;
    let share = |factor: f32| factor.clamp(0.0, 1.0);
    let scale = |info: &Option<TextureInfo>| info.as_ref().and_then(|it| it.scale).unwrap_or(1.0);
    let occlusion_strength = source.occlusion_texture.as_ref().and_then(|info| info.strength);
    let emissive_strength = extensions.emission.emissive_strength.unwrap_or(1.0);
    let mut material = Material {
        name: source.name.clone(),
        base_color: pbr.base_color_factor.unwrap_or([1.0; 4]).map(share),
        metallic: pbr.metallic_factor.map_or(1.0, share),
        roughness: pbr.roughness_factor.map_or(1.0, share),
        emissive: source.emissive_factor.map(|value| (value * emissive_strength).max(0.0)),
        normal_scale: scale(&source.normal_texture),
        occlusion_strength: occlusion_strength.map_or(1.0, share),
        clearcoat: share(coat.clearcoat_factor),
        clearcoat_roughness: share(coat.clearcoat_roughness_factor),
        clearcoat_normal_scale: scale(&coat.clearcoat_normal_texture),
        transmission: share(extensions.transmission.transmission_factor),
        ior: extensions.refraction.ior.filter(|&ior| ior >= 1.0).unwrap_or(1.5),
        thickness: extensions.volume.thickness_factor.max(0.0),
        alpha_mode: match source.alpha_mode.as_str() {
            "MASK" => AlphaMode::Mask(source.alpha_cutoff.unwrap_or(0.5)),
            "BLEND" => AlphaMode::Blend,
            _ => AlphaMode::Opaque,
        },
        double_sided: source.double_sided,
        unlit: extensions.unlit.is_some(),
        ..Material::default()
    };
    if let Some(glossy) = &extensions.specular_glossiness {
        // The factor only scales a glossiness map, which is not read, so assume a middling one.
        let map = if glossy.specular_glossiness_texture.is_some() { 0.5 } else { 1.0 };
        material.base_color = glossy.diffuse_factor.unwrap_or([1.0; 4]).map(share);
        material.roughness = 1.0 - map * glossy.glossiness_factor.map_or(1.0, share);
        material.metallic = 0.0;
    }
    let Material { normal_scale, clearcoat_normal_scale, ior, thickness, .. } = material;
    check_numbers(&[normal_scale, clearcoat_normal_scale, ior, thickness])?;
    check_numbers(&material.emissive)?;
    Ok(material)
}

fn texture_info(material: &schema::Material, slot: TextureSlot) -> Option<&TextureInfo> {
    let (pbr, extensions) = (&material.pbr_metallic_roughness, &material.extensions);
    let info = match (slot, &extensions.specular_glossiness) {
        (TextureSlot::BaseColor, Some(glossy)) => &glossy.diffuse_texture,
        (TextureSlot::BaseColor, None) => &pbr.base_color_texture,
        (TextureSlot::MetallicRoughness, _) => &pbr.metallic_roughness_texture,
        (TextureSlot::Normal, _) => &material.normal_texture,
        (TextureSlot::Occlusion, _) => &material.occlusion_texture,
        (TextureSlot::Emissive, _) => &material.emissive_texture,
        (TextureSlot::Clearcoat, _) => &extensions.clearcoat.clearcoat_texture,
        (TextureSlot::ClearcoatRoughness, _) => &extensions.clearcoat.clearcoat_roughness_texture,
        (TextureSlot::ClearcoatNormal, _) => &extensions.clearcoat.clearcoat_normal_texture,
        (TextureSlot::Transmission, _) => &extensions.transmission.transmission_texture,
    };
    info.as_ref()
}

fn sampler(source: &schema::Sampler) -> Sampler {
    let wrap = [source.wrap_s, source.wrap_t].map(|mode| match mode {
        CLAMP_TO_EDGE => Wrap::Clamp,
        MIRRORED_REPEAT => Wrap::Mirror,
        _ => Wrap::Repeat,
    });
    let filter = if source.mag_filter == NEAREST { Filter::Nearest } else { Filter::Linear };
    Sampler { wrap, filter }
}

/// Scales, then turns anticlockwise with V pointing down, then offsets.
fn uv_transform(source: &TextureTransform) -> [[f32; 3]; 2] {
    let (sin, cos) = source.rotation.sin_cos();
    let ([scale_u, scale_v], [offset_u, offset_v]) =
        (source.scale.unwrap_or([1.0; 2]), source.offset);
    [[cos * scale_u, sin * scale_v, offset_u], [-sin * scale_u, cos * scale_v, offset_v]]
}

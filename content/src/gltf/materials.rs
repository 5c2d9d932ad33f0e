//! Converts the materials that are drawn, and notes the images that they need.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, HashMap};

use super::accessor::check_numbers;
use super::schema::{self, Document, TextureInfo, TextureTransform};
use super::vertices::topology;
use super::{Context, Result, Warnings, item};
use crate::{
    AlphaMode, Filter, Material, Sampler, TextureRef, TextureSlot, Topology, Variant, Wrap,
};

/// By itself, and with each way to pick a mip level.
const NEAREST: [u32; 3] = [9728, 9984, 9986];
const WITHOUT_MIPS: [u32; 2] = [9728, 9729];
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

/// What tells the materials of two primitives apart.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Key {
    /// The file's index, or `None` for glTF's default material.
    usual: Option<usize>,
    /// Variants, each with its material.
    others: BTreeMap<usize, usize>,
    topology: Topology,
    is_unlit: bool,
}

/// The materials that have been asked for so far.
pub(super) struct Materials<'a> {
    document: &'a Document,
    /// What is kept even if a material reads none of it.
    least_uvs: UvUse,
    pub(super) converted: Vec<Material>,
    pub(super) variants: Vec<Variant>,
    /// For each image of the model, its index in the file.
    pub(super) images: Vec<usize>,
    known: HashMap<Key, (usize, UvUse)>,
    known_images: HashMap<usize, usize>,
}

impl<'a> Materials<'a> {
    pub(super) fn new(document: &'a Document, keeps_uvs: bool) -> Self {
        let (converted, images, known, known_images) = Default::default();
        let first = keeps_uvs.then_some(0);
        let least_uvs = UvUse { sets: [first, None], normal_map: first };
        let named = document.extensions.wardrobe.variants.iter();
        let variants =
            named.map(|it| Variant { name: it.name.clone(), swaps: Vec::new() }).collect();
        Self { document, least_uvs, converted, variants, images, known, known_images }
    }

    /// The model's index for a primitive's material.
    pub(super) fn get(
        &mut self,
        primitive: &schema::Primitive,
        warnings: &mut Warnings,
    ) -> Result<(usize, UvUse)> {
        let mappings = primitive.extensions.variants.mappings.iter();
        let topology = topology(primitive)?;
        let key = Key {
            usual: primitive.material,
            others: mappings
                .flat_map(|it| it.variants.iter().map(|&variant| (variant, it.material)))
                .collect(),
            topology,
            is_unlit: topology != Topology::Triangles
                && !primitive.attributes.contains_key("NORMAL"),
        };
        if let Some(&known) = self.known.get(&key) {
            return Ok(known);
        }
        let mut uvs = self.least_uvs;
        let worn = self.add(key.usual, &key, &mut uvs, warnings)?;
        if !key.others.is_empty() {
            // Variants copy from materials that nothing is drawn with, so any can follow any other.
            let mut sources = HashMap::new();
            for variant in 0..self.variants.len() {
                let index = key.others.get(&variant).copied().or(key.usual);
                let source = match sources.entry(index) {
                    Entry::Occupied(known) => *known.get(),
                    Entry::Vacant(place) => {
                        *place.insert(self.add(index, &key, &mut uvs, warnings)?)
                    }
                };
                self.variants[variant].swaps.push((worn, source));
            }
        }
        Ok(*self.known.entry(key).or_insert((worn, uvs)))
    }

    fn add(
        &mut self,
        index: Option<usize>,
        key: &Key,
        uvs: &mut UvUse,
        warnings: &mut Warnings,
    ) -> Result<usize> {
        let mut material = match index {
            Some(index) => {
                let material = item(&self.document.materials, index, "material")?;
                self.convert(material, uvs, warnings).within("material", index)?
            }
            None => Material::default(),
        };
        if material.name.is_empty() {
            // Scenes and the console know a material by its name alone.
            material.name = index.map_or("default".into(), |index| format!("material_{index}"));
        }
        let unlit = material.unlit || key.is_unlit;
        self.converted.push(Material { topology: key.topology, unlit, ..material });
        Ok(self.converted.len() - 1)
    }

    fn convert(
        &mut self,
        source: &schema::Material,
        uvs: &mut UvUse,
        warnings: &mut Warnings,
    ) -> Result<Material> {
        let mut material = factors(source)?;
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
        uvs.normal_map = normal_map.map(|texture| texture.uv_set).or(uvs.normal_map);
        let specular = &source.extensions.specular;
        let is_tinted = specular.specular_color_factor.is_some_and(|[r, g, b]| r != g || g != b);
        if is_tinted
            || specular.specular_texture.is_some()
            || specular.specular_color_texture.is_some()
        {
            warnings.add("KHR_materials_specular is read without its textures and its hue");
        }
        if source.extensions.specular_glossiness.is_some() {
            warnings.add("specular-glossiness materials are approximated as non-metals");
        }
        Ok(material)
    }

    fn texture(&mut self, info: &TextureInfo, uv_set: u32) -> Result<Option<TextureRef>> {
        let texture = item(&self.document.textures, info.index, "texture")?;
        let (webp, basis) = (texture.extensions.webp.source, texture.extensions.basis.source);
        let Some(source) = webp.or(texture.source).or(basis) else {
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
    let (coat, film, volume) = (&extensions.clearcoat, &extensions.film, &extensions.volume);
    let distance = volume.attenuation_distance.filter(|&it| it > 0.0);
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
        specular: specular(&extensions.specular),
        thickness: volume.thickness_factor.max(0.0),
        attenuation_color: distance.and(volume.attenuation_color).unwrap_or([1.0; 3]).map(share),
        attenuation_distance: distance.unwrap_or(1.0),
        iridescence: share(film.iridescence_factor),
        iridescence_ior: film.iridescence_ior.unwrap_or(1.3).clamp(1.0, 4.0),
        iridescence_thickness: [
            film.iridescence_thickness_minimum.unwrap_or(100.0),
            film.iridescence_thickness_maximum.unwrap_or(400.0),
        ],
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
    check_numbers(&material.iridescence_thickness)?;
    Ok(material)
}

fn specular(source: &schema::Specular) -> f32 {
    let brightness = source.specular_color_factor.map_or(1.0, |it| it.iter().sum::<f32>() / 3.0);
    brightness.clamp(0.0, 25.0) * source.specular_factor.unwrap_or(1.0).clamp(0.0, 1.0)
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
        (TextureSlot::Thickness, _) => &extensions.volume.thickness_texture,
        (TextureSlot::Iridescence, _) => &extensions.film.iridescence_texture,
        (TextureSlot::IridescenceThickness, _) => &extensions.film.iridescence_thickness_texture,
    };
    info.as_ref()
}

fn sampler(source: &schema::Sampler) -> Sampler {
    let wrap = [source.wrap_s, source.wrap_t].map(|mode| match mode {
        CLAMP_TO_EDGE => Wrap::Clamp,
        MIRRORED_REPEAT => Wrap::Mirror,
        _ => Wrap::Repeat,
    });
    let [filter, minify] = [source.mag_filter, source.min_filter]
        .map(|mode| if NEAREST.contains(&mode) { Filter::Nearest } else { Filter::Linear });
    Sampler { wrap, filter, minify, skips_mips: WITHOUT_MIPS.contains(&source.min_filter) }
}

/// Scales, then turns anticlockwise with V pointing down, then offsets.
fn uv_transform(source: &TextureTransform) -> [[f32; 3]; 2] {
    let (sin, cos) = source.rotation.sin_cos();
    let ([scale_u, scale_v], [offset_u, offset_v]) =
        (source.scale.unwrap_or([1.0; 2]), source.offset);
    [[cos * scale_u, sin * scale_v, offset_u], [-sin * scale_u, cos * scale_v, offset_v]]
}

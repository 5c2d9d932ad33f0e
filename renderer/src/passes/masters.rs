//! The stylized masters: their shader variants, and the images that they share.

use std::cell::RefCell;
use std::sync::{Arc, Weak};

use ash::vk;
use crumple_content::{Gradients, Master, Material, Panorama, TextureSlot, Value};
use half::f16;

use super::sky;
use crate::backend::{Image, ImageDesc, Sampler, Shape};
use crate::error::Result;
use crate::graph::{Bindings, Graph};
use crate::pipelines::{Program, Switches};
use crate::scene::{SAMPLER_NAMES, sampler, upload_texture};
use crate::shared::{Features, PrefilterParams, StylizedExtras, feature, parameters, when};

pub const BLUR: &[&str] = &["stylized/blur.comp"];
const FORMAT: vk::Format = vk::Format::R16G16B16A16_SFLOAT;
/// Where a master's BaseColor, Normal and CRM go.
const TEXTURE_SLOTS: [TextureSlot; 3] =
    [TextureSlot::BaseColor, TextureSlot::Normal, TextureSlot::MetallicRoughness];
const ATLAS_WIDTH: u32 = 256;
/// Every panorama is resampled to this, so that `MaxMip` means the same for each.
const CUBE_SIDE: u32 = 256;
const ROUND_THE_SEAM: Sampler = Sampler {
    wrap: [vk::SamplerAddressMode::REPEAT, vk::SamplerAddressMode::CLAMP_TO_EDGE],
    ..Sampler::LINEAR
};
/// The macros of `stylized/master.frag`.
const MACROS: &[&str] = &[
    "CHARACTER",
    "WEAPON",
    "bUseCRMTexture",
    "bSpecularFresnel",
    "bEmissive",
    "bSkin",
    "bUnderglow",
    "bFriendFoeRim",
    "bUseDiffuse",
    "bUseSpecular",
    "bReceiveShadows",
    "bDebug",
];

/// Images made from content when it is first drawn, and kept while anything has that content.
struct Baked<T>(RefCell<Vec<(Weak<T>, Arc<Image>)>>);

impl<T> Baked<T> {
    fn get(
        &self,
        source: &Arc<T>,
        bake: impl FnOnce(&T) -> Result<Arc<Image>>,
    ) -> Result<Arc<Image>> {
        let mut all = self.0.borrow_mut();
        if let Some((_, image)) = all.iter().find(|(key, _)| key.as_ptr() == Arc::as_ptr(source)) {
            return Ok(image.clone());
        }
        let image = bake(source)?;
        all.push((Arc::downgrade(source), image.clone()));
        Ok(image)
    }

    fn sweep(&mut self) {
        self.0.get_mut().retain(|(key, _)| key.strong_count() > 0);
    }
}

impl<T> Default for Baked<T> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

#[derive(Default)]
pub struct Masters {
    textures: [Baked<crumple_content::Image>; TEXTURE_SLOTS.len()],
    atlases: Baked<Gradients>,
    panoramas: Baked<Panorama>,
    shader_version: u64,
}

impl Masters {
    /// Frees the images of content that has gone, and those that an older shader made.
    pub fn start_frame(&mut self, shader_version: u64) {
        if std::mem::replace(&mut self.shader_version, shader_version) != shader_version {
            self.panoramas.0.get_mut().clear();
        }
        self.textures.iter_mut().for_each(Baked::sweep);
        self.atlases.sweep();
        self.panoramas.sweep();
    }

    /// Adds a material's master, if it has one, to the material's own variant and bindings.
    pub fn dress(
        &self,
        graph: &mut Graph,
        material: &Material,
        anisotropy: u32,
        (mut program, mut bindings): (Program, Bindings),
    ) -> Result<(Program, Bindings)> {
        let Some((master, stylized)) = &material.stylized else { return Ok((program, bindings)) };
        let own = [&stylized.base_color, &stylized.normal, &stylized.crm];
        for ((slot, texture), baked) in TEXTURE_SLOTS.into_iter().zip(own).zip(&self.textures) {
            let Some(source) = texture.image() else { continue };
            let image =
                baked.get(source, |it| upload_texture(graph, "a master's texture", it, slot))?;
            let (name, wrapping) =
                (SAMPLER_NAMES[slot as usize], material.texture(slot).map(|it| it.sampler));
            bindings = bindings.without(name).sample(
                name,
                &image,
                sampler(wrapping.unwrap_or_default(), anisotropy),
            );
            program.features |= map(slot);
        }
        let all = stylized.parameters();
        let is_on = |name: &str| match name {
            "CHARACTER" => *master == Master::Character,
            "WEAPON" => *master == Master::Weapon,
            _ => {
                master.has(name)
                    && all.iter().any(|it| it.name == name && it.value == Value::Switch(true))
            }
        };
        let atlas = self.atlases.get(&stylized.atlas, |it| bake_atlas(graph, it))?;
        let panorama = self.panoramas.get(&stylized.panorama.image, |it| blur(graph, it))?;
        let mut words = parameters::pack(&all);
        words.extend(bytemuck::cast_slice::<_, u32>(&[extras(&atlas, stylized.enemy)]));
        let bindings = bindings
            .uniform("MasterBlock", &graph.stage(&words)?)
            .sample("gradient_atlas", &atlas, Sampler::LINEAR)
            .sample("spec_panorama", &panorama, Sampler::LINEAR);
        let (features, switches) =
            (features(program.features, is_on), Switches::new(MACROS, is_on));
        Ok((Program { features, switches, ..program }, bindings))
    }
}

fn extras(atlas: &Image, is_enemy: bool) -> StylizedExtras {
    let [width, height] = atlas.size().map(|side| (side as f32).recip());
    StylizedExtras {
        atlas_steps: [1.0 - width, height],
        atlas_origin: [width / 2.0, height / 2.0],
        unused: [0.0; 3],
        is_enemy: is_enemy.into(),
    }
}

fn map(slot: TextureSlot) -> Features {
    feature::FIRST_TEXTURE << slot as u32
}

/// Without what a master ignores, so that it makes no more variants than it needs.
fn features(all: Features, is_on: impl Fn(&str) -> bool) -> Features {
    let every_map: Features = TextureSlot::ALL.map(map).into_iter().sum();
    let read = map(TextureSlot::BaseColor)
        | map(TextureSlot::Normal)
        | when(is_on("bUseCRMTexture"), map(TextureSlot::MetallicRoughness));
    let ignored = (every_map & !read)
        | feature::CLEARCOAT
        | feature::IRIDESCENCE
        | feature::LAMPS
        | feature::SOFT_SHADOWS;
    // The gradient already shapes a shadow's edge.
    (all & !ignored)
        | when(all & feature::SOFT_SHADOWS != 0, feature::MEDIUM_SHADOWS)
        | when(is_on("bFriendFoeRim"), feature::FIGURE)
}

fn bake_atlas(graph: &mut Graph, atlas: &Gradients) -> Result<Arc<Image>> {
    let places = || (0..ATLAS_WIDTH).map(|texel| texel as f32 / (ATLAS_WIDTH - 1) as f32);
    let colors = atlas.rows.iter().flat_map(|row| places().map(|at| row.color(at)));
    let texels: Vec<_> = colors.map(|[r, g, b]| [r, g, b, 1.0].map(f16::from_f32)).collect();
    let desc = ImageDesc::texture(FORMAT, [ATLAS_WIDTH, atlas.rows.len() as u32]);
    graph.texture("a gradient atlas", desc, &texels)
}

fn blur(graph: &mut Graph, panorama: &Panorama) -> Result<Arc<Image>> {
    let sharp = sky::upload(graph, panorama)?;
    let desc = ImageDesc::storage(FORMAT, [CUBE_SIDE; 2]).with_shape(Shape::Cube).with_mips();
    let blurred = Image::new(graph.device(), "a blurred panorama", desc)?;
    for level in 0..desc.levels {
        let bindings = Bindings::default()
            .sample("sharp", &sharp, ROUND_THE_SEAM)
            .store_level("blurred", &blurred, level)
            .params(&PrefilterParams { roughness: level as f32 / (desc.levels - 1) as f32 });
        let threads = [CUBE_SIDE >> level, CUBE_SIDE >> level, desc.layers()];
        graph.compute("panorama", Program::new(BLUR), bindings, threads);
    }
    Ok(blurred)
}

//! The sky as a panorama, and the light that surfaces get from it. Baked when it changes.

use std::sync::Arc;

use ash::vk;
use crumple_content::{Panorama, Sky, Sun};
use half::f16;

use super::Context;
use super::noise::{self, Noise};
use crate::backend::{Buffer, Image, ImageDesc, Memory, Sampler, Shape, Slice};
use crate::error::{Error, Result};
use crate::frame::Frame;
use crate::graph::{Bindings, Graph};
use crate::pipelines::{Program, Versions};
use crate::shared::{IRRADIANCE_TERMS, PrefilterParams, REFLECTION_LEVELS};

const GENERATE: &[&str] = &["sky/generate.comp"];
const PREFILTER: &[&str] = &["sky/prefilter.comp"];
const IRRADIANCE: &[&str] = &["sky/irradiance.comp"];
const FORMAT: vk::Format = vk::Format::R16G16B16A16_SFLOAT;
const PANORAMA_SAMPLER: Sampler = Sampler {
    wrap: [vk::SamplerAddressMode::REPEAT, vk::SamplerAddressMode::CLAMP_TO_EDGE],
    ..Sampler::LINEAR
};

#[derive(Clone)]
pub struct SkyLight {
    panorama: Arc<Image>,
    /// A cube whose mip levels are ever rougher reflections.
    reflections: Arc<Image>,
    irradiance: Slice,
}

impl SkyLight {
    pub fn bind(&self, bindings: Bindings) -> Bindings {
        let bindings = bindings.sample("sky_reflections", &self.reflections, Sampler::LINEAR);
        bindings.uniform("sky_irradiance", &self.irradiance)
    }

    pub fn bind_panorama(&self, bindings: Bindings) -> Bindings {
        bindings.sample("sky_panorama", &self.panorama, PANORAMA_SAMPLER)
    }
}

/// All that a baked sky depends on.
struct Recipe {
    sky: Sky,
    sun: Sun,
    generated_width: u32,
    reflection_size: u32,
    shader_version: u64,
}

impl PartialEq for Recipe {
    fn eq(&self, other: &Self) -> bool {
        let same_sky = match (&self.sky, &other.sky) {
            (Sky::Procedural { clouds: a }, Sky::Procedural { clouds: b }) => {
                a == b && self.sun == other.sun && self.generated_width == other.generated_width
            }
            (
                Sky::Panorama { image: a, intensity: a_intensity, rotation: a_rotation },
                Sky::Panorama { image: b, intensity: b_intensity, rotation: b_rotation },
            ) => Arc::ptr_eq(a, b) && (a_intensity, a_rotation) == (b_intensity, b_rotation),
            _ => false,
        };
        same_sky
            && self.reflection_size == other.reflection_size
            && self.shader_version == other.shader_version
    }
}

#[derive(Default)]
pub struct Bakery(Option<(Recipe, SkyLight)>);

impl Bakery {
    pub fn get(
        &mut self,
        graph: &mut Graph,
        context: &Context,
        frame: &Frame,
        noise: &Noise,
        versions: &Versions,
    ) -> Result<SkyLight> {
        let recipe = Recipe {
            sky: frame.sky.clone(),
            sun: frame.sun,
            // A small picture cannot show a large panorama's detail.
            generated_width: (context.view.size[1] * 2).next_power_of_two().clamp(512, 4096),
            reflection_size: context.settings.reflection_size.max(1 << (REFLECTION_LEVELS - 1)),
            shader_version: versions.of(&[noise::BAKE, GENERATE, PREFILTER, IRRADIANCE].concat()),
        };
        self.0.take_if(|(baked, _)| *baked != recipe);
        if let Some((_, light)) = &self.0 {
            return Ok(light.clone());
        }
        let panorama = match frame.sky {
            Sky::Procedural { .. } => generate(graph, context, noise, recipe.generated_width)?,
            Sky::Panorama { image, .. } => upload(graph, image)?,
            Sky::Flat { .. } => return unused(graph),
        };
        let light = convolve(graph, context, panorama, recipe.reflection_size)?;
        self.0 = Some((recipe, light.clone()));
        Ok(light)
    }
}

fn unused(graph: &mut Graph) -> Result<SkyLight> {
    let desc = ImageDesc::texture(FORMAT, [1, 1]);
    Ok(SkyLight {
        panorama: graph.unused_image(desc)?,
        reflections: graph.unused_image(desc.with_shape(Shape::Cube))?,
        irradiance: graph.buffer::<[f32; 4]>("unused", IRRADIANCE_TERMS)?,
    })
}

fn generate(graph: &mut Graph, context: &Context, noise: &Noise, width: u32) -> Result<Arc<Image>> {
    let desc = ImageDesc::storage(FORMAT, [width, width / 2]).with_mips();
    let panorama = Image::new(graph.device(), "sky", desc)?;
    let bindings = noise.bind(context.bindings()).store("panorama", &panorama);
    graph.compute("sky", Program::new(GENERATE), bindings, desc.extent(0));
    graph.make_mips("sky", &panorama);
    Ok(panorama)
}

pub fn upload(
    graph: &mut Graph,
    Panorama { width, height, pixels }: &Panorama,
) -> Result<Arc<Image>> {
    if pixels.len() as u64 != u64::from(*width) * u64::from(*height) {
        return Err(Error::Content(format!("a {width}x{height} sky has {} pixels", pixels.len())));
    }
    let half = |value: f32| f16::from_f32(value).max(f16::ZERO).min(f16::MAX);
    let texels: Vec<_> = pixels.iter().map(|&[r, g, b]| [r, g, b, 1.0].map(half)).collect();
    graph.texture("the sky", ImageDesc::texture(FORMAT, [*width, *height]).with_mips(), &texels)
}

fn convolve(
    graph: &mut Graph,
    context: &Context,
    panorama: Arc<Image>,
    size: u32,
) -> Result<SkyLight> {
    let cube = ImageDesc::storage(FORMAT, [size; 2]).with_shape(Shape::Cube);
    let cube = ImageDesc { levels: REFLECTION_LEVELS, ..cube };
    let bytes = u64::from(IRRADIANCE_TERMS) * size_of::<[f32; 4]>() as u64;
    let light = SkyLight {
        panorama,
        reflections: Image::new(graph.device(), "sky reflections", cube)?,
        irradiance: Buffer::new(graph.device(), "sky irradiance", bytes, Memory::Device)?.whole(),
    };
    let source = light.bind_panorama(context.bindings());
    for level in 0..REFLECTION_LEVELS {
        let params = PrefilterParams { roughness: level as f32 / (REFLECTION_LEVELS - 1) as f32 };
        let bindings =
            source.clone().store_level("faces", &light.reflections, level).params(&params);
        let threads = [size >> level, size >> level, 6];
        graph.compute("sky", Program::new(PREFILTER), bindings, threads);
    }
    let bindings = source.write("terms", &light.irradiance);
    graph.compute("sky", Program::new(IRRADIANCE), bindings, [IRRADIANCE_TERMS, 1, 1]);
    Ok(light)
}

//! Water's textures: the defaults, baked when first needed, and users' own.

use std::sync::Arc;

use ash::vk::Format;
use crumple_content::{self as content, Decal, Texture, Water};

use crate::backend::{Image, ImageDesc, Sampler, Shape};
use crate::error::{Error, Result};
use crate::graph::{Bindings, Graph};
use crate::passes::Context;
use crate::pipelines::{Program, Versions};
use crate::scene::checked_size;
use crate::shared::parameters;

const BAKE: &[&str] = &["water/bake.comp"];
const SIDE: u32 = 256;
const CAUSTIC_SIDE: u32 = 128;
const CAUSTIC_FRAMES: u32 = 32;

type Source = Arc<content::Image>;

#[derive(Default)]
pub struct Textures {
    /// Foam, normal detail, depth LUT and caustic.
    defaults: Option<[Arc<Image>; 4]>,
    bake_version: u64,
    uploaded: Vec<(Source, Arc<Image>)>,
    decals: Option<(Vec<Source>, Arc<Image>)>,
}

impl Textures {
    /// Lets go of what is out of date, or is no material's any more.
    pub fn tidy(&mut self, versions: &Versions) {
        if std::mem::replace(&mut self.bake_version, versions.of(BAKE)) != self.bake_version {
            self.defaults = None;
        }
        self.uploaded.retain(|(source, _)| Arc::strong_count(source) > 1);
        self.decals.take_if(|(sources, _)| sources.iter().any(|it| Arc::strong_count(it) == 1));
    }

    /// A material's parameters and textures.
    pub fn bind(
        &mut self,
        graph: &mut Graph,
        context: &Context,
        water: &Water,
    ) -> Result<Bindings> {
        let defaults = self.defaults.take().map_or_else(|| bake(graph), Ok)?;
        let [foam, normal, lut, caustic] = self.defaults.insert(defaults).clone();
        let tiled = Sampler { anisotropy: context.settings.anisotropy, ..Sampler::TILED };
        let slots = [
            ("foam_map", &water.foam, foam, Format::R8G8B8A8_SRGB, tiled),
            ("normal_detail_map", &water.normal_detail, normal, Format::R8G8B8A8_UNORM, tiled),
            ("depth_lut", &water.depth_lut, lut, Format::R8G8B8A8_SRGB, Sampler::LINEAR),
            ("caustic_map", &water.caustic, caustic, Format::R8G8B8A8_UNORM, Sampler::TILED),
        ];
        let values = graph.stage(&parameters::pack(&water.parameters()))?;
        let mut bindings = Bindings::default().uniform("water", &values);
        for (name, texture, default, format, sampler) in slots {
            let image = self.own(graph, texture, format, default.desc.shape)?;
            bindings = bindings.sample(name, &image.unwrap_or(default), sampler);
        }
        Ok(bindings)
    }

    /// One layer for each image.
    pub fn decals(&mut self, graph: &mut Graph, sources: Vec<Source>) -> Result<Arc<Image>> {
        let desc = ImageDesc::texture(Format::R8G8B8A8_SRGB, [Decal::SIDE; 2]);
        if sources.is_empty() {
            return graph.unused_image(desc.with_shape(Shape::Layers(1)));
        }
        let is_current =
            |known: &[Source]| known.iter().map(Arc::as_ptr).eq(sources.iter().map(Arc::as_ptr));
        if let Some((_, image)) = self.decals.as_ref().filter(|(known, _)| is_current(known)) {
            return Ok(image.clone());
        }
        let most = graph.device().limits().max_image_array_layers as usize;
        if sources.len() > most
            || !sources.iter().all(|it| checked_size(it).is_ok_and(|size| size == desc.size))
        {
            let side = Decal::SIDE;
            return Err(Error::Content(format!(
                "decals take up to {most} images of {side}x{side}"
            )));
        }
        let pixels: Vec<_> = sources.iter().map(|image| image.pixels.as_slice()).collect();
        let desc = desc.with_shape(Shape::Layers(sources.len() as u32)).with_mips();
        let image = graph.texture("decals", desc, &pixels.concat())?;
        Ok(self.decals.insert((sources, image)).1.clone())
    }

    fn own(
        &mut self,
        graph: &mut Graph,
        texture: &Texture,
        format: Format,
        like: Shape,
    ) -> Result<Option<Arc<Image>>> {
        let Some(source) = texture.image() else { return Ok(None) };
        if let Some((_, image)) = self.uploaded.iter().find(|(it, _)| Arc::ptr_eq(it, source)) {
            return Ok(Some(image.clone()));
        }
        let size @ [width, height] = checked_size(source)?;
        let desc = match like {
            Shape::Volume(_) => {
                ImageDesc::texture(format, [width; 2]).with_shape(Shape::Volume(height / width))
            }
            _ => ImageDesc::texture(format, size),
        };
        let image = graph.texture("a texture of water", desc.with_mips(), &source.pixels)?;
        self.uploaded.push((source.clone(), image.clone()));
        Ok(Some(image))
    }
}

fn bake(graph: &mut Graph) -> Result<[Arc<Image>; 4]> {
    let bytes = |side| ImageDesc::storage(Format::R8G8B8A8_UNORM, [side; 2]).with_mips();
    let descs = [
        ("foam", bytes(SIDE)),
        ("normal_detail", bytes(SIDE)),
        ("depth_lut", ImageDesc::storage(Format::R16G16B16A16_SFLOAT, [SIDE, 1])),
        ("caustic", bytes(CAUSTIC_SIDE).with_shape(Shape::Volume(CAUSTIC_FRAMES))),
    ];
    let [foam, normal, lut, caustic] =
        descs.map(|(name, desc)| Image::new(graph.device(), name, desc));
    let images = [foam?, normal?, lut?, caustic?];
    let named = descs.iter().zip(&images);
    let bindings =
        named.fold(Bindings::default(), |all, ((name, _), image)| all.store(name, image));
    graph.compute("water", Program::new(BAKE), bindings, [SIDE, SIDE, 1]);
    images.iter().for_each(|image| graph.make_mips("water", image));
    Ok(images)
}

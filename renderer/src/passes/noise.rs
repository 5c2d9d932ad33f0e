//! Tiling 3D noise, from which clouds, ripples, wrinkles and dirt get their detail.

use std::sync::Arc;

use ash::vk;

use crate::backend::{Image, ImageDesc, Sampler, Shape};
use crate::error::Result;
use crate::graph::{Bindings, Graph};
use crate::pipelines::{Program, Versions};

pub const BAKE: &[&str] = &["noise/bake.comp"];
const SIZE: u32 = 64;

#[derive(Clone)]
pub struct Noise {
    gradient: Arc<Image>,
    cells: Arc<Image>,
}

impl Noise {
    pub fn bind(&self, bindings: Bindings) -> Bindings {
        bindings.sample("gradient_noise_map", &self.gradient, Sampler::TILED).sample(
            "cell_noise_map",
            &self.cells,
            Sampler::TILED,
        )
    }
}

/// Bakes the noise when a frame first needs it.
#[derive(Default)]
pub struct Bakery(Option<(u64, Noise)>);

impl Bakery {
    pub fn get(&mut self, graph: &mut Graph, needed: bool, versions: &Versions) -> Result<Noise> {
        let shader_version = versions.of(BAKE);
        if let Some((_, noise)) = self.0.as_ref().filter(|baked| baked.0 == shader_version) {
            return Ok(noise.clone());
        }
        let desc = ImageDesc::storage(vk::Format::R16G16B16A16_SFLOAT, [SIZE; 2]);
        if !needed {
            let unused = graph.unused_image(desc.with_shape(Shape::Volume(1)))?;
            return Ok(Noise { gradient: unused.clone(), cells: unused });
        }
        let desc = desc.with_shape(Shape::Volume(SIZE)).with_mips();
        let image = |name| Image::new(graph.device(), name, desc);
        let noise = Noise { gradient: image("gradient noise")?, cells: image("cell noise")? };
        let bindings =
            Bindings::default().store("gradient", &noise.gradient).store("cells", &noise.cells);
        graph.compute("noise", Program::new(BAKE), bindings, [SIZE; 3]);
        graph.make_mips("noise", &noise.gradient);
        graph.make_mips("noise", &noise.cells);
        self.0 = Some((shader_version, noise.clone()));
        Ok(noise)
    }
}

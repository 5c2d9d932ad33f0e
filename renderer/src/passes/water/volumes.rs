//! A frame's spacers and decals, as the water's shader reads them.

use std::sync::Arc;

use crumple_content::{Decal, Spacer};
use nalgebra::{Isometry3, Vector3};

use super::Textures;
use crate::backend::Sampler;
use crate::error::Result;
use crate::frame::Frame;
use crate::graph::{Bindings, Graph};
use crate::shared::{Volume, rows};

pub fn bind(graph: &mut Graph, frame: &Frame, textures: &mut Textures) -> Result<Bindings> {
    let spacer = |it: &Spacer| Volume {
        is_round: it.is_round.into(),
        ..volume(&it.world_from_local, it.half_size)
    };
    let spacers: Vec<_> = frame.water.spacers.iter().map(spacer).collect();

    let mut images = Vec::new();
    let decal = |it: &Decal| {
        let known = images.iter().position(|image| Arc::ptr_eq(image, &it.image));
        let layer = known.unwrap_or_else(|| {
            images.push(it.image.clone());
            images.len() - 1
        });
        Volume { mask: it.mask, layer: layer as f32, ..volume(&it.world_from_local, it.half_size) }
    };
    let decals: Vec<_> = frame.water.decals.iter().map(decal).collect();
    Ok(Bindings::default()
        .read("spacers", &graph.stage(&spacers)?)
        .read("decals", &graph.stage(&decals)?)
        .sample("decal_maps", &textures.decals(graph, images)?, Sampler::LINEAR))
}

fn volume(world_from_local: &Isometry3<f32>, half_size: Vector3<f32>) -> Volume {
    let local_from_world = world_from_local.inverse().to_homogeneous();
    let unit_from_world = local_from_world.append_nonuniform_scaling(&half_size.map(f32::recip));
    Volume { unit_from_world: rows(&unit_from_world), ..Volume::default() }
}

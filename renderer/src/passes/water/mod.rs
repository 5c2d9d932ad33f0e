//! Water: its surfaces, and all that they read.

mod mirror;
mod rings;
mod textures;
pub mod underwater;
mod volumes;

use std::collections::HashMap;

use ash::vk;
use crumple_content::Water;

use self::mirror::Mirror;
pub use self::mirror::pivot_lines;
pub use self::textures::Textures;
use super::Context;
use super::forward::{Extras, Forward};
use super::resolve::Scene;
use super::world::World;
use crate::backend::{ImageDesc, Sampler};
use crate::error::Result;
use crate::graph::{Bindings, Graph};
use crate::shared::{self, WaterView, feature, when};

/// What the water in view reads, but for the scene behind it.
#[derive(Default)]
pub struct Waters {
    pub bindings: Bindings,
    pub by_material: Extras,
}

/// Draws the planar reflections and the ripple map. It must come before the camera's own passes,
/// whose images a reflection of the same size would share.
pub fn prepare(
    graph: &mut Graph,
    context: &Context,
    world: &World,
    textures: &mut Textures,
) -> Result<Waters> {
    let World { frame, see_through, .. } = *world;
    if see_through.waters.is_empty() {
        return Ok(Waters::default());
    }
    let (has_rings, bindings) = rings::render(graph, context, frame)?;
    let bindings = bindings.and(volumes::bind(graph, frame, textures)?);
    let (mut by_material, mut mirror_names) = (HashMap::new(), mirror::NAMES.into_iter());
    for seen in &see_through.waters {
        if by_material.contains_key(&seen.material) {
            continue;
        }
        let water = seen.water(context.store);
        let wants_mirror = water.planar_reflection && context.settings.planar_reflections;
        let plane = wants_mirror.then(|| mirror::pivot(seen, context.store)).flatten();
        let plane = plane.filter(|plane| plane.height_of(context.view.eye()) > 0.0);
        let mirror = plane.and_then(|plane| {
            let name = mirror_names.next()?;
            Some(Mirror::render(graph, context, world, (water, plane), name))
        });
        let mirror = mirror.transpose()?;
        let features = features(water)
            | when(has_rings, feature::RINGS)
            | when(mirror.is_some(), feature::PLANAR_REFLECTION)
            | when(
                water.field_spacer_interaction && !frame.water.spacers.is_empty(),
                feature::SPACERS,
            )
            | when(
                frame.water.decals.iter().any(|it| it.mask & water.material_mask != 0),
                feature::DECALS,
            );
        let mirror = mirror.map_or_else(|| Mirror::unused(graph), Ok)?;
        let view = WaterView { marks: marks(water), ..mirror.view };
        let own = textures
            .bind(graph, context, water)?
            .read("water_view", &graph.stage(&[view])?)
            .sample("mirror_map", &mirror.image, Sampler::LINEAR);
        by_material.insert(seen.material, (features, own));
    }
    Ok(Waters { bindings, by_material })
}

/// What later passes read of the water that has just been drawn, if any has.
pub fn layer(
    graph: &mut Graph,
    context: &Context,
    forward: &Forward,
    scene: &Scene,
    is_drawn: bool,
) -> Result<(shared::Features, Bindings)> {
    let desc = ImageDesc::storage(vk::Format::R32G32_SFLOAT, context.view.size);
    if !is_drawn {
        return Ok((0, Bindings::default().fetch("water_layer", &graph.unused_image(desc)?)));
    }
    let layer = graph.image("water layer", desc)?;
    let bindings = scene.bindings.clone().fetch("depth_buffer", &forward.depth);
    let program = scene.program(&["water/layer.comp"]);
    graph.compute("resolve", program, bindings.store("water_layer", &layer), desc.extent(0));
    Ok((feature::WATER_LAYER, Bindings::default().fetch("water_layer", &layer)))
}

fn features(water: &Water) -> shared::Features {
    when(water.additional_details, feature::ADDITIONAL_DETAILS)
        | when(water.caustics, feature::CAUSTICS)
        | when(water.caustics && water.caustics_distortion, feature::CAUSTICS_DISTORTION)
}

fn marks(water: &Water) -> u32 {
    let mark = |is_set, mark| if is_set { mark } else { 0 };
    mark(water.deferred_buffers, shared::MARK_DEFERRED)
        | mark(!water.depth_of_field, shared::MARK_NO_DEPTH_OF_FIELD)
        | mark(!water.motion_blur, shared::MARK_NO_MOTION_BLUR)
}

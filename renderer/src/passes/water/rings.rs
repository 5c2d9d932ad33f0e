//! The map of the ripples and foam that things push, round what the camera looks at.

use ash::vk;
use crumple_content::Ripple;
use nalgebra::Vector2;

use crate::backend::{ImageDesc, Sampler};
use crate::error::Result;
use crate::frame::Frame;
use crate::graph::{Bindings, Graph};
use crate::passes::Context;
use crate::pipelines::Program;
use crate::shared::{MAX_RINGS, Ring, RippleMap};

/// The map's width, in metres.
const SIDE: f32 = 48.0;

/// Returns whether the map has anything in it.
pub fn render(graph: &mut Graph, context: &Context, frame: &Frame) -> Result<(bool, Bindings)> {
    let texels = context.settings.water_ripple_map_size;
    // It moves by whole texels, so that rings stand still as the camera moves.
    let texel = SIDE / texels.max(1) as f32;
    let middle = (context.view.eye().coords + context.view.forward() * SIDE / 3.0).xz();
    let origin = middle.map(|value| ((value - SIDE / 2.0) / texel).round() * texel);
    let area = RippleMap { origin: origin.into(), side: SIDE, unused: 0.0 };
    let bindings = Bindings::default().read("ripple_area", &graph.stage(&[area])?);

    let newest_first = frame.water.ripples.iter().rev();
    let near = newest_first.filter_map(|ripple| ring(ripple, frame.time, middle));
    let rings: Vec<_> = near.take(MAX_RINGS as usize).collect();
    let desc = ImageDesc::storage(vk::Format::R16G16B16A16_SFLOAT, [texels; 2]).with_mips();
    let has_rings = texels > 0 && !rings.is_empty();
    let map =
        if has_rings { graph.image("ripple map", desc)? } else { graph.unused_image(desc)? };
    if has_rings {
        let inputs = bindings.clone().read("rings", &graph.stage(&rings)?);
        let program = Program::new(&["water/ripple_map.comp"]);
        graph.compute("water", program, inputs.store("ripple_map", &map), desc.extent(0));
        graph.make_mips("water", &map);
    }
    Ok((has_rings, bindings.sample("ripple_map", &map, Sampler::LINEAR)))
}

fn ring(ripple: &Ripple, time: f64, middle: Vector2<f32>) -> Option<Ring> {
    let (age, center) = ((time - ripple.born) as f32, ripple.center.coords.xz());
    let shows = (0.0..Ripple::LIFETIME).contains(&age) && (center - middle).amax() < SIDE / 2.0;
    shows.then(|| Ring {
        center: center.into(),
        radius: ripple.radius,
        strength: ripple.strength,
        age,
        progress: age / Ripple::LIFETIME,
    })
}

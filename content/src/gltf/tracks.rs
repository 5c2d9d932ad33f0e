//! Reads a model's first animation.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use super::buffers::Source;
use super::nodes::Tree;
use super::{Result, item, schema};
use crate::{Animation, Interpolation, Property, Track};

pub(super) fn read(source: &Source, clip: &schema::Animation, tree: &Tree) -> Result<Animation> {
    // Tracks mostly share their times, and one copy stays in the processor's cache.
    let mut known_times = HashMap::new();
    let mut animation = Animation::default();
    for channel in &clip.channels {
        let property = match channel.target.path.as_str() {
            "translation" => Property::Translation,
            "rotation" => Property::Rotation,
            "scale" => Property::Scale,
            _ => continue,
        };
        let Some(node) = channel.target.node.and_then(|node| tree.place_of(node)) else { continue };
        let sampler = item(&clip.samplers, channel.sampler, "sampler")?;
        let times = match known_times.entry(sampler.input) {
            Entry::Occupied(known) => Arc::clone(known.get()),
            Entry::Vacant(place) => Arc::clone(place.insert(times(source, sampler.input)?)),
        };
        let interpolation = sampler.interpolation;
        let values_per_key = if interpolation == Interpolation::CubicSpline { 3 } else { 1 };
        let values = source.floats_in(sampler.output, 0..times.len() * values_per_key)?;
        animation.duration = animation.duration.max(times[times.len() - 1]);
        animation.tracks.push(Track { node, property, interpolation, times, values });
    }
    Ok(animation)
}

fn times(source: &Source, accessor: usize) -> Result<Arc<[f32]>> {
    let times = source.floats::<1>(accessor)?.into_flattened();
    if times.is_empty() || !times.is_sorted() {
        return Err(format!("the times in accessor {accessor} are missing or out of order"));
    }
    Ok(times.into())
}

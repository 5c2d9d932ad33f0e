//! Reads a model's clips.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use super::buffers::Source;
use super::nodes::Tree;
use super::{Result, item, schema};
use crate::{Animation, Interpolation, Property, Track};

pub(super) fn read(source: &Source, number: usize, tree: &Tree) -> Result<Animation> {
    let clip = &source.document.animations[number];
    // Tracks mostly share their times, and one copy stays in the processor's cache.
    let mut known_times = HashMap::new();
    let name = if clip.name.is_empty() { number.to_string() } else { clip.name.clone() };
    let mut animation = Animation { name, ..Animation::default() };
    for channel in &clip.channels {
        let sampler = item(&clip.samplers, channel.sampler, "sampler")?;
        let times = match known_times.entry(sampler.input) {
            Entry::Occupied(known) => Arc::clone(known.get()),
            Entry::Vacant(place) => Arc::clone(place.insert(times(source, sampler.input)?)),
        };
        animation.duration = animation.duration.max(times[times.len() - 1]);
        animation.tracks.extend(tracks(source, &channel.target, sampler, &times, tree)?);
    }
    Ok(animation)
}

/// One track for a part of a transform, one for every four morph targets, or none.
fn tracks(
    source: &Source,
    target: &schema::Target,
    sampler: &schema::AnimationSampler,
    times: &Arc<[f32]>,
    tree: &Tree,
) -> Result<Vec<Track>> {
    let Some((index, node)) = target.node.and_then(|index| Some((index, tree.place_of(index)?)))
    else {
        return Ok(Vec::new());
    };
    let interpolation = sampler.interpolation;
    let count = times.len() * if interpolation == Interpolation::CubicSpline { 3 } else { 1 };
    let track = |node, property, values| Track {
        node,
        property,
        interpolation,
        times: times.clone(),
        values,
    };
    let property = match (target.path.as_str(), tree.live.get(&index)) {
        ("translation", _) => Property::Translation,
        ("rotation", _) => Property::Rotation,
        ("scale", _) => Property::Scale,
        ("weights", Some(&(drawn, owner))) => {
            let width = owner.weights(source.document)?.len();
            let weights = source.floats_in::<1>(sampler.output, 0..count * width)?.into_flattened();
            let four_from = |first: usize| {
                let four = |key: &[f32]| {
                    std::array::from_fn(|n| key.get(first + n).copied().unwrap_or(0.0))
                };
                track(drawn, Property::Weights(first), weights.chunks(width).map(four).collect())
            };
            return Ok((0..width).step_by(4).map(four_from).collect());
        }
        _ => return Ok(Vec::new()),
    };
    Ok(vec![track(node, property, source.floats_in(sampler.output, 0..count)?)])
}

fn times(source: &Source, accessor: usize) -> Result<Arc<[f32]>> {
    let times = source.floats::<1>(accessor)?.into_flattened();
    if times.is_empty() || !times.is_sorted() {
        return Err(format!("the times in accessor {accessor} are missing or out of order"));
    }
    Ok(times.into())
}

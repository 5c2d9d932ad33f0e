//! Range checks that run while a file is parsed, so that their errors carry its line.

use std::ops::RangeInclusive;

use serde::de::Error;
use serde::{Deserialize, Deserializer};

const COORDINATE: RangeInclusive<f32> = -200.0..=200.0;
const NODES: RangeInclusive<u32> = 2..=64;

pub(crate) fn within<T: PartialOrd + std::fmt::Display, E: Error>(
    value: T,
    range: RangeInclusive<T>,
) -> Result<T, E> {
    if range.contains(&value) {
        return Ok(value);
    }
    Err(E::custom(format!("{value} is outside {} to {}", range.start(), range.end())))
}

macro_rules! numbers {
    ($($name:ident: $range:expr,)*) => {$(
        pub fn $name<'de, D: Deserializer<'de>>(input: D) -> Result<f32, D::Error> {
            within(f32::deserialize(input)?, $range)
        }
    )*};
}

numbers! {
    factor: 0.0..=4.0,
    length: 0.01..=20.0,
    mass: 1.0..=200_000.0,
    max_edge: 0.03..=200.0,
    open_angle: 1.0..=180.0,
    power: 0.0..=10_000.0,
    ratio: 1.0..=10.0,
    scale: 1e-9..=1e9,
    share: 0.0..=1.0,
    speed: 0.0..=100.0,
    spring_frequency: 0.5..=4.0,
    steer_angle: 0.0..=60.0,
    stiffness: 1.0..=10_000.0,
    travel: 1.0..=1e9,
    tyre_squash: 0.0..=0.15,
}

fn coordinates<E: Error>(values: &[f32]) -> Result<(), E> {
    values.iter().try_for_each(|&value| within(value, COORDINATE).map(drop))
}

pub fn point<'de, D: Deserializer<'de>>(input: D) -> Result<[f32; 3], D::Error> {
    let point = <[f32; 3]>::deserialize(input)?;
    coordinates(&point).map(|()| point)
}

pub fn direction<'de, D: Deserializer<'de>>(input: D) -> Result<[f32; 3], D::Error> {
    let direction = point(input)?;
    if direction.iter().all(|value| value.abs() < 1e-3) {
        return Err(Error::custom("a direction cannot be zero"));
    }
    Ok(direction)
}

pub fn corners<'de, D: Deserializer<'de>>(input: D) -> Result<[[f32; 3]; 8], D::Error> {
    let corners = <[[f32; 3]; 8]>::deserialize(input)?;
    coordinates(corners.as_flattened()).map(|()| corners)
}

pub fn span<'de, D: Deserializer<'de>>(input: D) -> Result<Option<[f32; 2]>, D::Error> {
    let [a, b] = <[f32; 2]>::deserialize(input)?;
    coordinates(&[a, b]).map(|()| Some([a.min(b), a.max(b)]))
}

pub fn resolution<'de, D: Deserializer<'de>>(input: D) -> Result<[u32; 3], D::Error> {
    let resolution = <[u32; 3]>::deserialize(input)?;
    resolution.iter().try_for_each(|&nodes| within(nodes, NODES).map(drop)).map(|()| resolution)
}

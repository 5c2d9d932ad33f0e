//! The table of ground surfaces: what each does to a tyre that rolls on it.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::values::number;
use super::{Assets, Kind};
use crate::Error;

/// Noise that a tyre makes.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RollingSound {
    /// At the reference speed.
    #[serde(deserialize_with = "number::<_, 0, 4>")]
    pub volume: f32,
    /// The middle of its band, in hertz.
    #[serde(deserialize_with = "number::<_, 20, 12_000>")]
    pub pitch: f32,
    /// 0 is a steady hiss, and 1 is separate grains.
    #[serde(deserialize_with = "number::<_, 0, 1>")]
    pub crackle: f32,
}

impl Default for RollingSound {
    fn default() -> Self {
        Self { volume: 0.0, pitch: 500.0, crackle: 0.0 }
    }
}

/// What a tyre does on one kind of ground. Each rate is the cover gained in a second, at the
/// reference speed, where the tyre throws the most. A negative one rinses that dirt off.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SurfaceRow {
    /// The rate of dust.
    #[serde(deserialize_with = "number::<_, -10, 10>")]
    pub dust: f32,
    /// The rate of mud.
    #[serde(deserialize_with = "number::<_, -10, 10>")]
    pub mud: f32,
    /// The rate of snow.
    #[serde(deserialize_with = "number::<_, -10, 10>")]
    pub snow: f32,
    /// The rate of wet.
    #[serde(deserialize_with = "number::<_, -10, 10>")]
    pub wet: f32,
    /// The effect that each tyre throws.
    pub effect: String,
    /// The noise that each tyre makes.
    pub sound: RollingSound,
}

impl SurfaceRow {
    /// The rates of dust, mud, snow and wet.
    pub fn rates(&self) -> [f32; 4] {
        [self.dust, self.mud, self.snow, self.wet]
    }
}

/// A row for each ground material, by name.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(transparent)]
pub struct SurfaceTable(pub BTreeMap<String, SurfaceRow>);

impl SurfaceTable {
    /// The name of the built-in table.
    pub const DEFAULT: &str = "default";

    /// Reads a table, by its name or path.
    pub fn open(name: &str, assets: &Assets) -> Result<Self, Error> {
        assets.read(Kind::Surfaces, name).map(|(table, _)| table)
    }

    /// The row named like a material, or else like one word of it: `Road_Mud.001` is `mud`.
    pub fn row(&self, material: &str) -> Option<(&str, &SurfaceRow)> {
        let words = material.split(|letter: char| !letter.is_alphabetic());
        let named = |word: &str| self.0.iter().find(|(name, _)| name.eq_ignore_ascii_case(word));
        [material].into_iter().chain(words).find_map(named).map(|(name, row)| (name.as_str(), row))
    }
}

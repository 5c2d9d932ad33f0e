//! One of the effects that an event may pick.

use serde::Deserialize;

use super::values::{number, triple};

/// An effect, with its chance and its pose. One with no effect or no weight is never picked.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Variation {
    /// An effect's name or file.
    pub effect: String,
    /// Its chance, against the weights of the others.
    #[serde(deserialize_with = "number::<_, 0, 1_000_000>")]
    pub weight: f32,
    /// The least random scale.
    #[serde(deserialize_with = "number::<_, 0, 100>")]
    pub min_scale: f32,
    /// The greatest random scale.
    #[serde(deserialize_with = "number::<_, 0, 100>")]
    pub max_scale: f32,
    /// Whether the effect's Z is turned to the impact's normal. If not, its axes are the world's.
    pub orient_to_normal: bool,
    /// A further turn about the effect's own X, then Y, then Z, in degrees.
    #[serde(deserialize_with = "triple::<_, -360, 360>")]
    pub rotation_offset: [f32; 3],
}

impl Default for Variation {
    fn default() -> Self {
        Self::of("")
    }
}

impl Variation {
    /// An effect with the default weight, scale and turn.
    pub fn of(effect: &str) -> Self {
        Self {
            effect: effect.to_owned(),
            weight: 1.0,
            min_scale: 0.9,
            max_scale: 1.1,
            orient_to_normal: true,
            rotation_offset: [0.0; 3],
        }
    }
}

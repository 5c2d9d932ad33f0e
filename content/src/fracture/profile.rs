//! What makes a prop breakable: how it splits, what it takes, and the effects that it asks for.

use serde::Deserialize;

use crate::Error;
use crate::fx::values::{number, triple, whole};
use crate::fx::{Assets, EffectEvent, Kind, Noise, Power, Variation};

/// A breakable profile.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Profile {
    /// The damage that breaks it. Hits add up: see [`Power::damage`].
    #[serde(deserialize_with = "number::<_, 0, 1000>")]
    pub health: f32,
    /// In kg/m³.
    #[serde(deserialize_with = "number::<_, 10, 25_000>")]
    pub density: f32,
    /// What it sounds like.
    pub sound: Noise,
    /// How it splits.
    pub fracture: Pattern,
    /// The effects that it asks for.
    pub effects: PropEffects,
}

impl Default for Profile {
    fn default() -> Self {
        let (fracture, effects) = Default::default();
        Self { health: 1.0, density: 600.0, sound: Noise::Wood, fracture, effects }
    }
}

impl Profile {
    /// Reads a profile, by its name or path.
    pub fn open(name: &str, assets: &Assets) -> Result<Self, Error> {
        let (mut profile, path): (Self, _) = assets.read(Kind::Breakable, name)?;
        let PropEffects { light_impact, heavy_impact, on_break, debris_impact, custom, .. } =
            &mut profile.effects;
        for variation in
            [light_impact, heavy_impact, on_break, debris_impact, custom].into_iter().flatten()
        {
            variation.effect = crate::fx::resolved(&variation.effect, &path);
        }
        Ok(profile)
    }
}

/// How a prop is cut up.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Pattern {
    /// How many pieces to aim for. A prop that is built of many parts may give more.
    #[serde(deserialize_with = "whole::<_, 2, 256>")]
    pub pieces: u32,
    /// Another seed gives other pieces.
    pub seed: u32,
    /// How many times longer than wide a piece tends to be. Each part's grain runs along its length.
    #[serde(deserialize_with = "number::<_, 1, 50>")]
    pub grain: f32,
    /// How thick a wall is made where the mesh is open or hollow, in metres.
    #[serde(deserialize_with = "number::<_, 0, 10>")]
    pub wall_thickness: f32,
    /// A part that is thicker than this every way is hollow, as a crate is. 0: none is.
    #[serde(deserialize_with = "number::<_, 0, 1000>")]
    pub hollow_above: f32,
    /// The linear colour of inner faces.
    #[serde(deserialize_with = "triple::<_, 0, 1>")]
    pub inner_color: [f32; 3],
    /// Their roughness.
    #[serde(deserialize_with = "number::<_, 0, 1>")]
    pub inner_roughness: f32,
    /// The share of light that passes through them.
    #[serde(deserialize_with = "number::<_, 0, 1>")]
    pub inner_transmission: f32,
}

impl Default for Pattern {
    fn default() -> Self {
        Self {
            pieces: 20,
            seed: 1,
            grain: 1.0,
            wall_thickness: 0.02,
            hollow_above: 0.0,
            inner_color: [0.5; 3],
            inner_roughness: 0.9,
            inner_transmission: 0.0,
        }
    }
}

/// When a prop asks for effects, and which.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PropEffects {
    /// Whether it asks for any.
    pub requests: bool,
    /// Whether its requests also spawn particles.
    pub spawn: bool,
    /// A hit of at least this power is heavy.
    pub heavy_power: Power,
    /// So is one with at least this impulse, in N·s.
    #[serde(deserialize_with = "number::<_, 0, 1_000_000_000>")]
    pub heavy_impulse: f32,
    /// The slowest collision of debris that asks for an effect, in m/s.
    #[serde(deserialize_with = "number::<_, 0, 1000>")]
    pub debris_speed: f32,
    /// The seconds between two effects of one piece of debris.
    #[serde(deserialize_with = "number::<_, 0, 3600>")]
    pub debris_cooldown: f32,
    /// The most effects that one piece of debris asks for.
    pub debris_limit: u32,
    /// The variations of a hit that is not heavy.
    pub light_impact: Vec<Variation>,
    /// Those of a heavy hit.
    pub heavy_impact: Vec<Variation>,
    /// Those of breaking.
    #[serde(rename = "break")]
    pub on_break: Vec<Variation>,
    /// Those of debris that collides.
    pub debris_impact: Vec<Variation>,
    /// Those of custom requests.
    pub custom: Vec<Variation>,
}

impl Default for PropEffects {
    fn default() -> Self {
        Self {
            requests: true,
            spawn: true,
            heavy_power: Power::Heavy,
            heavy_impulse: 1000.0,
            debris_speed: 2.0,
            debris_cooldown: 0.15,
            debris_limit: 1,
            light_impact: Vec::new(),
            heavy_impact: Vec::new(),
            on_break: Vec::new(),
            debris_impact: Vec::new(),
            custom: Vec::new(),
        }
    }
}

impl PropEffects {
    /// What an event picks from.
    pub fn variations(&self, event: EffectEvent) -> &[Variation] {
        match event {
            EffectEvent::LightImpact => &self.light_impact,
            EffectEvent::HeavyImpact => &self.heavy_impact,
            EffectEvent::Break => &self.on_break,
            EffectEvent::DebrisImpact => &self.debris_impact,
            EffectEvent::Custom => &self.custom,
        }
    }
}

//! Particle effects: text files that list emitters.

use std::path::PathBuf;
use std::sync::Arc;

use serde::Deserialize;

use super::values::{number, span, triple, whole, words};
use super::{Assets, Kind, ParticleMesh};
use crate::Error;
use crate::files::folder_of;

const MAX_EMITTERS: usize = 32;

words! {
    /// The shape of a particle that faces the camera.
    Sprite {
        /// A soft, ragged cloud.
        Puff,
        /// A small, crisp blob.
        Drop,
        /// A streak that adds its light.
        Spark,
    }
}

words! {
    /// Where particles start.
    Origin {
        /// At the request's location.
        Location,
        /// At the struck point.
        Splinter,
        /// Anywhere in the box of the object as it was intact.
        Bounds,
        /// Anywhere on the request's area, such as a pane of glass.
        Area,
    }
}

words! {
    /// Which way particles are thrown.
    Aim {
        /// Along the effect's own Z, which is the impact's normal unless the variation says otherwise.
        Normal,
        /// Along the hit's direction blended with the normal.
        Impact,
        /// Up and along the swing, and never into the object.
        Splinter,
        /// Straight up.
        Up,
    }
}

words! {
    /// What particles take from the object that they came off.
    Source {
        /// Nothing.
        None,
        /// Each shows a spot of its base colour texture.
        Texture,
        /// That texture's average colour.
        Tint,
    }
}

words! {
    /// What particles do where they meet the scenery.
    Collision {
        /// They pass through.
        None,
        /// They bounce, and come to rest on whatever is level enough.
        Bounce,
        /// They bounce, and are removed if they stall above the floor that the object stood on.
        Floor,
        /// They end.
        Die,
    }
}

/// One kind of particle. A pair of numbers is a range that each particle draws from.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Emitter {
    /// The shape, unless there is a mesh.
    pub sprite: Sprite,
    /// `splinter`, `chip`, `shard`, or a model's path relative to the effect's file.
    pub mesh: Option<String>,
    /// Whether the meshes that a request brings take the place of `mesh`.
    pub mesh_slots: bool,
    /// How many there are at strength 1.
    #[serde(deserialize_with = "whole::<_, 0, 4_194_304>")]
    pub count: u32,
    /// Whether the request's strength scales their count and, by its square root, their speed.
    pub uses_strength: bool,
    /// Over how many seconds they are born, if the request gives no longer time.
    #[serde(deserialize_with = "number::<_, 0, 60>")]
    pub duration: f32,
    /// In seconds.
    #[serde(deserialize_with = "span::<_, 0, 600>")]
    pub life: [f32; 2],
    /// Their length at birth, in metres.
    #[serde(deserialize_with = "span::<_, 0, 100>")]
    pub size: [f32; 2],
    /// How many times larger they are at the end.
    #[serde(deserialize_with = "number::<_, 0, 100>")]
    pub grow: f32,
    /// The seconds of motion over which a sprite is drawn out.
    #[serde(deserialize_with = "number::<_, 0, 1>")]
    pub stretch: f32,
    /// Where they start.
    pub origin: Origin,
    /// How far from there, at most, in metres.
    #[serde(deserialize_with = "number::<_, 0, 1000>")]
    pub radius: f32,
    /// Which way they are thrown.
    pub aim: Aim,
    /// How far they stray from that, at most, in degrees.
    #[serde(deserialize_with = "number::<_, 0, 180>")]
    pub spread: f32,
    /// In m/s.
    #[serde(deserialize_with = "span::<_, 0, 1000>")]
    pub speed: [f32; 2],
    /// The share of the source's velocity that they keep.
    #[serde(deserialize_with = "number::<_, -2, 2>")]
    pub inherit: f32,
    /// The share of gravity that they feel. Below 0 they rise.
    #[serde(deserialize_with = "number::<_, -10, 10>")]
    pub gravity: f32,
    /// The rate at which the air slows them, per second.
    #[serde(deserialize_with = "number::<_, 0, 100>")]
    pub drag: f32,
    /// How hard eddies push them, in m/s².
    #[serde(deserialize_with = "number::<_, 0, 100>")]
    pub turbulence: f32,
    /// The fastest that they turn, in degrees a second.
    #[serde(deserialize_with = "number::<_, 0, 10_000>")]
    pub spin: f32,
    /// What they do where they meet the scenery.
    pub collision: Collision,
    /// The share of their speed into a surface that they keep.
    #[serde(deserialize_with = "number::<_, 0, 1>")]
    pub bounce: f32,
    /// Linear colour.
    #[serde(deserialize_with = "triple::<_, 0, 1>")]
    pub color: [f32; 3],
    /// What they take from the object in place of `color`, if it has a texture.
    pub source: Source,
    /// How much a sprite hides.
    #[serde(deserialize_with = "number::<_, 0, 1>")]
    pub opacity: f32,
    /// How brightly they shine at birth, in multiples of their colour. They cool as they age.
    #[serde(deserialize_with = "number::<_, 0, 1000>")]
    pub glow: f32,
    /// How much a mesh mirrors the sun and the sky.
    #[serde(deserialize_with = "number::<_, 0, 1>")]
    pub gloss: f32,
    /// What `mesh` names, once the effect is open.
    #[serde(skip)]
    pub shape: Option<Arc<ParticleMesh>>,
}

impl Default for Emitter {
    fn default() -> Self {
        Self {
            sprite: Sprite::Puff,
            mesh: None,
            mesh_slots: false,
            count: 20,
            uses_strength: true,
            duration: 0.0,
            life: [1.0; 2],
            size: [0.1; 2],
            grow: 1.0,
            stretch: 0.0,
            origin: Origin::Location,
            radius: 0.0,
            aim: Aim::Normal,
            spread: 30.0,
            speed: [1.0; 2],
            inherit: 0.0,
            gravity: 1.0,
            drag: 0.0,
            turbulence: 0.0,
            spin: 0.0,
            collision: Collision::None,
            bounce: 0.3,
            color: [0.5; 3],
            source: Source::None,
            opacity: 1.0,
            glow: 0.0,
            gloss: 0.0,
            shape: None,
        }
    }
}

/// Everything that one request spawns.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Effect {
    /// Its kinds of particle.
    #[serde(rename = "emitter")]
    pub emitters: Vec<Emitter>,
    /// The files that it was made from, or would be if they existed.
    #[serde(skip)]
    pub files: Vec<PathBuf>,
}

impl Effect {
    /// Reads an effect, by its name or path, with the meshes that it names.
    pub fn open(name: &str, assets: &Assets) -> Result<Self, Error> {
        let (mut effect, path): (Self, _) = assets.read(Kind::Effect, name)?;
        if effect.emitters.len() > MAX_EMITTERS {
            return Err(Error::new(&path, format!("an effect can have {MAX_EMITTERS} emitters")));
        }
        effect.files = assets.places(Kind::Effect, name);
        for emitter in &mut effect.emitters {
            let Some(mesh) = &emitter.mesh else { continue };
            let shape = ParticleMesh::built_in(mesh).map(Ok).unwrap_or_else(|| {
                let file = folder_of(&path).join(mesh.replace('\\', "/"));
                effect.files.push(file.clone());
                ParticleMesh::open(&file).map_err(|cause| Error {
                    related: effect.files.clone(),
                    ..Error::new(
                        &path,
                        format!("a mesh is not splinter, chip, shard or a model: {cause}"),
                    )
                })
            });
            emitter.shape = Some(Arc::new(shape?));
        }
        Ok(effect)
    }
}

//! One frame's bursts as the shaders take them: a thread for each live particle, with those that
//! one call draws side by side.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use crumple_content::fx::{Appearance, Collision, ParticleMesh, Sprite};

use super::Burst;
use super::pool::Turn;
use crate::backend::Image;
use crate::scene::Store;
use crate::shared::{self, BurstRecord, TextureSpot};
use crate::view::View;

const GRAVITY: f32 = 9.81;

/// Mesh particles that share a shape and a texture.
pub struct Group {
    pub mesh: Arc<ParticleMesh>,
    pub texture: Option<Arc<Image>>,
    pub threads: Range<u32>,
}

/// The threads of sprites come first, then those of each group, then those out of view.
#[derive(Default)]
pub struct Records {
    pub bursts: Vec<BurstRecord>,
    pub spots: Vec<TextureSpot>,
    pub groups: Vec<Group>,
    pub sprites: u32,
    pub drawn: u32,
    pub alive: u32,
}

impl Records {
    pub fn new(mut turns: Vec<Turn>, store: &Store, view: &View) -> Self {
        let planes = view.planes();
        let is_hidden = |turn: &Turn| {
            let (center, reach) = (turn.burst.origin.to_homogeneous(), reach(turn.burst, turn.to));
            planes.iter().any(|plane| plane.dot(&center) < -reach)
        };
        let texture = |burst: &Burst| {
            let (model, appearance) = burst.texture.as_ref()?;
            store.color_texture(*model, appearance.image).cloned()
        };
        // Draws are numbered as they are met, so that their order does not hang on addresses.
        let mut numbers = HashMap::new();
        let draws: HashMap<u64, usize> = (turns.iter())
            .map(|turn| {
                let next = numbers.len() + 1;
                let key = |mesh| (Arc::as_ptr(mesh), texture(turn.burst).as_ref().map(Arc::as_ptr));
                let draw = turn
                    .burst
                    .mesh
                    .as_ref()
                    .map_or(0, |it| *numbers.entry(key(it)).or_insert(next));
                (turn.burst.id, if is_hidden(turn) { usize::MAX } else { draw })
            })
            .collect();
        turns.sort_by_cached_key(|turn| draws[&turn.burst.id]);

        let (mut records, mut first_spots) = (Self::default(), HashMap::new());
        for members in turns.chunk_by(|a, b| draws[&a.burst.id] == draws[&b.burst.id]) {
            let (first, leader) = (records.alive, members[0].burst);
            for turn in members {
                let look = turn.burst.texture.as_ref().filter(|_| texture(turn.burst).is_some());
                records.push(turn, look.map(|(_, appearance)| appearance), &mut first_spots);
            }
            match &leader.mesh {
                _ if draws[&leader.id] == usize::MAX => break,
                None => records.sprites = records.alive,
                Some(mesh) => {
                    let (mesh, threads) = (mesh.clone(), first..records.alive);
                    records.groups.push(Group { mesh, texture: texture(leader), threads });
                }
            }
            records.drawn = records.alive;
        }
        records
    }

    fn push(
        &mut self,
        turn: &Turn,
        appearance: Option<&Arc<Appearance>>,
        first_spots: &mut HashMap<*const Appearance, u32>,
    ) {
        let mut record = BurstRecord { first_thread: self.alive, ..record(turn) };
        if let Some(appearance) = appearance.filter(|_| turn.burst.mesh.is_some()) {
            record.first_spot =
                *first_spots.entry(Arc::as_ptr(appearance)).or_insert(self.spots.len() as u32);
            if record.first_spot as usize == self.spots.len() {
                self.spots.extend(appearance.spots.iter().map(|spot| {
                    let [a, b, c] = spot.uvs;
                    TextureSpot { a, b, c, size: spot.size, unused: 0.0 }
                }));
            }
            (record.spot_count, record.color) = (appearance.spots.len() as u32, appearance.factor);
        }
        self.bursts.push(record);
        self.alive += turn.alive;
    }
}

/// No particle of a burst is further than this from its origin.
fn reach(burst: &Burst, age: f32) -> f32 {
    let emitter = &burst.emitter;
    let speed = emitter.speed[1] * burst.speed_scale
        + burst.velocity.norm() * emitter.inherit.abs().max(1.0);
    let push = GRAVITY * emitter.gravity.abs() + 2.0 * emitter.turbulence;
    let start: f32 = burst.half_axes.iter().map(|axis| axis.norm()).sum();
    let size = (emitter.radius + emitter.size[1] * emitter.grow.max(1.0)) * burst.scale;
    start + size + speed * (age + emitter.stretch) + 0.5 * push * age * age
}

fn record(Turn { burst, range, from, to, .. }: &Turn) -> BurstRecord {
    let emitter = &burst.emitter;
    let [half_x, half_y, half_z] = burst.half_axes.map(Into::into);
    BurstRecord {
        origin: burst.origin.into(),
        first_particle: range.start,
        count: range.len() as u32,
        half_x,
        half_y,
        half_z,
        seed: burst.seed,
        direction: burst.direction.into(),
        least_cosine: emitter.spread.to_radians().cos(),
        shield: burst.shield.into(),
        radius: emitter.radius * burst.scale,
        velocity: burst.velocity.into(),
        inherit: emitter.inherit,
        color: burst.color,
        opacity: emitter.opacity,
        life: emitter.life,
        size: emitter.size.map(|size| size * burst.scale),
        speed: emitter.speed.map(|speed| speed * burst.speed_scale),
        ages: [from.unwrap_or(-1.0), *to],
        duration: burst.duration,
        grow: emitter.grow,
        stretch: emitter.stretch,
        gravity: emitter.gravity * GRAVITY,
        drag: emitter.drag,
        turbulence: emitter.turbulence,
        spin: emitter.spin.to_radians(),
        bounce: emitter.bounce,
        floor: burst.floor,
        glow: emitter.glow,
        gloss: emitter.gloss,
        collision: match emitter.collision {
            Collision::None => shared::PASSES_THROUGH,
            Collision::Bounce => shared::BOUNCES,
            Collision::Floor => shared::SEEKS_FLOOR,
            Collision::Die => shared::DIES_ON_CONTACT,
        },
        shape: match emitter.sprite {
            _ if burst.mesh.is_some() => shared::MESH_SHAPE,
            Sprite::Puff => shared::PUFF_SHAPE,
            Sprite::Drop => shared::DROP_SHAPE,
            Sprite::Spark => shared::SPARK_SHAPE,
        },
        ..BurstRecord::default()
    }
}

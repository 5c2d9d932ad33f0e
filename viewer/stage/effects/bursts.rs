//! What an emitter makes of a request.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use crumple_content::fx::{Aim, Emitter, Origin, ParticleMesh, Source};
use crumple_renderer::{Burst, ModelId};
use crumple_sim::Request;
use nalgebra::Vector3;

/// How many bursts have been made, by any stage: a renderer must not take one for another.
static BURSTS: AtomicU64 = AtomicU64::new(0);

/// A request that is ready to be spawned.
pub(super) struct Spawn<'a> {
    pub request: &'a Request,
    pub time: f64,
    /// The meshes that it brings.
    pub slots: &'a [Arc<ParticleMesh>],
    /// The model that its appearance is of.
    pub model: Option<ModelId>,
}

impl Spawn<'_> {
    /// One burst, or one for each mesh slot. `number` is the emitter's place in its effect.
    pub fn bursts(&self, emitter: &Arc<Emitter>, number: u32) -> Vec<Burst> {
        let strength = if emitter.uses_strength { self.request.strength.max(0.0) } else { 1.0 };
        let meshes: Vec<_> = match emitter.mesh_slots && !self.slots.is_empty() {
            true => self.slots.iter().cloned().map(Some).collect(),
            false => vec![emitter.shape.clone()],
        };
        let (total, ways) = ((emitter.count as f32 * strength).ceil() as u32, meshes.len() as u32);
        let whole = self.burst(emitter, strength);
        let share = |(slot, mesh)| Burst {
            id: BURSTS.fetch_add(1, Ordering::Relaxed),
            count: total / ways + u32::from(slot < total % ways),
            seed: whole.seed.wrapping_mul(0x9e37_79b9).wrapping_add(number * 8 + slot),
            mesh,
            ..whole.clone()
        };
        (0..).zip(meshes).map(share).collect()
    }

    fn burst(&self, emitter: &Arc<Emitter>, strength: f32) -> Burst {
        let request = self.request;
        let (none, half) = (Vector3::zeros(), request.bounds.size() / 2.0);
        let (origin, half_axes) = match emitter.origin {
            Origin::Location => (request.location, [none; 3]),
            Origin::Splinter => (request.splinter_origin, [none; 3]),
            Origin::Bounds => {
                (request.bounds.center(), [0, 1, 2].map(|axis| Vector3::ith(axis, half[axis])))
            }
            Origin::Area => (request.location, [request.area[0], request.area[1], none]),
        };
        let direction = match emitter.aim {
            Aim::Normal => request.rotation * Vector3::z(),
            Aim::Impact => request.impact_direction(),
            Aim::Splinter => request.splinter_direction,
            Aim::Up => Vector3::y(),
        };
        let shield = request
            .normal
            .try_normalize(1e-6)
            .filter(|_| emitter.aim == Aim::Splinter)
            .unwrap_or(none);
        let appearance = request.appearance.as_ref().filter(|_| emitter.source != Source::None);
        Burst {
            id: 0,
            start: self.time,
            duration: emitter.duration.max(request.duration),
            emitter: emitter.clone(),
            mesh: None,
            count: 0,
            seed: request.seed.unwrap_or_default(),
            origin,
            half_axes,
            direction: direction.try_normalize(1e-6).unwrap_or(Vector3::y()),
            shield,
            velocity: request.velocity,
            scale: request.scale,
            speed_scale: request.scale * strength.sqrt(),
            floor: request.bounds.min.y,
            color: appearance.map_or(emitter.color, |it| it.average_color),
            texture: self
                .model
                .zip(appearance.cloned())
                .filter(|_| emitter.source == Source::Texture),
        }
    }
}

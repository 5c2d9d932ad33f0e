//! Particles as a host describes them, and what the renderer keeps of them between frames.

mod obstacles;
mod pool;
mod records;

use std::sync::Arc;

use crumple_content::fx::{Appearance, Emitter, ParticleMesh};
use nalgebra::{Point3, Vector3};

pub use self::obstacles::Obstacles;
pub(crate) use self::pool::Pool;
pub(crate) use self::records::{Group, Records};
use crate::ModelId;

/// Every particle of a frame. They live on the GPU: a host only lists the bursts.
#[derive(Clone, Copy, Default)]
pub struct Particles<'a> {
    /// The moment to show, in simulated seconds. Particles move only when it does.
    pub time: f64,
    /// A burst's particles end when it is left out.
    pub bursts: &'a [Burst],
    /// What they collide with. With none, that is a floor at y = 0.
    pub obstacles: Option<&'a Arc<Obstacles>>,
}

/// The particles that one emitter makes for one request. Places and directions are in world space.
#[derive(Clone, Debug)]
pub struct Burst {
    /// Tells this burst from all others, from frame to frame. A later burst has a higher one.
    pub id: u64,
    /// When its first particle is born.
    pub start: f64,
    /// Over how many seconds they are born.
    pub duration: f32,
    /// How they look and move.
    pub emitter: Arc<Emitter>,
    /// Their shape, unless they are sprites.
    pub mesh: Option<Arc<ParticleMesh>>,
    /// How many there are.
    pub count: u32,
    /// Decides each one's fate.
    pub seed: u32,
    /// The middle of the box that they start in.
    pub origin: Point3<f32>,
    /// Half of each side of that box.
    pub half_axes: [Vector3<f32>; 3],
    /// The unit direction that they are thrown in.
    pub direction: Vector3<f32>,
    /// The unit normal of a face that none is thrown into, or zero.
    pub shield: Vector3<f32>,
    /// The velocity of their source.
    pub velocity: Vector3<f32>,
    /// Scales the emitter's lengths.
    pub scale: f32,
    /// Scales the emitter's speeds.
    pub speed_scale: f32,
    /// The height of the floor that their source stood on.
    pub floor: f32,
    /// Their linear colour, unless they show a texture.
    pub color: [f32; 3],
    /// The model whose texture they show spots of. If it is gone, they have `color`.
    pub texture: Option<(ModelId, Arc<Appearance>)>,
}

impl Burst {
    /// When its last particle has ended.
    pub fn end(&self) -> f64 {
        self.start + f64::from(self.duration + self.emitter.life[1])
    }

    /// How many of `count` particles may be alive at an age. Lives fall evenly from the first
    /// particle to the last, so these are the first ones, and no count is read back from the GPU.
    fn alive_at(&self, count: u32, age: f32) -> u32 {
        let [shortest, longest] = self.emitter.life;
        let share = (longest + self.duration - age) / (longest - shortest).max(1e-6);
        (share.clamp(0.0, 1.0) * count as f32).ceil() as u32
    }
}

/// How full the pool of particles is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ParticleStats {
    /// Those simulated in the latest frame.
    pub alive: u32,
    /// Those of them whose burst was in view.
    pub drawn: u32,
    /// All that have ended early, or never began, because the pool was full.
    pub dropped: u64,
}

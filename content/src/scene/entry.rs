//! Which table of a scene file each piece of scenery came from, and moving it as that table would.

use nalgebra::{Matrix4, UnitQuaternion, Vector3};

use super::Scene;
use crate::Aabb;
use crate::transform::Transform;

/// A table of a scene file that makes scenery. Each kind is counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Entry {
    /// A `[[model]]` with all its copies, or a model that is open by itself.
    Model(usize),
    /// The `[ground]`.
    Ground,
    /// A `[[pool]]`, which is drawn as part of the ground.
    Pool(usize),
    /// A `[[patch]]`.
    Patch(usize),
}

/// Where something stands, as a scene file says it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stance {
    /// In metres.
    pub position: [f32; 3],
    /// The degrees about Y, which are turned last.
    pub yaw: f32,
    /// The degrees about X.
    pub pitch: f32,
    /// The degrees about Z, which are turned first.
    pub roll: f32,
    /// The same along each axis.
    pub scale: f32,
}

impl Default for Stance {
    fn default() -> Self {
        Self { position: [0.0; 3], yaw: 0.0, pitch: 0.0, roll: 0.0, scale: 1.0 }
    }
}

impl Stance {
    /// The transform of what stands so.
    pub fn world_from_local(&self) -> Matrix4<f32> {
        let turn = |axis, degrees: f32| {
            UnitQuaternion::from_scaled_axis(Vector3::ith(axis, degrees.to_radians()))
        };
        Transform {
            translation: self.position.into(),
            rotation: turn(1, self.yaw) * turn(0, self.pitch) * turn(2, self.roll),
            scale: Vector3::repeat(self.scale),
        }
        .to_matrix()
    }
}

/// One of the ground's pools.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Basin {
    /// From its floor up to the ground.
    pub bounds: Aabb,
    /// Its water, as an index into the ground's materials.
    pub material: usize,
}

impl Scene {
    /// Moves the models of an entry, and their solids. A grid's copies keep their spacing.
    pub fn move_entry(&mut self, entry: Entry, stance: Stance) {
        for placed in self.models.iter_mut().filter(|placed| placed.entry == entry) {
            let offset =
                placed.world_from_model.column(3).xyz() - Vector3::from(placed.stance.position);
            let world_from_model = stance.world_from_local().append_translation(&offset);
            let model_from_old = placed.world_from_model.try_inverse().unwrap_or_default();
            for solid in &mut self.solids[placed.solids.clone()] {
                *solid = solid.transformed(&(world_from_model * model_from_old));
            }
            (placed.world_from_model, placed.stance) = (world_from_model, stance);
        }
    }
}

//! Places a scene file's models, singly or in grids.

use nalgebra::{Matrix4, UnitQuaternion, Vector3};

use super::file::ModelTable;
use super::reader::Reader;
use super::{PlacedModel, Scene, Solid};
use crate::builtin::{self, Scenery};
use crate::transform::Transform;
use crate::{Act, Error, Model};

const MAX_COPIES: usize = 10_000;
/// The golden ratio's fraction, whose multiples spread evenly and never repeat.
const PHASE_STEP: f64 = 0.618_033_988_75;

impl Reader<'_> {
    pub(super) fn add_model(&mut self, scene: &mut Scene, table: &ModelTable) -> Result<(), Error> {
        let model = self.dressed_model(&table.file, table.variant.as_ref(), &table.materials)?;
        let find_clip = |name: &toml::Spanned<String>| {
            model.find_clip(name.get_ref()).map_err(|why| self.error(name, why))
        };
        let clip = table.clip.as_ref().map(find_clip).transpose()?;
        let duration = model.animations.get(clip.unwrap_or(0)).map_or(0.0, |it| it.duration.into());
        let scenery = builtin::scenery(table.file.get_ref());
        for (copy, offset) in (0_u32..).zip(self.offsets(table)?) {
            let world_from_model = transform(table).append_translation(&offset);
            if table.solid != Some(false) {
                add_solids(scene, &model, scenery.as_ref(), &world_from_model);
            }
            let phase =
                f64::from(table.phase.0) + (f64::from(copy) * PHASE_STEP).fract() * duration;
            let act = Act { clip, phase, speed: table.speed.map_or(1.0, |it| it.0.into()) };
            scene.models.push(PlacedModel {
                model: model.clone(),
                world_from_model,
                act,
                is_enemy: table.enemy,
            });
        }
        Ok(())
    }

    /// From the model's position to each of its copies.
    fn offsets(&self, table: &ModelTable) -> Result<Vec<Vector3<f32>>, Error> {
        let Some(grid) = &table.grid else { return Ok(vec![Vector3::zeros()]) };
        let ([columns, rows], [across, along]) = (grid.get_ref().count, grid.get_ref().spacing.0);
        if usize::from(columns) * usize::from(rows) > MAX_COPIES {
            return Err(self.error(grid, format!("a grid can have {MAX_COPIES} copies")));
        }
        let centred =
            |count: u16| (0..count).map(move |at| f32::from(at) - f32::from(count - 1) / 2.0);
        let row = |z: f32| centred(columns).map(move |x| Vector3::new(x * across, 0.0, z * along));
        Ok(centred(rows).flat_map(row).collect())
    }
}

/// Built-in scenery brings simpler solids than its meshes.
fn add_solids(
    scene: &mut Scene,
    model: &Model,
    scenery: Option<&Scenery>,
    world_from_model: &Matrix4<f32>,
) {
    let Some(Scenery { solids, surfaces, .. }) = scenery else {
        for (solid, material) in Solid::meshes_of(model, world_from_model) {
            scene.add_solids([solid], &model.materials[material].name);
        }
        return;
    };
    for (index, solid) in solids.iter().enumerate() {
        let surface = surfaces.get(&index).copied().unwrap_or_default();
        scene.add_solids([solid.transformed(world_from_model)], surface.name());
    }
}

fn transform(table: &ModelTable) -> Matrix4<f32> {
    let [yaw, pitch, roll] = [table.yaw, table.pitch, table.roll].map(|it| it.0.to_radians());
    let turn = |axis, angle| UnitQuaternion::from_scaled_axis(Vector3::ith(axis, angle));
    Transform {
        translation: table.position.0.into(),
        rotation: turn(1, yaw) * turn(0, pitch) * turn(2, roll),
        scale: Vector3::repeat(table.scale.map_or(1.0, |it| it.0)),
    }
    .to_matrix()
}

//! Places a scene file's scenery: models, singly or in grids, and the ground with its pools and patches.

use std::sync::Arc;

use nalgebra::{Matrix4, Vector3};
use toml::Spanned;

use super::file::{GroundTable, ModelTable, PatchTable, PoolTable};
use super::reader::Reader;
use super::{Basin, Entry, PlacedModel, Scene, Solid, Stance};
use crate::builtin::{self, Pool, Scenery, Surface};
use crate::{Aabb, Act, Error, Model};

const DEFAULT_POOL_DEPTH: f32 = 1.2;
const DEFAULT_FORD_DEPTH: f32 = 0.35;
/// Each pool cuts the ground along four lines, so the cost grows with their square.
const MAX_POOLS: usize = 32;
const MAX_COPIES: usize = 10_000;
/// The golden ratio's fraction, whose multiples spread evenly and never repeat.
const PHASE_STEP: f64 = 0.618_033_988_75;

impl Reader<'_> {
    pub(super) fn add_model(
        &mut self,
        scene: &mut Scene,
        index: usize,
        table: &ModelTable,
    ) -> Result<(), Error> {
        let model = self.dressed_model(&table.file, table.variant.as_ref(), &table.materials)?;
        let find_clip = |name: &Spanned<String>| {
            model.find_clip(name.get_ref()).map_err(|why| self.error(name, why))
        };
        let clip = table.clip.as_ref().map(find_clip).transpose()?;
        let duration = model.animations.get(clip.unwrap_or(0)).map_or(0.0, |it| it.duration.into());
        let scenery = builtin::scenery(table.file.get_ref());
        for (copy, offset) in (0_u32..).zip(self.offsets(table)?) {
            let placed = PlacedModel::new(model.clone(), Entry::Model(index), stance(table));
            let world_from_model = placed.world_from_model.append_translation(&offset);
            let first_solid = scene.solids.len();
            if table.solid != Some(false) {
                add_solids(scene, &model, scenery.as_ref(), &world_from_model);
            }
            let phase =
                f64::from(table.phase.0) + (f64::from(copy) * PHASE_STEP).fract() * duration;
            let act = Act { clip, phase, speed: table.speed.map_or(1.0, |it| it.0.into()) };
            scene.models.push(PlacedModel {
                world_from_model,
                act,
                is_enemy: table.enemy,
                solids: first_solid..scene.solids.len(),
                ..placed
            });
        }
        Ok(())
    }

    pub(super) fn add_ground(
        &mut self,
        scene: &mut Scene,
        table: &GroundTable,
        pool_tables: &[Spanned<PoolTable>],
    ) -> Result<(), Error> {
        let mut pools = Vec::new();
        for (spanned, table) in
            pool_tables.iter().zip(self.at_most(MAX_POOLS, "pools", pool_tables)?)
        {
            let pool = self.pool(table)?;
            if pools.iter().any(|other: &Pool| overlap(&other.basin, &pool.basin)) {
                return Err(self.error(spanned, "this pool overlaps an earlier one"));
            }
            pools.push(pool);
        }
        let mut ground = builtin::ground(table.surface, table.size.map(|size| size.0), &pools);
        self.set_parameters(&mut ground.model.materials[0], &table.material)?;
        let waters = ground.model.materials.len() - pools.len()..;
        let basin = |(pool, material): (&Pool, usize)| Basin { bounds: pool.basin, material };
        scene.basins = pools.iter().zip(waters).map(basin).collect();
        add_built(scene, ground, table.surface, Entry::Ground, [0.0; 3]);
        Ok(())
    }

    fn pool(&mut self, table: &PoolTable) -> Result<Pool, Error> {
        let PoolTable { center, size, depth, ford, water } = table;
        let mut pool = match ford {
            true => Pool::ford(center.0, size.0, depth.map_or(DEFAULT_FORD_DEPTH, |it| it.0)),
            false => Pool::new(center.0, size.0, depth.map_or(DEFAULT_POOL_DEPTH, |it| it.0)),
        };
        self.set_parameters(&mut pool.material, water)?;
        Ok(pool)
    }

    pub(super) fn add_patch(
        &mut self,
        scene: &mut Scene,
        index: usize,
        table: &PatchTable,
    ) -> Result<(), Error> {
        let mut patch = builtin::patch(table.surface, table.size.0, table.relief.0, index as u32);
        self.set_parameters(&mut patch.model.materials[0], &table.material)?;
        // Where patches overlap, a later one lies on top.
        let ([x, z], lift) = (table.center.0, 5e-4 * (index % 16) as f32);
        add_built(scene, patch, table.surface, Entry::Patch(index), [x, lift, z]);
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

/// Adds scenery that was made for one table. Its solids are of `usual`, unless it says otherwise.
fn add_built(scene: &mut Scene, built: Scenery, usual: Surface, entry: Entry, position: [f32; 3]) {
    let stance = Stance { position, ..Stance::default() };
    let (placed, first) =
        (PlacedModel::new(Arc::new(built.model), entry, stance), scene.solids.len());
    for (index, solid) in built.solids.into_iter().enumerate() {
        let is_moved = position != [0.0; 3];
        let solid = if is_moved { solid.transformed(&placed.world_from_model) } else { solid };
        scene.add_solids([solid], built.surfaces.get(&index).unwrap_or(&usual).name());
    }
    scene.models.push(PlacedModel { solids: first..scene.solids.len(), ..placed });
}

fn stance(table: &ModelTable) -> Stance {
    let [yaw, pitch, roll] = [table.yaw, table.pitch, table.roll].map(|it| it.0);
    Stance {
        position: table.position.0,
        yaw,
        pitch,
        roll,
        scale: table.scale.map_or(1.0, |it| it.0),
    }
}

fn overlap(a: &Aabb, b: &Aabb) -> bool {
    a.min < b.max && b.min < a.max
}

//! The order of everything that blends: what lies beyond water, then water, then the rest, each
//! from back to front.

use std::sync::Arc;

use crumple_content::{Aabb, Geometry, Water, WaterBody};
use nalgebra::{Matrix4, Vector4};

use super::plan::{Draft, Look};
use super::store::StoredPiece;
use super::{Instances, Plan, Plans, Store};
use crate::error::Result;
use crate::frame::ModelId;
use crate::graph::Graph;
use crate::shared::feature;
use crate::view::View;

pub struct SeeThrough {
    pub beyond_water: Plan,
    pub water: Plan,
    pub nearer: Plan,
    /// Those in view, nearest first.
    pub waters: Vec<SeenWater>,
    /// Those that the eye is over or under, in view or not.
    pub waters_overhead: Vec<SeenWater>,
    /// Whether anything in `nearer` reads a copy of what is behind it.
    pub refracts: bool,
}

/// One mesh of water, at its place in the world.
#[derive(Clone)]
pub struct SeenWater {
    pub material: (ModelId, usize),
    pub bounds: Aabb,
    geometry: Arc<Geometry>,
    world_from_geometry: Matrix4<f32>,
}

impl SeenWater {
    pub fn water<'a>(&self, store: &'a Store) -> &'a Water {
        let (model, index) = self.material;
        store.materials(model).get(index).water.as_ref().expect("it was seen to be water")
    }

    pub fn body(&self, store: &Store) -> WaterBody {
        WaterBody::new(&self.geometry, &self.world_from_geometry, self.water(store).depth)
    }
}

struct Item<'a> {
    look: Look,
    piece: &'a StoredPiece,
    instance: u32,
    distance: f32,
    height: f32,
    water: Option<Box<SeenWater>>,
    refracts: bool,
}

impl SeeThrough {
    pub fn sort(
        graph: &mut Graph,
        store: &Store,
        plans: &Plans,
        instances: &Instances,
        view: &View,
    ) -> Result<Self> {
        let (mut items, waters_overhead) = visible_items(store, plans, instances, view);
        // Positive floats order as their bits do, and the keys are far cheaper to move than items.
        items.sort_by_cached_key(|item| !item.distance.to_bits());
        let water_level = items.iter().rfind(|item| item.water.is_some()).map(|item| item.height);
        let is_beyond_water = |item: &Item| {
            let across = |level| (item.height > level) != (view.eye().y > level);
            !item.refracts && water_level.is_some_and(across)
        };
        let [mut beyond_water, mut water, mut nearer] = <[Draft; 3]>::default();
        for item @ Item { look, piece, instance, .. } in &items {
            let mut lods = piece.geometry.lods.clone();
            let draft = match &item.water {
                Some(seen) => {
                    water.waves_radius = seen.water(store).waves_radius;
                    // A flat mesh simplifies to its corners, and waves need the rest.
                    if water.waves_radius > 0.0 {
                        lods.end = lods.start + 1;
                    }
                    &mut water
                }
                None if is_beyond_water(item) => &mut beyond_water,
                None => &mut nearer,
            };
            draft.push(*look, piece.index, &lods, *instance..instance + 1);
        }
        Ok(Self {
            beyond_water: beyond_water.stage(graph)?,
            water: water.stage(graph)?,
            nearer: nearer.stage(graph)?,
            refracts: items.iter().any(|item| item.refracts),
            waters: items.into_iter().rev().filter_map(|item| Some(*item.water?)).collect(),
            waters_overhead,
        })
    }
}

/// Culled here as well as on the GPU, so that water out of sight costs no copy of the scene.
fn visible_items<'a>(
    store: &'a Store,
    plans: &Plans,
    instances: &Instances,
    view: &View,
) -> (Vec<Item<'a>>, Vec<SeenWater>) {
    let (planes, eye) = (view.planes(), view.eye());
    let (mut items, mut overhead) = (Vec::new(), Vec::new());
    for (group, pieces) in instances.groups.iter().zip(&plans.see_through) {
        let Some(assembly) = store.assembly(group.kind.assembly) else { continue };
        let materials = store.materials(assembly.model);
        for piece in pieces.iter().map(|&index| &assembly.pieces[index]) {
            let material = materials.get(piece.material);
            let look = Look::of(piece, group, assembly.model, material);
            let refracts = materials.features(piece.material) & feature::REFRACTION != 0;
            let waves = material.water.as_ref().map(|water| water.waves_radius);
            for instance in group.instances.clone() {
                let (world_from_local, max_dent) = &instances.poses[instance as usize];
                let bounds = piece.bounds.transformed(world_from_local);
                let (center, half) = (bounds.center(), bounds.size() / 2.0);
                let half = half.add_scalar(waves.unwrap_or(*max_dent));
                let water = waves.map(|_| SeenWater {
                    material: (assembly.model, piece.material),
                    bounds,
                    geometry: piece.geometry.source.clone(),
                    world_from_geometry: world_from_local * piece.assembly_from_geometry,
                });
                let offset = eye - center;
                let may_be_under =
                    offset.xz().abs() <= half.xz() && offset.y < half.y + 2.0 * view.near();
                overhead.extend(water.clone().filter(|_| may_be_under));
                let inside = |plane: &Vector4<f32>| {
                    plane.dot(&center.to_homogeneous()) + plane.xyz().abs().dot(&half) >= 0.0
                };
                if planes.iter().all(inside) {
                    let (distance, height) = (offset.norm_squared(), center.y);
                    let water = water.map(Box::new);
                    items.push(Item { look, piece, instance, distance, height, water, refracts });
                }
            }
        }
    }
    (items, overhead)
}

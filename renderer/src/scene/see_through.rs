//! The order of everything that blends: what lies beyond water, then water, then the rest, each
//! from back to front.

use super::plan::{Draft, Look};
use super::store::StoredPiece;
use super::{Instances, Plan, Plans, Store};
use crate::error::Result;
use crate::graph::Graph;
use crate::shared::feature;
use crate::view::View;

pub struct SeeThrough {
    pub beyond_water: Plan,
    /// Water, and then all that is before it.
    pub nearer: Plan,
    pub has_water: bool,
    /// Whether anything in `nearer` reads a copy of what is behind it.
    pub refracts: bool,
}

struct Item<'a> {
    look: Look,
    piece: &'a StoredPiece,
    instance: u32,
    distance: f32,
    height: f32,
    is_water: bool,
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
        let mut items = visible_items(store, plans, instances, view);
        items.sort_by(|a, b| b.is_water.cmp(&a.is_water).then(b.distance.total_cmp(&a.distance)));
        let nearest_water = items.iter().take_while(|item| item.is_water).last();
        let is_beyond_water = |item: &Item| {
            let across =
                |water: &Item| (item.height > water.height) != (view.eye().y > water.height);
            !item.refracts && nearest_water.is_some_and(across)
        };
        let (mut beyond_water, mut nearer) = (Draft::default(), Draft::default());
        for item @ Item { look, piece, instance, .. } in &items {
            let draft = if is_beyond_water(item) { &mut beyond_water } else { &mut nearer };
            draft.push(*look, piece.index, &piece.geometry.lods, *instance..instance + 1);
        }
        Ok(Self {
            beyond_water: beyond_water.stage(graph)?,
            nearer: nearer.stage(graph)?,
            has_water: nearest_water.is_some(),
            refracts: items.iter().any(|item| item.refracts),
        })
    }
}

/// Culled here as well as on the GPU, so that water out of sight costs no copy of the scene.
fn visible_items<'a>(
    store: &'a Store,
    plans: &Plans,
    instances: &Instances,
    view: &View,
) -> Vec<Item<'a>> {
    let (planes, eye) = (view.planes(), view.eye());
    let mut items = Vec::new();
    for (group, pieces) in instances.groups.iter().zip(&plans.see_through) {
        let Some(assembly) = store.assembly(group.kind.assembly) else { continue };
        let materials = store.materials(assembly.model);
        for piece in pieces.iter().map(|&index| &assembly.pieces[index]) {
            let material = materials.get(piece.material);
            let look = Look::of(piece, group, assembly.model, material);
            let is_water = material.water.is_some();
            let refracts =
                is_water || materials.features(piece.material) & feature::REFRACTION != 0;
            items.extend(group.instances.clone().filter_map(|instance| {
                let (world_from_local, max_dent) = &instances.poses[instance as usize];
                let bounds = piece.bounds.transformed(world_from_local);
                let (center, half) = (bounds.center(), (bounds.size() / 2.0).add_scalar(*max_dent));
                let inside = |plane: &nalgebra::Vector4<f32>| {
                    plane.dot(&center.to_homogeneous()) + plane.xyz().abs().dot(&half) >= 0.0
                };
                let (distance, height) = ((center - eye).norm_squared(), center.y);
                let item = Item { look, piece, instance, distance, height, is_water, refracts };
                planes.iter().all(inside).then_some(item)
            }));
        }
    }
    items
}

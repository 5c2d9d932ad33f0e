//! The order of everything that blends: what lies beyond water, then water, then the rest, each
//! from back to front.

use std::ops::Range;
use std::sync::Arc;

use crumple_content::{Aabb, Geometry, Water, WaterBody};
use nalgebra::{Matrix4, Point3, Vector3};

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

/// A see-through piece of an assembly, and the instances that have it.
struct Layer<'a> {
    look: Look,
    piece: &'a StoredPiece,
    instances: Range<u32>,
    model: ModelId,
    /// The radius of its waves, if it is water.
    waves: Option<f32>,
    refracts: bool,
}

/// One instance of a layer.
struct Item<'a> {
    layer: &'a Layer<'a>,
    instance: u32,
    distance: f32,
    height: f32,
}

impl SeeThrough {
    pub fn sort(
        graph: &mut Graph,
        store: &Store,
        plans: &Plans,
        instances: &Instances,
        view: &View,
    ) -> Result<Self> {
        let layers = layers(store, plans, instances);
        let items = visible_from_back_to_front(&layers, instances, view);
        let waters: Vec<_> = items.iter().rev().filter(|it| it.layer.waves.is_some()).collect();
        let is_beyond_water = |item: &Item| {
            let across =
                |water: &&Item| (item.height > water.height) != (view.eye().y > water.height);
            !item.layer.refracts && waters.first().is_some_and(across)
        };
        let [mut beyond_water, mut water, mut nearer] = <[Draft; 3]>::default();
        for item @ Item { layer, instance, .. } in &items {
            let mut lods = layer.piece.geometry.lods.clone();
            let draft = match layer.waves {
                Some(radius) => {
                    water.waves_radius = radius;
                    // A flat mesh simplifies to its corners, and waves need the rest.
                    if radius > 0.0 {
                        lods.end = lods.start + 1;
                    }
                    &mut water
                }
                None if is_beyond_water(item) => &mut beyond_water,
                None => &mut nearer,
            };
            draft.push(layer.look, layer.piece.index, &lods, *instance..instance + 1);
        }
        Ok(Self {
            beyond_water: beyond_water.stage(graph)?,
            water: water.stage(graph)?,
            nearer: nearer.stage(graph)?,
            refracts: items.iter().any(|item| item.layer.refracts),
            waters: waters.iter().map(|it| it.layer.as_water(instances, it.instance)).collect(),
            waters_overhead: waters_overhead(&layers, instances, view),
        })
    }
}

impl Layer<'_> {
    /// The middle of an instance's box, and how far waves or dents may reach from there.
    fn reach(&self, instances: &Instances, instance: u32) -> (Point3<f32>, Vector3<f32>) {
        let (world_from_local, max_dent) = &instances.poses[instance as usize];
        let bounds = self.piece.bounds.transformed(world_from_local);
        (bounds.center(), (bounds.size() / 2.0).add_scalar(self.waves.unwrap_or(*max_dent)))
    }

    fn as_water(&self, instances: &Instances, instance: u32) -> SeenWater {
        let (world_from_local, _) = &instances.poses[instance as usize];
        SeenWater {
            material: (self.model, self.piece.material),
            bounds: self.piece.bounds.transformed(world_from_local),
            geometry: self.piece.geometry.source.clone(),
            world_from_geometry: world_from_local * self.piece.assembly_from_geometry,
        }
    }
}

fn layers<'a>(store: &'a Store, plans: &Plans, instances: &Instances) -> Vec<Layer<'a>> {
    let mut layers = Vec::new();
    for (group, pieces) in instances.groups.iter().zip(&plans.see_through) {
        let Some(assembly) = store.assembly(group.kind.assembly) else { continue };
        let materials = store.materials(assembly.model);
        layers.extend(pieces.iter().map(|&index| {
            let piece = &assembly.pieces[index];
            let material = materials.get(piece.material);
            Layer {
                look: Look::of(piece, group, assembly.model, material),
                piece,
                instances: group.instances.clone(),
                model: assembly.model,
                waves: material.water.as_ref().map(|water| water.waves_radius),
                refracts: materials.features(piece.material) & feature::REFRACTION != 0,
            }
        }));
    }
    layers
}

/// Culled here as well as on the GPU, so that water out of sight costs no copy of the scene.
fn visible_from_back_to_front<'a>(
    layers: &'a [Layer],
    instances: &Instances,
    view: &View,
) -> Vec<Item<'a>> {
    let planes = view.planes().map(|plane| (plane.xyz(), plane.xyz().abs(), plane.w));
    let eye = view.eye();
    let mut items = Vec::with_capacity(layers.iter().map(|layer| layer.instances.len()).sum());
    for layer in layers {
        for instance in layer.instances.clone() {
            let (center, half) = layer.reach(instances, instance);
            let is_inside = planes.iter().all(|(normal, magnitudes, offset)| {
                normal.dot(&center.coords) + magnitudes.dot(&half) + offset >= 0.0
            });
            if is_inside {
                let distance = (eye - center).norm_squared();
                items.push(Item { layer, instance, distance, height: center.y });
            }
        }
    }
    // Positive floats order as their bits do.
    items.sort_by_key(|item| !item.distance.to_bits());
    items
}

fn waters_overhead(layers: &[Layer], instances: &Instances, view: &View) -> Vec<SeenWater> {
    let waters = layers.iter().filter(|layer| layer.waves.is_some());
    let each = waters.flat_map(|layer| layer.instances.clone().map(move |it| (layer, it)));
    let may_be_overhead = |&(layer, instance): &(&Layer, u32)| {
        let (center, half) = layer.reach(instances, instance);
        let offset = view.eye() - center;
        offset.xz().abs() <= half.xz() && offset.y < half.y + 2.0 * view.near()
    };
    each.filter(may_be_overhead).map(|(layer, it)| layer.as_water(instances, it)).collect()
}

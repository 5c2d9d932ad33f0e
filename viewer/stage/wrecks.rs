//! Damage on nodes of the scenery, which shows what dents cost to draw without any physics.

use std::collections::BTreeMap;
use std::iter::successors;

use crumple_content::{Aabb, Model, Node, Playback};
use crumple_renderer::Attachment;
use crumple_sim::{Damage, Dirt};
use nalgebra::{Matrix4, Vector3};
use rayon::prelude::*;

use super::description::Description;

/// Keeps the ids of wrecks apart from those of simulated bodies.
const ID_TAG: u64 = 1 << 63;

/// The wrecked nodes of one model.
pub(super) struct Wrecks {
    bodies: Vec<(Damage, Dirt)>,
    /// One for each group of the playback. They index into `bodies`.
    attachments: Vec<Option<Attachment>>,
}

/// Whether `node` is picked, and is not merely a part of another that is.
pub(super) fn is_root(model: &Model, node: &Node, picks: &impl Fn(&Node) -> bool) -> bool {
    picks(node) && !lineage(model, node.parent).any(|above| picks(&model.nodes[above]))
}

fn lineage(model: &Model, node: Option<usize>) -> impl Iterator<Item = usize> {
    successors(node, |&node| model.nodes[node].parent)
}

impl Wrecks {
    pub fn new(model: &Model, playback: &Playback, picks: &impl Fn(&Node) -> bool) -> Self {
        let mut wrecks = Self { bodies: Vec::new(), attachments: Vec::new() };
        if !model.nodes.iter().any(picks) {
            return wrecks;
        }
        let model_from_nodes = model.model_from_nodes();
        let mut bodies: BTreeMap<usize, (usize, Aabb)> = BTreeMap::new();
        for group in &playback.groups {
            let root = lineage(model, group.node).filter(|&node| picks(&model.nodes[node])).last();
            wrecks.attachments.push(root.zip(group.node).and_then(|(root, node)| {
                let body_from_local =
                    body_from_model(&model_from_nodes[root])? * model_from_nodes[node];
                let next = bodies.len();
                let (body, bounds) = bodies.entry(root).or_insert((next, Aabb::EMPTY));
                let own = playback.assemblies[group.assembly].bounds(model);
                *bounds = bounds.union(own.transformed(&body_from_local));
                Some(Attachment {
                    body: *body,
                    body_from_local,
                    bends: true,
                    tyre: None,
                    wheel_dirt: None,
                })
            }));
        }
        let mut bodies: Vec<_> = bodies.into_values().collect();
        bodies.sort_by_key(|&(body, _)| body);
        wrecks.bodies = bodies
            .into_par_iter()
            .map(|(body, bounds)| crumple_sim::wreck(bounds, body as u64))
            .collect();
        wrecks
    }

    pub fn len(&self) -> usize {
        self.bodies.len()
    }

    pub fn attachment(&self, group: usize) -> Option<Attachment> {
        *self.attachments.get(group)?
    }

    /// Adds the bodies, and returns the index of the first.
    pub fn describe<'a>(&'a self, description: &mut Description<'a>) -> usize {
        let first = description.bodies.len();
        for (index, (damage, dirt)) in (first..).zip(&self.bodies) {
            description.add_body(ID_TAG | index as u64, damage, true, Some(dirt.layers(None)));
        }
        first
    }
}

/// The root's own axes, without its scale, since damage is measured in metres.
fn body_from_model(model_from_root: &Matrix4<f32>) -> Option<Matrix4<f32>> {
    let scale = Vector3::from_fn(|axis, _| model_from_root.column(axis).norm());
    Some(model_from_root.try_inverse()?.append_nonuniform_scaling(&scale))
}

//! A frame's instances on the GPU, in groups that can be drawn together.

use std::ops::Range;

use crumple_content::Aabb;
use nalgebra::{Matrix4, Point3, Vector3};

use super::Store;
use super::atlas::Slot;
use crate::WheelDirt;
use crate::backend::Slice;
use crate::error::Result;
use crate::frame::{AssemblyId, Attachment, Figure, Frame, Instance};
use crate::graph::Graph;
use crate::shared::{self, Features, feature, rows, when};

/// What the instances of a group have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Kind {
    pub assembly: AssemblyId,
    pub mirrored: bool,
    /// The damage features that they need. A clean body needs none, and pays for none.
    pub damage: Features,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Group {
    pub kind: Kind,
    pub instances: Range<u32>,
}

pub struct Instances {
    pub buffer: Slice,
    pub panes: Slice,
    pub groups: Vec<Group>,
    /// Each instance's transform and deepest dent, in the buffer's order.
    pub poses: Vec<(Matrix4<f32>, f32)>,
    /// And its index in the frame.
    pub sources: Vec<usize>,
    /// The height of the lowest point of anything.
    pub lowest: f32,
}

impl Instances {
    /// Within a group the nearest come first, so that the depth test spares what they hide.
    pub fn upload(
        graph: &mut Graph,
        store: &mut Store,
        frame: &Frame,
        slots: &[Slot],
        eye: Point3<f32>,
    ) -> Result<Self> {
        let keyed = frame.instances.iter().enumerate().map(|(source, instance)| {
            let offset = instance.world_from_local.column(3).xyz() - eye.coords;
            // Positive floats order as their bits do.
            (kind(instance, frame), offset.norm_squared().to_bits(), source)
        });
        let mut sorted: Vec<_> = keyed.collect();
        sorted.sort_by_key(|&(kind, distance, _)| (kind, distance));

        let mut records = Vec::with_capacity(sorted.len());
        let mut sources = Vec::with_capacity(sorted.len());
        let mut poses = Vec::with_capacity(sorted.len());
        let (mut groups, mut lowest) = (Vec::new(), f32::INFINITY);
        for members in sorted.chunk_by(|a, b| a.0 == b.0) {
            let (kind, start) = (members[0].0, records.len() as u32);
            store.prepare(graph, kind.assembly)?;
            let Some(assembly) = store.assembly(kind.assembly) else { continue };
            for &(.., source) in members {
                let instance = &frame.instances[source];
                sources.push(source);
                let bounds = assembly.bounds.transformed(&instance.world_from_local);
                let figure = figure(instance, &bounds);
                let record = shared::Instance { figure, ..record(instance, kind, frame, slots) };
                lowest = lowest.min(bounds.min.y);
                poses.push((instance.world_from_local, record.max_dent));
                records.push(record);
            }
            groups.push(Group { kind, instances: start..records.len() as u32 });
        }
        let panes: Vec<_> = frame.panes.iter().map(|pane| pane.record()).collect();
        Ok(Self {
            buffer: graph.stage(&records)?,
            panes: graph.stage(&panes)?,
            groups,
            poses,
            sources,
            lowest,
        })
    }

    /// The damage features that any instance needs.
    pub fn damage(&self) -> Features {
        self.groups.iter().fold(0, |all, group| all | group.kind.damage)
    }
}

pub fn mirrors(transform: &Matrix4<f32>) -> bool {
    transform.fixed_view::<3, 3>(0, 0).determinant() < 0.0
}

fn kind(instance: &Instance, frame: &Frame) -> Kind {
    let damage = instance.attachment.and_then(|attachment| {
        let body = frame.bodies.get(attachment.body)?;
        let on_panels = when(body.dents.is_some(), feature::DENTS)
            | when(body.scratches.is_some(), feature::SCRATCHES);
        let on_wheels = when(attachment.tyre.is_some(), feature::TYRE);
        let cracks = when(!panes_of(attachment.body, frame).is_empty(), feature::CRACKS);
        Some(
            when(attachment.bends, on_panels | cracks)
                | on_wheels
                | dirt_features(&attachment, frame),
        )
    });
    let mirrored = mirrors(&instance.world_from_local);
    Kind { assembly: instance.assembly, mirrored, damage: damage.unwrap_or(0) }
}

fn dirt_features(attachment: &Attachment, frame: &Frame) -> Features {
    let body = &frame.bodies[attachment.body];
    match attachment.wheel_dirt {
        Some(WheelDirt { cover, ranks }) => when(
            cover != [0.0; 4],
            feature::DIRT | feature::WHEEL_DIRT | frame.dirt_order.features(ranks),
        ),
        None if body.dirt.is_none() => 0,
        None if body.dirt_ranks.is_some() => {
            feature::DIRT | feature::DIRT_ORDER | feature::DIRT_RANKS
        }
        None => feature::DIRT | frame.dirt_order.features([0.0; 4]),
    }
}

fn panes_of(body: usize, frame: &Frame) -> Range<usize> {
    frame.panes.partition_point(|it| it.body < body)
        ..frame.panes.partition_point(|it| it.body <= body)
}

fn figure(instance: &Instance, own_bounds: &Aabb) -> [f32; 4] {
    let whole = Figure { heights: [own_bounds.min.y, own_bounds.max.y], is_enemy: None };
    let Figure { heights: [bottom, top], is_enemy } = instance.figure.unwrap_or(whole);
    [bottom, (top - bottom).max(1e-6).recip(), is_enemy.map_or(-1.0, f32::from), 0.0]
}

fn record(instance: &Instance, kind: Kind, frame: &Frame, slots: &[Slot]) -> shared::Instance {
    let world_from_local = rows(&instance.world_from_local);
    let Some(attachment) = instance.attachment.filter(|_| kind.damage != 0) else {
        return shared::Instance { world_from_local, ..Default::default() };
    };
    let (body, slot) = (&frame.bodies[attachment.body], slots[attachment.body]);
    let (wheel, panes) =
        (attachment.wheel_dirt.unwrap_or_default(), panes_of(attachment.body, frame));
    let local_from_world = instance.world_from_local.try_inverse().unwrap_or_default();
    let last_node = Vector3::from(body.resolution.map(|count| (count - 1) as f32));
    shared::Instance {
        world_from_local,
        figure: [0.0; 4],
        body_from_world: rows(&(attachment.body_from_local * local_from_world)),
        lattice_min: body.bounds.min.into(),
        max_dent: if kind.damage & feature::DENTS != 0 { slot.max_dent } else { 0.0 },
        cells_per_metre: last_node
            .zip_map(&body.bounds.size(), |n, size| n / size.max(1e-4))
            .into(),
        atlas_x: slot.origin[0] as f32,
        last_node: last_node.into(),
        atlas_y: slot.origin[1] as f32,
        wheel_dirt: u32::from_le_bytes(wheel.cover.map(|share| (share * 255.0 + 0.5) as u8)),
        dirt_heights: u32::from_le_bytes(frame.dirt_order.heights(wheel.ranks)),
        first_pane: panes.start as u32,
        pane_count: panes.len() as u32,
        to_road: attachment.tyre.map_or([0.0; 3], |tyre| tyre.to_road.into()),
        tyre_radius: attachment.tyre.map_or(0.0, |tyre| tyre.radius),
    }
}

//! The atlases that hold every damaged body's lattice, dirt and scratches, slot for slot.
//!
//! A slot has a row for each Y, and along it the lattice's Z slices side by side.

use std::collections::HashMap;
use std::sync::Arc;

use ash::vk;
use nalgebra::Vector3;

use super::dent_texels;
use crate::backend::{Image, ImageDesc, Rect, Sampler, Shape, Texels};
use crate::error::{Error, Result};
use crate::frame::{Body, NodeData};
use crate::graph::{Bindings, Graph};

/// The widest that every device takes.
const MOST_WIDTH: u32 = 4096;
const DIRT_LAYER: u32 = 0;
const SCRATCH_LAYER: u32 = 1;
const RANK_LAYER: u32 = 2;

/// Where a body's damage is.
#[derive(Clone, Copy, Default)]
pub struct Slot {
    pub origin: [u32; 2],
    pub max_dent: f32,
}

#[derive(Default)]
struct Tenant {
    index: u32,
    max_dent: f32,
    /// Of the dents, dirt, scratches and dirt's ranks in the slot.
    versions: [Option<u64>; 4],
}

#[derive(Clone, Copy, Default)]
struct Layout {
    slot_size: [u32; 2],
    capacity: u32,
}

impl Layout {
    fn columns(self) -> u32 {
        (MOST_WIDTH / self.slot_size[0]).clamp(1, self.capacity)
    }

    fn size(self) -> [u32; 2] {
        let rows = self.capacity.div_ceil(self.columns());
        [self.columns() * self.slot_size[0], rows * self.slot_size[1]]
    }

    fn origin(self, slot: u32) -> [u32; 2] {
        [slot % self.columns() * self.slot_size[0], slot / self.columns() * self.slot_size[1]]
    }
}

pub struct Atlas {
    dents: Arc<Image>,
    coatings: Arc<Image>,
    layout: Layout,
    tenants: HashMap<u64, Tenant>,
    free: Vec<u32>,
}

impl Atlas {
    pub fn new(graph: &Graph) -> Result<Self> {
        Self::with_layout(graph, Layout { slot_size: [1, 1], capacity: 1 })
    }

    fn with_layout(graph: &Graph, layout: Layout) -> Result<Self> {
        let image = |name, format, layers| {
            let desc = ImageDesc::texture(format, layout.size()).with_shape(Shape::Layers(layers));
            Image::new(graph.device(), name, desc)
        };
        Ok(Self {
            dents: image("the dent atlas", vk::Format::R16G16B16A16_SFLOAT, dent_texels::LAYERS)?,
            coatings: image("the dirt atlas", vk::Format::R8G8B8A8_UNORM, 3)?,
            layout,
            tenants: HashMap::new(),
            free: (0..layout.capacity).rev().collect(),
        })
    }

    pub fn bind(&self, bindings: Bindings) -> Bindings {
        bindings.sample("dent_atlas", &self.dents, Sampler::LINEAR).sample(
            "coating_atlas",
            &self.coatings,
            Sampler::LINEAR,
        )
    }

    /// Uploads what has changed, and returns each body's slot. A clean body takes none.
    pub fn update(&mut self, graph: &mut Graph, bodies: &[Body]) -> Result<Vec<Slot>> {
        let damaged: HashMap<_, _> =
            bodies.iter().filter(|body| is_damaged(body)).map(|body| (body.id, body)).collect();
        damaged.values().try_for_each(|body| check(body))?;
        let gone = self.tenants.extract_if(|id, _| !damaged.contains_key(id));
        self.free.extend(gone.map(|(_, tenant)| tenant.index));
        self.make_room(graph, &damaged)?;

        let (mut dents, mut coatings) = (Vec::new(), Vec::new());
        let mut slots = vec![Slot::default(); bodies.len()];
        for (body, slot) in bodies.iter().zip(&mut slots).filter(|(body, _)| is_damaged(body)) {
            let tenant = self.tenants.entry(body.id).or_insert_with(|| Tenant {
                index: self.free.pop().expect("room was made"),
                ..Tenant::default()
            });
            let area = Rect { origin: self.layout.origin(tenant.index), size: footprint(body) };
            if let Some(offsets) = changed(body.dents, &mut tenant.versions[0]) {
                let lengths = offsets.iter().map(|&offset| Vector3::from(offset).norm());
                tenant.max_dent = lengths.fold(0.0, f32::max);
                let data = graph.stage(&dent_texels::encode(body, offsets))?;
                dents.push(Texels { data, area, layers: 0..dent_texels::LAYERS });
            }
            if let Some(dirt) = changed(body.dirt, &mut tenant.versions[1]) {
                let texels =
                    dirt.iter().map(|node| node.map(|it| (it.saturating_add(128) / 257) as u8));
                coatings.push(coating(graph, texels, area, DIRT_LAYER)?);
            }
            if let Some(scratches) = changed(body.scratches, &mut tenant.versions[2]) {
                let texels = scratches.iter().map(|&[cover, direction]| [cover, direction, 0, 0]);
                coatings.push(coating(graph, texels, area, SCRATCH_LAYER)?);
            }
            if let Some(ranks) = changed(body.dirt_ranks, &mut tenant.versions[3]) {
                let texels = ranks.iter().map(|bits| [0, 2, 4, 6].map(|at| (bits >> at & 3) * 85));
                coatings.push(coating(graph, texels, area, RANK_LAYER)?);
            }
            *slot = Slot { origin: area.origin, max_dent: tenant.max_dent };
        }
        graph.upload_texels(dents, &self.dents);
        graph.upload_texels(coatings, &self.coatings);
        Ok(slots)
    }

    /// A larger atlas starts empty, and so has every slot uploaded again.
    fn make_room(&mut self, graph: &mut Graph, damaged: &HashMap<u64, &Body>) -> Result<()> {
        let sizes = damaged.values().map(|body| footprint(body));
        let slot_size = sizes.fold(self.layout.slot_size, |a, b| [a[0].max(b[0]), a[1].max(b[1])]);
        let capacity = self.layout.capacity.max((damaged.len() as u32).next_power_of_two());
        if (slot_size, capacity) != (self.layout.slot_size, self.layout.capacity) {
            *self = Self::with_layout(graph, Layout { slot_size, capacity })?;
            // Filtering reads a neighbour with no weight, but a stray NaN there would still spread.
            graph.clear(&self.dents);
        }
        Ok(())
    }
}

fn is_damaged(body: &Body) -> bool {
    body.dents.is_some() || body.dirt.is_some() || body.scratches.is_some()
}

fn footprint(body: &Body) -> [u32; 2] {
    let [x, y, z] = body.resolution;
    [x * z, y]
}

fn check(body: &Body) -> Result<()> {
    let nodes: usize = body.resolution.iter().map(|&count| count as usize).product();
    let lengths = [
        body.dents.map(|data| data.values.len()),
        body.dirt.map(|data| data.values.len()),
        body.dirt_ranks.map(|data| data.values.len()),
        body.scratches.map(|data| data.values.len()),
    ];
    let complete = lengths.into_iter().flatten().all(|length| length == nodes);
    if complete && body.resolution.iter().all(|&count| count >= 2) {
        return Ok(());
    }
    let Body { id, resolution, .. } = body;
    Err(Error::Content(format!("the damage of body {id} does not fill its {resolution:?} lattice")))
}

/// The values, unless `uploaded` says that they are in the slot already.
fn changed<'a, T>(data: Option<NodeData<'a, T>>, uploaded: &mut Option<u64>) -> Option<&'a [T]> {
    let before = std::mem::replace(uploaded, data.as_ref().map(|data| data.version));
    data.filter(|data| Some(data.version) != before).map(|data| data.values)
}

fn coating(
    graph: &mut Graph,
    texels: impl Iterator<Item = [u8; 4]>,
    area: Rect,
    layer: u32,
) -> Result<Texels> {
    let data = graph.stage(&texels.collect::<Vec<_>>())?;
    Ok(Texels { data, area, layers: layer..layer + 1 })
}

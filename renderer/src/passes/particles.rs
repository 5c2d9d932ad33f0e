//! Particles: moved, lit and sorted in compute, then drawn as solid meshes and blended sprites.

use std::sync::Arc;

use ash::vk;
use crumple_content::fx::ParticleMesh;

use super::Context;
use super::forward::{Forward, depth_attachment};
use crate::backend::{
    Attachment, Blend, Buffer, Depth, DrawCall, Faces, Image, ImageDesc, Memory, RasterState,
    Sampler, Slice,
};
use crate::error::Result;
use crate::graph::{Bindings, Draw, Graph, Raster};
use crate::particles::{Group, Obstacles, ParticleStats, Particles, Pool, Records};
use crate::pipelines::Program;
use crate::shared::{
    Particle, ParticleCorner, ParticleDrawParams, ParticleParams, SORT_BLOCK, Shown, SortParams,
    feature, when,
};

const MESHES: &[&str] = &["particles/mesh.vert", "particles/mesh.frag"];
const SPRITES: &[&str] = &["particles/sprite.vert", "particles/sprite.frag"];

/// What is kept of the particles between frames.
#[derive(Default)]
pub struct System {
    pool: Pool,
    buffer: Option<Slice>,
    uploaded: Option<(Arc<Obstacles>, [Slice; 2])>,
    pub stats: ParticleStats,
}

/// Which sprites to draw. The veil is the depth of the nearest glass or water in each pixel.
#[derive(Clone, Copy)]
pub enum Side<'a> {
    All,
    Behind(&'a Arc<Image>),
    Before(&'a Arc<Image>),
}

/// The particles that this frame shows.
pub struct Visible {
    shown: Slice,
    /// The sprites, from back to front.
    order: Slice,
    sprites: u32,
    groups: Vec<Group>,
}

impl System {
    /// Moves the particles on. With none alive it adds no pass, and with none in view only one.
    pub(super) fn advance(
        &mut self,
        graph: &mut Graph,
        context: &Context,
        forward: &Forward,
        particles: &Particles,
    ) -> Result<Option<Visible>> {
        let capacity = context.settings.max_particles;
        let records =
            Records::new(self.pool.advance(particles, capacity), context.store, &context.view);
        let Records { sprites, drawn, alive, .. } = records;
        self.stats = ParticleStats { alive, drawn, dropped: self.pool.dropped };
        if alive == 0 {
            return Ok(None);
        }
        let buffer = self.buffer(graph, capacity)?;
        let [nodes, triangles] = self.obstacles(graph, particles.obstacles)?;
        let bursts = graph.stage(&records.bursts)?;
        let params = ParticleParams {
            threads: alive,
            sprites,
            burst_count: records.bursts.len() as u32,
            node_count: particles.obstacles.map_or(0, |it| it.nodes.len() as u32),
            lowest: particles.obstacles.map_or(0.0, |it| it.floor),
        };
        let bindings = Bindings::default().read("bursts", &bursts).write("particles", &buffer);
        let bindings = bindings.read("nodes", &nodes).read("triangles", &triangles).params(&params);
        graph.compute(
            "particle motion",
            Program::new(&["particles/move.comp"]),
            bindings,
            [alive, 1, 1],
        );
        if drawn == 0 {
            return Ok(None);
        }

        let shown = graph.buffer::<Shown>("shown particles", drawn)?;
        let order = graph.buffer::<[u32; 2]>("sprite order", sprites)?;
        let bindings = forward.bindings().read("bursts", &bursts).read("particles", &buffer);
        let bindings = bindings.read("spots", &graph.stage(&records.spots)?).write("shown", &shown);
        let bindings =
            bindings.write("order", &order).params(&ParticleParams { threads: drawn, ..params });
        graph.compute(
            "particle light",
            context.program(&["particles/show.comp"]),
            bindings,
            [drawn, 1, 1],
        );
        sort(graph, &order, sprites);
        Ok(Some(Visible { shown, order, sprites, groups: records.groups }))
    }

    /// For when a frame's passes did not run: the bursts catch up from their start in the next.
    pub fn start_again(&mut self) {
        self.pool.forget_ages();
    }

    fn buffer(&mut self, graph: &Graph, capacity: u32) -> Result<Slice> {
        let size = u64::from(capacity) * size_of::<Particle>() as u64;
        let buffer = match self.buffer.take().filter(|buffer| buffer.size == size) {
            Some(buffer) => buffer,
            None => Buffer::new(graph.device(), "particles", size, Memory::Device)?.whole(),
        };
        Ok(self.buffer.insert(buffer).clone())
    }

    fn obstacles(
        &mut self,
        graph: &mut Graph,
        obstacles: Option<&Arc<Obstacles>>,
    ) -> Result<[Slice; 2]> {
        let Some(obstacles) = obstacles else {
            let nothing = graph.buffer::<u32>("no obstacles", 1)?;
            return Ok([nothing.clone(), nothing]);
        };
        if let Some((_, buffers)) =
            self.uploaded.as_ref().filter(|it| Arc::ptr_eq(&it.0, obstacles))
        {
            return Ok(buffers.clone());
        }
        let mut upload = |bytes: &[u8]| -> Result<Slice> {
            let buffer =
                Buffer::new(graph.device(), "obstacles", bytes.len() as u64, Memory::Device)?;
            graph.upload(bytes, buffer.whole()).map(|()| buffer.whole())
        };
        let buffers = [
            upload(bytemuck::cast_slice(&obstacles.nodes))?,
            upload(bytemuck::cast_slice(&obstacles.triangles))?,
        ];
        self.uploaded = Some((obstacles.clone(), buffers.clone()));
        Ok(buffers)
    }
}

/// Batcher's bitonic sort, in the form that needs no padding. Short runs merge in shared memory.
fn sort(graph: &mut Graph, order: &Slice, count: u32) {
    let whole = count.next_power_of_two().max(SORT_BLOCK);
    let spans = |from: u32| (SORT_BLOCK.ilog2()..=from.ilog2()).map(|power| 1 << power);
    for merged in spans(whole).filter(|_| count > 1) {
        for span in spans(merged).rev() {
            let params = SortParams { count, span, begins_merge: (span == merged).into() };
            let bindings = Bindings::default().write("order", order).params(&params);
            graph.compute(
                "particle sort",
                Program::new(&["particles/sort.comp"]),
                bindings,
                [whole / 2, 1, 1],
            );
        }
    }
}

impl Visible {
    pub(super) fn has_sprites(&self) -> bool {
        self.sprites > 0
    }

    /// Mesh particles are solid, so they need no order and go with the opaque things.
    pub(super) fn draw_meshes(
        &self,
        graph: &mut Graph,
        context: &Context,
        forward: &Forward,
    ) -> Result<()> {
        if self.groups.is_empty() {
            return Ok(());
        }
        let draws = self.groups.iter().map(|group| mesh_draw(graph, context, group));
        let draws = draws.collect::<Result<_>>()?;
        let (raster, attachment) = (self.raster(forward, draws), depth_attachment(graph, context)?);
        // The compute rasterizer's depths are no attachment: the shader tests against them, and
        // the particles' own are merged in afterwards.
        let (depth, scene) = match context.uses_compute_rasterizer {
            true => (Attachment::clear(&attachment, [0.0; 4]), forward.depth.clone()),
            false => (Attachment::keep(&attachment), graph.unused_image(attachment.desc)?),
        };
        let bindings = raster.bindings.fetch("depth_buffer", &scene);
        graph.raster("particle meshes", Raster { depth: Some(depth), bindings, ..raster });
        if context.uses_compute_rasterizer {
            let bindings =
                context.bindings().fetch("particle_depths", &attachment).store("depths", &scene);
            let program = context.scene_program(&["particles/merge_depth.comp"]);
            graph.compute("particle meshes", program, bindings, scene.desc.extent(0));
        }
        Ok(())
    }

    /// `depth` is the scene's, resolved: sprites fade as they near it.
    pub(super) fn draw_sprites(
        &self,
        graph: &mut Graph,
        context: &Context,
        forward: &Forward,
        depth: &Arc<Image>,
        side: Side,
    ) {
        let (veil, side) = match side {
            Side::All => (depth, 0.0),
            Side::Behind(veil) => (veil, -1.0),
            Side::Before(veil) => (veil, 1.0),
        };
        let bindings = Bindings::default().read("order", &self.order).fetch("scene_depth", depth);
        let state = RasterState { blend: Blend::Transmit, ..RasterState::PLAIN };
        let draw = Draw {
            bindings: bindings.fetch("veil", veil).params(&ParticleDrawParams {
                first: 0,
                corners: 6,
                side,
            }),
            call: DrawCall::Vertices(6 * self.sprites),
            ..Draw::fullscreen(context.program(SPRITES), state)
        };
        graph.raster("particle sprites", self.raster(forward, vec![draw]));
    }

    fn raster(&self, forward: &Forward, draws: Vec<Draw>) -> Raster {
        Raster {
            color: Some(Attachment::keep(&forward.color)),
            bindings: forward.bindings().read("shown", &self.shown),
            draws,
            ..Raster::default()
        }
    }
}

fn mesh_draw(graph: &mut Graph, context: &Context, group: &Group) -> Result<Draw> {
    let Group { mesh, texture, threads } = group;
    let unused = graph.unused_image(ImageDesc::texture(vk::Format::R8G8B8A8_UNORM, [1, 1]))?;
    let corners = corners(mesh);
    let params =
        ParticleDrawParams { first: threads.start, corners: corners.len() as u32, side: 0.0 };
    let bindings = Bindings::default().read("corners", &graph.stage(&corners)?).params(&params);
    let features = context.features
        | when(texture.is_some(), feature::FIRST_TEXTURE)
        | when(context.uses_compute_rasterizer, feature::KEEPS_DEPTH);
    let faces = Faces { front_only: true, mirrored: false };
    let state = RasterState { faces, depth: Depth::Write, ..RasterState::PLAIN };
    Ok(Draw {
        bindings: bindings.sample(
            "source_map",
            texture.as_ref().unwrap_or(&unused),
            Sampler::TILED,
        ),
        call: DrawCall::Vertices(threads.len() as u32 * params.corners),
        ..Draw::fullscreen(context.scene_program(MESHES).with_features(features), state)
    })
}

fn corners(mesh: &ParticleMesh) -> Vec<ParticleCorner> {
    let flat = mesh.triangles.iter().flat_map(|&[a, b, c]| {
        let normal =
            (b - a).cross(&(c - a)).try_normalize(0.0).unwrap_or_default().push(0.0).into();
        [a, b, c].map(|corner| ParticleCorner { position: corner.to_homogeneous().into(), normal })
    });
    flat.collect()
}

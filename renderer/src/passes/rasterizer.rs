//! A rasterizer made of compute shaders, for GPUs that have far more compute than graphics.
//!
//! It finds the nearest triangle at each sample, and then runs the materials' own vertex and
//! fragment shaders on what shows. Its picture is the hardware's, to within rounding.

use std::sync::Arc;

use nalgebra::Matrix4;

use super::Context;
use super::cull::Selection;
use crate::backend::{Image, ImageDesc, Rect, Slice, Texels};
use crate::error::Result;
use crate::graph::{Bindings, Dispatch, Graph};
use crate::pipelines::Program;
use crate::scene::{Batch, Plan};
use crate::shared::{
    CullParams, Features, RasterBatch, RasterTarget, ScreenTriangle, feature, when,
};

/// Beyond these, a large triangle is drawn by one thread, which is slow but right.
const MOST_LARGE_TRIANGLES: u32 = 1 << 19;
/// Enough to fill the largest GPU. Each loops until the work is done.
const MOST_THREADS: u32 = 1 << 18;

/// A batch, and its place in its plan.
pub type Numbered<'a> = (usize, &'a Batch);

/// The nearest triangle at each sample of a view.
pub struct Coverage<'a> {
    context: &'a Context<'a>,
    plan: &'a Plan,
    area: Rect,
    samples: u32,
    visibility: Slice,
    target: RasterTarget,
    /// The visibility, and all that is needed to find a triangle by its number.
    bindings: Bindings,
    /// Tells the shaders which kind of target this is.
    is_shadow_map: bool,
    /// What its passes are timed as.
    name: &'static str,
}

/// One uniform, since lavapipe allows a pass few.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Params(RasterTarget, RasterBatch);

/// What is drawn to.
pub enum Target<'a> {
    /// The camera's picture. What a depth buffer already holds hides what is behind it.
    Scene { drawn_so_far: Option<&'a Arc<Image>> },
    /// An area of a cascade.
    ShadowMap { clip_from_world: Matrix4<f32>, area: Rect },
}

/// The bytes of the largest buffer that it needs for a picture and its shadows.
pub fn largest_buffer(size: [u32; 2], samples: u32, shadow_map_size: u32) -> u64 {
    let scene = u64::from(size[0]) * u64::from(size[1]) * u64::from(samples) * 8;
    scene.max(u64::from(shadow_map_size).pow(2) * 4)
}

impl<'a> Coverage<'a> {
    /// Rasterizes what `selection` has kept of some of a plan's batches.
    pub fn of(
        graph: &mut Graph,
        context: &'a Context<'a>,
        (plan, selection): (&'a Plan, &Selection),
        batches: &[Numbered],
        target: Target,
        name: &'static str,
    ) -> Result<Self> {
        let run_count = plan.run_count();
        let run_starts = graph.buffer::<u32>("run starts", run_count + 1)?;
        let numbering = selection.bind(Bindings::default()).write("run_starts", &run_starts);
        let numbering = numbering.params(&CullParams { run_count });
        graph.compute("cull", Program::new(&["raster/number.comp"]), numbering, [1; 3]);

        let (store, view) = (context.store, &context.view);
        let (clip_from_world, area, image_size, samples, visibility) = match target {
            Target::Scene { .. } => {
                let (size @ [width, height], samples) = (view.size, context.settings.msaa);
                let visibility = graph.buffer::<u64>("visibility", width * height * samples)?;
                (view.clip_from_world(), Rect::whole(size), size, samples, visibility)
            }
            Target::ShadowMap { clip_from_world, area } => {
                let side = context.settings.shadow_map_size;
                let depths = graph.buffer::<f32>("shadow depths", side * side)?;
                (clip_from_world, area, [side; 2], 1, depths)
            }
        };
        let raster_target = RasterTarget {
            clip_from_world: clip_from_world.into(),
            origin: area.origin.map(|n| n as i32),
            size: area.size.map(|n| n as i32),
            image_size: image_size.map(|n| n as f32),
            unused: [0.0; 2],
        };
        let bindings = selection
            .bind(Bindings::default())
            .write("visibility", &visibility)
            .read("run_starts", &run_starts)
            .read("placements", &selection.placements)
            .read("indices", &store.indices.whole())
            .read("positions", &store.positions.whole())
            .read("attributes", &store.attributes.whole());
        let is_shadow_map = matches!(target, Target::ShadowMap { .. });
        let coverage = Self {
            context,
            plan,
            area,
            samples,
            visibility,
            target: raster_target,
            bindings,
            is_shadow_map,
            name,
        };
        let large_totals = graph.buffer::<u64>("large triangle totals", 1)?;
        coverage.clear(graph, &target, &large_totals)?;
        coverage.rasterize(graph, batches, &large_totals)?;
        Ok(coverage)
    }

    /// Copies a cascade's depths to its layer of the shadow map.
    pub fn copy_to(self, graph: &mut Graph, map: &Arc<Image>, layer: u32) {
        let texels = Texels { data: self.visibility, area: self.area, layers: layer..layer + 1 };
        graph.upload_texels(vec![texels], map);
    }

    /// Writes each sample's depth.
    pub fn store_depths(&self, graph: &mut Graph, depths: &Arc<Image>) {
        let bindings = self.with(self.context.bindings()).store("depths", depths);
        let program = self.program(&["raster/depth.comp"], 0);
        graph.compute(self.name, program, bindings, depths.desc.extent(0));
    }

    /// Runs each batch's shader wherever the batch shows.
    pub fn shade(
        &self,
        graph: &mut Graph,
        name: &'static str,
        bindings: Bindings,
        shaders: impl IntoIterator<Item = (Numbered<'a>, Program, Bindings)>,
    ) -> Result<()> {
        let jobs = self.sort_jobs(graph)?;
        let dispatch = |(batch, program, material): (Numbered, Program, Bindings)| Dispatch {
            program: program.with_features(program.features | feature::samples(self.samples)),
            bindings: material.params(&Params(self.target, parameters(batch))),
            threads: self.threads(),
        };
        graph.compute_each(name, bindings.and(jobs), shaders.into_iter().map(dispatch).collect());
        Ok(())
    }

    fn clear(&self, graph: &mut Graph, target: &Target, large_totals: &Slice) -> Result<()> {
        let (depth, features) = match target {
            Target::Scene { drawn_so_far: Some(depth) } => ((*depth).clone(), feature::KEEPS_DEPTH),
            _ => {
                let like = ImageDesc::target(ash::vk::Format::R32_SFLOAT, [1, 1], self.samples);
                (graph.unused_image(like)?, 0)
            }
        };
        let bindings = self
            .with(self.context.bindings())
            .fetch("depth_buffer", &depth)
            .write("large_totals", large_totals);
        let [width, height] = self.area.size;
        let program = self.program(&["raster/clear.comp"], features);
        graph.compute(self.name, program, bindings, [width, height, 1]);
        Ok(())
    }

    fn rasterize(
        &self,
        graph: &mut Graph,
        batches: &[Numbered],
        large_totals: &Slice,
    ) -> Result<()> {
        let large = graph.buffer::<ScreenTriangle>("large triangles", MOST_LARGE_TRIANGLES)?;
        let bindings = (self.context.mesh_bindings().and(self.bindings.clone()))
            .write("large_totals", large_totals)
            .write("large_triangles", &large);

        // Materials make no difference here, so neighbours that bend and face alike go together.
        let shape = |batch: &Batch| (batch.look.faces, batch.look.damage & feature::MOVES_VERTICES);
        let alike = |a: &Numbered, b: &Numbered| a.0 + 1 == b.0 && shape(a.1) == shape(b.1);
        let dispatches = batches.chunk_by(alike).map(|group| {
            let (first, (_, last)) = (group[0], group[group.len() - 1]);
            Dispatch {
                program: self.program(&["raster/triangles.comp"], shape(last).1),
                bindings: Bindings::default().params(&Params(
                    self.target,
                    RasterBatch { end_run: last.runs.end, ..parameters(first) },
                )),
                threads: self.threads(),
            }
        });
        graph.compute_each(self.name, bindings.clone(), dispatches.collect());
        let tiles = self.program(&["raster/tiles.comp"], 0);
        graph.compute(self.name, tiles, self.with_target(bindings), self.threads());
        Ok(())
    }

    /// Lists the quads of each batch, and returns what shading reads.
    fn sort_jobs(&self, graph: &mut Graph) -> Result<Bindings> {
        let batch_runs: Vec<_> = self.plan.batches.iter().map(|batch| batch.runs.start).collect();
        let batch_count = batch_runs.len() as u32;
        let ranges = graph.buffer::<[u32; 2]>("job ranges", batch_count + 1)?;
        graph.upload(&vec![[0_u32; 2]; batch_runs.len() + 1], ranges.clone())?;
        let [width, height] = self.area.size;
        let jobs = graph.buffer::<u32>("jobs", width * height * self.samples)?;
        let bindings = self.bindings.clone().write("job_ranges", &ranges).write("jobs", &jobs);

        let sorting = bindings.clone().read("batch_runs", &graph.stage(&batch_runs)?);
        let quads = [width.div_ceil(2), height.div_ceil(2), 1];
        let firsts = graph.buffer::<u32>("first samples", quads[0] * quads[1])?;
        let sorting = self.with_target(sorting.write("first_samples", &firsts));
        let find = |lists| self.program(&["raster/jobs.comp"], when(lists, feature::LISTS_JOBS));
        let reserve = Program::new(&["raster/reserve.comp"]);
        graph.compute(self.name, find(false), sorting.clone(), quads);
        graph.compute(self.name, reserve, sorting.clone(), [batch_count, 1, 1]);
        graph.compute(self.name, find(true), sorting, quads);
        Ok(bindings)
    }

    fn with(&self, bindings: Bindings) -> Bindings {
        self.with_target(bindings.and(self.bindings.clone()))
    }

    fn with_target(&self, bindings: Bindings) -> Bindings {
        bindings.params(&Params(self.target, RasterBatch::default()))
    }

    fn program(&self, shaders: &'static [&'static str], features: Features) -> Program {
        let program = match self.is_shadow_map {
            true => Program::new(shaders).define_if(true, "SHADOW_MAP"),
            false => self.context.scene_program(shaders),
        };
        program.with_features(features | feature::samples(self.samples))
    }

    /// A small picture has little work, and a software device is slow to start threads.
    fn threads(&self) -> [u32; 3] {
        let [width, height] = self.context.view.size;
        [(width * height).min(MOST_THREADS), 1, 1]
    }
}

fn parameters((index, batch): Numbered) -> RasterBatch {
    RasterBatch {
        index: index as u32,
        first_run: batch.runs.start,
        end_run: batch.runs.end,
        front_only: batch.look.faces.front_only.into(),
        front_sign: if batch.look.faces.mirrored { 1.0 } else { -1.0 },
    }
}

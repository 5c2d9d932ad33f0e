//! Culling: the GPU turns a plan into the indirect draws of one view.
//!
//! No step depends on the order in which threads run, so a frame is the same every time.

use nalgebra::Vector4;

use super::Context;
use crate::backend::{DrawCall, Slice};
use crate::error::Result;
use crate::graph::{Bindings, Dispatch, Graph};
use crate::pipelines::Program;
use crate::scene::{Batch, Plan};
use crate::shared::{CullParams, CullView, MAX_CULL_PLANES, MAX_LODS, Placement, RUN_LENGTH};

/// A `VkDrawIndexedIndirectCommand`.
type Command = [u32; 5];

/// Work groups in a row of the dispatch. Vulkan promises only 65,535 along an axis.
const RUNS_PER_ROW: u32 = 32_768;

/// What a view keeps of each run. Views share these buffers, so one is drawn before the next is
/// culled.
pub struct Selection {
    pub placements: Slice,
    run_commands: Slice,
    run_lods: Slice,
}

impl Selection {
    pub fn bind(&self, bindings: Bindings) -> Bindings {
        bindings.read("run_commands", &self.run_commands).read("run_lods", &self.run_lods)
    }

    /// Closes the gaps between each batch's commands.
    pub fn compact(&self, graph: &mut Graph, plan: &Plan) -> Result<Visible> {
        let run_count = plan.run_count();
        let visible = Visible {
            placements: self.placements.clone(),
            commands: graph.buffer::<Command>("draw commands", run_count * MAX_LODS)?,
            counts: graph.buffer::<u32>("draw counts", run_count)?,
        };
        let bindings = self
            .bind(runs(plan))
            .write("commands", &visible.commands)
            .write("counts", &visible.counts);
        graph.compute("cull", Program::new(&["cull/compact.comp"]), bindings, [run_count, 1, 1]);
        Ok(visible)
    }
}

/// A selection as the hardware's indirect draws.
pub struct Visible {
    pub placements: Slice,
    commands: Slice,
    counts: Slice,
}

impl Visible {
    pub fn call(&self, batch: &Batch, indices: Slice) -> DrawCall {
        let (first, runs) = (u64::from(batch.runs.start), batch.runs.len() as u64);
        let run_bytes = u64::from(MAX_LODS) * size_of::<Command>() as u64;
        DrawCall::Indirect {
            indices,
            commands: self.commands.buffer.slice(first * run_bytes, runs * run_bytes),
            count: self.counts.buffer.slice(first * 4, 4),
        }
    }
}

pub fn triangle_counter(graph: &mut Graph) -> Result<Slice> {
    let counter = graph.buffer::<u64>("triangle count", 1)?;
    graph.upload(&[0_u64], counter.clone())?;
    Ok(counter)
}

/// Pads a view's planes with ones that hold everything.
pub fn planes(planes: &[Vector4<f32>]) -> [[f32; 4]; MAX_CULL_PLANES as usize] {
    std::array::from_fn(|index| planes.get(index).copied().unwrap_or(Vector4::w()).into())
}

pub fn camera_view(context: &Context) -> CullView {
    let view = &context.view;
    let error_at = |depth| view.pixel_size(depth) * context.settings.lod_error_pixels;
    CullView {
        planes: planes(&view.planes()),
        eye: view.eye().into(),
        floor: f32::MIN,
        allowed_error: [error_at(0.0), error_at(1.0) - error_at(0.0)],
        unused: [0.0; 2],
    }
}

pub fn select(
    graph: &mut Graph,
    context: &Context,
    plan: &Plan,
    view: CullView,
) -> Result<Selection> {
    let run_count = plan.run_count();
    let selection = Selection {
        placements: graph.buffer::<Placement>("placements", plan.placements)?,
        run_commands: graph.buffer::<Command>("commands by run", run_count * MAX_LODS)?,
        run_lods: graph.buffer::<u32>("levels by run", run_count)?,
    };
    let bindings = runs(plan)
        .uniform("view", &graph.stage(&[view])?)
        .read("instances", &context.instances.buffer)
        .read("pieces", &context.store.pieces.whole())
        .read("lods", &context.store.lods.whole())
        .write("placements", &selection.placements)
        .write("run_commands", &selection.run_commands)
        .write("run_lods", &selection.run_lods)
        .write("triangles", &context.triangles);
    let mut dispatches = vec![Dispatch {
        program: Program::new(&["cull/select_lone.comp"]),
        bindings: Bindings::default(),
        threads: [run_count, 1, 1],
    }];
    if let Some(crowded) = &plan.crowded_runs {
        let groups = (crowded.size / 4) as u32;
        dispatches.push(Dispatch {
            program: Program::new(&["cull/select.comp"]),
            bindings: Bindings::default().read("crowded_runs", crowded),
            threads: [groups.min(RUNS_PER_ROW) * RUN_LENGTH, groups.div_ceil(RUNS_PER_ROW), 1],
        });
    }
    graph.compute_each("cull", bindings, dispatches);
    Ok(selection)
}

fn runs(plan: &Plan) -> Bindings {
    Bindings::default().read("runs", &plan.runs).params(&CullParams { run_count: plan.run_count() })
}

//! Turning the graph's passes into commands.

use std::sync::Arc;

use super::pass::{Pass, Raster, Work};
use super::{Bindings, Graph, lavapipe};
use crate::backend::{Commands, Descriptor, DeviceKind, Faces, Pipeline, RasterState, SetLayout};
use crate::error::Result;
use crate::pipelines::{Patience, PipelineKey, Pipelines};

/// A pipeline for each dispatch and draw, in order.
type Resolved<'a> = std::slice::Iter<'a, Arc<Pipeline>>;

impl Graph {
    /// Records every pass, and leaves the graph empty for the next frame. Pipelines are found
    /// first, so that new ones compile together and a failure records nothing. Returns false if, in a
    /// hurry, it left out the particles' passes because their pipelines are still compiling.
    pub fn record(
        &mut self,
        pipelines: &mut Pipelines,
        patience: Patience,
        commands: &mut Commands,
    ) -> Result<bool> {
        let tunables = Descriptor::Uniform(self.stage(pipelines.tunable_values())?);
        let (mut keys, mut optional_keys) = (Vec::new(), Vec::new());
        let mut passes = std::mem::take(&mut self.passes);
        for pass in &mut passes {
            self.complete_bindings(pass, &tunables)?;
            if patience == Patience::Hurry && is_optional(pass) {
                add_keys(&pass.work, pipelines, &mut optional_keys)?;
            }
        }
        let is_whole = pipelines.are_ready(&optional_keys)?;
        passes.retain(|pass| is_whole || !is_optional(pass));
        passes.iter().try_for_each(|pass| add_keys(&pass.work, pipelines, &mut keys))?;
        let resolved = pipelines.resolve(&keys, patience)?;
        let mut resolved = resolved.iter();
        for run in passes.chunk_by(|a, b| a.name == b.name) {
            commands.labelled(run[0].name, |commands| {
                run.iter().try_for_each(|pass| record_pass(pass, &mut resolved, commands))
            })?;
        }
        self.staging.end_frame();
        self.images.end_frame();
        self.buffers.end_frame();
        Ok(is_whole)
    }

    /// Adds the uniforms that the graph itself supplies.
    fn complete_bindings(&mut self, pass: &mut Pass, tunables: &Descriptor) -> Result<()> {
        let mut all = pass.work.bindings_mut();
        for bindings in all.iter_mut().filter(|it| !it.params.is_empty()) {
            let params = Descriptor::Uniform(self.stage(&bindings.params)?);
            bindings.descriptors.push(("params", params));
        }
        let Some((shared, own)) = all.split_first_mut() else { return Ok(()) };
        shared.descriptors.push(("tunables", tunables.clone()));
        match self.device.info().kind {
            DeviceKind::Cpu => lavapipe::arrange(pass.name, shared, own, tunables),
            _ => Ok(()),
        }
    }
}

/// No other pass needs what these make.
fn is_optional(pass: &Pass) -> bool {
    pass.name.starts_with("particle")
}

fn layout(bindings: &Bindings, pipelines: &mut Pipelines) -> Result<Arc<SetLayout>> {
    let kinds = bindings.descriptors.iter().map(|(name, descriptor)| (*name, descriptor.kind()));
    pipelines.set_layout(kinds.collect())
}

fn add_keys(work: &Work, pipelines: &mut Pipelines, keys: &mut Vec<PipelineKey>) -> Result<()> {
    match work {
        Work::Compute { bindings, dispatches } => {
            let shared = layout(bindings, pipelines)?;
            for dispatch in dispatches {
                let sets = vec![shared.clone(), layout(&dispatch.bindings, pipelines)?];
                keys.push(PipelineKey { program: dispatch.program, sets, raster: None });
            }
        }
        Work::Raster(raster) => {
            let shared = layout(&raster.bindings, pipelines)?;
            for draw in &raster.draws {
                keys.push(PipelineKey {
                    program: draw.program,
                    sets: vec![shared.clone(), layout(&draw.bindings, pipelines)?],
                    raster: Some((
                        RasterState { faces: Faces::default(), ..draw.state },
                        raster.targets(),
                    )),
                });
            }
        }
        _ => {}
    }
    Ok(())
}

fn record_pass(pass: &Pass, pipelines: &mut Resolved, commands: &mut Commands) -> Result<()> {
    commands.prepare(pass.work.uses());
    match &pass.work {
        Work::CopyBuffer { from, to } => commands.copy_buffer(from, to),
        Work::CopyToImage { regions, to } => {
            regions.iter().for_each(|from| commands.copy_to_image(from, to));
        }
        Work::CopyFromImage { from, to } => commands.copy_from_image(from, to),
        Work::Stretch { from, to } => commands.stretch(from, to),
        Work::Clear(image) => commands.clear(image),
        Work::MakeMips(image) => commands.make_mips(image),
        Work::Compute { bindings, dispatches } => {
            for (index, (dispatch, pipeline)) in dispatches.iter().zip(pipelines).enumerate() {
                commands.bind_pipeline(pipeline);
                if index == 0 {
                    bind(0, bindings, commands)?;
                }
                bind(1, &dispatch.bindings, commands)?;
                commands.dispatch(dispatch.threads);
            }
        }
        Work::Raster(raster) => {
            let (color, depth) = (raster.color.as_ref(), raster.depth.as_ref());
            commands.render(color, depth, raster.area(), |commands| {
                record_draws(raster, pipelines, commands)
            })?;
        }
        Work::ReadBack(_) | Work::HandOver(..) => {}
    }
    Ok(())
}

fn record_draws(raster: &Raster, pipelines: &mut Resolved, commands: &mut Commands) -> Result<()> {
    let mut scissor = None;
    for (index, (draw, pipeline)) in raster.draws.iter().zip(pipelines).enumerate() {
        commands.bind_pipeline(pipeline);
        if index == 0 {
            bind(0, &raster.bindings, commands)?;
        }
        bind(1, &draw.bindings, commands)?;
        if draw.scissor != scissor {
            scissor = draw.scissor;
            commands.set_scissor(scissor.unwrap_or(raster.area()));
        }
        commands.set_faces(draw.state.faces);
        commands.draw(&draw.streams, &draw.call);
    }
    Ok(())
}

fn bind(set: u32, bindings: &Bindings, commands: &mut Commands) -> Result<()> {
    if bindings.descriptors.is_empty() { Ok(()) } else { commands.bind_set(set, bindings.values()) }
}

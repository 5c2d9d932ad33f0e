//! Skinning and morph targets: each posed copy of a geometry gets its vertices and its bounds.

use std::sync::Arc;

use crate::error::Result;
use crate::frame::Frame;
use crate::graph::{Bindings, Dispatch, Graph};
use crate::pipelines::Program;
use crate::scene::{PoseWork, Skin, Store};
use crate::shared::models::PoseJob;

/// A multiple of this many vertices starts at an offset that any device can bind.
const VERTEX_ALIGNMENT: u32 = 64;
/// Vulkan promises this many work groups along an axis.
const MOST_COPIES_AT_ONCE: usize = 65_535;

pub fn render(graph: &mut Graph, store: &mut Store, frame: &Frame) -> Result<()> {
    let mut work = PoseWork::default();
    for (assembly, posture) in frame.postures {
        store.pose(graph, *assembly, posture, &mut work)?;
    }
    let spans =
        work.jobs.iter().map(|(skin, job)| job.first_vertex..job.first_vertex + skin.vertex_count);
    let Some(span) = spans.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)) else {
        return Ok(());
    };
    // A whole arena may be more than a shader can be given.
    let span = span.start - span.start % VERTEX_ALIGNMENT..span.end;
    let attributes = store.attributes.part(&span);
    graph.check_storage_size("posed vertices", attributes.size)?;

    work.jobs.sort_by_key(|(skin, _)| Arc::as_ptr(skin));
    let alike = work.jobs.chunk_by(|a, b| Arc::ptr_eq(&a.0, &b.0));
    let dispatches = alike
        .flat_map(|jobs| jobs.chunks(MOST_COPIES_AT_ONCE))
        .map(|jobs| dispatch(graph, jobs, span.start));
    let dispatches = dispatches.collect::<Result<_>>()?;
    let bindings = Bindings::default()
        .read("joints", &graph.stage(&work.joints)?)
        .read("weights", &graph.stage(&work.weights)?)
        .write("positions", &store.positions.part(&span))
        .write("attributes", &attributes)
        .write("pieces", &store.pieces.whole());
    graph.compute_each("skinning", bindings, dispatches);
    Ok(())
}

/// A thread for each vertex of each copy of one geometry.
fn dispatch(
    graph: &mut Graph,
    copies: &[(Arc<Skin>, PoseJob)],
    first_bound: u32,
) -> Result<Dispatch> {
    let skin = &copies[0].0;
    let rebased =
        |&(_, job): &(_, PoseJob)| PoseJob { first_vertex: job.first_vertex - first_bound, ..job };
    let jobs = graph.stage(&copies.iter().map(rebased).collect::<Vec<_>>())?;
    Ok(Dispatch {
        program: Program::new(&["mesh/pose.comp"]),
        bindings: Bindings::default()
            .read("vertices", &skin.vertices)
            .read("deltas", &skin.deltas)
            .read("jobs", &jobs),
        threads: [skin.vertex_count, copies.len() as u32, 1],
    })
}

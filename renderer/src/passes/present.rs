//! The finished picture into an image of the window, or of the host.

use std::sync::Arc;

use crate::backend::{Access, Attachment, Image, RasterState, Sampler};
use crate::graph::{Bindings, Draw, Graph, Raster};
use crate::pipelines::Program;
use crate::shared::{feature, when};

pub fn render(graph: &mut Graph, display: &Arc<Image>, target: &Arc<Image>, next_use: Access) {
    let program = Program::new(&["post/fullscreen.vert", "post/present.frag"]);
    let program = program.with_features(when(target.desc.encodes_srgb(), feature::SRGB_TARGET));
    let raster = Raster {
        color: Some(Attachment::clear(target, [0.0; 4])),
        bindings: Bindings::default().sample("display", display, Sampler::NEAREST),
        draws: vec![Draw::fullscreen(program, RasterState::PLAIN)],
        ..Raster::default()
    };
    graph.raster("present", raster);
    graph.hand_over(target, next_use);
}

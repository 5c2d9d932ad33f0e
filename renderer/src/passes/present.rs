//! The finished picture into an image of the window.

use std::sync::Arc;

use crate::backend::{Acquired, Attachment, Image, RasterState, Sampler};
use crate::graph::{Bindings, Draw, Graph, Raster};
use crate::pipelines::Program;
use crate::shared::{feature, when};

pub fn render(graph: &mut Graph, display: &Arc<Image>, window: &Acquired) {
    let program = Program::new(&["post/fullscreen.vert", "post/present.frag"]);
    let program = program.with_features(when(window.encodes_srgb, feature::SRGB_TARGET));
    let raster = Raster {
        color: Some(Attachment::clear(&window.image, [0.0; 4])),
        bindings: Bindings::default().sample("display", display, Sampler::NEAREST),
        draws: vec![Draw::fullscreen(program, RasterState::PLAIN)],
        ..Raster::default()
    };
    graph.raster("present", raster);
    graph.present(&window.image);
}

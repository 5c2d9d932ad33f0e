//! Depth of field.

use super::Context;
use super::resolve::{Layers, Scene};
use crate::error::Result;
use crate::graph::Graph;
use crate::pipelines::Program;
use crate::shared::FocusParams;

pub fn render(
    graph: &mut Graph,
    context: &Context,
    scene: &Scene,
    layers: &Layers,
) -> Result<Scene> {
    let settings = context.settings;
    let params = FocusParams {
        distance: settings.focus_distance,
        radius: settings.focus_blur / 100.0 * context.view.size[1] as f32,
        taps: 4 * settings.blur_taps,
    };
    let scene = scene.resolved(graph)?;
    let bindings = scene.bindings.clone().and(layers.bindings.clone()).params(&params);
    let program = Program::new(&["post/depth_of_field.comp"]).with_features(layers.features);
    scene.filter(graph, "depth of field", program, bindings)
}

//! The view from under water.

use crumple_content::{Plane, Water};

use super::Textures;
use crate::error::Result;
use crate::frame::Frame;
use crate::graph::Graph;
use crate::passes::Context;
use crate::passes::forward::Forward;
use crate::passes::resolve::{Layers, Scene};
use crate::scene::{SeeThrough, SeenWater};
use crate::shared::{UnderwaterParams, feature, when};

/// The water that the lens is in, or near enough that a wave may reach it.
pub struct Submersion<'a> {
    water: &'a Water,
    surface: Plane,
}

impl<'a> Submersion<'a> {
    pub fn find(context: &Context<'a>, frame: &Frame, see_through: &SeeThrough) -> Option<Self> {
        let view = &context.view;
        let lens = view.corners(view.near());
        let is_in_spacer = frame.water.spacers.iter().any(|it| it.contains(view.eye()));
        let around = |seen: &SeenWater| {
            let water = seen.water(context.store);
            let surface = seen.body(context.store).surface_at(view.eye())?;
            let reaches = lens.iter().any(|&corner| surface.height_of(corner) < water.waves_radius);
            let is_dry = is_in_spacer && water.field_spacer_interaction;
            (reaches && !is_dry).then_some(Self { water, surface })
        };
        let found = see_through.waters_overhead.iter().filter_map(around);
        found.min_by(|a, b| a.surface.point.y.total_cmp(&b.surface.point.y))
    }

    pub fn render(
        &self,
        graph: &mut Graph,
        context: &Context,
        forward: &Forward,
        (scene, layers): (&Scene, &Layers),
        textures: &mut Textures,
    ) -> Result<Scene> {
        let shaft_steps = context.settings.water_shaft_steps;
        let has_shafts = shaft_steps > 0 && self.water.shafts_intensity > 0.0;
        let surface = self.surface.equation().into();
        let bindings = (forward.bindings())
            .and(scene.images())
            .and(layers.bindings.clone())
            .and(textures.bind(graph, context, self.water)?)
            .fetch("depth_buffer", &forward.depth)
            .params(&UnderwaterParams { surface, shaft_steps, ..Default::default() });
        let features =
            super::features(self.water) | layers.features | when(has_shafts, feature::SHAFTS);
        let program = scene.program(&["water/underwater.comp"]);
        scene.filter(
            graph,
            "underwater",
            program.with_features(
                program.features | features | context.features & !feature::AMBIENT_OCCLUSION,
            ),
            bindings,
        )
    }
}

//! The order in which the world is drawn into the HDR picture.

use super::forward::{Forward, Lighting};
use super::particles::{self, Side};
use super::resolve::{self, Layers, Scene};
use super::water::underwater::Submersion;
use super::{Context, depth_of_field, motion_blur, occlusion, shadows, water};
use crate::error::Result;
use crate::frame::Frame;
use crate::graph::Graph;
use crate::scene::{Plans, SeeThrough};
use crate::shared::feature;

/// What there is to draw, and its light.
pub struct World<'a> {
    pub frame: &'a Frame<'a>,
    pub plans: &'a Plans,
    pub see_through: &'a SeeThrough,
    pub lighting: Lighting,
}

impl<'a> World<'a> {
    pub fn draw(
        &self,
        graph: &mut Graph,
        context: &'a Context<'a>,
        water_textures: &mut water::Textures,
        particles: &mut particles::System,
    ) -> Result<Scene> {
        let Self { frame, plans, see_through, .. } = *self;
        let has_water = !see_through.waters.is_empty();
        let submersion = Submersion::find(context, frame, see_through);
        let earlier = frame.earlier.filter(|_| context.settings.shutter > 0.0);
        let has_focus = context.settings.focus_blur > 0.0;
        let has_lens_effects = submersion.is_some() || earlier.is_some() || has_focus;

        let waters = water::prepare(graph, context, self, water_textures)?;
        let shadows = shadows::render(graph, context, &plans.shadow, &frame.sun)?;
        let forward = Forward::new(graph, context, self.lighting.clone(), shadows)?;
        forward.opaque(graph, &plans.opaque)?;
        let particles = particles.advance(graph, context, &forward, &frame.particles)?;
        particles.iter().try_for_each(|it| it.draw_meshes(graph, context, &forward))?;
        let sprites = particles.filter(|it| it.has_sprites());
        let needs_depth = context.has(feature::AMBIENT_OCCLUSION)
            || sprites.is_some()
            || has_water
            || has_lens_effects;
        let depth = resolve::depth(graph, context, &forward.depth, needs_depth)?;
        let mut scene =
            Scene::of(context, &forward.color, &occlusion::render(graph, context, &depth)?);

        let unused = resolve::unused_color(graph)?;
        forward.see_through(graph, &see_through.beyond_water, &unused, &depth)?;
        let veil = match sprites {
            Some(_) => forward.veil(graph, [&see_through.water, &see_through.nearer])?,
            None => None,
        };
        if let (Some(sprites), Some(veil)) = (&sprites, &veil) {
            sprites.draw_sprites(graph, context, &forward, &depth, Side::Behind(veil));
        }
        if has_water {
            let traces = context.settings.water_reflection_steps > 0;
            let behind = resolve::color(graph, &scene, "resolved colour", traces)?;
            forward.water(graph, &see_through.water, &waters, &behind, &depth)?;
        }
        let (features, layer) =
            water::layer(graph, context, &forward, &scene, has_water && has_lens_effects)?;
        let behind = resolve::color_if(see_through.refracts, graph, &scene)?;
        forward.see_through(graph, &see_through.nearer, &behind, &depth)?;
        if let Some(sprites) = &sprites {
            let side = veil.as_ref().map_or(Side::All, Side::Before);
            sprites.draw_sprites(graph, context, &forward, &depth, side);
        }

        let layers = Layers { features, bindings: layer.fetch("scene_depth", &depth) };
        if let Some(submersion) = submersion {
            scene =
                submersion.render(graph, context, &forward, (&scene, &layers), water_textures)?;
        }
        if has_focus {
            scene = depth_of_field::render(graph, context, &scene, &layers)?;
        }
        if let Some(earlier) = &earlier {
            scene = motion_blur::render(
                graph,
                context,
                (frame, earlier),
                &plans.shadow,
                (&scene, &layers),
            )?;
        }
        Ok(scene)
    }
}

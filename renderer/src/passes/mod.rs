//! The frame, from top to bottom. Each pass has a file of its own.

mod bloom;
mod cascades;
mod cull;
mod forward;
mod meshes;
mod noise;
mod occlusion;
mod overlay;
mod particles;
pub mod present;
mod rasterizer;
mod resolve;
mod shadows;
mod sky;
mod tonemap;
mod uniforms;

use std::sync::Arc;

use self::forward::{Forward, Lighting};
pub use self::overlay::OverlayTextures;
use self::particles::Side;
use crate::backend::{Image, Slice};
use crate::error::Result;
use crate::frame::Frame;
use crate::graph::{Bindings, Graph};
use crate::pipelines::{Program, Versions};
use crate::scene::{Atlas, Instances, Plans, SeeThrough, Store};
use crate::settings::{Rasterizer, RenderSettings};
use crate::shared::{Features, feature};
use crate::view::View;

/// What every pass of one frame may use.
struct Context<'a> {
    settings: &'a RenderSettings,
    view: View,
    /// The [`crate::shared::Frame`].
    uniforms: Slice,
    /// The features that follow from the settings and the sky.
    features: Features,
    uses_compute_rasterizer: bool,
    /// The colour behind everything, where the sky is not an image.
    background: [f32; 3],
    store: &'a Store,
    atlas: &'a Atlas,
    instances: &'a Instances,
    /// A 64-bit count, which culling adds to.
    triangles: Slice,
}

impl Context<'_> {
    fn bindings(&self) -> Bindings {
        Bindings::default().uniform("frame", &self.uniforms)
    }

    /// With what a vertex shader needs to place and dent a mesh.
    fn mesh_bindings(&self) -> Bindings {
        self.atlas.bind(self.bindings()).read("instances", &self.instances.buffer)
    }

    fn program(&self, shaders: &'static [&'static str]) -> Program {
        Program::new(shaders).with_features(self.features)
    }

    /// A program that reads the scene's colour or depth, sample by sample.
    fn scene_program(&self, shaders: &'static [&'static str]) -> Program {
        self.program(shaders).define_if(self.settings.msaa > 1, "MULTISAMPLED")
    }

    fn has(&self, feature: Features) -> bool {
        self.features & feature != 0
    }
}

/// All that passes keep from one frame to the next.
pub struct Passes {
    pub store: Store,
    pub overlay_textures: OverlayTextures,
    pub particles: particles::System,
    atlas: Atlas,
    plans: Option<Plans>,
    noise: noise::Bakery,
    sky: sky::Bakery,
}

/// A declared frame.
pub struct Picture {
    /// sRGB values in a UNORM image.
    pub image: Arc<Image>,
    pub triangles: Slice,
}

impl Passes {
    pub fn new(graph: &Graph) -> Result<Self> {
        Ok(Self {
            store: Store::new(graph)?,
            overlay_textures: OverlayTextures::default(),
            particles: particles::System::default(),
            atlas: Atlas::new(graph)?,
            plans: None,
            noise: noise::Bakery::default(),
            sky: sky::Bakery::default(),
        })
    }

    /// Adds a frame to the graph.
    pub fn declare(
        &mut self,
        graph: &mut Graph,
        frame: &Frame,
        settings: &RenderSettings,
        view: View,
        output_size: [u32; 2],
        versions: &Versions,
    ) -> Result<Picture> {
        let slots = self.atlas.update(graph, frame.bodies)?;
        let instances = Instances::upload(graph, &mut self.store, frame, &slots, view.eye())?;
        let (store, groups, all_cast) =
            (&self.store, &instances.groups, settings.see_through_shadows);
        let plans = match self.plans.take().filter(|plans| plans.suit(store, groups, all_cast)) {
            Some(plans) => self.plans.insert(plans),
            None => self.plans.insert(Plans::new(graph, store, groups, all_cast)?),
        };
        let see_through = SeeThrough::sort(graph, store, plans, &instances, &view)?;
        let uniforms = uniforms::frame(frame, settings, &view);
        let largest_buffer =
            rasterizer::largest_buffer(view.size, settings.msaa, settings.shadow_map_size)
                .max(store.largest_buffer());
        let context = &Context {
            settings,
            view,
            uniforms: graph.stage(&[uniforms])?,
            uses_compute_rasterizer: settings.rasterizer == Rasterizer::Compute
                && largest_buffer <= graph.device().limits().max_storage_buffer_range.into(),
            background: uniforms.background,
            features: uniforms::features(frame, settings),
            store,
            atlas: &self.atlas,
            instances: &instances,
            triangles: cull::triangle_counter(graph)?,
        };

        let needs_noise = context.has(feature::PROCEDURAL_SKY)
            || instances.damage() != 0
            || !frame.particles.bursts.is_empty()
            || plans.has_surface_functions
            || see_through.has_water;
        let noise = self.noise.get(graph, needs_noise, versions)?;
        let sky = self.sky.get(graph, context, frame, &noise, versions)?;
        let shadows = shadows::render(graph, context, &plans.shadow, &frame.sun)?;

        let forward = Forward::new(graph, context, Lighting { noise, sky, shadows })?;
        forward.opaque(graph, &plans.opaque)?;
        let particles = self.particles.advance(graph, context, &forward, &frame.particles)?;
        particles.iter().try_for_each(|it| it.draw_meshes(graph, context, &forward))?;
        let sprites = particles.filter(|it| it.has_sprites());
        let needs_depth =
            context.has(feature::AMBIENT_OCCLUSION) || sprites.is_some() || see_through.has_water;
        let depth = resolve::depth(graph, context, &forward.depth, needs_depth)?;
        let occlusion = occlusion::render(graph, context, &depth)?;
        let scene =
            context.bindings().fetch("scene", &forward.color).fetch("occlusion", &occlusion);

        let mut behind = resolve::unused_color(graph)?;
        forward.see_through(graph, &see_through.beyond_water, &behind, &depth)?;
        let veil = sprites
            .as_ref()
            .map(|_| forward.veil(graph, &see_through.nearer))
            .transpose()?
            .flatten();
        if let (Some(sprites), Some(veil)) = (&sprites, &veil) {
            sprites.draw_sprites(graph, context, &forward, &depth, Side::Behind(veil));
        }
        if see_through.refracts {
            behind = resolve::color(graph, context, scene.clone())?;
        }
        forward.see_through(graph, &see_through.nearer, &behind, &depth)?;
        if let Some(sprites) = &sprites {
            sprites.draw_sprites(
                graph,
                context,
                &forward,
                &depth,
                veil.as_ref().map_or(Side::All, Side::Before),
            );
        }

        let bloom = bloom::render(graph, context, scene.clone())?;
        let image = tonemap::render(graph, context, scene, &bloom, output_size)?;
        overlay::render(graph, &view, frame, &self.overlay_textures, &image)?;
        Ok(Picture { image, triangles: context.triangles.clone() })
    }
}

//! The frame, from top to bottom. Each pass has a file of its own.

mod bloom;
mod cascades;
mod cull;
mod depth_of_field;
mod forward;
mod lamps;
mod masters;
mod meshes;
mod motion_blur;
mod noise;
mod occlusion;
mod overlay;
mod particles;
pub mod present;
mod rasterizer;
mod resolve;
mod shadows;
mod skinning;
mod sky;
mod tonemap;
mod uniforms;
mod water;
mod world;

use std::sync::Arc;

use self::forward::Lighting;
pub use self::overlay::OverlayTextures;
use self::world::World;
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
#[derive(Clone)]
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
    masters: &'a masters::Masters,
    lamps: &'a [crumple_content::Lamp],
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
    masters: masters::Masters,
    plans: Option<Plans>,
    noise: noise::Bakery,
    sky: sky::Bakery,
    water_textures: water::Textures,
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
            masters: masters::Masters::default(),
            plans: None,
            noise: noise::Bakery::default(),
            sky: sky::Bakery::default(),
            water_textures: water::Textures::default(),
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
        self.masters.start_frame(versions.of(masters::BLUR));
        skinning::render(graph, &mut self.store, frame)?;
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
            masters: &self.masters,
            lamps: frame.lamps,
            instances: &instances,
            triangles: cull::triangle_counter(graph)?,
        };

        let needs_noise = context.has(feature::PROCEDURAL_SKY)
            || instances.damage() != 0
            || !frame.particles.bursts.is_empty()
            || plans.has_surface_functions;
        let noise = self.noise.get(graph, needs_noise, versions)?;
        let sky = self.sky.get(graph, context, frame, &noise, versions)?;
        self.water_textures.tidy(versions);
        let world =
            World { frame, plans, see_through: &see_through, lighting: Lighting { noise, sky } };
        let scene = world.draw(graph, context, &mut self.water_textures, &mut self.particles)?;

        let bloom = bloom::render(graph, context, &scene)?;
        let image = tonemap::render(graph, context, &scene, &bloom, output_size)?;
        let lines = &[frame.lines, &water::pivot_lines(&see_through, store)].concat();
        overlay::render(graph, &view, &Frame { lines, ..*frame }, &self.overlay_textures, &image)?;
        Ok(Picture { image, triangles: context.triangles.clone() })
    }
}

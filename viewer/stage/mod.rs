//! A scene and the bodies in it, kept on the GPU and described anew for each frame.

mod camera_trail;
mod cast;
mod coatings;
mod description;
mod effects;
mod garage;
mod gpu_model;
mod loaded;
mod objects;
mod outfits;
mod revising;
mod scenery;
mod wrecks;
mod yard;

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use crumple_content::{Act, Camera, Scene};
use crumple_renderer::{Error, Line, Renderer, WaterDetails};
use crumple_sim::{Culling, CullingSettings, Design, Designs, LayerOrder, STEP, World};

pub use self::cast::CAST_PREFIX;
pub use self::description::Description;
pub use self::effects::{EffectPlayer, LoadNews};
pub use self::loaded::LoadedScene;
pub use self::objects::{Object, Pick};
pub use self::outfits::Worn;
use self::yard::Yard;
pub use self::yard::load_prop;
use self::{camera_trail::CameraTrail, cast::Role, garage::Garage, scenery::Scenery};
use crate::FreeCamera;

/// How many stages have been made.
static STAGES: AtomicU64 = AtomicU64::new(0);

/// Everything that is simulated or seen. Give all its methods the same renderer.
pub struct Stage {
    /// The bodies and the clock. A body is drawn if its design was added to the stage.
    pub world: World,
    /// The user's camera. With none, the scene's own is used.
    pub camera: Option<FreeCamera>,
    /// Which bodies are near enough to show their dents and dirt.
    pub culling_settings: CullingSettings,
    /// Drawn over the world.
    pub lines: Vec<Line>,
    /// When bodies are drawn: from 0, the start of the latest step, to 1, its end.
    pub blend: f32,
    /// The particles of the world's effect requests.
    pub effects: EffectPlayer,
    /// Whether frames say where things were a step ago, which motion blur needs.
    pub shows_motion: bool,
    camera_trail: CameraTrail,
    /// Designs that stay on the GPU even while no body has them.
    pub kept_designs: Designs,
    scene: Scene,
    scenery: Scenery,
    roles: Vec<Role>,
    garage: Garage,
    yard: Yard,
    culling: Culling,
    number: u64,
}

impl Stage {
    /// Uploads a scene. Its vehicles appear with [`spawn_cast`](Self::spawn_cast).
    pub fn new(renderer: &mut Renderer, loaded: LoadedScene) -> Result<Self, Error> {
        let mut stage = Self {
            world: World::new(),
            camera: None,
            culling_settings: CullingSettings::default(),
            lines: Vec::new(),
            blend: 1.0,
            effects: EffectPlayer::default(),
            shows_motion: false,
            camera_trail: CameraTrail::default(),
            kept_designs: Designs::default(),
            scene: loaded.scene.clone(),
            scenery: Scenery(Vec::new()),
            roles: Vec::new(),
            garage: Garage::default(),
            yard: Yard::default(),
            culling: Culling::default(),
            number: STAGES.fetch_add(1, Ordering::Relaxed),
        };
        stage.revise(renderer, loaded)?;
        Ok(stage)
    }

    /// Frees all that the stage has on the GPU.
    pub fn release(mut self, renderer: &mut Renderer) {
        self.garage.retain(renderer, |_| false);
        self.yard.retain(renderer, |_| false);
        self.scenery.release(renderer);
    }

    /// Spawns the scene's vehicles that have yet to appear. Configure the world first.
    pub fn spawn_cast(&mut self) {
        // The blows that they start with lie in the past, so they throw no sparks and make no sound.
        let settings = self.world.settings().clone();
        let mut quiet = settings.clone();
        quiet.effects.requests = false;
        self.world.configure(quiet);
        Role::cast_all(&mut self.roles, &mut self.world, &self.scene.name);
        self.world.effects_mut().take_sounds().for_each(drop);
        self.world.configure(settings);
    }

    /// The designs of the scene's vehicles.
    pub fn cast(&self) -> Vec<Arc<Design>> {
        self.roles.iter().map(|role| role.design.clone()).collect()
    }

    /// The scene as it was loaded.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// Changes what one of the scene's models plays.
    pub fn set_act(&mut self, model: usize, act: Act) {
        self.scene.models[model].act = act;
    }

    /// Makes one of the scene's models an ally or an enemy, or leaves that to its materials.
    pub fn set_enemy(&mut self, model: usize, is_enemy: Option<bool>) {
        self.scene.models[model].is_enemy = is_enemy;
    }

    /// The files that the scene and its vehicles were made from, or would be if they existed.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        let of_vehicles = self.roles.iter().flat_map(|role| &role.design.rig().files);
        self.scene.files.iter().chain(of_vehicles).map(|file| file.as_path())
    }

    /// Uploads a design that was made from `source`, so that its bodies are drawn.
    pub fn add_design(
        &mut self,
        renderer: &mut Renderer,
        source: &Path,
        design: impl Into<Arc<Design>>,
    ) -> Result<Arc<Design>, Error> {
        let design = design.into();
        self.garage.add(renderer, Some(source), &design)?;
        Ok(design)
    }

    /// Each added design with its source, oldest first.
    pub fn designs(&self) -> impl Iterator<Item = (&Path, &Arc<Design>)> {
        self.garage.0.iter().filter_map(|bay| Some((bay.source.as_deref()?, &bay.design)))
    }

    /// The newest design made from `source`.
    pub fn design(&self, source: &Path) -> Option<Arc<Design>> {
        self.designs().filter(|(it, _)| *it == source).last().map(|(_, design)| design.clone())
    }

    /// Frees the designs that neither a body nor the scene has.
    pub fn drop_unused_designs(&mut self, renderer: &mut Renderer) {
        self.yard.retain(renderer, |design| {
            let of_props = self.world.props().map(|prop| prop.design());
            of_props.chain(&self.kept_designs.props).any(|used| Arc::ptr_eq(used, design))
        });
        self.garage.retain(renderer, |design| {
            let of_bodies = self.world.bodies().map(|body| body.design());
            let of_scene = self.roles.iter().map(|role| &role.design);
            of_bodies
                .chain(of_scene)
                .chain(&self.kept_designs.bodies)
                .any(|used| Arc::ptr_eq(used, design))
        });
    }

    /// The present point of view.
    pub fn view(&self) -> Camera {
        let animated = || self.scenery.director(&self.scene, self.world.time())?.camera;
        self.camera.map(|free| free.camera()).or_else(animated).unwrap_or(self.scene.camera)
    }

    /// The present point of view, as a camera that can be steered from there.
    pub fn free_view(&self) -> FreeCamera {
        self.camera.unwrap_or_else(|| {
            let view = self.view();
            FreeCamera::new(&view, (self.scene.camera_target - view.position()).norm())
        })
    }

    /// The user's camera, which takes over from the scene's if it has not yet.
    pub fn steer(&mut self) -> &mut FreeCamera {
        let camera = self.free_view();
        self.camera.insert(camera)
    }

    /// Starts the particles of the world's new requests. Those whose files are still loading start
    /// later, unless this is to `wait` for them.
    pub fn start_effects(&mut self, wait: bool) {
        self.effects.update(&mut self.world, &self.scene.solids, |it| self.yard.model_of(it), wait);
    }

    /// Ends every particle, for a world whose time has jumped.
    pub fn forget_effects(&mut self) {
        self.world.effects_mut().take_cues().for_each(drop);
        self.effects.restart();
    }

    /// Everything as it is now, for a picture that is `aspect` times as wide as it is high.
    /// It waits for the files of new effects, so the same world always gives the same picture.
    pub fn describe(&mut self, aspect: f32) -> Description<'_> {
        self.start_effects(true);
        self.description(aspect)
    }

    /// Like [`Self::describe`], for a window: an effect's first use shows a few frames late,
    /// rather than hold one up while its files load.
    pub fn describe_live(&mut self, aspect: f32) -> Description<'_> {
        self.start_effects(false);
        self.description(aspect)
    }

    fn description(&mut self, aspect: f32) -> Description<'_> {
        let camera = self.view();
        self.culling.update(&self.world, &camera, aspect, &self.culling_settings);
        self.world.freeze_dirt(self.culling.drawn_clean());
        let shown_at = self.shown_at();
        let earlier_camera = self.shows_motion.then(|| self.camera_trail.follow(camera, shown_at));
        let mut description = self.describe_steps_ago(0.0);
        description.camera = camera;
        description.earlier = earlier_camera.map(|camera| {
            let instances = self.describe_steps_ago(1.0).instances;
            (camera, instances.iter().map(|instance| instance.world_from_local).collect())
        });
        description.panes.sort_by_key(|pane| pane.body);
        // Each world counts its bodies from 1, and the renderer must not take one for another's.
        description.bodies.iter_mut().for_each(|body| body.id ^= self.number << 48);
        description
    }

    /// The simulated time at which bodies are drawn.
    fn shown_at(&self) -> f64 {
        self.world.time() - f64::from(STEP * (1.0 - self.blend))
    }

    fn describe_steps_ago(&self, steps: f32) -> Description<'_> {
        let Scene { camera, sun, ref sky, ref spacers, ref decals, .. } = self.scene;
        let dirt = &self.world.settings().dirt;
        let mut description = Description {
            time: self.world.time() - f64::from(STEP * steps),
            camera,
            sun,
            sky,
            lamps: self.scene.lamps.clone(),
            postures: Vec::new(),
            instances: Vec::new(),
            bodies: Vec::new(),
            water: WaterDetails { spacers, decals, ripples: self.world.ripples() },
            earlier: None,
            panes: Vec::new(),
            dirt_order: coatings::dirt_order(dirt),
            ranks_dirt: dirt.order == LayerOrder::MostRecentOnTop,
            particles: self.effects.particles(self.shown_at()),
            lines: &self.lines,
        };
        self.scenery.describe(&self.scene, &mut description);
        self.garage.describe(&self.world, self.blend - steps, &self.culling, &mut description);
        self.yard.describe(&self.world, self.blend - steps, &mut description);
        description
    }
}

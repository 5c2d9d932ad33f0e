//! Starts the program: the scene loads on one thread while Vulkan starts on another.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, ensure};
use crumple_console::{Assignment, Console, Host, Priority, Settings};
use crumple_content::{Scene, Sky, Sun};
use crumple_renderer::{RenderSettings, Renderer, Window};
use crumple_shaders::Library;
use crumple_sim::SimSettings;

use super::background::Background;
use super::cli::Options;
use super::folders::Folders;
use super::reload::Reloads;
use super::{App, commands, config, controls};
use crate::{LoadedScene, Stage};

/// The picture's size when none is given.
pub const DEFAULT_SIZE: [u32; 2] = [1280, 720];

/// What a run is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// Someone is giving commands, so files are watched.
    Interactive,
    /// One job, with the user's settings.
    Batch,
    /// One job, with settings that match the Bevy peer's on every machine.
    Benchmark,
}

/// A run whose scene is loading.
pub struct Launch {
    source: PathBuf,
    options: Options,
    purpose: Purpose,
    folders: Folders,
    scene: Background<LoadedScene>,
}

impl Launch {
    /// Starts to load a built-in scene, a scene file or a model.
    pub fn new(source: &Path, options: &Options, purpose: Purpose) -> Self {
        Self::with(source, options, purpose, |source, cache| Ok(LoadedScene::open(source, cache)?))
    }

    /// As [`new`](Self::new), with another way to load the source, given the cache folder.
    pub fn with(
        source: &Path,
        options: &Options,
        purpose: Purpose,
        load: impl FnOnce(&Path, Option<&Path>) -> anyhow::Result<LoadedScene> + Send + 'static,
    ) -> Self {
        let folders = Folders::find();
        let (path, cache) = (source.to_owned(), folders.cache.clone());
        let scene = Background::start(move || load(&path, cache.as_deref()));
        Self { source: source.to_owned(), options: options.clone(), purpose, folders, scene }
    }

    /// Ends the run before it begins, with the scene's error if it has one.
    pub fn abandon(self) -> anyhow::Result<()> {
        self.scene.wait().map(drop)
    }

    /// Takes the load away, so that a window can open on a blank scene meanwhile.
    pub fn take_load(&mut self) -> Background<LoadedScene> {
        let sky = Sky::Flat { background: [0.06; 3], ambient: [0.0; 3] };
        let sun = Sun { illuminance: [0.0; 3], ..Sun::default() };
        let blank = Scene { sky, sun, ..Scene::blank(&self.source) };
        let blank = Background::start(|| Ok(LoadedScene::new(blank, None, |_| false)?));
        std::mem::replace(&mut self.scene, blank)
    }

    /// Starts the renderer, loads the settings and opens the scene.
    pub fn finish(self, window: Option<Arc<dyn Window>>) -> anyhow::Result<App> {
        let Self { source, options, purpose, folders, scene } = self;
        if let Some(project) = &options.project {
            let name = project.display();
            ensure!(
                project.is_dir(),
                "there is no project folder {name}; `crumple init {name}` makes one"
            );
        }
        let overrides = folders.shader_overrides(options.project.as_deref());
        let mut reloads = Reloads::new(purpose == Purpose::Interactive);
        reloads.watch(&overrides);
        let shaders = Arc::new(Library::new(overrides, folders.cache.clone()));
        let renderer = Renderer::new(crumple_renderer::Options {
            device: options.device.clone(),
            validate: options.validate,
            cache_folder: folders.cache.clone(),
            shaders: shaders.clone(),
            window,
        });
        let (scene, mut renderer) = (scene.wait()?, renderer?);
        let stage = Stage::new(&mut renderer, scene)?;

        let mut app = App {
            fx: super::fx::Fx::new(options.project.clone(), folders.checkout.clone()),
            mode: Default::default(),
            speaker: Default::default(),
            tour: None,
            editor: Default::default(),
            console: console(),
            tunables: Default::default(),
            remote: super::remote::Remote::new(&options.remote, purpose, &folders)?,
            renderer,
            stage,
            shaders,
            folders,
            reloads,
            loads: Default::default(),
            source,
            size: options.size.unwrap_or(DEFAULT_SIZE),
            settings: Default::default(),
            applied_generation: None,
            controls: Default::default(),
            clock: Default::default(),
            vehicles: Default::default(),
            quit: false,
            failed: false,
        };
        app.load_settings(&options, purpose)?;
        app.finish_loads();
        Ok(app)
    }
}

/// A console with every cvar and command that the program itself declares.
pub(super) fn console() -> Console<App> {
    let mut console = Console::default();
    console.cvars.register::<RenderSettings>();
    console.cvars.register::<super::ViewerSettings>();
    console.cvars.register::<super::vehicles::VehicleSettings>();
    console.cvars.register::<super::fx::FxSettings>();
    SimSettings::register(&mut console.cvars);
    console.add_commands(commands::all());
    controls::bind_defaults(&mut console);
    console
}

impl App {
    /// Fills each layer of cvars below the console's, then lets the scene's vehicles appear.
    fn load_settings(&mut self, options: &Options, purpose: Purpose) -> anyhow::Result<()> {
        config::declare_tunables(self);
        config::load(self, options, purpose)?;
        let cvars = &mut self.console.cvars;
        if purpose == Purpose::Benchmark {
            cvars.replace_layer(Priority::DeviceProfile, &peer_settings());
        }
        for Assignment { name, text, .. } in &options.set {
            cvars.set(name, text, Priority::Commandline).context("--set")?;
        }
        self.check_scene_cvars(self.stage.scene())?;
        self.enter_scene();
        self.start_vehicles();
        self.console.cvars.finish_startup();
        self.apply_settings();
        Ok(())
    }
}

/// Every render setting, so that no quality level or scene can tilt the comparison.
fn peer_settings() -> Vec<Assignment> {
    let defaults =
        RenderSettings::declarations().into_iter().map(|it| Assignment::new(it.name, it.default));
    defaults
        .chain(RenderSettings::PEER.iter().map(|&(name, value)| Assignment::new(name, value)))
        .collect()
}

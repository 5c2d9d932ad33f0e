//! Effects, surfaces and looks: their settings, their files and their commands.

pub mod bench;
mod commands;
mod looks;
pub mod props;

use std::path::PathBuf;

use crumple_console::settings;
use crumple_content::fx::{Assets, Kind, SurfaceTable};

pub use self::commands::commands;
use self::looks::Looks;
use super::App;
use super::reload::any_changed;

const SURFACES: &str = "the surface table";

settings! {
    /// The files that replace built-in tables and looks.
    pub struct FxSettings {
        /// The table of what each ground material does to tyres: a name in surfaces/, or a file.
        /// Empty: none, so no body gets dirty.
        "Crushform.Surfaces.Table" => surfaces: String = SurfaceTable::DEFAULT.into();
        /// A GLSL file that replaces the look of dirt on bodies. Empty: the built-in look.
        "Crushform.Look.BodyDirt" => body_dirt_look: String = String::new(), saved();
        /// A GLSL file that replaces the look of dirt on wheels. Empty: the built-in look.
        "Crushform.Look.WheelDirt" => wheel_dirt_look: String = String::new(), saved();
        /// A GLSL file that replaces the look of cracked glass. Empty: the built-in look.
        "Crushform.Look.Glass" => glass_look: String = String::new(), saved();
        /// How loud tyres, crashes and glass are. At 0 no sound device is opened.
        "snd.Volume" => volume: f32 = 0.7, range(0.0, 2.0), saved();
    }
}

/// What the program keeps about effects, from scene to scene.
pub struct Fx {
    pub assets: Assets,
    pub settings: FxSettings,
    surfaces: SurfaceTable,
    looks: Looks,
}

impl Fx {
    /// Files are looked for in the project, then in the checkout.
    pub fn new(project: Option<PathBuf>, checkout: Option<PathBuf>) -> Self {
        let assets = Assets(
            project.iter().cloned().chain(checkout.iter().map(|it| it.join("content"))).collect(),
        );
        let shaders = project.iter().flat_map(|it| [it.clone(), it.join("shaders")]);
        let looks =
            Looks::new(Assets(shaders.chain(checkout.map(|it| it.join("shaders/glsl"))).collect()));
        let settings = FxSettings { surfaces: String::new(), ..FxSettings::default() };
        Self { assets, settings, surfaces: SurfaceTable::default(), looks }
    }
}

impl App {
    /// Takes the present cvars, and hands the stage, which may be new, what it needs.
    pub(super) fn configure_fx(&mut self) {
        let old = std::mem::replace(&mut self.fx.settings, self.console.cvars.read());
        if old.surfaces != self.fx.settings.surfaces {
            self.switch_surfaces();
        }
        self.stage.effects.assets.clone_from(&self.fx.assets);
        self.stage.world.set_surfaces(self.fx.surfaces.clone());
    }

    /// Loads again, in the background, whatever reads any of the `changed` files.
    pub(super) fn reload_fx(&mut self, changed: &[PathBuf]) {
        self.stage.effects.reload(|files| any_changed(files, changed));
        self.reload_looks(changed);
        self.reload_props(changed);
        if any_changed(self.surface_files(), changed) {
            self.reload_surfaces();
        }
    }

    /// Starts the loads that settings, materials and requests now call for. With `wait`, the
    /// particles of every request so far are there when it returns.
    pub(super) fn follow_fx(&mut self, wait: bool) {
        self.follow_looks();
        self.stage.start_effects(wait);
        let news = self.stage.effects.take_news();
        self.reloads.watch(&news.files);
        self.reloads.count(news.reloads);
    }

    fn surface_files(&self) -> Vec<PathBuf> {
        self.fx.assets.places(Kind::Surfaces, &self.fx.settings.surfaces)
    }

    /// Takes the table that the cvar now names, at once, so that the next step uses it.
    fn switch_surfaces(&mut self) {
        self.reloads.forget(|subject| subject == SURFACES);
        if self.fx.settings.surfaces.is_empty() {
            self.fx.surfaces = SurfaceTable::default();
            return;
        }
        self.reloads.watch(self.surface_files());
        match SurfaceTable::open(&self.fx.settings.surfaces, &self.fx.assets) {
            Ok(table) => self.fx.surfaces = table,
            // As a reload, the error stands until the file is mended.
            Err(_) => self.reload_surfaces(),
        }
    }

    fn reload_surfaces(&mut self) {
        let (name, assets) = (self.fx.settings.surfaces.clone(), self.fx.assets.clone());
        let load = move || Ok(SurfaceTable::open(&name, &assets)?);
        self.reloads.start(SURFACES, load, |app, table| {
            app.fx.surfaces = table;
            app.configure_fx();
            Ok(())
        });
    }
}

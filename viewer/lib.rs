//! Joins Crumple's scenes and simulation to its renderer.
//!
//! A [`Stage`] holds a scene and the bodies in it, and describes them as a frame. It needs no
//! window. The default feature `app` adds the `crumple` program: command line, window and console.
//!
//! ```no_run
//! use crumple::{LoadedScene, Stage};
//! # fn picture(renderer: &mut crumple_renderer::Renderer) -> Result<(), Box<dyn std::error::Error>> {
//! let mut stage = Stage::new(renderer, LoadedScene::open("showcase".as_ref(), None)?)?;
//! stage.spawn_cast();
//! stage.world.step();
//! let image = renderer.capture(&stage.describe(16.0 / 9.0).frame(None), [1280, 720])?;
//! # Ok(())
//! # }
//! ```

#[cfg(feature = "app")]
pub mod app;
mod camera;
mod export;
mod stage;

pub use camera::{FreeCamera, pixel_of, ray_through};
pub use export::{DirtColors, export_glb};
pub use stage::{
    CAST_PREFIX, Description, EffectPlayer, LoadNews, LoadedScene, Object, Pick, Stage, Worn,
    load_prop,
};

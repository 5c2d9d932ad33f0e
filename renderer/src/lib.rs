//! Crumple's Vulkan backend, frame graph and passes.
//!
//! A host makes a [`Renderer`], adds models to it, and then hands it one [`Frame`] at a time.
//! The renderer knows no physics and no window library.
//!
//! ```no_run
//! use crumple_content::{Camera, Sky, Sun, builtin};
//! use crumple_renderer::{Frame, Instance, Options, Renderer};
//!
//! let (mut renderer, car) = (Renderer::new(Options::default())?, builtin::car());
//! let model = renderer.add_model(&car)?;
//! let assembly = renderer.add_assembly(model, &car.assembly());
//! let instances = &[Instance::new(assembly, nalgebra::Matrix4::identity())];
//! let (camera, sky) = (Camera::framing(&car.bounds()), Sky::default());
//! let frame = Frame { instances, ..Frame::new(camera, Sun::default(), &sky) };
//! let image = renderer.capture(&frame, [640, 360])?;
//! # Ok::<(), crumple_renderer::Error>(())
//! ```

mod backend;
mod coatings;
mod error;
mod frame;
mod graph;
mod particles;
mod passes;
mod pipelines;
mod renderer;
mod scene;
mod settings;
mod shared;
mod stats;
mod view;

pub use ash;
pub use backend::{
    DeviceInfo, DeviceKind, Fault, Features as DeviceFeatures, HostDevice, HostImage, Window,
    validation_errors,
};
pub use coatings::{DirtOrder, Pane, PaneBreak, WheelDirt};
pub use error::Error;
pub use frame::{
    AssemblyId, Attachment, Body, Earlier, Figure, Frame, Instance, Line, ModelId, NodeData,
    Overlay, OverlayMesh, OverlayVertex, Tyre, WaterDetails,
};
pub use particles::{Burst, Obstacles, ParticleStats, Particles};
pub use renderer::{Options, Renderer};
pub use settings::{Limited, Rasterizer, RenderSettings, ShadowFilter, Vsync};
pub use stats::{PassTime, ShaderCost, Stats};

/// For what is looked up at every draw. No key comes from a user.
type FastMap<Key, Value> = std::collections::HashMap<Key, Value, foldhash::fast::RandomState>;

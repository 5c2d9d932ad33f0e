//! Deterministic vehicles, dents and dirt, with no GPU and no clock.
//!
//! A [`World`] drives and crashes [`Body`]s made from a [`Design`]. A game with physics of its
//! own needs only [`Damage`], [`ContactGate`] and [`Dirt`], which take plain contacts.
//!
//! ```
//! use crumple_content::{builtin, rig::Rig};
//! use crumple_sim::{Design, Ray, World};
//!
//! let mut world = World::new();
//! let design = Design::new(Rig::detect(&builtin::car())?);
//! let car = world.spawn(design.into(), [0.0; 3].into(), 0.0)?;
//! let at_door = Ray { origin: [3.0, 0.6, 0.0].into(), direction: [-1.0, 0.0, 0.0].into() };
//! assert!(world.hit(car, at_door, 10.0)?.depth > 0.05);
//! world.step();
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod body;
mod culling;
mod damage;
mod design;
mod dirt;
mod effects;
mod error;
mod four;
mod glass;
mod hull;
mod net;
mod parts;
mod physics;
mod pileup;
mod props;
mod random;
mod save;
mod settings;
mod wheels;
mod world;

pub use body::{Body, BodyId, Placement, Tyre};
pub use culling::{Culling, CullingSettings, Sighting};
pub use damage::{
    Blow, ContactGate, ContactSettings, Damage, Dent, Face, Grid, MAX_SPEED, Nodes, Touch, wreck,
};
pub use design::Design;
pub use dirt::{
    Channel, Coat, Dirt, DirtChange, DirtSettings, LayerOrder, Layers, Reach, Spray, Tread,
};
pub use effects::{
    Cue, EffectSettings, EffectStats, Effects, Listener, MESH_SLOTS, Request, Selection, Sound,
    select_variation,
};
pub use error::Error;
pub use glass::{
    Breakage, Crack, Glass, GlassSettings, MAX_CORNERS, MAX_CRACKS, PaneShape, PaneState,
};
pub use hull::CollisionSettings;
pub use net::{Client, ClientStats, JoinError, NetSettings, Packet, Peer, Server};
pub use parts::{PartCollision, PartSettings};
pub use physics::Ray;
pub use props::{DebrisSettings, Hit, Prop, PropDesign};
pub use save::{
    DesignNames, Designs, Fidelity, FileError, Player, RELEASE, Recorder, Recording, Save, View,
};
pub use settings::{BodySettings, SimSettings};
pub use wheels::{Controls, Road, WheelState};
pub use world::{
    Event, EventKind, MAX_DISTANCE, Rolling, STEP, STEPS_PER_SECOND, World, triangles_of,
};

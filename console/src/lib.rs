//! Prioritized cvars, commands, device profiles and file watching for any game.
//!
//! A program declares its [`settings!`], owns a [`Console`] and implements [`Host`]:
//!
//! ```
//! use crumple_console::{Console, Host, settings};
//!
//! settings! {
//!     struct Fog {
//!         /// How far one can see.
//!         "fog.Distance" => distance: f32 = 500.0, range(1.0, 1e6), unit("cm"), saved();
//!     }
//! }
//!
//! #[derive(Default)]
//! struct Game {
//!     console: Console<Game>,
//! }
//!
//! impl Host for Game {
//!     fn console(&mut self) -> &mut Console<Self> {
//!         &mut self.console
//!     }
//! }
//!
//! let mut game = Game::default();
//! game.console.cvars.register::<Fog>();
//! game.execute("fog.distance 50m");
//! assert_eq!(game.console.cvars.read::<Fog>().distance, 5000.0);
//! ```
//!
//! `examples/standalone.rs` adds commands, files, profiles and hot reload.

mod commands;
mod complete;
mod config;
mod console;
mod cvar;
mod error;
mod files;
mod history;
mod profile;
pub mod remote;
mod script;
mod suggest;
mod watch;

pub use complete::Completion;
pub use config::ConfigFiles;
pub use console::{Console, Host};
pub use cvar::{
    Assignment, Color, Cvar, Cvars, Declaration, Flags, Kind, Layer, Priority, QualityGroup,
    SettingType, Settings, Value,
};
pub use error::{Error, Origin};
pub use files::{TextFile, write_atomically, write_privately};
pub use history::History;
pub use profile::{Device, Lint, Profile, ProfileValue, Profiles, Resolved, Rule};
pub use script::{Answer, Args, Command, Outcome, Reply, lone_command, quote};
pub use suggest::did_you_mean;
pub use watch::Watcher;

//! Cvars: their types, declarations and layered values.

mod declaration;
mod groups;
mod layers;
mod parse;
mod registry;
mod settings;
mod value;

pub use declaration::{Declaration, Flags};
pub use groups::QualityGroup;
pub(crate) use groups::{RESOLUTION_GROUP, SCREEN_PERCENTAGE, is_group};
pub use layers::{Assignment, Cvar, Layer, Priority};
pub(crate) use parse::number;
pub use registry::Cvars;
pub(crate) use registry::key;
pub use settings::{SettingType, Settings};
pub use value::{Color, Kind, Value};

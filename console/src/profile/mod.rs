//! Device profiles and quality levels, in the syntax of Unreal's ini files.

mod ini;
mod lint;
mod list;
mod record;
mod resolve;
mod rules;
mod set;

pub(crate) use ini::assignments;
pub use lint::Lint;
pub use resolve::{ProfileValue, Resolved};
pub use rules::{Device, Rule};
pub use set::{Profile, Profiles};

//! The built program, driven as a user drives it, on lavapipe under the validation layer.

mod bench;
mod command_line;
mod damage;
mod hot_reload;
mod profiles;
mod reference;
mod remote;
mod scenes;
mod support;
mod vehicles;
mod water;
mod window;

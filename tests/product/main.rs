//! The built program, driven as a user drives it, on lavapipe under the validation layer.

mod animation;
mod bench;
mod command_line;
mod damage;
mod editing;
mod effects;
mod faults;
mod gltf;
mod golden;
mod hot_reload;
mod looks;
mod manual;
mod multiplayer;
mod profiles;
mod props;
mod reference;
mod remote;
mod saves;
mod scenes;
mod stylized;
mod support;
mod vehicles;
mod water;
mod window;

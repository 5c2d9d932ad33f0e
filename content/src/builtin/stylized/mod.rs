//! The models of the `stylized` scene: two characters, their weapon and a camp.

mod blaster;
mod camp;
mod character;
mod clips;
mod forms;
mod palette;
mod skeleton;

pub(super) use blaster::blaster;
pub(super) use camp::camp;
pub(super) use character::character;

//! The simulation, through its public interface.

mod collision;
mod crashes;
mod culling;
mod dents;
mod dirt;
mod driving;
mod fracture;
mod glass;
mod parts;
mod props;
mod requests;
mod rig_files;
mod rigging;
mod support;
mod water;

//! The simulation, through its public interface.

mod collision;
mod crashes;
mod culling;
mod dents;
mod dirt;
mod driving;
mod fracture;
mod glass;
mod link;
mod network;
mod parts;
mod props;
mod replays;
mod requests;
mod rig_files;
mod rigging;
mod saves;
mod support;
mod water;

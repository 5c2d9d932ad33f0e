//! Vulkan objects owned by Rust values. All of the renderer's `unsafe` is here.
//!
//! Every object holds the [`Device`] and destroys itself when dropped. A command buffer holds
//! whatever it uses until its frame has finished, so dropping is safe at any time.
#![allow(unsafe_code)]

mod access;
mod adapter;
mod buffer;
mod commands;
mod descriptor_sets;
mod descriptors;
mod device;
mod faults;
mod host;
mod image;
mod instance;
mod pipeline;
mod pipeline_cache;
mod queue;
mod sampler;
mod serial;
mod swapchain;
mod timers;

pub use access::Access;
pub use adapter::{DeviceInfo, DeviceKind, Features};
pub use buffer::{Buffer, Memory, Slice};
pub use commands::{Attachment, Commands, DrawCall, Rect, Resource, Texels};
pub use descriptors::{Descriptor, SetLayout};
pub use device::Device;
pub use faults::Fault;
pub use host::{HostDevice, HostImage};
pub use image::{Image, ImageDesc, Shape};
pub use instance::{Window, validation_errors};
pub use pipeline::{Blend, Depth, Faces, Pipeline, RasterState, Targets, VertexStream};
pub use pipeline_cache::PipelineCache;
pub use queue::{FinishedFrame, Queue};
pub use sampler::Sampler;
pub use swapchain::{Acquired, Swapchain, SwapchainDesc};

//! Crumple's Vulkan backend, frame graph and passes.

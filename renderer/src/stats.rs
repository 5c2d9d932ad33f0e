//! What a frame cost.

/// The GPU time of one pass.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PassTime {
    /// The pass's name in the frame graph.
    pub name: &'static str,
    /// Milliseconds.
    pub ms: f32,
}

/// The costs of the newest frame that the GPU has finished.
#[derive(Clone, Debug, Default)]
pub struct Stats {
    /// How many frames have finished.
    pub frames_finished: u64,
    /// The sum of `passes`.
    pub gpu_ms: f32,
    /// The time taken to build and submit it, without waiting for the GPU.
    pub cpu_ms: f32,
    /// Whether it was drawn live while shaders for new kinds of damage were compiling.
    pub was_compiling: bool,
    /// In the order that they ran.
    pub passes: Vec<PassTime>,
    /// Triangles drawn after culling, for the camera and the shadow cascades together.
    pub triangles: u64,
    /// The memory behind all buffers and images.
    pub gpu_bytes: u64,
}

/// The size of one compiled shader, before the driver drops the features that it does not use.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ShaderCost {
    /// From the shader folder.
    pub path: &'static str,
    /// The macros that it was compiled with.
    pub defines: Vec<&'static str>,
    /// What it runs.
    pub work: crumple_shaders::Work,
}

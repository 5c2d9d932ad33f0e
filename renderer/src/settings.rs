//! The renderer's cvars, and what a device can give of them.

use ash::vk;
use crumple_console::{setting_enum, settings};

use crate::backend::{Device, DeviceKind, Swapchain};

setting_enum! {
    /// When finished frames reach the window.
    pub enum Vsync {
        /// At once, with tearing.
        Off,
        /// At each refresh, holding the renderer back.
        On,
        /// At each refresh, or at once when late.
        Adaptive,
        /// The newest at each refresh, without holding the renderer back.
        Mailbox,
    }
}

impl Vsync {
    pub(crate) fn present_mode(self) -> vk::PresentModeKHR {
        match self {
            Self::Off => vk::PresentModeKHR::IMMEDIATE,
            Self::On => vk::PresentModeKHR::FIFO,
            Self::Adaptive => vk::PresentModeKHR::FIFO_RELAXED,
            Self::Mailbox => vk::PresentModeKHR::MAILBOX,
        }
    }
}

setting_enum! {
    /// How the edges of shadows are softened.
    pub enum ShadowFilter {
        /// One tap, over 2x2 texels.
        Hard,
        /// Four taps, over 3x3.
        Medium,
        /// Nine taps, over 5x5.
        Soft,
    }
}

setting_enum! {
    /// What turns triangles into pixels.
    pub enum Rasterizer {
        /// Compute on the GPUs where that is known to be faster, and else Hardware.
        Auto,
        /// The GPU's graphics pipeline.
        Hardware,
        /// Compute shaders.
        Compute,
    }
}

/// Parts of the names of GPUs on which only a few cores can do graphics.
const BUILT_FOR_COMPUTE: [&str; 2] = ["H100", "H200"];

settings! {
    /// Everything that trades picture for speed. The look itself is tuned in the shaders.
    pub struct RenderSettings {
        /// Samples per pixel, which smooth the edges of geometry.
        "r.MSAA" => msaa: u32 = 4, one_of(&[1, 2, 4, 8]), saved();
        /// What turns triangles into pixels. The picture is the same; which is faster depends on
        /// the GPU.
        "r.Rasterizer" => rasterizer: Rasterizer = Rasterizer::Auto, saved();
        /// The size at which the world is drawn, before it is stretched to the output.
        "r.ScreenPercentage" => screen_percentage: f32 = 100.0, range(10.0, 200.0), unit("%"), saved();
        /// How far a level of detail may stray from the full mesh, in pixels of the picture or
        /// texels of a shadow map. 0 always draws the full mesh.
        "r.LOD.ErrorPixels" => lod_error_pixels: f32 = 1.0, range(0.0, 32.0), saved();
        /// Taps that keep textures sharp at a slant. 1 is none, and is all that a software
        /// rasterizer gets.
        "r.MaxAnisotropy" => anisotropy: u32 = 8, range(1.0, 16.0), saved();
        /// Shadow maps between the camera and r.Shadow.Distance. 0 turns shadows off.
        "r.Shadow.Cascades" => shadow_cascades: u32 = 4, range(0.0, 4.0), saved();
        /// Texels along each side of a cascade.
        "r.Shadow.MapSize" => shadow_map_size: u32 = 2048, range(128.0, 8192.0), saved();
        /// Where the last cascade ends.
        "r.Shadow.Distance" => shadow_distance: f32 = 150.0, range(1.0, 5000.0), unit("m"), saved();
        /// Where the first of several cascades ends. Each later one reaches the same number of
        /// times farther.
        "r.Shadow.FirstDistance" => shadow_first_distance: f32 = 10.0, range(0.1, 1000.0), unit("m"), saved();
        /// How the edges of shadows are softened.
        "r.Shadow.Filter" => shadow_filter: ShadowFilter = ShadowFilter::Soft, saved();
        /// Whether glass and blended surfaces cast shadows, as if they were opaque.
        "r.Shadow.SeeThrough" => see_through_shadows: bool = false, saved();
        /// Directions searched round each pixel for things that block the sky. 0 turns ambient
        /// occlusion off.
        "r.AmbientOcclusion.Directions" => occlusion_directions: u32 = 3, range(0.0, 8.0), saved();
        /// Whether bright things glow.
        "r.Bloom" => bloom: bool = true, saved();
        /// Texels along each side of the cube that glossy surfaces reflect.
        "r.Sky.ReflectionSize" => reflection_size: u32 = 256, one_of(&[32, 64, 128, 256, 512]), saved();
        /// Steps in which water looks for what it reflects. 0 reflects the sky alone.
        "r.Water.ReflectionSteps" => water_reflection_steps: u32 = 24, range(0.0, 128.0), saved();
        /// How many particles can be alive. Beyond that, the oldest are dropped.
        "fx.MaxParticles" => max_particles: u32 = 262_144, range(1.0, 4_194_304.0), saved();
        /// Whether water that asks for a planar reflection gets one.
        "r.Water.PlanarReflections" => planar_reflections: bool = true, saved();
        /// Texels across the map of the ripples and wakes that things push. 0 shows none.
        "r.Water.RippleMapSize" => water_ripple_map_size: u32 = 1024, one_of(&[0, 256, 512, 1024, 2048]), saved();
        /// Steps in which sunbeams under water are gathered. 0 turns them off.
        "r.Water.ShaftSteps" => water_shaft_steps: u32 = 24, range(0.0, 128.0), saved();
        /// Depth of field: the radius of the blur of far things, as a share of the picture's
        /// height. 0 turns it off.
        "r.DOF.Blur" => focus_blur: f32 = 0.0, range(0.0, 3.0), unit("%"), saved();
        /// The distance that is sharp. 0 focuses on the middle of the picture.
        "r.DOF.FocusDistance" => focus_distance: f32 = 0.0, range(0.0, 10000.0), unit("m"), saved();
        /// Motion blur: the share of a sixtieth of a second for which the shutter is open.
        /// 0 turns it off.
        "r.MotionBlur.Shutter" => shutter: f32 = 0.0, range(0.0, 4.0), saved();
        /// Taps of motion blur. Depth of field takes four times as many.
        "r.Blur.Taps" => blur_taps: u32 = 16, range(2.0, 64.0), saved();
        /// When finished frames reach the window.
        "r.VSync" => vsync: Vsync = Vsync::On, saved();
        /// Asks for a window format that encodes sRGB itself. The picture is the same either
        /// way, but capture tools and overlays may need one or the other.
        "r.Window.Srgb" => srgb_window: bool = false, saved();
    }
}

/// A cvar whose requested value the device cannot give.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Limited {
    /// Its name.
    pub cvar: &'static str,
    /// The value in effect.
    pub effective: String,
}

impl RenderSettings {
    /// The values that match the Bevy benchmark, where they differ from the defaults.
    pub const PEER: &[(&str, &str)] = &[
        ("r.MaxAnisotropy", "1"),
        ("r.Shadow.SeeThrough", "true"),
        ("r.AmbientOcclusion.Directions", "0"),
        ("r.Bloom", "false"),
    ];

    /// Lowers what `device` cannot give, and says what changed.
    pub(crate) fn fit_to(&mut self, device: &Device) -> Vec<Limited> {
        let limits = device.limits();
        let counts = limits.framebuffer_color_sample_counts
            & limits.framebuffer_depth_sample_counts
            & limits.sampled_image_color_sample_counts
            & limits.sampled_image_depth_sample_counts;
        let msaa = [8, 4, 2].into_iter().find(|&n| n <= self.msaa && counts.as_raw() & n != 0);
        // Lavapipe filters every texel of the footprint, which takes minutes for a frame that
        // shows ground out to the horizon.
        let anisotropy = match device.info().kind {
            DeviceKind::Cpu => 1,
            _ => self.anisotropy.clamp(1, limits.max_sampler_anisotropy as u32),
        };
        let map_size = self.shadow_map_size.min(limits.max_image_dimension2_d);
        let cascades = self.shadow_cascades.min(crate::shared::MAX_CASCADES);
        let room = limits.max_storage_buffer_range / size_of::<crate::shared::Shown>() as u32;
        let particles = self.max_particles.min(room);
        let presents = Swapchain::supports(device, self.vsync.present_mode());
        let vsync = if presents { self.vsync } else { Vsync::On };
        let msaa = msaa.unwrap_or(1);
        let can_compute = device.can_rasterize_in_compute(msaa);
        if self.rasterizer == Rasterizer::Auto {
            let gains = BUILT_FOR_COMPUTE.iter().any(|part| device.info().name.contains(part));
            self.rasterizer =
                if can_compute && gains { Rasterizer::Compute } else { Rasterizer::Hardware };
        }
        let rasterizer = if can_compute { self.rasterizer } else { Rasterizer::Hardware };
        let limited = [
            limit("r.Rasterizer", &mut self.rasterizer, rasterizer),
            limit("r.MSAA", &mut self.msaa, msaa),
            limit("r.MaxAnisotropy", &mut self.anisotropy, anisotropy),
            limit("r.Shadow.MapSize", &mut self.shadow_map_size, map_size),
            limit("r.Shadow.Cascades", &mut self.shadow_cascades, cascades),
            limit("fx.MaxParticles", &mut self.max_particles, particles),
            limit("r.VSync", &mut self.vsync, vsync),
        ];
        limited.into_iter().flatten().collect()
    }
}

fn limit<T>(cvar: &'static str, value: &mut T, effective: T) -> Option<Limited>
where
    T: Copy + PartialEq + std::fmt::Debug,
{
    let requested = std::mem::replace(value, effective);
    (requested != effective).then(|| Limited { cvar, effective: format!("{effective:?}") })
}

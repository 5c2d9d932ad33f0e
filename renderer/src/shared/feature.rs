//! The switches of a shader, which are specialization constants 0 and 1. A feature that is off
//! is compiled out.

use crumple_content::TextureSlot;

/// A set of the bits below.
pub type Features = u64;

/// The first of one bit for each [`TextureSlot`], in its order.
pub const FIRST_TEXTURE: Features = 1;

super::declare::shader_features! {
    after TextureSlot::ALL.len();
    SECOND_UV_SET,
    VERTEX_COLORS,
    ALPHA_MASK,
    ALPHA_BLEND,
    CLEARCOAT,
    TRANSMISSION,
    /// Transmitted light is bent or blurred, so it comes from a copy of the scene.
    REFRACTION,
    UNLIT,
    IRIDESCENCE,
    POINTS,
    /// The fragment shader reads its instance's [`Figure`](crate::Figure).
    FIGURE,
    LAMPS,
    DENTS,
    SCRATCHES,
    DIRT,
    /// The dirt is a wheel's own.
    WHEEL_DIRT,
    /// The layers of dirt are sorted, and with `DIRT_RANKS` node by node.
    DIRT_ORDER,
    DIRT_RANKS,
    CRACKS,
    SURFACE_FUNCTION,
    TYRE,
    SHADOWS,
    MEDIUM_SHADOWS,
    SOFT_SHADOWS,
    /// The sky is an image, not one colour.
    SKY_IMAGE,
    /// The sky is generated, and brings haze and a sun disc.
    PROCEDURAL_SKY,
    AMBIENT_OCCLUSION,
    BLOOM,
    SRGB_TARGET,
    WAVES,
    ADDITIONAL_DETAILS,
    /// Things have pushed ripples.
    RINGS,
    CAUSTICS,
    CAUSTICS_DISTORTION,
    PLANAR_REFLECTION,
    SPACERS,
    DECALS,
    SHAFTS,
    /// Water has been drawn, and post effects can ask where.
    WATER_LAYER,
    /// The compute rasterizer starts from a depth buffer, not from nothing.
    KEEPS_DEPTH,
    LISTS_JOBS,
    /// The samples in a pixel, where there are several. Loops over them then unroll.
    TWO_SAMPLES,
    FOUR_SAMPLES,
    EIGHT_SAMPLES,
}

/// The features that change a mesh's shape, and so matter to passes that need only depth.
pub const MOVES_VERTICES: Features = WAVES | DENTS | TYRE;

/// The feature that stands for a number of samples.
pub fn samples(count: u32) -> Features {
    match count {
        2 => TWO_SAMPLES,
        4 => FOUR_SAMPLES,
        8 => EIGHT_SAMPLES,
        _ => 0,
    }
}

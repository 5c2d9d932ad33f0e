//! The bits of specialization constant 0. A feature that is off is compiled out.

super::declare::shader_constants! {
    /// The first of one bit for each `TextureSlot`, in its order.
    FIRST_TEXTURE = 1;
    SECOND_UV_SET = 1 << 9;
    VERTEX_COLORS = 1 << 10;
    ALPHA_MASK = 1 << 11;
    ALPHA_BLEND = 1 << 12;
    CLEARCOAT = 1 << 13;
    TRANSMISSION = 1 << 14;
    /// Transmitted light is bent or blurred, so it comes from a copy of the scene.
    REFRACTION = 1 << 15;
    UNLIT = 1 << 16;
    DENTS = 1 << 17;
    SCRATCHES = 1 << 18;
    DIRT = 1 << 19;
    SHADOWS = 1 << 20;
    MEDIUM_SHADOWS = 1 << 21;
    SOFT_SHADOWS = 1 << 22;
    /// The sky is an image, not one colour.
    SKY_IMAGE = 1 << 23;
    /// The sky is generated, and brings haze and a sun disc.
    PROCEDURAL_SKY = 1 << 24;
    AMBIENT_OCCLUSION = 1 << 25;
    BLOOM = 1 << 26;
    SRGB_TARGET = 1 << 27;
}

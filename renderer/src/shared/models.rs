//! What shaders see of a model's skins, morph targets and lamps.

use super::declare::{glsl, shader_constants, shader_structs};

shader_constants! {
    /// A bit for each lamp in 32 words, which one more word has a bit for.
    MAX_LAMPS = 1024;
    /// The cells that the view is cut into for lamps.
    LAMP_COLUMNS = 32;
    LAMP_ROWS = 18;
    LAMP_SLICES = 24;
}

shader_structs! {
    /// A [`crumple_content::BoundVertex`], and the attributes that no pose changes.
    struct BoundVertex {
        position: vec3,
        first_delta: uint,
        normal: vec3,
        end_delta: uint,
        tangent: vec4,
        joints: vec4,
        weights: vec4,
        uv0: vec2,
        uv1: uint,
        color: uint,
    }

    struct MorphDelta {
        position: vec3,
        target: uint,
        normal: vec3,
        unused: uint,
    }

    /// One copy of a geometry to pose.
    struct PoseJob {
        center: vec3,
        piece: uint,
        half_size: vec3,
        first_vertex: uint,
        first_joint: uint,
        first_weight: uint,
        unused: vec2,
    }

    struct Lamp {
        position: vec3,
        range: float,
        direction: vec3,
        /// The share of its light at an angle from its axis is cos * scale + offset, squared.
        cone_scale: float,
        intensity: vec3,
        cone_offset: float,
    }

    struct LampGrid {
        count: uint,
        /// The depth past which no lamp reaches.
        far: float,
    }
}

//! What Rust and GLSL both lay out for particles and glass.

use super::declare::{glsl, shader_constants, shader_structs};

shader_constants! {
    MESH_SHAPE = 0;
    PUFF_SHAPE = 1;
    DROP_SHAPE = 2;
    SPARK_SHAPE = 3;
    PASSES_THROUGH = 0;
    BOUNCES = 1;
    SEEKS_FLOOR = 2;
    DIES_ON_CONTACT = 3;
    NO_TRIANGLE = u32::MAX;
    /// Sprites that one work group sorts by itself.
    SORT_BLOCK = 256;
    /// How much higher a layer of dirt lies for a rank of 1.
    RANK_HEIGHT = 120;
    PANE_EDGES = 8;
    PANE_CRACKS = 4;
    PANE_CRACKED = 0;
    PANE_CRAZED = 1;
    PANE_SHATTERED = 2;
}

shader_structs! {
    /// All that lasts of a particle. The rest follows from its burst and its number.
    struct Particle {
        position: vec3,
        /// The seconds for which it has turned.
        tumble: float,
        velocity: vec3,
        /// The seconds for which it has lain still, or below 0 once it has been removed.
        rest: float,
    }

    /// See [`crate::Burst`] and its emitter. Angles are radians.
    struct BurstRecord {
        origin: vec3,
        first_thread: uint,
        half_x: vec3,
        first_particle: uint,
        half_y: vec3,
        count: uint,
        half_z: vec3,
        seed: uint,
        direction: vec3,
        least_cosine: float,
        shield: vec3,
        radius: float,
        velocity: vec3,
        inherit: float,
        color: vec3,
        opacity: float,
        life: vec2,
        size: vec2,
        speed: vec2,
        /// Its age in the last frame, below 0 if it is new, and in this one.
        ages: vec2,
        duration: float,
        grow: float,
        stretch: float,
        gravity: float,
        drag: float,
        turbulence: float,
        spin: float,
        bounce: float,
        floor: float,
        glow: float,
        gloss: float,
        collision: uint,
        shape: uint,
        first_spot: uint,
        spot_count: uint,
        unused: float,
    }

    /// A particle as this frame draws it.
    struct Shown {
        position: vec3,
        /// 0 if it is not drawn.
        size: float,
        /// A mesh's rotation; or a sprite's motion, and its angle.
        turn: vec4,
        /// A mesh's own colour, or the light that leaves a sprite.
        color: vec3,
        opacity: float,
        uv: vec2,
        uv_along: vec2,
        uv_across: vec2,
        sunlight: float,
        gloss: float,
        glow: float,
        shape: uint,
        /// Tells one puff's noise from another's, and moves it on.
        variety: vec2,
    }

    /// The texture coordinates of a triangle of an object, and its size in metres.
    struct TextureSpot {
        a: vec2,
        b: vec2,
        c: vec2,
        size: float,
        unused: float,
    }

    struct ObstacleNode {
        low: vec3,
        /// The first node that is not within this one.
        next: uint,
        high: vec3,
        triangle: uint,
    }

    struct ObstacleTriangle {
        a: vec4,
        b: vec4,
        c: vec4,
    }

    struct ParticleParams {
        threads: uint,
        sprites: uint,
        burst_count: uint,
        node_count: uint,
        lowest: float,
    }

    struct SortParams {
        count: uint,
        /// The length of the runs whose halves are compared.
        span: uint,
        /// Whether this is the first step in merging runs of that length.
        begins_merge: uint,
    }

    struct ParticleCorner {
        position: vec4,
        normal: vec4,
    }

    struct ParticleDrawParams {
        first: uint,
        corners: uint,
        /// 1 draws the sprites before the veil, -1 those behind it, and 0 all.
        side: float,
    }

    /// A damaged pane, in the space of its undamaged body.
    struct Pane {
        center: vec3,
        bulge: float,
        normal: vec3,
        state: uint,
        /// Planes that face into it.
        edges: vec4[PANE_EDGES],
        /// The middle and the radius of each. One that is unused has no radius.
        cracks: vec4[PANE_CRACKS],
    }
}

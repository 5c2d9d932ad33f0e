//! The one source of everything that Rust and GLSL both lay out. A shader gets a struct with
//! `#include <Name>`, and the constants and feature bits with `#include <Constants>`.

mod declare;
mod effects;
pub mod feature;
pub mod models;
pub mod parameters;

use crumple_content::{TextureSlot, Water};
use crumple_shaders::Library;
use nalgebra::Matrix4;

use self::declare::{glsl, shader_constants, shader_structs};
pub use self::effects::*;
pub use self::feature::Features;

shader_constants! {
    MAX_LODS = crumple_content::MAX_LODS as u32;
    MAX_CASCADES = 4;
    MAX_CULL_PLANES = 9;
    /// Instances that one work group culls.
    RUN_LENGTH = 64;
    /// Mip levels of the sky's reflection, from mirror to fully rough.
    REFLECTION_LEVELS = 6;
    /// Terms of the spherical harmonics that hold the sky's diffuse light.
    IRRADIANCE_TERMS = 9;
    /// The ripples that one frame shows.
    MAX_RINGS = 512;
    /// What water tells later passes about a pixel.
    MARK_FROM_BELOW = 1;
    MARK_DEFERRED = 2;
    MARK_NO_DEPTH_OF_FIELD = 4;
    MARK_NO_MOTION_BLUR = 8;
    MARK_WATER = 16;
    TEXTURE_SLOTS = TextureSlot::ALL.len() as u32;
}

shader_structs! {
    /// The camera and the light.
    struct Frame {
        clip_from_world: mat4,
        eye: vec3,
        /// Seconds.
        time: float,
        /// From the middle of the picture to its right edge, at depth 1.
        to_right_edge: vec3,
        /// 1 for an orthographic camera, 0 for a perspective one.
        orthographic: float,
        to_bottom_edge: vec3,
        samples: uint,
        forward: vec3,
        /// Pixels that a metre covers at depth 1.
        pixels_per_metre: float,
        /// Depth in metres is (x + y * d) / (z + w * d), for a depth buffer's d.
        depth_terms: vec4,
        to_sun: vec3,
        water_reflection_steps: uint,
        sun_illuminance: vec3,
        occlusion_directions: uint,
        /// The radiance of a flat sky.
        ambient: vec3,
        sky_intensity: float,
        size: vec2,
        sky_rotation: float,
        clouds: float,
        /// What shows of a flat sky.
        background: vec3,
        unused: float,
    }

    /// What a stylized master is told besides its declared parameters.
    struct StylizedExtras {
        /// From a place along a gradient, and a row, to the atlas's coordinates.
        atlas_steps: vec2,
        atlas_origin: vec2,
        unused: vec3,
        /// The side of an instance that has none of its own.
        is_enemy: float,
    }

    /// The shadow cascades. Each vector holds one value for each.
    struct Cascades {
        light_from_world: mat3x4,
        /// The depth at which a cascade has faded into the next.
        ends: vec4,
        /// A position in light space times this, plus the offsets, is a place in the map.
        scales: vec4,
        offsets_x: vec4,
        offsets_y: vec4,
        offsets_z: vec4,
        count: uint,
        map_size: float,
        /// The share of its reach over which a cascade fades.
        overlap: float,
        unused: float,
    }

    /// An assembly in the world, and where its body's damage is.
    struct Instance {
        world_from_local: mat3x4,
        /// Its lowest point, 1 over its height, and 1 for an enemy, 0 for an ally or -1 for either.
        figure: vec4,
        body_from_world: mat3x4,
        lattice_min: vec3,
        max_dent: float,
        cells_per_metre: vec3,
        atlas_x: float,
        last_node: vec3,
        atlas_y: float,
        /// From a wheel's hub.
        to_road: vec3,
        tyre_radius: float,
        /// A byte for each channel, of a wheel's cover and of how high each layer lies.
        wheel_dirt: uint,
        dirt_heights: uint,
        first_pane: uint,
        pane_count: uint,
    }

    /// A geometry's place in an assembly.
    struct Piece {
        local_from_geometry: mat3x4,
        center: vec3,
        vertex_offset: int,
        half_size: vec3,
        unused: float,
    }

    /// One level of detail in the shared index buffer.
    struct Lod {
        first_index: uint,
        index_count: uint,
        error: float,
        edge_length: float,
    }

    /// One piece of up to `RUN_LENGTH` consecutive instances.
    struct Run {
        piece: uint,
        first_instance: uint,
        instance_count: uint,
        first_lod: uint,
        lod_count: uint,
        /// Where its visible placements go.
        first_placement: uint,
        /// The first run that is drawn by the same call.
        batch_start: uint,
        waves_radius: float,
    }

    /// A piece that survived culling: the vertex shader's per-instance input.
    struct Placement {
        world_from_geometry: mat3x4,
        unused: vec2,
        waves_radius: float,
        instance: uint,
    }

    /// What one view keeps, and in how much detail.
    struct CullView {
        /// A point is inside where the plane's equation is positive.
        planes: vec4[MAX_CULL_PLANES],
        eye: vec3,
        /// Pieces that reach no higher are dropped.
        floor: float,
        /// The error allowed in metres is x + y * distance.
        allowed_error: vec2,
        unused: vec2,
    }

    struct CullParams {
        run_count: uint,
    }

    /// What the compute rasterizer draws to.
    struct RasterTarget {
        clip_from_world: mat4,
        /// The area of the image that is drawn.
        origin: ivec2,
        size: ivec2,
        image_size: vec2,
        unused: vec2,
    }

    /// The runs that one dispatch of the compute rasterizer works on.
    struct RasterBatch {
        index: uint,
        first_run: uint,
        end_run: uint,
        front_only: uint,
        /// The sign of a front face's area in the picture, where Y points down.
        front_sign: float,
    }

    /// A projected triangle whose corners, in subpixels, run clockwise.
    struct ScreenTriangle {
        x: ivec3,
        id: uint,
        y: ivec3,
        first_tile: uint,
        /// Over twice the area.
        depths: vec3,
        depth_bias: float,
    }

    struct Material {
        base_color: vec4,
        emissive: vec3,
        alpha_cutoff: float,
        metallic: float,
        roughness: float,
        normal_scale: float,
        occlusion_strength: float,
        clearcoat: float,
        clearcoat_roughness: float,
        clearcoat_normal_scale: float,
        transmission: float,
        ior: float,
        thickness: float,
        film_thickness: vec2,
        /// Per metre.
        extinction: vec3,
        film: float,
        film_ior: float,
        /// See [`crumple_shaders::look_key`].
        surface_function: uint,
        reflectance: float,
        /// 1 or 0.
        double_sided: float,
        /// The rows of each slot's UV transform. The first one's w is the UV set.
        u_rows: vec4[TEXTURE_SLOTS],
        v_rows: vec4[TEXTURE_SLOTS],
    }

    /// What a frame adds to a water material.
    struct WaterView {
        /// From the world to the clip space of its planar reflection.
        mirror_from_world: mat4,
        mirror_plane: vec4,
        /// Metres from that plane within which the reflection holds.
        mirror_reach: float,
        marks: uint,
        unused: vec2,
    }

    /// A spacer or a decal.
    struct Volume {
        /// Into the cube from -1 to 1.
        unit_from_world: mat3x4,
        is_round: uint,
        mask: uint,
        layer: float,
        unused: float,
    }

    /// A ripple, along X and Z.
    struct Ring {
        center: vec2,
        radius: float,
        strength: float,
        /// In seconds, and as a share of its life.
        age: float,
        progress: float,
    }

    /// The square of the world that the ripple map covers.
    struct RippleMap {
        origin: vec2,
        side: float,
        unused: float,
    }

    struct UnderwaterParams {
        /// The equation of the surface's plane.
        surface: vec4,
        unused: vec3,
        shaft_steps: uint,
    }

    struct FocusParams {
        /// 0 focuses on the middle of the picture.
        distance: float,
        /// In pixels, of the blur of what is infinitely far.
        radius: float,
        taps: uint,
    }

    struct MotionParams {
        earlier_clip_from_world: mat4,
        shutter: float,
        /// In pixels. No streak reaches farther.
        tile_side: uint,
        taps: uint,
        unused: uint,
    }

    struct PrefilterParams {
        roughness: float,
    }

    struct ShadowParams {
        clip_from_world: mat4,
    }

    struct OverlayParams {
        clip_from_input: mat4,
    }
}

/// Makes the generated includes available to shaders.
pub fn define_includes(library: &Library) {
    let numbers = CONSTANTS
        .iter()
        .chain(effects::CONSTANTS)
        .chain(models::CONSTANTS)
        .map(|(name, value)| format!("const uint {name} = {value}u;\n"));
    let bits = feature::BITS.iter().map(|(name, bit)| {
        format!("const uvec2 {name} = uvec2({}u, {}u);\n", *bit as u32, bit >> 32)
    });
    let constants: String = numbers.chain(bits).collect();
    let guarded = |name, text| format!("#ifndef HAS_{name}\n#define HAS_{name}\n{text}#endif\n");
    library.define_include("Constants", guarded("Constants", constants));
    let water = parameters::declaration("Water", &Water::default().parameters());
    library.define_include("Water", guarded("Water", water));
    let stylized =
        parameters::declaration("Stylized", &crumple_content::Stylized::default().parameters());
    library.define_include("Stylized", guarded("Stylized", stylized));
    for (name, text) in STRUCTS.iter().chain(effects::STRUCTS).chain(models::STRUCTS) {
        library.define_include(name, guarded(name, format!("#include <Constants>\n{text}")));
    }
}

/// An affine transform as shaders take it.
pub fn rows(matrix: &Matrix4<f32>) -> glsl::mat3x4 {
    std::array::from_fn(|row| std::array::from_fn(|column| matrix[(row, column)]))
}

/// `bits` if `enabled`, or else none.
pub fn when(enabled: bool, bits: Features) -> Features {
    if enabled { bits } else { 0 }
}

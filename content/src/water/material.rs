//! The parameters of water.

use crate::parameters::parameters;
use crate::{Channels, Choice, Texture};

const MAP_SIZES: [&str; 9] =
    ["128", "256", "512", "1024", "2048", "4096", "QuartHeight", "HalfHeight", "Height"];

parameters! {
    /// A liquid's surface, and what it is like below. Lengths are metres and colours linear.
    pub struct Water {
        /// Depth of field and motion blur see the surface. Off, they see what is under it.
        "DeferredBuffers" => deferred_buffers: bool = true;
        /// Spacers cut it.
        "FieldSpacerInteraction" => field_spacer_interaction: bool = true;
        /// Adds the details 2 to 4.
        "AdditionalDetails" => additional_details: bool = true;
        /// Ripples focus the sun on what is under water.
        "Caustics" => caustics: bool = true;
        /// Warps the caustics, which hides their texels and their repeats.
        "CausticsDistortion" => caustics_distortion: bool = true;
        /// Draws the scene again for its reflection, which then shows what is off screen too.
        "PlanarReflection" => planar_reflection: bool = false;
        /// Depth of field blurs it.
        "DOF" => depth_of_field: bool = true;
        /// Motion blur blurs it.
        "MotionBlur" => motion_blur: bool = true;

        /// Texels along each side of the planar reflection: 128 to 4096 in powers of two,
        /// QuartHeight, HalfHeight or Height, of the picture.
        "MapSize" => map_size: Choice = Choice { names: &MAP_SIZES, index: 3 };
        /// Draws the plane of the planar reflection, and its direction.
        "ShowPivot" => show_pivot: bool = false;
        /// Moves that plane along its direction, from where it fits the mesh.
        "PivotOffset" => pivot_offset: f32 = 0.0, -1000.0..=1000.0;
        /// Turns that plane about X, Y and Z, in degrees.
        "PivotRotation" => pivot_rotation: [f32; 3] = [0.0; 3], -360.0..=360.0;

        /// An RGB image of foam on black.
        "Foam" => foam: Texture = Texture::of(Channels::Three);
        /// A normal map of ripples, in red and green.
        "NormalDetail" => normal_detail: Texture = Texture::of(Channels::Two);
        /// An RGBA image, from the shore on the left to LUTDepth on the right. Colour tints the
        /// bottom, and alpha hides it.
        "DepthLUT" => depth_lut: Texture = Texture::of(Channels::Four);
        /// A grey image of square frames, one above another, that loop.
        "Caustic" => caustic: Texture = Texture::of(Channels::Slices);
        /// The depth at the right edge of DepthLUT.
        "LUTDepth" => lut_depth: f32 = 14.0, 0.01..=1000.0;
        /// How far below its surface the water reaches, for a camera or a car.
        "Depth" => depth: f32 = 100.0, 0.0..=10_000.0;

        /// How far waves rise and fall. A coarse mesh shows them in its shading alone.
        "WavesRadius" => waves_radius: f32 = 0.03, 0.0..=2.0;
        /// Repeats a metre along U and V, then the wind along U and V in m/s.
        "Detail0UVTransform" => detail0_transform: [f32; 4] = [0.11, 0.13, 0.16, 0.09], -100.0..=100.0;
        /// The steepness of the first layer of ripples.
        "Detail0Intensity" => detail0_intensity: f32 = 0.14, 0.0..=4.0;
        /// As for detail 0.
        "Detail1UVTransform" => detail1_transform: [f32; 4] = [-0.19, 0.17, -0.07, 0.15], -100.0..=100.0;
        /// As for detail 0.
        "Detail1Intensity" => detail1_intensity: f32 = 0.12, 0.0..=4.0;
        /// As for detail 0.
        "Detail2UVTransform" => detail2_transform: [f32; 4] = [0.43, -0.37, 0.13, -0.08], -100.0..=100.0;
        /// As for detail 0.
        "Detail2Intensity" => detail2_intensity: f32 = 0.08, 0.0..=4.0;
        /// As for detail 0.
        "Detail3UVTransform" => detail3_transform: [f32; 4] = [-0.83, -0.91, -0.06, -0.1], -100.0..=100.0;
        /// As for detail 0.
        "Detail3Intensity" => detail3_intensity: f32 = 0.05, 0.0..=4.0;
        /// As for detail 0.
        "Detail4UVTransform" => detail4_transform: [f32; 4] = [0.037, 0.029, 0.3, 0.22], -100.0..=100.0;
        /// As for detail 0.
        "Detail4Intensity" => detail4_intensity: f32 = 0.06, 0.0..=4.0;

        /// The width of one repeat of the first patch of foam.
        "Patch0UVSize" => patch0_size: f32 = 2.3, 0.01..=1000.0;
        /// How fast it drifts, in m/s.
        "Patch0UVSpeed" => patch0_speed: f32 = 0.05, -100.0..=100.0;
        /// The same for the second patch, which drifts across the first.
        "Patch1UVSize" => patch1_size: f32 = 1.1, 0.01..=1000.0;
        /// How fast it drifts, in m/s.
        "Patch1UVSpeed" => patch1_speed: f32 = 0.035, -100.0..=100.0;
        /// How much foam gathers at shores and round objects.
        "ShorelineIntensity" => shoreline_intensity: f32 = 0.8, 0.0..=10.0;

        /// The colour of the light that scatters back out of deep water.
        "Color" => color: [f32; 3] = [0.018, 0.088, 0.1], 0.0..=1.0;
        /// How much of the sky's light scatters.
        "AmbientIntensity" => ambient_intensity: f32 = 1.0, 0.0..=10.0;
        /// How much waves glow with the sun behind them.
        "IntensityThroughWaves" => intensity_through_waves: f32 = 1.0, 0.0..=10.0;
        /// How much the water round foam glows.
        "IntensityAroundFoam" => intensity_around_foam: f32 = 1.0, 0.0..=10.0;
        /// How much of the sun's light scatters.
        "DiffuseIntensity" => diffuse_intensity: f32 = 0.7, 0.0..=10.0;

        /// The distance under water at which a twentieth of the view is left.
        "FogTransparency" => fog_transparency: f32 = 42.0, 0.01..=10_000.0;
        /// The depth at which no light is left.
        "FogLightingDepth" => fog_lighting_depth: f32 = 18.0, 0.01..=10_000.0;
        /// The depth at which light starts to fade.
        "LightingOffset" => lighting_offset: f32 = 0.0, -10_000.0..=10_000.0;
        /// The colour of the fog under water, before it is lit.
        "FogColor" => fog_color: [f32; 3] = [0.018, 0.105, 0.14], 0.0..=1.0;
        /// The fog takes this root of the sky's light.
        "FogEnvironmentLighting" => fog_environment_lighting: f32 = 1.0, 0.01..=100.0;
        /// The fog takes this root of the sun's light.
        "FogSunLighting" => fog_sun_lighting: f32 = 1.0, 0.01..=100.0;
        /// The brightness of sunbeams under water.
        "ShaftsIntensity" => shafts_intensity: f32 = 1.0, 0.0..=10.0;

        /// A decal shows if its mask shares a bit with this.
        "MaterialMask" => material_mask: u32 = 1;
        /// Blurs reflections, and widens the sun's glints.
        "ReflectionRoughness" => reflection_roughness: f32 = 0.04, 0.0..=1.0;
        /// Darkens the reflection on waves that mirror other waves rather than the sky.
        "ReflectionOcclusion" => reflection_occlusion: f32 = 0.5, 0.0..=1.0;
        /// A reflected ray that climbs at less than this slope meets a wave.
        "ReflectionOcclusionSlope" => reflection_occlusion_slope: f32 = 0.06, 0.0..=1.0;
        /// How much ripples bend the view through the surface.
        "RefractionScale" => refraction_scale: f32 = 0.45, 0.0..=10.0;
        /// How much ripples distort decals.
        "DiffuseDistortion" => diffuse_distortion: f32 = 0.15, 0.0..=10.0;
        /// The depth over which water fades in at shores and objects.
        "SoftIntersection" => soft_intersection: f32 = 0.025, 0.0..=10.0;

        /// Repeats of the caustics a metre along U and V, then their offset.
        "UVTransform" => caustics_transform: [f32; 4] = [0.38, 0.38, 0.0, 0.0], -100.0..=100.0;
        /// The depth at which caustics are gone.
        "DistanceFade" => caustics_fade: f32 = 12.0, 0.01..=10_000.0;
        /// Loops of the caustics a second.
        "AnimationSpeed" => caustics_speed: f32 = 0.25, -100.0..=100.0;
        /// The strength of the caustics.
        "Brightness" => caustics_brightness: f32 = 1.0, 0.0..=10.0;
    }
}

impl Water {
    /// Texels along each side of the planar reflection, for a picture of this height.
    pub fn reflection_side(&self, height: u32) -> u32 {
        let side = match self.map_size.index {
            fixed @ 0..6 => 128 << fixed,
            share => height >> (MAP_SIZES.len() - 1).saturating_sub(share),
        };
        side.max(1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_nine_map_sizes_are_what_their_names_say() {
        let side = |index| {
            let map_size = Choice { names: &MAP_SIZES, index };
            Water { map_size, ..Water::default() }.reflection_side(1080)
        };
        let sides: [_; 9] = std::array::from_fn(side);
        assert_eq!(sides, [128, 256, 512, 1024, 2048, 4096, 270, 540, 1080]);
    }
}

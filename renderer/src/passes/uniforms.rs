//! What every shader is told about the frame.

use crumple_content::Sky;
use nalgebra::Vector3;

use crate::frame::Frame;
use crate::settings::{RenderSettings, ShadowFilter};
use crate::shared::{self, Features, feature, when};
use crate::view::View;

/// Time starts again after this many seconds, while a float still tells frames apart.
const TIME_PERIOD: f64 = 4096.0;

pub fn frame(frame: &Frame, settings: &RenderSettings, view: &View) -> shared::Frame {
    let (half, world_from_view) = (view.half_extent(1.0), view.camera.world_from_view);
    let common = shared::Frame {
        clip_from_world: view.clip_from_world().into(),
        eye: view.eye().into(),
        time: frame.time.rem_euclid(TIME_PERIOD) as f32,
        to_right_edge: (world_from_view * Vector3::new(half.x, 0.0, 0.0)).into(),
        orthographic: view.is_orthographic().into(),
        to_bottom_edge: (world_from_view * Vector3::new(0.0, -half.y, 0.0)).into(),
        samples: settings.msaa,
        forward: view.forward().into(),
        pixels_per_metre: view.pixel_size(1.0).recip(),
        depth_terms: view.depth_terms(),
        to_sun: frame.sun.direction.into_inner().into(),
        water_reflection_steps: settings.water_reflection_steps,
        sun_illuminance: frame.sun.illuminance,
        occlusion_directions: settings.occlusion_directions,
        size: view.size.map(|side| side as f32),
        sky_intensity: 1.0,
        ..Default::default()
    };
    match *frame.sky {
        Sky::Procedural { clouds } => shared::Frame { clouds, ..common },
        Sky::Panorama { intensity, rotation, .. } => {
            shared::Frame { sky_intensity: intensity, sky_rotation: rotation, ..common }
        }
        Sky::Flat { ambient, background } => shared::Frame { ambient, background, ..common },
    }
}

pub fn features(frame: &Frame, settings: &RenderSettings) -> Features {
    let sky = match frame.sky {
        Sky::Procedural { .. } => feature::SKY_IMAGE | feature::PROCEDURAL_SKY,
        Sky::Panorama { .. } => feature::SKY_IMAGE,
        Sky::Flat { .. } => 0,
    };
    let filter = match settings.shadow_filter {
        ShadowFilter::Hard => 0,
        ShadowFilter::Medium => feature::MEDIUM_SHADOWS,
        ShadowFilter::Soft => feature::SOFT_SHADOWS,
    };
    let sun_shines = frame.sun.illuminance.iter().any(|&channel| channel > 0.0);
    sky | when(sun_shines && settings.shadow_cascades > 0, feature::SHADOWS | filter)
        | when(settings.occlusion_directions > 0, feature::AMBIENT_OCCLUSION)
        | when(!frame.lamps.is_empty(), feature::LAMPS)
}

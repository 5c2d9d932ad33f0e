//! The mean of what `damage/dirt.glsl` paints round a point.

use nalgebra::Vector3;

/// The linear colour of each kind of dirt at full cover.
#[derive(Clone, Copy, Debug)]
pub struct DirtColors {
    /// Of dust.
    pub dust: [f32; 3],
    /// Of mud.
    pub mud: [f32; 3],
    /// Of snow.
    pub snow: [f32; 3],
}

impl Default for DirtColors {
    fn default() -> Self {
        Self { dust: [0.4, 0.33, 0.24], mud: [0.07, 0.048, 0.03], snow: [0.74, 0.76, 0.79] }
    }
}

/// All the layers of dirt at one place.
pub struct Film {
    /// The share of the surface that still shows.
    pub bare: f32,
    /// The colour that the dirt adds.
    added: Vector3<f32>,
    darkening: f32,
}

impl Film {
    /// `height` is from 0 to 1 on the body, and `up` is the normal's Y.
    pub fn new(
        [dust, mud, snow, wet]: [f32; 4],
        height: f32,
        up: f32,
        colors: &DirtColors,
    ) -> Self {
        let present = |amount: f32| (amount / 0.12).min(1.0);
        // The shader breaks each layer's edge up with noise, which averages out to a ramp.
        let share = |amount: f32, depth: f32| (0.5 + 1.6 * depth).clamp(0.0, 1.0) * present(amount);
        let level = 1.55 * mud - 0.42 - 1.2 * height - 0.15 * up.max(0.0);
        let burst = (1.0 + level / 0.85).clamp(0.0, 1.0) * present(mud);
        let (fresh, dried) = (Vector3::from(colors.mud), Vector3::from(colors.mud) * 2.6);
        let layers = [
            (colors.dust.into(), 0.6 * dust.powf(1.6)),
            (dried, 0.5 * burst.powi(2)),
            (dried.lerp(&fresh, 0.4), 0.4 * burst.powi(3)),
            (dried.lerp(&fresh, (0.6 + level).clamp(0.0, 1.0)), share(mud, level)),
            (colors.snow.into(), share(snow, 1.5 * snow - 1.55 + 1.05 * up)),
        ];
        Self {
            bare: layers.iter().map(|(_, cover)| 1.0 - cover).product(),
            added: layers
                .iter()
                .fold(Vector3::zeros(), |below, (it, cover)| below.lerp(it, *cover)),
            darkening: 1.0 - 0.2 * wet,
        }
    }

    /// The colour of some paint under it.
    pub fn over(&self, paint: Vector3<f32>) -> Vector3<f32> {
        ((paint * self.bare + self.added) * self.darkening).map(|channel| channel.clamp(0.0, 1.0))
    }
}

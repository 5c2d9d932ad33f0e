//! Picks one of an event's variations, the same on every platform.

use crumple_content::fx::Variation;
use nalgebra::{Quaternion, UnitQuaternion, Vector3};

use crate::random::Random;

/// A variation, with the scale and turn that it is to have.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Selection {
    /// An index into the variations.
    pub index: usize,
    /// Between the variation's least and greatest.
    pub scale: f32,
    /// From the effect's own axes to the world's.
    pub rotation: UnitQuaternion<f32>,
}

/// Picks by weight among the variations that have both an effect and a weight. With no `normal`,
/// an effect faces back along `direction`.
///
/// It uses only integers, IEEE arithmetic and `libm`, so a seed gives the same bits everywhere.
pub fn select_variation(
    variations: &[Variation],
    seed: u32,
    normal: Vector3<f32>,
    direction: Vector3<f32>,
) -> Option<Selection> {
    let counts =
        |it: &Variation| it.weight > 0.0 && it.weight.is_finite() && !it.effect.trim().is_empty();
    let candidates = || variations.iter().enumerate().filter(|(_, it)| counts(it));
    let mut random = Random::new(seed.into());
    let mut left = random.between(0.0, candidates().map(|(_, it)| it.weight).sum());
    let reached = candidates().find(|(_, it)| {
        left -= it.weight;
        left < 0.0
    });
    // Rounding may leave a little over.
    let (index, variation) = reached.or_else(|| candidates().next_back())?;

    let facing = [normal, -direction].into_iter().find_map(|it| crate::damage::unit(it).ok());
    let orientation = match variation.orient_to_normal {
        true => z_onto(facing.unwrap_or(Vector3::y())),
        false => UnitQuaternion::identity(),
    };
    let [x, y, z] = [0, 1, 2].map(|axis| {
        let (sin, cos) = libm::sincosf(variation.rotation_offset[axis].to_radians() / 2.0);
        UnitQuaternion::new_unchecked(Quaternion::from_parts(cos, Vector3::ith(axis, sin)))
    });
    let scale = random.between(variation.min_scale, variation.max_scale);
    Some(Selection { index, scale, rotation: orientation * z * y * x })
}

/// The shortest turn, found with no trigonometry.
fn z_onto(unit: Vector3<f32>) -> UnitQuaternion<f32> {
    let halfway = Quaternion::new(1.0 + unit.z, -unit.y, unit.x, 0.0);
    let about_face = UnitQuaternion::new_unchecked(Quaternion::new(0.0, 0.0, 1.0, 0.0));
    UnitQuaternion::try_new(halfway, 1e-4).unwrap_or(about_face)
}

//! Blending and glass.

use crumple_content::Material;

use crate::studio::*;

#[test]
fn surfaces_blend_from_back_to_front_in_whatever_order_they_come() {
    let mut studio = Studio::new();
    studio.quad(veil([0.0, 0.8, 0.0]), [0.0, 0.0, 1.0], 1.0);
    studio.quad(veil([0.8, 0.0, 0.0]), [0.0, 0.0, 2.0], 1.0);
    studio.quad(veil([0.0, 0.0, 0.8]), [0.0, 0.0, 0.0], 1.0);
    studio.shoot().assert_shows([0.0, 0.0], [0.4, 0.2, 0.1], 1);
}

#[test]
fn glass_tints_what_is_behind_and_only_rough_glass_blurs_it() {
    for (roughness, blurs) in [(0.0, false), (0.7, true)] {
        let mut studio = Studio::new();
        studio.set(|settings| settings.msaa = 4);
        studio.quad(unlit([0.6; 3]), [-2.0, 0.0, 0.0], 2.0);
        let glass = Material { transmission: 1.0, roughness, ..matt([1.0, 0.5, 0.25]) };
        studio.quad(glass, [0.0, 0.0, 1.0], 1.8);
        let shot = studio.shoot();
        shot.assert_shows([-1.2, 0.0], [0.6, 0.3, 0.15].map(|light| light * 0.96), 2);
        assert_eq!(shot.at(0.03, 0.0)[0] > 40, blurs);
    }
}

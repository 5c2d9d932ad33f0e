//! Blending, glass and water.

use crumple_content::{AlphaMode, Camera, Material, Water};
use nalgebra::{Matrix4, Point3, Vector3};

use crate::studio::*;

fn veil([red, green, blue]: [f32; 3]) -> Material {
    Material {
        base_color: [red, green, blue, 0.5],
        alpha_mode: AlphaMode::Blend,
        ..unlit([0.0; 3])
    }
}

fn still_water(transmittance: [f32; 3]) -> Material {
    let water = Water { deep_color: [0.0; 3], transmittance, ripple: 0.0, ..Water::default() };
    Material { water: Some(water), ..Material::default() }
}

/// Adds a level square, and looks straight down on the origin.
fn lay(studio: &mut Studio, material: Material, center: [f32; 3], half: f32) {
    let level = Matrix4::new_rotation(Vector3::x() * -std::f32::consts::FRAC_PI_2);
    studio.quad(material, center, half).world_from_local *= level;
    studio.camera = studio.camera.looking_at(Point3::new(0.0, 5.0, 0.001), Point3::origin());
}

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

#[test]
fn water_absorbs_on_the_way_down_and_back_with_things_blended_on_both_sides() {
    let mut studio = Studio::new();
    lay(&mut studio, unlit([0.7; 3]), [0.0, -1.0, 0.0], 2.0);
    lay(&mut studio, still_water([0.5, 0.8, 1.0]), [0.0; 3], 2.0);
    lay(&mut studio, veil([0.1; 3]), [-1.2, -0.5, 0.0], 0.4);
    lay(&mut studio, veil([0.1; 3]), [1.2, 0.5, 0.0], 0.4);
    let through = [0.25, 0.64, 1.0].map(|share| share * 0.98);
    let shot = studio.shoot();
    shot.assert_shows([0.0, 0.0], through.map(|share| share * 0.7), 2);
    shot.assert_shows([-1.2, 0.0], through.map(|share| share * 0.4), 2);
    shot.assert_shows([1.2, 0.0], through.map(|share| share * 0.35 + 0.05), 2);
}

#[test]
fn still_water_mirrors_what_stands_over_it() {
    let mut studio = Studio::new();
    lay(&mut studio, still_water([0.01; 3]), [0.0; 3], 30.0);
    studio.quad(unlit([1.0, 0.0, 0.0]), [1.0, 1.0, 0.0], 1.0);
    studio.camera = Camera::look_at(Point3::new(0.0, 0.5, 8.0), Point3::new(0.0, 0.5, 0.0));
    let shot = studio.shoot();
    assert!(shot.at(0.5, -0.6)[0] > 120 && shot.at(-0.5, -0.6)[0] == 0, "{:?}", shot.at(0.5, -0.6));
    studio.set(|settings| settings.water_reflection_steps = 0);
    assert_eq!(studio.shoot().at(0.5, -0.6)[0], 0);
}

#[test]
fn water_out_of_sight_costs_no_pass() {
    let mut studio = Studio::new();
    let copies_scene = |studio: &mut Studio| {
        studio.shoot();
        studio.renderer.stats().passes.iter().any(|pass| pass.name == "resolve")
    };
    lay(&mut studio, still_water([0.5; 3]), [10.0, 0.0, 0.0], 1.0);
    assert!(!copies_scene(&mut studio));
    lay(&mut studio, still_water([0.5; 3]), [0.0; 3], 1.0);
    assert!(copies_scene(&mut studio));
}

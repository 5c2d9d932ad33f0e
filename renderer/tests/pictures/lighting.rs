//! Materials, light, shadow and post-processing.

use std::f32::consts::PI;
use std::sync::Arc;

use crumple_content::{
    AlphaMode, Camera, Image, Material, Model, Panorama, Sky, TextureRef, TextureSlot,
};
use crumple_renderer::ShadowFilter;
use nalgebra::{Matrix4, Point3, Vector3};

use crate::studio::*;

fn textured(mut material: Material, slot: TextureSlot, image: Image) -> Model {
    material.textures[slot as usize] = Some(TextureRef::new(0));
    Model { images: vec![Arc::new(image)], ..model(sheet(1, |_, _| 0.0), material) }
}

/// With the index of air a surface reflects next to nothing, and so is Lambertian.
fn lambert(albedo: f32) -> Material {
    Material { ior: 1.0, ..matt([albedo; 3]) }
}

#[test]
fn tone_mapping_is_khronos_pbr_neutral() {
    let colors = [[0.02, 0.05, 0.3], [0.5, 0.4, 0.3], [1.0, 0.2, 0.1], [9.0, 4.0, 0.5]];
    let mut studio = Studio::new();
    for (x, emissive) in [-1.5, -0.5, 0.5, 1.5].into_iter().zip(colors) {
        studio.quad(Material { emissive, ..Material::default() }, [x, 0.0, 0.0], 0.4);
    }
    let shot = studio.shoot();
    for (x, color) in [-1.5, -0.5, 0.5, 1.5].into_iter().zip(colors) {
        shot.assert_shows([x, 0.0], color, 1);
    }
}

#[test]
fn sunlight_follows_the_cosine_law() {
    let mut studio = Studio::new();
    studio.quad(lambert(0.6), [0.0; 3], 1.0);
    for angle in [0.0_f32, 0.6, 1.1] {
        studio.sun = sun([angle.sin(), 0.0, angle.cos()], PI);
        studio.shoot().assert_shows([0.0, 0.0], [0.6 * angle.cos(); 3], 1);
    }
}

#[test]
fn white_surfaces_vanish_in_even_light_whatever_their_finish() {
    let mut studio = Studio::new();
    let finishes = [(0.0, 0.1, 0.0), (0.0, 1.0, 1.0), (1.0, 0.1, 1.0), (1.0, 1.0, 0.0)];
    for (x, (metallic, roughness, clearcoat)) in [-1.5, -0.5, 0.5, 1.5].into_iter().zip(finishes) {
        studio.quad(
            Material { metallic, roughness, clearcoat, ..Material::default() },
            [x, 0.0, 0.0],
            0.4,
        );
    }
    let image = Arc::new(Panorama { width: 64, height: 32, pixels: vec![[0.25; 3]; 64 * 32] });
    for sky in [flat_sky(0.5, 0.5), Sky::Panorama { image, intensity: 2.0, rotation: 0.0 }] {
        studio.sky = sky;
        let shot = studio.shoot();
        for x in [-1.5, -1.0, -0.5, 0.5, 1.5] {
            shot.assert_shows([x, 0.0], [0.5; 3], 1);
        }
    }
}

#[test]
fn a_panorama_lights_and_reflects_from_the_right_side() {
    // Bright where X is positive, which is the right half of the image.
    let pixels = (0..128 * 64).map(|i| [if i % 128 >= 64 { 0.6 } else { 0.0 }; 3]).collect();
    let image = Arc::new(Panorama { width: 128, height: 64, pixels });
    let mut studio = Studio::new();
    studio.sky = Sky::Panorama { image, intensity: 1.0, rotation: 0.0 };
    let mirror = Material { roughness: 0.0, ..Material::default() };
    let turn = PI / 6.0;
    for (y, material) in [(1.0, mirror), (-1.0, lambert(1.0))] {
        for side in [-1.0, 1.0] {
            let instance = studio.quad(material.clone(), [side, y, 0.0], 0.5);
            instance.world_from_local *= Matrix4::new_rotation(Vector3::y() * side * turn);
        }
    }
    let shot = studio.shoot();
    shot.assert_shows([1.0, 1.0], [0.6; 3], 1);
    shot.assert_shows([-1.0, 1.0], [0.0; 3], 1);
    // A surface gets (1 + cos) / 2 of a half-space's light.
    shot.assert_shows([1.0, -1.0], [0.3 * (1.0 + turn.sin()); 3], 2);
    shot.assert_shows([-1.0, -1.0], [0.3 * (1.0 - turn.sin()); 3], 2);
}

#[test]
fn a_clear_coat_adds_a_four_percent_reflection() {
    let mut studio = Studio::new();
    studio.sky = flat_sky(0.0, 5.0);
    studio.quad(Material { clearcoat: 1.0, ..lambert(0.0) }, [0.0; 3], 1.0);
    studio.shoot().assert_shows([0.0, 0.0], [0.04 * 5.0; 3], 12);
}

#[test]
fn a_normal_map_s_green_points_up_the_texture() {
    let mut studio = Studio::new();
    let leaning_up = image(1, 1, |_, _| [128, 204, 229, 255]);
    let assembly = studio.load(&textured(lambert(0.6), TextureSlot::Normal, leaning_up));
    studio.place(assembly, at([0.0; 3], 1.0));
    for (up, cosine) in [(0.6, 1.0), (-0.6, 0.28)] {
        studio.sun = sun([0.0, up, 0.8], PI);
        studio.shoot().assert_shows([0.0, 0.0], [0.6 * cosine; 3], 2);
    }
}

#[test]
fn a_fine_checker_averages_to_half_in_linear_light() {
    let mut studio = Studio::new();
    let checker = image(512, 512, |x, y| [[255; 4], [0, 0, 0, 255]][(x + y) as usize % 2]);
    let assembly = studio.load(&textured(unlit([1.0; 3]), TextureSlot::BaseColor, checker));
    studio.place(assembly, at([0.0; 3], 0.93));
    let shot = studio.shoot();
    (-6..6).for_each(|i| shot.assert_shows([i as f32 / 8.0, 0.3], [0.5; 3], 2));
}

#[test]
fn a_shadow_falls_where_the_sun_s_ray_does_with_every_filter() {
    let mut studio = Studio::new();
    studio.sun = sun([1.0, 0.0, 1.0], PI * 2.0_f32.sqrt());
    studio.quad(lambert(0.5), [0.0; 3], 2.0);
    studio.quad(lambert(0.5), [1.0, 0.0, 1.5], 0.5);
    for filter in [ShadowFilter::Hard, ShadowFilter::Medium, ShadowFilter::Soft] {
        studio.set(|settings| settings.shadow_filter = filter);
        let shot = studio.shoot();
        for (x, light) in [(-1.2, 0.5), (-0.8, 0.0), (-0.2, 0.0), (0.2, 0.5), (1.0, 0.5)] {
            shot.assert_shows([x, 0.0], [light; 3], 1);
        }
    }
    studio.set(|settings| settings.shadow_cascades = 0);
    studio.shoot().assert_shows([-0.5, 0.0], [0.5; 3], 1);
}

#[test]
fn a_mask_cuts_holes_in_a_surface_and_in_its_shadow() {
    let mut studio = Studio::new();
    studio.sun = sun([1.0, 0.0, 1.0], PI * 2.0_f32.sqrt());
    studio.quad(lambert(0.5), [0.0; 3], 2.0);
    let top_only = image(8, 8, |_, y| [255, 255, 255, if y < 4 { 255 } else { 0 }]);
    let material = Material { alpha_mode: AlphaMode::Mask(0.5), ..lambert(0.2) };
    let assembly = studio.load(&textured(material, TextureSlot::BaseColor, top_only));
    studio.place(assembly, at([1.0, 0.0, 2.0], 0.8));
    let shot = studio.shoot();
    for (point, light) in
        [([1.0, 0.4], 0.2), ([1.0, -0.4], 0.5), ([-1.0, 0.4], 0.0), ([-1.0, -0.4], 0.5)]
    {
        shot.assert_shows(point, [light; 3], 1);
    }
}

#[test]
fn occlusion_darkens_sky_light_beside_a_blocker_but_not_sunlight() {
    let mut studio = Studio::new();
    studio.set(|settings| (settings.occlusion_directions, settings.shadow_cascades) = (4, 0));
    studio.quad(lambert(1.0), [0.0; 3], 3.0);
    studio.quad(lambert(1.0), [2.0, 0.0, 0.5], 1.0);
    studio.sky = flat_sky(0.0, 0.5);
    let shot = studio.shoot();
    shot.assert_shows([-1.5, 0.0], [0.5; 3], 2);
    assert!(shot.at(0.85, 0.0)[0] < displayed([0.35; 3])[0], "{:?}", shot.at(0.85, 0.0));

    (studio.sky, studio.sun) = (flat_sky(0.0, 0.0), sun([0.0, 0.0, 1.0], PI / 2.0));
    studio.shoot().assert_shows([0.85, 0.0], [0.5; 3], 1);
}

#[test]
fn only_what_is_brighter_than_white_blooms() {
    for (brightness, glows) in [(1.0, false), (10.0, true)] {
        let mut studio = Studio::new();
        studio.set(|settings| settings.bloom = true);
        studio.quad(unlit([brightness; 3]), [0.0; 3], 0.5);
        assert_eq!(studio.shoot().at(0.6, 0.0)[0] > 0, glows);
    }
}

#[test]
fn the_generated_sky_is_blue_above_and_follows_the_sun() {
    let mut studio = Studio::new();
    studio.sky = Sky::Procedural { clouds: 0.0 };
    studio.camera = Camera::look_at(Point3::origin(), Point3::new(0.0, 1.0, -1.0));
    studio.sun = sun([0.0, 1.0, 1.0], 4.0);
    let [red, green, blue] = studio.shoot().at(0.0, 0.0);
    assert!(red < green && green < blue && blue > 150, "{red} {green} {blue}");
    studio.sun = sun([0.0, 1.0, -1.0], 4.0);
    assert!(studio.shoot().at(0.0, 0.0)[0] > 230);
}

//! Culling, levels of detail, winding, antialiasing and the store's memory.

use std::sync::Arc;

use crumple_content::{Camera, Material};
use nalgebra::{Matrix4, Point3, Vector3};

use crate::studio::*;

const GREY: [f32; 3] = [0.5; 3];
const BLACK: [f32; 3] = [0.0; 3];

#[test]
fn an_empty_frame_is_its_background() {
    let mut studio = Studio::new();
    studio.sky = flat_sky(0.3, 0.0);
    studio.shoot().assert_shows([0.0, 0.0], [0.3; 3], 1);
    assert_eq!(studio.renderer.stats().triangles, 0);
}

#[test]
fn mirroring_keeps_the_front_and_only_a_double_sided_back_shows() {
    let mut studio = Studio::new();
    let mirror = Matrix4::new_nonuniform_scaling(&Vector3::new(-1.0, 1.0, 1.0));
    let about_face = Matrix4::new_rotation(Vector3::y() * std::f32::consts::PI);
    studio.quad(unlit(GREY), [-1.2, 0.0, 0.0], 0.4).world_from_local *= mirror;
    studio.quad(unlit(GREY), [0.0; 3], 0.4).world_from_local *= about_face;
    let both_sides = Material { double_sided: true, ..unlit(GREY) };
    studio.quad(both_sides, [1.2, 0.0, 0.0], 0.4).world_from_local *= about_face;
    let shot = studio.shoot();
    for (x, color) in [(-1.2, GREY), (0.0, BLACK), (1.2, GREY)] {
        shot.assert_shows([x, 0.0], color, 1);
    }
}

#[test]
fn a_crowd_draws_exactly_the_instances_in_view() {
    let mut studio = Studio::new();
    studio.set(|settings| settings.lod_error_pixels = 0.0);
    let assembly = studio.load(&model(sheet(1, |_, _| 0.0), unlit(GREY)));
    // A 32x32 grid of which the middle 16x16 is in view.
    let place = |index: i32| (index - 16) as f32 / 4.0 + 0.125;
    for i in 0..32 * 32 {
        studio.place(assembly, at([place(i % 32), place(i / 32), 0.0], 0.07));
    }
    let shot = studio.shoot();
    assert_eq!(studio.renderer.stats().triangles, 16 * 16 * 2);
    (0..16 * 16).for_each(|i| shot.assert_shows([place(8 + i % 16), place(8 + i / 16)], GREY, 1));
}

#[test]
fn detail_falls_with_distance_unless_the_error_allowed_is_zero() {
    let mut studio = Studio::new();
    let hills = sheet(40, |x, y| 0.2 * (5.0 * x).sin() * (4.0 * y).cos());
    let assembly = studio.load(&model(hills, unlit(GREY)));
    studio.place(assembly, at([0.0; 3], 1.0));
    let triangles = |studio: &mut Studio, distance| {
        studio.camera = Camera::look_at(Point3::new(0.0, 0.0, distance), Point3::origin());
        studio.shoot();
        studio.renderer.stats().triangles
    };
    let [near, far] = [1.0, 12.0].map(|distance| triangles(&mut studio, distance));
    assert!(far > 0 && far * 4 < near, "{near} near, {far} far");
    studio.set(|settings| settings.lod_error_pixels = 0.0);
    assert_eq!(triangles(&mut studio, 12.0), 40 * 40 * 2);
}

#[test]
fn multisampling_shows_half_a_pixel_as_half_its_light() {
    let mut studio = Studio::new();
    studio.set(|settings| settings.msaa = 4);
    let half_pixel = 2.0 / SIZE as f32;
    studio.quad(unlit([0.6, 0.0, 0.0]), [half_pixel - 1.0, 0.0, 0.0], 1.0);
    studio.shoot().assert_shows([half_pixel, 0.0], [0.3, 0.0, 0.0], 1);
}

#[test]
fn a_lower_screen_percentage_still_fills_the_picture() {
    let mut studio = Studio::new();
    studio.set(|settings| settings.screen_percentage = 50.0);
    studio.quad(unlit(GREY), [1.0, 1.0, 0.0], 1.0);
    assert_eq!(studio.renderer.render_size([SIZE; 2]), [SIZE / 2; 2]);
    let shot = studio.shoot();
    shot.assert_shows([1.9, 1.9], GREY, 1);
    shot.assert_shows([-0.3, 1.9], BLACK, 1);
}

#[test]
fn models_come_and_go_without_disturbing_others_or_growing_memory() {
    let mut studio = Studio::new();
    studio.quad(unlit(GREY), [0.0; 3], 1.0);
    let before = studio.shoot();
    let large = model(sheet(60, |x, y| x * y), unlit([1.0; 3]));
    let visit = |studio: &mut Studio| {
        let id = studio.renderer.add_model(&large).unwrap();
        let assembly = studio.renderer.add_assembly(id, &large.assembly());
        studio.place(assembly, at([0.0, 0.0, 2.0], 1.0));
        assert!(studio.shoot() != before);
        studio.renderer.remove_model(id);
        assert!(studio.shoot() == before);
        studio.renderer.stats().gpu_bytes
    };
    let bytes: Vec<_> = (0..6).map(|_| visit(&mut studio)).collect();
    assert_eq!(bytes[2], bytes[5]);
}

#[test]
fn an_index_out_of_range_is_refused_before_the_gpu_sees_it() {
    let mut broken = model(sheet(1, |_, _| 0.0), unlit(GREY));
    Arc::make_mut(&mut broken.geometries[0]).indices[0] = 4;
    let error = Studio::new().renderer.add_model(&broken).unwrap_err();
    assert!(error.to_string().contains("out of range"), "{error}");
}

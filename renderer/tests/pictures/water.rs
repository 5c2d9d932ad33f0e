//! Water from above and from below.

use std::f32::consts::PI;
use std::sync::Arc;

use crumple_content::{Camera, Decal, Material, Ripple, Spacer, Water};
use nalgebra::{Isometry3, Point3, Vector3};

use crate::studio::*;

/// Flat and clean, so that only depth and reflection show.
pub fn still_water(change: impl FnOnce(&mut Water)) -> Material {
    let mut water = Water {
        waves_radius: 0.0,
        additional_details: false,
        detail0_intensity: 0.0,
        detail1_intensity: 0.0,
        shoreline_intensity: 0.0,
        reflection_occlusion: 0.0,
        shafts_intensity: 0.0,
        caustics: false,
        color: [0.0; 3],
        ..Water::default()
    };
    change(&mut water);
    Material { water: Some(Box::new(water)), ..Material::default() }
}

/// The share of the bottom that the default LUT lets through, seen straight down.
fn through(depth: f32) -> [f32; 3] {
    let shown = (1.0 - depth / Water::default().lut_depth).powi(3);
    [0.68_f32, 0.88, 0.88].map(|each_metre| each_metre.powf(2.0 * depth) * shown * 0.98)
}

fn over_a_floor(change: impl FnOnce(&mut Water)) -> Studio {
    let mut studio = Studio::new();
    studio.lay(unlit([0.7; 3]), [0.0, -1.0, 0.0], 2.0);
    studio.lay(still_water(change), [0.0; 3], 2.0);
    studio
}

#[test]
fn depth_tints_the_bottom_with_things_blended_on_both_sides() {
    let mut studio = over_a_floor(|_| {});
    studio.lay(veil([0.1; 3]), [-1.2, -0.5, 0.0], 0.4);
    studio.lay(veil([0.1; 3]), [1.2, 0.5, 0.0], 0.4);
    let (shot, through) = (studio.shoot(), through(1.0));
    shot.assert_shows([0.0, 0.0], through.map(|share| share * 0.7), 2);
    shot.assert_shows([-1.2, 0.0], through.map(|share| share * 0.4), 2);
    shot.assert_shows([1.2, 0.0], through.map(|share| share * 0.35 + 0.05), 2);
}

#[test]
fn water_can_stand_upright() {
    let mut studio = Studio::new();
    studio.quad(unlit([0.7; 3]), [0.0, 0.0, -1.0], 2.0);
    studio.quad(still_water(|_| {}), [0.0; 3], 2.0);
    studio.shoot().assert_shows([0.0, 0.0], through(1.0).map(|share| share * 0.7), 2);
}

#[test]
fn refraction_never_pulls_in_what_stands_in_front() {
    let mut studio =
        over_a_floor(|water| (water.detail0_intensity, water.refraction_scale) = (2.0, 3.0));
    studio.set(|settings| settings.water_reflection_steps = 0);
    studio.lay(unlit([1.0, 0.0, 0.0]), [0.0, 0.5, 0.0], 0.5);
    let shot = studio.shoot();
    let reddish = shot.0.chunks(4).filter(|pixel| pixel[0] > pixel[1].saturating_add(3)).count();
    assert_eq!(reddish, 16 * 16);
}

fn before_a_red_wall(change: impl FnOnce(&mut Water), wall: [f32; 3]) -> Studio {
    let mut studio = Studio::new();
    studio.lay(still_water(change), [0.0; 3], 30.0);
    studio.quad(unlit([1.0, 0.0, 0.0]), wall, 1.0);
    studio.camera = Camera::look_at(Point3::new(0.0, 0.5, 8.0), Point3::new(0.0, 0.5, 0.0));
    studio
}

#[test]
fn both_kinds_of_reflection_mirror_what_stands_over_the_water() {
    let mut traced = before_a_red_wall(|_| {}, [1.0, 1.0, 0.0]);
    let mut planar = before_a_red_wall(|water| water.planar_reflection = true, [1.0, 1.0, 0.0]);
    planar.set(|settings| settings.water_reflection_steps = 0);
    let shots = [traced.shoot(), planar.shoot()];
    for shot in &shots {
        assert!(shot.at(0.5, -0.6)[0] > 120 && shot.at(-0.5, -0.6)[0] == 0);
    }
    assert!(shots[0].at(0.5, -0.6)[0].abs_diff(shots[1].at(0.5, -0.6)[0]) <= 2);
    traced.set(|settings| settings.water_reflection_steps = 0);
    assert_eq!(traced.shoot().at(0.5, -0.6)[0], 0);
}

#[test]
fn a_planar_reflection_shows_what_is_off_screen_but_not_what_is_under_water() {
    let red = |wall| {
        let mut studio = before_a_red_wall(|water| water.planar_reflection = true, wall);
        studio.camera = Camera::look_at(Point3::new(0.0, 0.5, 8.0), Point3::new(0.0, -3.0, 0.0));
        studio.shoot().at(0.0, 0.0)[0]
    };
    assert!(red([0.0, 3.0, 0.0]) > 50);
    // This one is between the mirrored camera and the surface.
    assert_eq!(red([0.0, -1.05, 7.5]), 0);
}

#[test]
fn a_spacer_cuts_water_that_lets_it() {
    let hull = |is_round| Spacer {
        world_from_local: Isometry3::identity(),
        half_size: Vector3::repeat(1.0),
        is_round,
    };
    let (dry, wet) = ([0.7; 3], through(1.0).map(|share| share * 0.7));
    for (interacts, is_round, middle, corner) in
        [(true, false, dry, dry), (true, true, dry, wet), (false, false, wet, wet)]
    {
        let mut studio = over_a_floor(|water| water.field_spacer_interaction = interacts);
        studio.spacers.push(hull(is_round));
        let shot = studio.shoot();
        shot.assert_shows([0.0, 0.0], middle, 2);
        shot.assert_shows([0.85, 0.85], corner, 2);
        shot.assert_shows([1.2, 0.0], wet, 2);
    }
}

#[test]
fn a_decal_shows_where_its_mask_matches() {
    let mut studio = over_a_floor(|water| water.material_mask = 0b110);
    studio.sky = flat_sky(0.0, 0.5);
    let image = Arc::new(image(Decal::SIDE, Decal::SIDE, |_, y| {
        if y < Decal::SIDE / 2 { [255, 0, 0, 255] } else { [0; 4] }
    }));
    let bare = studio.shoot();
    studio.decals = [(-1.0, 0b010), (1.0, 0b001)]
        .map(|(x, mask)| Decal {
            image: image.clone(),
            world_from_local: Isometry3::translation(x, 0.0, 0.0),
            half_size: Vector3::repeat(0.5),
            mask,
        })
        .into();
    let shot = studio.shoot();
    shot.assert_shows([-1.0, 0.3], [0.5, 0.0, 0.0], 2);
    assert_eq!((shot.at(-1.0, -0.3), shot.at(1.0, 0.3)), (bare.at(-1.0, -0.3), bare.at(1.0, 0.3)));
}

#[test]
fn caustics_light_the_bottom_but_not_its_shadows() {
    let shots = [false, true].map(|caustics| {
        let mut studio = Studio::new();
        (studio.sun, studio.sky) = (sun([0.0, 1.0, 0.5], 2.0), flat_sky(0.0, 0.2));
        studio.lay(matt([0.7; 3]), [0.0, -1.0, 0.0], 3.0);
        studio.lay(still_water(|water| water.caustics = caustics), [0.0; 3], 3.0);
        // A roof behind the camera, whose shadow covers the left half.
        studio.lay(matt([0.7; 3]), [-10.0, 8.0, 4.0], 10.0);
        studio.shoot()
    });
    let differs = |x: f32| {
        (-15..15).any(|y| shots[0].at(x, y as f32 / 10.0) != shots[1].at(x, y as f32 / 10.0))
    };
    assert!(differs(1.0) && !differs(-1.0));
}

#[test]
fn a_ripple_spreads_and_then_is_gone() {
    let mut studio = over_a_floor(|_| {});
    studio.sun = sun([0.3, 1.0, 0.0], 3.0);
    studio.set(|settings| settings.shadow_cascades = 0);
    let calm = studio.shoot();
    studio.ripples.push(Ripple { center: Point3::origin(), radius: 0.2, born: 0.0, strength: 1.0 });
    let changed = [0.1, 0.9, Ripple::LIFETIME].map(|time| {
        studio.time = time.into();
        studio.shoot().changed(&calm, 0)
    });
    assert!(0 < changed[0] && changed[0] < changed[1] && changed[2] == 0, "{changed:?}");
}

#[test]
fn the_fog_has_the_colour_of_the_formula() {
    let (fog_color, sun_root, sky_root, depth) = ([0.1, 0.3, 0.4], 2.0, 0.5, 3.0);
    let mut studio = Studio::new();
    (studio.sun, studio.sky) = (sun([0.0, 0.8, 0.6], 2.0), flat_sky(0.9, 0.7));
    let water = still_water(|water| {
        (water.fog_color, water.fog_sun_lighting, water.fog_environment_lighting) =
            (fog_color, sun_root, sky_root);
        (water.fog_lighting_depth, water.lighting_offset, water.fog_transparency) =
            (10.0, 1.0, 6.0);
    });
    studio.lay(water, [0.0, depth, 0.0], 100.0);
    studio.camera = studio.camera.looking_at(Point3::new(0.0, 0.0, 5.0), Point3::origin());
    studio.quad(unlit([0.0; 3]), [1.0, 0.0, 3.0], 0.5);

    let daylight = 1.0 - (depth - 1.0) / 10.0;
    let light =
        (2.0 * 0.8 / PI * daylight).powf(1.0 / sun_root) + (0.7 * daylight).powf(1.0 / sky_root);
    let shot = studio.shoot();
    shot.assert_shows([-1.0, 0.0], fog_color.map(|it| it * light), 1);
    let hidden = 1.0 - (-3.0_f32 * 2.0 / 6.0).exp();
    shot.assert_shows([1.0, 0.0], fog_color.map(|it| it * light * hidden), 1);
}

#[test]
fn a_camera_half_under_has_a_straight_waterline() {
    let mut studio = Studio::new();
    studio.sky = flat_sky(0.6, 0.5);
    studio.lay(still_water(|water| water.fog_transparency = 1.0), [0.0, 0.5, 0.0], 100.0);
    studio.camera = studio.camera.looking_at(Point3::new(0.0, 0.0, 5.0), Point3::origin());
    let shot = studio.shoot();
    for x in [-1.9, 0.0, 1.9] {
        shot.assert_shows([x, 0.65], [0.6; 3], 1);
        shot.assert_shows([x, 0.35], Water::default().fog_color.map(|it| it * 0.5), 2);
    }
}

#[test]
fn water_out_of_sight_costs_no_pass() {
    let mut studio = Studio::new();
    studio.lay(still_water(|water| water.planar_reflection = true), [10.0, 0.0, 0.0], 1.0);
    assert!(!studio.runs("resolve") && !studio.runs("water"));
    studio.lay(still_water(|_| {}), [0.0; 3], 1.0);
    assert!(studio.runs("water") && !studio.runs("underwater"));
}

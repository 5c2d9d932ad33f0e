//! Depth of field and motion blur, and water's say in them.

use crumple_content::Water;
use nalgebra::Vector3;

use crate::studio::*;
use crate::water::still_water;

/// How many pixels of the middle row are neither dark nor as bright as the brightest.
fn edge_width(shot: &Shot) -> usize {
    let row = || (0..SIZE).map(|x| shot.at((x as f32 + 0.5) / 16.0 - 2.0, 0.0)[1]);
    let brightest = row().max().unwrap();
    row().filter(|&value| value > 8 && value < brightest - 8).count()
}

/// The left half of the picture is bright, 6 m from the camera.
fn half_lit() -> Studio {
    let mut studio = Studio::new();
    studio.quad(unlit([0.0; 3]), [0.0, 0.0, -1.01], 9.0);
    studio.quad(unlit([0.6; 3]), [-4.0, 0.0, -1.0], 4.0);
    studio
}

fn focused_at(studio: &mut Studio, distance: f32) -> usize {
    studio.set(|settings| (settings.focus_blur, settings.focus_distance) = (10.0, distance));
    edge_width(&studio.shoot())
}

#[test]
fn only_what_is_out_of_focus_is_blurred() {
    let mut studio = half_lit();
    assert!(!studio.runs("depth of field"));
    assert_eq!([6.0, 0.0].map(|distance| focused_at(&mut studio, distance)), [0, 0]);
    let [near, nearer] = [4.0, 1.0].map(|distance| focused_at(&mut studio, distance));
    assert!(2 <= near && near < nearer && nearer <= 11, "{near} {nearer}");
}

#[test]
fn water_decides_whether_the_lens_sees_it() {
    let width = |distance, change: fn(&mut Water)| {
        let mut studio = half_lit();
        let clear = still_water(|water| {
            water.lut_depth = 1000.0;
            change(water);
        });
        studio.quad(clear, [0.0, 0.0, 3.0], 9.0);
        focused_at(&mut studio, distance)
    };
    assert!(width(2.0, |_| {}) == 0 && width(6.0, |_| {}) > 0);
    assert_eq!(width(6.0, |water| water.deferred_buffers = false), 0);
    assert_eq!(width(6.0, |water| water.depth_of_field = false), 0);
}

/// The width of the edge, if the camera and the bright half have each just moved this far.
fn streak(studio: &mut Studio, camera: f32, bright_half: f32) -> usize {
    studio.set(|settings| settings.shutter = 1.0);
    let mut poses: Vec<_> = studio.instances.iter().map(|it| it.world_from_local).collect();
    poses[1].append_translation_mut(&(Vector3::x() * -bright_half));
    let mut earlier = studio.camera;
    earlier.world_from_view.translation.x -= camera;
    studio.earlier = Some((earlier, poses));
    edge_width(&studio.shoot())
}

#[test]
fn what_moves_across_the_picture_is_blurred() {
    let mut studio = half_lit();
    assert!(!studio.runs("motion blur"));
    assert_eq!(streak(&mut studio, 0.0, 0.0), 0);
    // A quarter of a metre is four pixels.
    assert!((3..=5).contains(&streak(&mut studio, 0.25, 0.0)));
    assert!((2..=5).contains(&streak(&mut studio, 0.0, 0.25)));

    for (takes_part, blurs) in [(true, true), (false, false)] {
        let mut studio = half_lit();
        studio.quad(still_water(|water| water.motion_blur = takes_part), [0.0; 3], 9.0);
        assert_eq!(streak(&mut studio, 0.25, 0.0) > 0, blurs);
    }
}

#[test]
fn what_the_camera_follows_stays_sharp() {
    let mut studio = half_lit();
    studio.instances[0].world_from_local.append_translation_mut(&(Vector3::z() * -3.0));
    let streaked = streak(&mut studio, 0.25, 0.0);
    assert!(streak(&mut studio, 0.25, 0.25) < streaked);
}

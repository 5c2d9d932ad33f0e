//! Debug lines and the user interface.

use crumple_renderer::{Line, OverlayMesh, OverlayVertex};
use nalgebra::Point3;

use crate::studio::*;

#[test]
fn a_line_shows_through_what_is_in_front_of_it() {
    let mut studio = Studio::new();
    studio.quad(unlit([0.5; 3]), [0.0, 0.0, 1.0], 2.0);
    let ends = [Point3::new(-1.0, 0.53, 0.0), Point3::new(1.0, 0.53, 0.0)];
    studio.lines.push(Line { ends, color: [10, 200, 30, 255] });
    assert_eq!(studio.shoot().at(0.0, 0.53), [10, 200, 30]);
}

#[test]
fn an_overlay_is_textured_clipped_and_blended_in_srgb() {
    let mut studio = Studio::new();
    studio.sky = flat_sky(0.3, 0.0);
    studio.renderer.set_overlay_texture(7, None, &image(4, 1, |_, _| [0; 4])).unwrap();
    let patch = image(2, 1, |_, _| [100, 0, 0, 128]);
    studio.renderer.set_overlay_texture(7, Some([2, 0]), &patch).unwrap();
    assert!(studio.renderer.set_overlay_texture(7, Some([3, 0]), &patch).is_err());
    let corner = |position| OverlayVertex { position, uv: [0.75, 0.5], color: [255; 4] };
    let vertices = [[0.0, 0.0], [200.0, 0.0], [0.0, 200.0]].map(corner).to_vec();
    let clip = [-5.0, -5.0, 32.0, 500.0];
    studio.overlay.meshes.push(OverlayMesh { texture: 7, clip, vertices, indices: vec![0, 1, 2] });
    let shot = studio.shoot();
    let ([red, green, _], [background, ..]) = (shot.at(-1.0, 0.0), shot.at(1.0, 0.0));
    assert!(green.abs_diff(background / 2) <= 1 && red.abs_diff(green + 100) <= 1, "{red} {green}");
}

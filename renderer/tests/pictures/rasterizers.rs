//! The compute rasterizer against the hardware's.

use crumple_content::{AlphaMode, Camera, Material, Model, TextureRef, TextureSlot};
use crumple_renderer::Rasterizer;
use nalgebra::{Matrix4, Point3, Vector3};

use crate::studio::*;
use crate::water::still_water;

fn chequered(mesh: crumple_content::MeshData, mut material: Material) -> Model {
    let texture =
        TextureRef { transform: [[9.0, 0.0, 0.0], [0.0, 9.0, 0.0]], ..TextureRef::new(0) };
    material.textures[TextureSlot::BaseColor as usize] = Some(texture);
    let texel = |x, y| if (x / 8 + y / 8) % 2 == 0 { [255; 4] } else { [90, 40, 0, 0] };
    Model { images: vec![image(16, 16, texel).into()], ..model(mesh, material) }
}

/// Ground that is clipped, triangles smaller than a pixel, a mirrored mesh, holes, glass, water
/// and the shadows of them all.
fn crowded() -> Studio {
    let mut studio = Studio::new();
    (studio.sun, studio.sky) = (sun([0.5, 0.8, 0.4], 3.0), flat_sky(0.3, 0.3));
    let level = Matrix4::new_rotation(Vector3::x() * -std::f32::consts::FRAC_PI_2);
    let ground = studio.load(&chequered(sheet(1, |_, _| 0.0), matt([0.6; 3])));
    studio.place(ground, at([0.0, -0.5, 0.0], 60.0) * level);
    let bumpy = studio.load(&chequered(
        sheet(48, |x, y| 0.2 * (7.0 * x).sin() * (5.0 * y).cos()),
        matt([0.2, 0.7, 0.3]),
    ));
    studio.place(bumpy, at([-1.2, 0.6, 0.0], 0.9));
    studio.place(
        bumpy,
        at([1.4, 0.9, -1.0], 0.9) * Matrix4::new_nonuniform_scaling(&Vector3::new(-1.0, 1.0, 1.0)),
    );
    let holed = Material { alpha_mode: AlphaMode::Mask(0.5), ..matt([0.8; 3]) };
    let holed = studio.load(&chequered(sheet(1, |_, _| 0.0), holed));
    studio.place(holed, at([0.3, 0.4, 0.8], 0.7));
    studio.quad(veil([0.1, 0.2, 0.9]), [0.0, 0.8, -0.3], 1.0);
    studio.lay(still_water(|water| water.detail0_intensity = 0.3), [0.0, -0.2, 1.0], 1.3);
    studio.camera = Camera::look_at(Point3::new(0.7, 1.6, 4.5), Point3::new(0.0, 0.2, 0.0));
    studio
}

#[test]
fn both_draw_the_same_picture() {
    let mut studio = crowded();
    for msaa in [1, 4] {
        let [hardware, compute] = [Rasterizer::Hardware, Rasterizer::Compute].map(|rasterizer| {
            studio.set(|settings| {
                (settings.rasterizer, settings.msaa, settings.lod_error_pixels) =
                    (rasterizer, msaa, 0.0)
            });
            assert_eq!(studio.runs("rasterize"), rasterizer == Rasterizer::Compute);
            studio.shoot()
        });
        let changed = compute.changed(&hardware, 6);
        assert!(changed < (SIZE * SIZE / 100) as usize, "{changed} pixels at {msaa} samples");
        assert!(compute == studio.shoot(), "a frame must be the same every time");
    }
}

#[test]
fn triangles_that_share_edges_leave_no_gaps() {
    let mut studio = Studio::new();
    studio.set(|settings| {
        (settings.rasterizer, settings.lod_error_pixels) = (Rasterizer::Compute, 0.0)
    });
    // Corners fall on the pixels' middles, where only the tie rule decides.
    let grid = studio.load(&model(sheet(40, |_, _| 0.0), unlit([0.5; 3])));
    studio.place(grid, at([1.0 / 32.0, 1.0 / 32.0, 0.0], 2.5));
    let shot = studio.shoot();
    assert!(shot.0.chunks(4).all(|pixel| pixel[..3] == displayed([0.5; 3])));
}

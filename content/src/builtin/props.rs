//! Things to break: a crate, a fence, a bench, a wall and a sheet of glass. Each stands on y = 0.

use std::sync::{Arc, LazyLock};

use super::finishes::plain;
use super::modelling::math::{mix, ramp};
use super::modelling::noise::{fractal, random, smooth};
use super::modelling::solids::block;
use super::modelling::texture::paint;
use super::modelling::{Kit, Shape, Vertex};
use crate::{Image, Material, Model, TextureSlot};

/// The names that [`prop`] knows.
pub const PROPS: [&str; 5] = ["crate", "fence", "bench", "wall", "window"];

/// One of [`PROPS`], in any case.
pub fn prop(name: &str) -> Option<Model> {
    let name = PROPS.into_iter().find(|it| it.eq_ignore_ascii_case(name))?;
    let wood = |color| (plain("wood", color, 0.75), Some(timber()));
    let ((material, image), shape) = match name {
        "crate" => (wood([0.86, 0.68, 0.46]), packing_crate()),
        "fence" => (wood([0.62, 0.66, 0.68]), fence()),
        "bench" => (wood([0.5, 0.22, 0.1]), bench()),
        "wall" => ((plain("stone", [0.62, 0.55, 0.45], 0.9), Some(broken_face())), wall()),
        _ => {
            let glass = Material { transmission: 1.0, ..plain("glass", [0.72, 0.9, 0.86], 0.02) };
            ((glass, None), block([2.2, 1.7, 0.025], 0.004).at(0.0, 0.85, 0.0))
        }
    };
    let mut kit = Kit::new(name);
    let material = kit.material(material, image.map(|image| (TextureSlot::BaseColor, image)));
    kit.part(name, None, [(material, shape)]);
    Some(kit.finish())
}

/// Grey and rough. Drawn out along U, it passes for torn fibres.
pub(crate) fn broken_face() -> Arc<Image> {
    static IMAGE: LazyLock<Arc<Image>> = LazyLock::new(|| {
        Arc::new(paint([128; 2], |place| [0.86 + 0.26 * fractal(place, 8, 4, 0.85, 40); 3]))
    });
    IMAGE.clone()
}

/// Sawn softwood, with its grain along U.
fn timber() -> Arc<Image> {
    static IMAGE: LazyLock<Arc<Image>> = LazyLock::new(|| {
        Arc::new(paint([256; 2], |place| {
            let rings = (14.0 * place[1]
                + 1.6 * smooth(place, [2, 4], 41)
                + 0.2 * smooth(place, [8, 16], 42))
            .rem_euclid(1.0);
            let late = ramp(0.45, 0.9, rings) * ramp(1.0, 0.9, rings);
            let shade =
                1.0 + 0.07 * smooth(place, [4, 128], 43) + 0.06 * fractal(place, 4, 2, 0.6, 44);
            mix([0.84, 0.77, 0.66], [0.64, 0.53, 0.4], late).map(|value| value * shade)
        }))
    });
    IMAGE.clone()
}

/// Makes boards and blocks that each have their own shade and their own place on the texture.
#[derive(Default)]
struct Yard(u32);

impl Yard {
    /// Its grain runs along X.
    fn board(&mut self, size: [f32; 3]) -> Shape {
        self.0 += 1;
        let [shade, u, v] = [0, 1, 2].map(|which| random(self.0, which, 45));
        let shape = block(size, 0.004).tiled(0.7).tinted([0.72 + 0.28 * shade; 3]);
        shape.map(|vertex| Vertex { uv: [0.4 * vertex.uv[0] + u, vertex.uv[1] + v], ..vertex })
    }

    fn upright(&mut self, [width, height, depth]: [f32; 3]) -> Shape {
        self.board([height, width, depth]).turned(0.0, 0.0, 90.0)
    }

    fn stone(&mut self, size: [f32; 3]) -> Shape {
        self.0 += 1;
        let [shade, warmth] = [0, 1].map(|which| random(self.0, which, 46));
        block(size, 0.014).tiled(0.5).tinted(
            [1.0, 0.97 - 0.08 * warmth, 0.95 - 0.18 * warmth].map(|it| it * (0.6 + 0.4 * shade)),
        )
    }
}

fn packing_crate() -> Shape {
    const SIDE: f32 = 0.8;
    let (mut yard, mut shape) = (Yard::default(), Shape::default());
    for turn in [0.0, 90.0, 180.0, 270.0] {
        let slat = |row: u8| {
            yard.board([SIDE - 0.03, 0.245, 0.02]).at(0.0, 0.145 + 0.255 * f32::from(row), 0.38)
        };
        let side = (0..3).map(slat).sum::<Shape>()
            + yard.upright([0.08, SIDE - 0.04, 0.08]).at(0.365, SIDE / 2.0, 0.365);
        let brace =
            yard.board([0.9, 0.09, 0.016]).turned(0.0, 0.0, 45.0).at(0.0, SIDE / 2.0, 0.397);
        shape += (side + brace).turned(0.0, turn, 0.0);
    }
    for (y, z) in [0.01, SIDE - 0.01].into_iter().flat_map(|y| [-0.268, 0.0, 0.268].map(|z| (y, z)))
    {
        shape += yard.board([SIDE, 0.02, 0.26]).at(0.0, y, z);
    }
    shape
}

/// A panel 2.4 m long, along X.
fn fence() -> Shape {
    let (mut yard, mut shape) = (Yard::default(), Shape::default());
    for picket in 0..12_u8 {
        let height = 1.05 + 0.04 * random(picket.into(), 0, 47);
        shape += yard.upright([0.14, height, 0.02]).at(
            0.2 * f32::from(picket) - 1.1,
            0.06 + height / 2.0,
            0.03,
        );
    }
    for (x, y) in [(-1.15, 0.32), (1.15, 0.88)] {
        shape += yard.board([2.38, 0.09, 0.04]).at(0.0, y, 0.0);
        shape += yard.upright([0.09, 1.2, 0.09]).at(x, 0.6, -0.06);
    }
    shape
}

/// It faces +Z.
fn bench() -> Shape {
    let (mut yard, mut shape) = (Yard::default(), Shape::default());
    for slat in [0.0, 1.0, 2.0] {
        shape += yard.board([1.7, 0.035, 0.135]).at(0.0, 0.45, 0.17 - 0.15 * slat);
        shape += yard.board([1.7, 0.1, 0.03]).turned(-8.0, 0.0, 0.0).at(
            0.0,
            0.6 + 0.125 * slat,
            -0.215 - 0.018 * slat,
        );
    }
    for x in [-0.72, 0.72] {
        shape += yard.upright([0.07, 0.64, 0.07]).at(x, 0.32, 0.2);
        shape += yard.upright([0.07, 0.9, 0.07]).turned(-8.0, 0.0, 0.0).at(x, 0.45, -0.245);
        shape += yard.board([0.46, 0.07, 0.05]).turned(0.0, 90.0, 0.0).at(x, 0.4, 0.0);
        shape += yard.board([0.56, 0.035, 0.09]).turned(0.0, 90.0, 0.0).at(x, 0.655, 0.0);
    }
    shape
}

/// Six courses in running bond, 3 m along X.
fn wall() -> Shape {
    let (mut yard, mut shape) = (Yard::default(), Shape::default());
    for course in 0..6_u8 {
        let widths: &[f32] =
            if course % 2 == 0 { &[0.5; 6] } else { &[0.25, 0.5, 0.5, 0.5, 0.5, 0.5, 0.25] };
        let mut x = -1.5;
        for width in widths {
            shape += yard.stone([*width - 0.002, 0.248, 0.25]).at(
                x + width / 2.0,
                0.124 + 0.25 * f32::from(course),
                0.0,
            );
            x += width;
        }
    }
    shape
}

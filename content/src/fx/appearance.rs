//! What an object looks like, for the splinters that it throws.

use nalgebra::{Point3, Vector3};

use crate::{Image, Model, TextureRef, TextureSlot};

/// How many of an object's triangles its splinters draw their spots from.
const SPOTS: usize = 64;
/// Words that mark an image as a base colour, where no material says so.
const COLOR_WORDS: [&str; 3] = ["basecolor", "albedo", "diffuse"];
const COLOR_SUFFIXES: [&str; 2] = ["_bc", "_d"];

/// A triangle of an object, as its texture sees it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spot {
    /// The texture coordinates of its corners.
    pub uvs: [[f32; 2]; 3],
    /// The length of its longest side on the object, in metres.
    pub size: f32,
}

/// An object's colour texture, and the parts of it that the object uses. A palette texture holds
/// many colours that the object does not have.
#[derive(Clone, Debug, PartialEq)]
pub struct Appearance {
    /// An index into the model's images.
    pub image: usize,
    /// The linear colour that the material multiplies the image by.
    pub factor: [f32; 3],
    /// The mean linear colour of the spots.
    pub average_color: [f32; 3],
    /// Triangles picked evenly by area.
    pub spots: Vec<Spot>,
}

/// A triangle of a model, with the area of all those up to and including it.
struct Facet {
    corners: [Point3<f32>; 3],
    uv_sets: [[[f32; 2]; 3]; 2],
    area_so_far: f32,
}

impl Appearance {
    /// The base colour texture of the material that covers the most of the model. Failing that,
    /// any texture of the model that holds colour, and first one that is named as a base colour.
    pub fn of(model: &Model) -> Option<Self> {
        let facets = facets_by_material(model);
        let area = |material: usize| facets[material].last().map_or(0.0, |last| last.area_so_far);
        let mut by_area: Vec<usize> = (0..facets.len()).filter(|&it| area(it) > 0.0).collect();
        by_area.sort_by(|&a, &b| area(b).total_cmp(&area(a)));

        let texture = |material: usize, slot: TextureSlot| {
            let texture = model.materials[material].texture(slot)?;
            (texture.image < model.images.len()).then_some((material, slot, texture))
        };
        let recorded = texture(*by_area.first()?, TextureSlot::BaseColor);
        let (material, slot, texture) = recorded.or_else(|| {
            let slots = TextureSlot::ALL.into_iter().filter(|slot| slot.is_srgb());
            let colors =
                slots.flat_map(|slot| by_area.iter().filter_map(move |&it| texture(it, slot)));
            colors.min_by_key(|(.., texture)| !is_named_as_color(model, texture.image))
        })?;

        let [red, green, blue, _] = model.materials[material].base_color;
        let factor = if slot == TextureSlot::BaseColor { [red, green, blue] } else { [1.0; 3] };
        let spots = spots(&facets[material], texture);
        let colors = spots.iter().map(|spot| color_at(&model.images[texture.image], spot));
        let mean = colors.sum::<Vector3<f32>>() / SPOTS as f32;
        let average_color = mean.component_mul(&Vector3::from(factor)).into();
        Some(Self { image: texture.image, factor, average_color, spots })
    }
}

fn is_named_as_color(model: &Model, image: usize) -> bool {
    let name = model.image_names.get(image).map(|it| it.to_lowercase()).unwrap_or_default();
    let stem = name.rsplit_once('.').map_or(name.as_str(), |(stem, _)| stem);
    COLOR_WORDS.iter().any(|word| stem.replace(['_', ' '], "").contains(word))
        || COLOR_SUFFIXES.iter().any(|suffix| stem.ends_with(suffix))
}

fn facets_by_material(model: &Model) -> Vec<Vec<Facet>> {
    let mut all: Vec<Vec<Facet>> = model.materials.iter().map(|_| Vec::new()).collect();
    for piece in model.assembly().pieces {
        let geometry = &model.geometries[piece.primitive.geometry];
        let facets = &mut all[piece.primitive.material];
        for triangle in geometry.triangles() {
            let position = |it: u32| geometry.positions[it as usize].into();
            let corners =
                triangle.map(|it| piece.assembly_from_geometry.transform_point(&position(it)));
            let vertices = triangle.map(|it| geometry.attributes[it as usize]);
            let area = (corners[1] - corners[0]).cross(&(corners[2] - corners[0])).norm() / 2.0;
            facets.push(Facet {
                corners,
                uv_sets: [vertices.map(|it| it.uv0), vertices.map(|it| it.uv1.map(f32::from))],
                area_so_far: area + facets.last().map_or(0.0, |last| last.area_so_far),
            });
        }
    }
    all
}

fn spots(facets: &[Facet], texture: &TextureRef) -> Vec<Spot> {
    let area = facets[facets.len() - 1].area_so_far;
    let spot = |index: usize| {
        let wanted = area * (index as f32 + 0.5) / SPOTS as f32;
        let at = facets.partition_point(|facet| facet.area_so_far < wanted);
        let Facet { corners: [a, b, c], uv_sets, .. } = &facets[at.min(facets.len() - 1)];
        Spot {
            uvs: uv_sets[usize::from(texture.uv_set > 0)].map(|uv| texture.transformed(uv)),
            size: (a - b).norm().max((b - c).norm()).max((c - a).norm()),
        }
    };
    (0..SPOTS).map(spot).collect()
}

/// The mean linear colour of four places inside a spot.
fn color_at(image: &Image, spot: &Spot) -> Vector3<f32> {
    let texel = |weights| image.color_within(&spot.uvs, weights);
    let places = [[1.0 / 3.0; 3], [0.7, 0.15, 0.15], [0.15, 0.7, 0.15], [0.15, 0.15, 0.7]];
    places.into_iter().map(texel).sum::<Vector3<f32>>() / 4.0
}

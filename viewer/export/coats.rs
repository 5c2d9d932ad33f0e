//! Copies of a material under more and more dirt, and the triangles that get each.

use std::sync::Arc;

use crumple_content::{AlphaMode, Image, Material, MeshData, TextureSlot};
use nalgebra::Vector3;

use super::film::Film;

/// The steps from clean to caked.
const CAKED: usize = 4;
const DIRT_ROUGHNESS: f32 = 0.85;
/// A texture whose colours differ by less than this over a triangle has no detail to lose.
const PLAIN: f32 = 0.03;
/// The points of a triangle at which its texture is read. The first three are near its corners.
const PROBES: [[f32; 3]; 7] = [
    [0.9, 0.05, 0.05],
    [0.05, 0.9, 0.05],
    [0.05, 0.05, 0.9],
    [0.1, 0.45, 0.45],
    [0.45, 0.1, 0.45],
    [0.45, 0.45, 0.1],
    [1.0 / 3.0; 3],
];

/// One copy of a material.
#[derive(Clone, Copy, PartialEq)]
pub struct Coat {
    thickness: usize,
    /// Whether the colour texture has moved into the vertices, where dirt can lighten it.
    is_baked: bool,
}

impl Coat {
    pub const COUNT: usize = 2 * (CAKED + 1);

    pub fn all() -> impl Iterator<Item = Self> {
        (0..Self::COUNT).map(|index| Self { thickness: index / 2, is_baked: index % 2 == 1 })
    }

    pub fn over(self, material: &Material) -> Material {
        let bare = 1.0 - self.thickness as f32 / CAKED as f32;
        let mut coated = Material {
            base_color: [1.0, 1.0, 1.0, material.base_color[3]],
            metallic: material.metallic * bare,
            roughness: material.roughness * bare + DIRT_ROUGHNESS * (1.0 - bare),
            clearcoat: material.clearcoat * bare * bare,
            transmission: material.transmission * bare,
            emissive: material.emissive.map(|channel| channel * bare),
            ..material.clone()
        };
        if self.thickness > 0 {
            let kind = if self.is_baked { "baked dirt" } else { "dirt" };
            coated.name = format!("{} {kind} {}", material.name, self.thickness);
        }
        if self.is_baked {
            coated.textures[TextureSlot::BaseColor as usize] = None;
        }
        if self.thickness == CAKED {
            coated.textures[TextureSlot::MetallicRoughness as usize] = None;
        }
        coated
    }
}

/// The part of a mesh that has each of [`Coat::all`], with its final vertex colours.
pub fn split(
    mesh: &MeshData,
    films: &[Film],
    material: &Material,
    images: &[Arc<Image>],
) -> Vec<MeshData> {
    let triangles = mesh.indices.as_chunks::<3>().0;
    let mut texels = vec![Vector3::repeat(1.0); films.len()];
    let coat_of = |triangle: &[u32; 3]| {
        let corners = triangle.map(|vertex| vertex as usize);
        let bare = corners.iter().map(|&vertex| films[vertex].bare).sum::<f32>() / 3.0;
        let thickness = ((1.0 - bare) * CAKED as f32).round() as usize;
        let probes = (thickness > 0).then(|| probe(mesh, corners, material, images)).flatten();
        let is_plain = |it: &[Vector3<f32>; 7]| it.iter().all(|one| (one - it[0]).amax() < PLAIN);
        let baked = probes.filter(|probes| thickness + 1 >= CAKED || is_plain(probes));
        corners.iter().zip(baked.iter().flatten()).for_each(|(&at, texel)| texels[at] = *texel);
        Coat { thickness, is_baked: baked.is_some() }
    };
    let coats: Vec<Coat> = triangles.iter().map(coat_of).collect();

    let painted = [false, true].map(|is_baked| {
        let mut mesh = mesh.clone();
        for ((color, film), texel) in mesh.colors.iter_mut().zip(films).zip(&texels) {
            let paint = Vector3::from_fn(|at, _| color[at] * material.base_color[at]);
            let paint = if is_baked { paint.component_mul(texel) } else { paint };
            color[..3].copy_from_slice(film.over(paint).as_slice());
        }
        mesh
    });
    let part = |coat: Coat| {
        let own = triangles.iter().zip(&coats).filter(|(_, it)| **it == coat);
        painted[usize::from(coat.is_baked)].with_only(own.flat_map(|(corners, _)| *corners))
    };
    Coat::all().map(part).collect()
}

/// The colour texture at the [`PROBES`], unless there is none or its alpha is needed.
fn probe(
    mesh: &MeshData,
    corners: [usize; 3],
    material: &Material,
    images: &[Arc<Image>],
) -> Option<[Vector3<f32>; 7]> {
    let is_opaque = material.alpha_mode == AlphaMode::Opaque;
    let texture = material.texture(TextureSlot::BaseColor).filter(|_| is_opaque)?;
    let set = if texture.uv_set > 0 { &mesh.uv1 } else { &mesh.uv0 };
    let (image, uvs) = (images.get(texture.image)?, corners.map(|it| texture.transformed(set[it])));
    Some(PROBES.map(|weights| image.color_within(&uvs, weights)))
}

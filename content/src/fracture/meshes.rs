//! The meshes of a prop's pieces, which are what the cache keeps of a fracture.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use bytemuck::cast_slice;
use rayon::prelude::*;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::soup::{self, Triangle};
use super::{Pattern, split};
use crate::Geometry;
use crate::geometry::GeometryCache;

/// Changes with the code that cuts, so that nobody has to remember a version number.
static CUTTER_HASH: LazyLock<u64> = LazyLock::new(|| {
    let sources = [
        include_str!("cut.rs"),
        include_str!("meshes.rs"),
        include_str!("soup.rs"),
        include_str!("split.rs"),
        include_str!("walls.rs"),
    ];
    xxh3_64(sources.concat().as_bytes())
});

/// A geometry for each material of each piece, tagged with the piece and the material, in order.
pub(super) fn of_pieces(
    triangles: Vec<Triangle>,
    inner_material: usize,
    pattern: &Pattern,
    cache: &GeometryCache,
) -> Vec<([u32; 2], Geometry)> {
    cache.set(key(&triangles, inner_material, pattern), || {
        let chunks = split::pieces(triangles, inner_material, pattern);
        let of_piece = |(piece, chunk): (usize, &split::Chunk)| {
            let materials: BTreeSet<usize> = chunk.triangles.iter().map(|it| it.material).collect();
            let of_material = |material: usize| {
                let mesh =
                    soup::to_mesh(chunk.triangles.iter().filter(|it| it.material == material));
                ([piece as u32, material as u32], Geometry::build_one_level(mesh))
            };
            materials.into_iter().map(of_material).collect::<Vec<_>>()
        };
        chunks.par_iter().enumerate().flat_map_iter(of_piece).collect()
    })
}

fn key(triangles: &[Triangle], inner_material: usize, pattern: &Pattern) -> u128 {
    let mut hasher = Xxh3::with_seed(*CUTTER_HASH);
    hasher.update(format!("{inner_material} {pattern:?}").as_bytes());
    for Triangle { corners, material } in triangles {
        hasher.update(&material.to_le_bytes());
        for it in corners {
            let numbers =
                [it.position.to_homogeneous(), it.normal.push(0.0), it.tangent, it.uvs, it.color];
            hasher.update(cast_slice(&numbers.map(<[f32; 4]>::from)));
        }
    }
    hasher.digest128()
}

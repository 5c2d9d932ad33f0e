//! Any mesh breaks into closed pieces, and tells its splinters what it looks like.

use std::path::PathBuf;
use std::sync::Arc;

use crumple_content::fracture::{Fractured, Fragment, Pattern, Profile};
use crumple_content::fx::{Appearance, Assets};
use crumple_content::{
    Aabb, Geometry, Image, Material, MeshData, Model, Node, Primitive, TextureRef, TextureSlot,
    load_model,
};
use nalgebra::Vector3;

use crate::support::assert_between;

const BOX: [[u32; 4]; 6] =
    [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];

/// Some quads among the corners of a box, which all show the left quarter of a texture.
fn model(size: [f32; 3], quads: &[[u32; 4]]) -> Model {
    let corner = |index: usize| [0, 1, 2].map(|axis| (index >> axis & 1) as f32 * size[axis]);
    let mesh = MeshData {
        positions: (0..8).map(corner).collect(),
        uv0: (0..8_u8).map(|index| [0.05 + 0.02 * f32::from(index), 0.5]).collect(),
        indices: quads.iter().flat_map(|&[a, b, c, d]| [a, b, c, a, c, d]).collect(),
        ..MeshData::default()
    };
    Model {
        nodes: vec![Node::new("box", None, vec![Primitive { geometry: 0, material: 0 }])],
        geometries: vec![Arc::new(Geometry::build(mesh))],
        materials: vec![Material::default()],
        ..Model::default()
    }
}

fn fractured(model: &Model, pattern: Pattern) -> Fractured {
    Fractured::new(model, &pattern, None).unwrap()
}

/// The share of a piece's area that nothing balances. It is 0 if there is no hole.
fn openness(prop: &Fractured, fragment: &Fragment) -> f32 {
    let geometries =
        fragment.assembly.pieces.iter().map(|it| &prop.model.geometries[it.primitive.geometry]);
    let faces = geometries.flat_map(|it| {
        it.triangles().iter().map(|face| face.map(|at| Vector3::from(it.positions[at as usize])))
    });
    let areas: Vec<_> = faces.map(|[a, b, c]| (b - a).cross(&(c - a))).collect();
    areas.iter().sum::<Vector3<f32>>().norm() / areas.iter().map(|it| it.norm()).sum::<f32>()
}

#[track_caller]
fn assert_closed(prop: &Fractured, least_pieces: usize, tolerance: f32) {
    assert!(prop.fragments.len() >= least_pieces, "{} pieces", prop.fragments.len());
    prop.fragments.iter().for_each(|it| assert_between(openness(prop, it), 0.0, tolerance));
}

#[test]
fn a_solid_keeps_its_volume_in_closed_pieces_that_follow_the_seed() {
    let block = model([1.0, 0.8, 0.5], &BOX);
    let hulls = |seed| {
        let prop = fractured(&block, Pattern { seed, ..Pattern::default() });
        assert_closed(&prop, 20, 1e-3);
        assert_between(prop.whole.volume, 0.399, 0.401);
        assert!(
            prop.fragments.iter().all(|it| it
                .assembly
                .pieces
                .iter()
                .any(|piece| piece.primitive.material == 1))
        );
        prop.fragments.into_iter().map(|it| it.hull).collect::<Vec<_>>()
    };
    (2..12).for_each(|seed| assert_ne!(hulls(seed), hulls(1)));
    assert_eq!(hulls(1), hulls(1));
}

#[test]
fn wood_splits_along_its_length() {
    let slenderness = |grain| {
        let prop =
            fractured(&model([0.6, 0.05, 1.0], &BOX), Pattern { grain, ..Pattern::default() });
        let size = |it: &Fragment| Aabb::from_points(it.hull.iter().copied()).size();
        let sizes: Vector3<f32> = prop.fragments.iter().map(size).sum();
        sizes.z / sizes.x
    };
    assert!(
        slenderness(6.0) > 3.0 && slenderness(1.0) < 1.5,
        "{} {}",
        slenderness(6.0),
        slenderness(1.0)
    );
}

#[test]
fn open_flat_doubled_finned_and_hollow_meshes_get_walls() {
    let (finned, doubled) = ([&BOX[..], &[[0, 1, 7, 6]]].concat(), [BOX, BOX].concat());
    for quads in [&BOX[..5], &BOX[..1], &finned, &doubled] {
        assert_closed(&fractured(&model([1.0; 3], quads), Pattern::default()), 20, 0.02);
    }
    let hollow =
        fractured(&model([1.0; 3], &BOX), Pattern { hollow_above: 0.3, ..Pattern::default() });
    assert_closed(&hollow, 20, 0.02);
    assert_between(hollow.whole.volume, 0.05, 0.15);
    assert!(Fractured::new(&model([1.0; 3], &[]), &Pattern::default(), None).is_err());
    assert!(Fractured::new(&model([1e4; 3], &BOX), &Pattern::default(), None).is_err());
}

#[test]
#[ignore = "needs CRUMPLE_SHARED"]
fn the_shared_props_break_well_and_the_same_from_the_cache() {
    let (folder, cache) =
        (PathBuf::from(std::env::var_os("CRUMPLE_SHARED").unwrap()), tempfile::tempdir().unwrap());
    let pattern = Profile::open("wood", &Assets::default()).unwrap().fracture;
    for name in ["crate", "wine_barrel", "wooden_table"] {
        let model = load_model(&folder.join(format!("models/props/{name}.glb")), None).unwrap();
        let [first, second] =
            [(); 2].map(|()| Fractured::new(&model, &pattern, Some(cache.path())).unwrap());
        assert_closed(&first, 28, 0.15);
        assert!(first.appearance.is_some() && first.model.geometries == second.model.geometries);
        assert_between(first.bounds.min.y, -1e-5, 1e-5);
    }
    assert_eq!(cache.path().join("geometry").read_dir().unwrap().count(), 3);
}

#[test]
fn the_texture_is_the_base_colour_or_else_one_named_as_colour_or_else_none() {
    let palette =
        Arc::new(Image { width: 2, height: 1, pixels: vec![255, 0, 0, 255, 0, 0, 255, 255] });
    let mut prop = model([1.0; 3], &BOX);
    (prop.images, prop.image_names) =
        (vec![palette; 4], ["bumps", "glow", "Oak_BC.png", "plain"].map(String::from).into());
    let trim = Primitive { geometry: 0, material: 1 };
    prop.nodes.push(Node { scale: Vector3::repeat(0.1), ..Node::new("trim", None, vec![trim]) });
    prop.materials.push(Material::default());

    let steps = [
        (0, TextureSlot::Normal, None),
        (0, TextureSlot::Emissive, Some(1)),
        (1, TextureSlot::Emissive, Some(2)),
        (0, TextureSlot::BaseColor, Some(3)),
    ];
    for (image, (material, slot, expected)) in steps.into_iter().enumerate() {
        prop.materials[material].textures[slot as usize] = Some(TextureRef::new(image));
        assert_eq!(Appearance::of(&prop).map(|it| it.image), expected);
    }
    let appearance = Appearance::of(&prop).unwrap();
    assert_eq!(appearance.average_color, [1.0, 0.0, 0.0], "the palette's blue is not the prop's");
    assert!(appearance.spots.iter().flat_map(|spot| spot.uvs).all(|[u, _]| u < 0.25));
}

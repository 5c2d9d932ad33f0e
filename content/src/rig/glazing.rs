//! Cuts a rig's glass into a piece for each pane, so that panes are sorted and broken one by one.

use std::collections::BTreeMap;
use std::sync::Arc;

use nalgebra::Point3;

use super::survey::centroid;
use super::{Rig, Role};
use crate::geometry::GeometryCache;
use crate::{Aabb, MeshData, Piece, Primitive};

/// A pane's region is written to the millimetre, and by hand less exactly.
const MARGIN: f32 = 0.01;

/// Some of a pane's glass.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sheet {
    /// An index into the rig's panes.
    pub pane: usize,
    /// An index into the rig's groups.
    pub group: usize,
    /// What is drawn.
    pub piece: Piece,
}

/// Fills in the rig's `sheets`.
pub(super) fn separate(rig: &mut Rig, cache: &GeometryCache) {
    let regions: Vec<Aabb> =
        rig.panes.iter().map(|it| Aabb::from(it.region).grown(MARGIN)).collect();
    let materials: Vec<_> = regions.iter().map(|region| glass_in(rig, region)).collect();
    for group in
        (0..rig.groups.len()).filter(|&it| is_panel(rig.groups[it].role)).collect::<Vec<_>>()
    {
        for piece in std::mem::take(&mut rig.groups[group].assembly.pieces) {
            let is_of_piece = |pane: &usize| materials[*pane] == Some(piece.primitive.material);
            let panes: Vec<usize> = (0..regions.len()).filter(is_of_piece).collect();
            for (pane, piece) in split(rig, piece, &panes, &regions, cache) {
                rig.sheets.extend(pane.map(|pane| Sheet { pane, group, piece }));
                rig.groups[group].assembly.pieces.push(piece);
            }
        }
    }
}

fn is_panel(role: Role) -> bool {
    matches!(role, Role::Shell | Role::Part(_))
}

fn holds(region: &Aabb, point: Point3<f32>) -> bool {
    region.min <= point && point <= region.max
}

/// The material with the most area in a region, among those most like glass.
fn glass_in(rig: &Rig, region: &Aabb) -> Option<usize> {
    let panels = rig.groups.iter().filter(|group| is_panel(group.role));
    let pieces: Vec<Piece> = panels.flat_map(|group| group.assembly.pieces.clone()).collect();
    let likeness = |piece: &Piece| {
        let material = &rig.model.materials[piece.primitive.material];
        let name = material.name.to_lowercase();
        let is_named = ["glass", "wind"].iter().any(|word| name.contains(word));
        2 * u8::from(material.is_see_through()) + u8::from(is_named)
    };
    (0..=3).rev().find_map(|wanted| {
        let mut areas: BTreeMap<usize, f32> = BTreeMap::new();
        for &piece in pieces.iter().filter(|piece| likeness(piece) == wanted) {
            for [a, b, c] in rig.model.triangles_of(piece).filter(|it| holds(region, centroid(it)))
            {
                *areas.entry(piece.primitive.material).or_default() +=
                    (b - a).cross(&(c - a)).norm();
            }
        }
        areas.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).map(|(material, _)| material)
    })
}

/// A piece for each of `panes` that has triangles in `piece`, and one for the rest.
fn split(
    rig: &mut Rig,
    piece: Piece,
    panes: &[usize],
    regions: &[Aabb],
    cache: &GeometryCache,
) -> Vec<(Option<usize>, Piece)> {
    if panes.is_empty() {
        return vec![(None, piece)];
    }
    let whole = Arc::clone(&rig.model.geometries[piece.primitive.geometry]);
    let mut indices: BTreeMap<Option<usize>, Vec<u32>> = BTreeMap::new();
    for (corners, triangle) in rig.model.triangles_of(piece).zip(whole.triangles()) {
        // A windscreen's box reaches round the corners of the side windows, whose own are tighter.
        let around =
            panes.iter().filter(|&&pane| corners.iter().all(|&it| holds(&regions[pane], it)));
        let volume = |pane: usize| regions[pane].size().product();
        let pane = around.copied().min_by(|&a, &b| volume(a).total_cmp(&volume(b)));
        indices.entry(pane).or_default().extend(triangle);
    }
    if indices.len() == 1 {
        return indices.into_keys().map(|pane| (pane, piece)).collect();
    }
    let mesh = whole.to_mesh_data();
    let cut = |(pane, indices)| {
        rig.model.geometries.push(Arc::new(cache.build(MeshData { indices, ..mesh.clone() })));
        let primitive = Primitive { geometry: rig.model.geometries.len() - 1, ..piece.primitive };
        (pane, Piece { primitive, ..piece })
    };
    indices.into_iter().map(cut).collect()
}

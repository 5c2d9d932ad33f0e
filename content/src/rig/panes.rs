//! Finds the windows.

use super::spec::{GlassKind, Pane};
use super::survey::{Survey, encloses};
use crate::Aabb;

const GLASS: &str = "glass window windshield windscreen";
const NOT_GLASS: &str = "trim frame gasket seal wiper";
const LAMPS: &str = "light lamp headlight headlamp taillight taillamp signal indicator";

pub fn find(survey: &Survey) -> Vec<Pane> {
    let body = survey.bounds();
    let is_glass: Vec<bool> = (0..survey.sources.len()).map(|it| is_glass(survey, it)).collect();
    // Lenses and dials are glass too, but small or low.
    let sheets = survey.islands.iter().filter(|island| {
        is_glass[island.source] && island.bounds.max.y > 0.65 * body.max.y && island.area() > 0.03
    });
    let mut sheets: Vec<Aabb> = sheets.map(|island| island.bounds).collect();
    sheets.sort_by(|a, b| b.radius().total_cmp(&a.radius()));

    let mut panes: Vec<Aabb> = Vec::new();
    for sheet in sheets {
        let is_other_face = |pane: &Aabb| encloses(&sheet.grown(0.05), pane);
        // A mirror modifier leaves a windscreen in two halves that meet in the middle.
        let (mut mirrored, is_half) =
            (sheet.grown(0.02), sheet.min.x.abs().min(sheet.max.x.abs()) < 0.01);
        (mirrored.min.x, mirrored.max.x) = (-mirrored.max.x, -mirrored.min.x);
        if let Some(pane) = panes.iter_mut().find(|pane| is_half && encloses(&mirrored, pane)) {
            *pane = pane.union(sheet);
        } else if !panes.iter().any(is_other_face) {
            panes.push(sheet);
        }
    }
    panes.sort_by(|a, b| b.center().z.total_cmp(&a.center().z));
    let cabin = panes.iter().copied().fold(Aabb::EMPTY, Aabb::union);
    let is_lengthwise = |pane: &Aabb| pane.size().z > pane.size().x;
    let names = panes.iter().map(|pane| match pane.center() {
        center if is_lengthwise(pane) && center.x > 0.15 * body.size().x => "window_left",
        center if is_lengthwise(pane) && center.x < -0.15 * body.size().x => "window_right",
        center if center.z >= cabin.center().z => "windshield",
        _ => "window_rear",
    });
    let names = super::numbered(names.map(str::to_owned).collect());
    let pane = |(name, bounds): (String, Aabb)| Pane {
        kind: if name.starts_with("windshield") {
            GlassKind::Laminated
        } else {
            GlassKind::Tempered
        },
        name,
        region: bounds.into(),
        shard_effect: None,
        shard_meshes: Vec::new(),
    };
    names.into_iter().zip(panes).map(pane).collect()
}

fn is_glass(survey: &Survey, source: usize) -> bool {
    let material = &survey.model.materials[survey.sources[source].piece.primitive.material];
    let words = survey.words(source);
    let by_name = words.any(GLASS) && !words.any(NOT_GLASS);
    (material.is_see_through() || by_name) && !words.any(LAMPS)
}

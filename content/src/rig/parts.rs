//! Finds doors, hood, boot lid and bumpers, and their hinges.

use std::collections::BTreeMap;

use nalgebra::Vector3;

use super::spec::{Part, Wheel, rounded};
use super::survey::{Island, Survey, Words, bounds_of, encloses, extent};
use crate::Aabb;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Door,
    Hood,
    Boot,
    Bumper,
}

const HINTS: [(Kind, &str); 4] = [
    (Kind::Bumper, "bumper"),
    (Kind::Boot, "boot bootlid trunk tailgate hatch liftgate"),
    (Kind::Hood, "hood bonnet bonet"),
    (Kind::Door, "door"),
];

struct Candidate<'a> {
    kind: Kind,
    islands: Vec<&'a Island>,
    bounds: Aabb,
    nodes: Vec<String>,
    region: Option<Aabb>,
}

pub fn find(survey: &Survey, wheels: &[Wheel]) -> Vec<Part> {
    if wheels.is_empty() {
        return Vec::new();
    }
    let body = survey.bounds();
    let mut found = by_name(survey, &body);
    if found.is_empty() {
        found = by_shape(survey, &body, wheels);
    }
    found.sort_by(|a, b| b.bounds.center().z.total_cmp(&a.bounds.center().z));
    let mut parts: Vec<Part> = found.into_iter().map(hinged).collect();
    let names = super::numbered(parts.iter().map(|part| part.name.clone()).collect());
    parts.iter_mut().zip(names).for_each(|(part, name)| part.name = name);
    parts
}

/// Whether a part of this kind could have these bounds. Names on merged meshes mislead.
fn is_plausible(kind: Kind, part: &Aabb, body: &Aabb) -> bool {
    let size = part.size().component_div(&body.size());
    let at = part.center().coords.component_div(&body.size());
    let spans_the_middle = at.x.abs() < 0.1 && size.x > 0.3;
    match kind {
        Kind::Door => {
            at.x.abs() > 0.2 && size.x < 0.4 && (0.1..0.5).contains(&size.z) && size.y > 0.2
        }
        Kind::Hood => spans_the_middle && at.z > 0.15 && (0.08..0.5).contains(&size.z),
        Kind::Boot => spans_the_middle && at.z < -0.2 && size.z < 0.4,
        Kind::Bumper => spans_the_middle && at.z.abs() > 0.3 && size.z < 0.3,
    }
}

fn by_name<'a>(survey: &'a Survey, body: &Aabb) -> Vec<Candidate<'a>> {
    let nodes = &survey.model.nodes;
    let kinds: Vec<Option<Kind>> = (nodes.iter().map(|node| Words::new(&node.name)))
        .map(|words| {
            let hinted = HINTS.iter().find(|(_, hints)| words.any(hints));
            hinted.filter(|_| !words.any("interior")).map(|&(kind, _)| kind)
        })
        .collect();
    let mut named: BTreeMap<&str, (Kind, Vec<&Island>)> = BTreeMap::new();
    for island in &survey.islands {
        for &node in &survey.sources[island.source].lineage {
            let Some(kind) = kinds[node] else { continue };
            named.entry(&nodes[node].name).or_insert((kind, Vec::new())).1.push(island);
        }
    }
    let candidates = named.into_iter().map(|(name, (kind, islands))| {
        let bounds = bounds_of(islands.iter().copied());
        Candidate { kind, islands, bounds, nodes: vec![name.to_owned()], region: None }
    });
    let mut candidates: Vec<Candidate> = candidates.collect();
    candidates.sort_by(|a, b| b.bounds.radius().total_cmp(&a.bounds.radius()));

    let mut parts: Vec<Candidate> = Vec::new();
    for candidate in candidates {
        // A door's glass and handle are often its siblings, named after it.
        let owner = parts.iter_mut().find(|part| {
            let mut reach = part.bounds.grown(0.1);
            reach.max.y = body.max.y;
            let center = Aabb::from_points([candidate.bounds.center()]);
            part.kind == candidate.kind && encloses(&reach, &center)
        });
        match owner {
            Some(owner)
                if owner.islands.iter().any(|it| std::ptr::eq(*it, candidate.islands[0])) => {}
            Some(owner) => owner.nodes.extend(candidate.nodes),
            None if is_plausible(candidate.kind, &candidate.bounds, body) => parts.push(candidate),
            None => {}
        }
    }
    parts
}

/// With no names to go by, a part is a separate opaque panel of the right size in the right place.
fn by_shape<'a>(survey: &'a Survey, body: &Aabb, wheels: &[Wheel]) -> Vec<Candidate<'a>> {
    let [rear, front] = extent(wheels.iter().map(|wheel| wheel.center[2]));
    let tyre_top = 2.0 * wheels[0].radius;
    let fits = |kind: Kind, panel: &Aabb| {
        let (size, center) = (panel.size(), panel.center());
        let reaches_an_end = panel.max.z.max(-panel.min.z) > 0.98 * body.max.z;
        is_plausible(kind, panel, body)
            && match kind {
                Kind::Door => {
                    let is_outside = panel.max.x.max(-panel.min.x) > 0.8 * body.max.x;
                    is_outside
                        && panel.min.z > rear
                        && panel.max.z < front
                        && center.y < 1.2 * tyre_top
                }
                Kind::Hood => {
                    // The frame of a raked windscreen reaches as far forward, but also to the roof.
                    (tyre_top..0.9 * body.max.y).contains(&panel.max.y)
                        && panel.max.z > front
                        && size.z > 0.5
                }
                Kind::Boot => panel.min.y > 0.8 * tyre_top && panel.min.z < rear && size.z > 0.3,
                Kind::Bumper => {
                    reaches_an_end && panel.max.y < tyre_top && size.x > 0.7 * body.size().x
                }
            }
    };
    let is_opaque = |island: &Island| {
        let material = survey.sources[island.source].piece.primitive.material;
        !survey.model.materials[material].is_see_through()
    };
    let panels = survey.islands.iter().filter(|island| is_opaque(island));
    let mut panels: Vec<_> = panels.map(|island| (island.area(), island)).collect();
    panels.retain(|(area, _)| *area > 0.35);
    panels.sort_by(|a, b| b.0.total_cmp(&a.0));

    let mut parts: Vec<Candidate> = Vec::new();
    for (_, island) in panels {
        let bounds = island.bounds;
        let Some(&(kind, _)) = HINTS.iter().find(|(kind, _)| fits(*kind, &bounds)) else {
            continue;
        };
        let center = Aabb::from_points([bounds.center()]);
        if parts.iter().any(|part| part.region.is_some_and(|region| encloses(&region, &center))) {
            continue;
        }
        let mut region = bounds.grown(0.04);
        // There is one hood and one boot lid, though it may be made of several panels.
        let is_single = matches!(kind, Kind::Hood | Kind::Boot);
        if let Some(lid) = parts.iter_mut().find(|part| is_single && part.kind == kind) {
            let touches = |it: &Aabb| it.min <= region.max && region.min <= it.max;
            if let Some(whole) = lid.region.as_mut().filter(|it| touches(it)) {
                *whole = whole.union(region);
                lid.islands.push(island);
            }
            continue;
        }
        if kind == Kind::Door {
            // The window above, the trim inside and the mirror outside go with it.
            region.max.y = body.max.y;
            region.min.x -= 0.3;
            region.max.x += 0.3;
        }
        let (islands, region) = (vec![island], Some(region));
        parts.push(Candidate { kind, islands, bounds, nodes: Vec::new(), region });
    }
    parts
}

fn hinged(found: Candidate) -> Part {
    let points = found.islands.iter().flat_map(|island| island.points());
    // The middle of the part's edge that lies furthest in a direction.
    let edge = |towards: Vector3<f32>| {
        let [_, furthest] = extent(points.clone().map(|point| point.coords.dot(&towards)));
        let near = points.clone().filter(|point| point.coords.dot(&towards) > furthest - 0.06);
        Aabb::from_points(near).center()
    };
    let center = found.bounds.center();
    let (x, y, z) = (Vector3::x(), Vector3::y(), Vector3::z());
    // A bumper hangs by one end until the other scrapes the road.
    let droop = (found.bounds.min.y / found.bounds.size().x).to_degrees().round().clamp(4.0, 14.0);
    let (name, pivot, axis, open_angle, [loosen_dent, detach_dent]) = match found.kind {
        Kind::Door if center.x > 0.0 => ("door_left", edge(z), -y, 65.0, [0.16, 0.5]),
        Kind::Door => ("door_right", edge(z), y, 65.0, [0.16, 0.5]),
        Kind::Hood => ("hood", edge(y * 0.5 - z), -x, 55.0, [0.2, 0.85]),
        Kind::Boot => ("boot", edge(y + z), x, 70.0, [0.2, 0.8]),
        Kind::Bumper if center.z > 0.0 => ("bumper_front", edge(x), z, droop, [0.2, 0.7]),
        Kind::Bumper => ("bumper_rear", edge(-x), -z, droop, [0.2, 0.7]),
    };
    Part {
        name: name.to_owned(),
        nodes: found.nodes,
        pivot: rounded(pivot),
        axis: rounded(axis),
        open_angle,
        loosen_dent,
        detach_dent,
        shake_off_travel: 1500.0,
        region: found.region.map(Into::into),
    }
}

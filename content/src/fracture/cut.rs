//! Cuts triangles by a plane, and fills the cut.

use nalgebra::{Point3, Vector2, Vector3};

use super::soup::{Corner, Triangle};

/// A strip of the cut that is thinner than this, in metres, is only rounding error.
const SLIVER: f32 = 2e-5;

/// What inner faces are drawn with.
#[derive(Clone, Copy)]
pub(super) struct Inside {
    pub material: usize,
    /// The unit direction that its texture is drawn out along, and by how much.
    pub grain: Vector3<f32>,
    pub stretch: f32,
}

impl Inside {
    pub fn triangle(&self, points: [Point3<f32>; 3], normal: Vector3<f32>) -> Triangle {
        let aside = Vector3::ith(normal.iamin(), 1.0);
        let across =
            normal.cross(&self.grain).try_normalize(1e-3).unwrap_or_else(|| normal.cross(&aside));
        let along = across.cross(&normal) / self.stretch;
        let corner = |point: Point3<f32>| {
            Corner::plain(
                point,
                normal,
                3.0 * Vector2::new(point.coords.dot(&along), point.coords.dot(&across)),
            )
        };
        Triangle { corners: points.map(corner), material: self.material }
    }
}

/// What lies behind a plane and what lies before it, each closed where it was solid.
pub(super) fn cut(
    triangles: &[Triangle],
    origin: Point3<f32>,
    normal: Vector3<f32>,
    inside: Inside,
) -> [Vec<Triangle>; 2] {
    let x_axis = normal.cross(&Vector3::ith(normal.iamin(), 1.0)).normalize();
    let y_axis = normal.cross(&x_axis);
    let flat = |corner: Corner| {
        Vector2::new(
            (corner.position - origin).dot(&x_axis),
            (corner.position - origin).dot(&y_axis),
        )
    };

    let (mut halves, mut edges): ([Vec<Triangle>; 2], Vec<Edge>) = Default::default();
    for triangle in triangles {
        let heights = triangle.points().map(|point| (point - origin).dot(&normal));
        let sides = heights.map(|height| usize::from(height > 0.0));
        let Some(lone) =
            (0..3).find(|&at| sides[at] != sides[(at + 1) % 3] && sides[at] != sides[(at + 2) % 3])
        else {
            halves[sides[0]].push(*triangle);
            continue;
        };
        let [tip, left, right] = [0, 1, 2].map(|step| triangle.corners[(lone + step) % 3]);
        let crossing = |to: &Corner, step: usize| {
            tip.towards(to, heights[lone] / (heights[lone] - heights[(lone + step) % 3]))
        };
        let (first, second) = (crossing(&left, 1), crossing(&right, 2));
        let with = |corners| Triangle { corners, ..*triangle };
        halves[sides[lone]].push(with([tip, first, second]));
        halves[1 - sides[lone]].extend([with([first, left, right]), with([first, right, second])]);
        edges.push(if sides[lone] == 0 {
            [flat(first), flat(second)]
        } else {
            [flat(second), flat(first)]
        });
    }

    for corners in fill(&edges) {
        let [a, b, c] = corners.map(|at| origin + x_axis * at.x + y_axis * at.y);
        let normal = normal * (corners[1] - corners[0]).perp(&(corners[2] - corners[0])).signum();
        halves[0].push(inside.triangle([a, b, c], normal));
        halves[1].push(inside.triangle([a, c, b], -normal));
    }
    halves
}

/// From and to, in the plane.
type Edge = [Vector2<f32>; 2];

fn x_at([from, to]: &Edge, y: f32) -> f32 {
    from.x + (to.x - from.x) * ((y - from.y) / (to.y - from.y)).clamp(0.0, 1.0)
}

/// Triangles over all that the edges wind round, facing as they wind. A sweep into trapezoids takes
/// holes, overlaps and gaps in its stride, where ear clipping would need clean loops.
fn fill(edges: &[Edge]) -> Vec<[Vector2<f32>; 3]> {
    let mut levels: Vec<f32> = edges.as_flattened().iter().map(|end| end.y).collect();
    levels.sort_by(f32::total_cmp);
    levels.dedup_by(|later, kept| *later - *kept < SLIVER);
    let mut waiting: Vec<usize> = (0..edges.len()).collect();
    let range = |edge: usize| {
        (edges[edge][0].y.min(edges[edge][1].y), edges[edge][0].y.max(edges[edge][1].y))
    };
    waiting.sort_by(|&a, &b| range(b).0.total_cmp(&range(a).0));

    // Each open trapezoid's left and right edges, and where it began.
    let (mut triangles, mut active, mut open) =
        (Vec::new(), Vec::new(), Vec::<([usize; 2], f32)>::new());
    for (index, &level) in levels.iter().enumerate() {
        let middle = levels.get(index + 1).map_or(f32::MAX, |next| (level + next) / 2.0);
        active.extend(std::iter::from_fn(|| waiting.pop_if(|edge| range(*edge).0 <= middle)));
        active.retain(|&edge| range(edge).1 > middle);
        active.sort_by(|&a, &b| x_at(&edges[a], middle).total_cmp(&x_at(&edges[b], middle)));
        let spans = wound_spans(&active, edges);
        for ([left, right], from) in open.extract_if(.., |(span, _)| !spans.contains(span)) {
            let at = |edge: usize, y: f32| Vector2::new(x_at(&edges[edge], y), y);
            let [a, b, c, d] = [at(left, from), at(right, from), at(right, level), at(left, level)];
            triangles.extend(
                [(b.x - a.x, [a, b, c]), (c.x - d.x, [a, c, d])]
                    .into_iter()
                    .filter(|it| it.0 > SLIVER)
                    .map(|(_, [a, b, c])| if rises(&edges[left]) { [a, b, c] } else { [a, c, b] }),
            );
        }
        let new: Vec<_> =
            spans.into_iter().filter(|span| open.iter().all(|it| it.0 != *span)).collect();
        open.extend(new.into_iter().map(|span| (span, level)));
    }
    triangles
}

fn rises([from, to]: &Edge) -> bool {
    to.y > from.y
}

/// Pairs the edges from left to right as brackets pair. Where parts overlap, each so gets a face
/// of its own, and stays closed for the next cut.
fn wound_spans(sorted: &[usize], edges: &[Edge]) -> Vec<[usize; 2]> {
    let (mut spans, mut opened) = (Vec::new(), Vec::<usize>::new());
    for &edge in sorted {
        match opened.pop_if(|left| rises(&edges[*left]) != rises(&edges[edge])) {
            Some(left) => spans.push([left, edge]),
            None => opened.push(edge),
        }
    }
    spans
}

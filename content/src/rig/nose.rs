//! Tells a car's front from its back.

use nalgebra::{Point3, Vector3};

use super::discs::Disc;
use super::survey::{Island, Survey, bounds_of, extent};

const FRONT: &str = "front fl fr lf rf hood bonnet bonet headlight headlamp windshield \
                     windscreen grill grille steering wiper dash dashboard";
const REAR: &str = "rear back rl rr bl br trunk boot bootlid tailgate taillight taillamp \
                    brakelight exhaust spoiler";
/// Votes that are this clear need no warning.
pub const SURE: f32 = 0.25;

/// Positive if the nose lies towards `along`.
pub fn votes(survey: &Survey, wheels: &[Disc], along: &Vector3<f32>, up: &Vector3<f32>) -> f32 {
    let points = survey.islands.iter().flat_map(Island::points);
    let [tail, nose] = extent(points.clone().map(|point| point.coords.dot(along)));
    let station = |p: Point3<f32>| (2.0 * p.coords.dot(along) - tail - nose) / (nose - tail);
    let in_radii = (nose - tail) / 2.0 / wheels[0].radius;

    let (mut names, mut red) = (0.0, 0.0);
    for islands in survey.islands.chunk_by(|a, b| a.source == b.source) {
        let (source, at) = (islands[0].source, station(bounds_of(islands).center()));
        let words = survey.words(source);
        names += (f32::from(words.any(FRONT)) - f32::from(words.any(REAR))) * at;
        // Red paint is all over, but red lamps are at one end.
        red -= f32::from(is_red(survey, source) && at.abs() > 0.7) * at;
    }
    let is_steered = |wheel: &&Disc| wheel.axis.dot(along).abs() > 0.1;
    let steered: f32 = wheels.iter().filter(is_steered).map(|wheel| station(wheel.center)).sum();
    // The front overhang is the shorter.
    let overhang =
        extent(wheels.iter().map(|it| station(it.center))).iter().sum::<f32>() * in_radii;

    // A hood is lower than a boot, and far lower than the back of a van.
    let top = |side: f32| {
        let end = points.clone().filter(|&point| station(point) * side > 0.6);
        extent(end.map(|point| point.coords.dot(up)))[1]
    };
    let lower = (top(-1.0) - top(1.0)) / wheels[0].radius;

    let share = |votes: f32, full: f32| (votes / full).clamp(-1.0, 1.0);
    let shape = 0.5 * share(lower, 0.8) + 0.3 * share(overhang, 0.4);
    let gltf_convention = 0.4 * along.z;
    names.clamp(-2.0, 2.0) + steered + 0.7 * share(red, 0.8) + shape + gltf_convention
}

fn is_red(survey: &Survey, source: usize) -> bool {
    let material = &survey.model.materials[survey.sources[source].piece.primitive.material];
    let [red, green, blue, _] = material.base_color;
    [[red, green, blue], material.emissive].iter().any(|[r, g, b]| *r > 0.1 && g.max(*b) < 0.12 * r)
}

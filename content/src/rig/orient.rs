//! Works out which way a model stands and faces, and how large it is meant to be.

use nalgebra::{Matrix3, Matrix4, Point3, Vector3};

use super::discs::{self, Disc};
use super::spec::{Orientation, Wheel, round, rounded};
use super::survey::{Island, Survey, extent};

const FRONT: &str = "front fl fr lf rf hood bonnet bonet headlight headlamp windshield \
                     windscreen grill grille steering wiper dash dashboard";
const REAR: &str = "rear back rl rr bl br trunk boot bootlid tailgate taillight taillamp \
                    brakelight exhaust spoiler";
/// Metres in a centimetre, a millimetre and an inch.
const UNITS: [f32; 3] = [0.01, 0.001, 0.0254];

/// Turns, scales and centres the survey into the body's space, and returns the wheels there.
pub fn place(
    survey: &mut Survey,
    given: Option<Orientation>,
    notes: &mut Vec<String>,
) -> (Orientation, Vec<Wheel>) {
    let discs = discs::find(survey);
    let up = given.map_or_else(|| find_up(survey, &discs), |it| Vector3::from(it.up).normalize());
    let wheels = discs::standing(&discs, &up);
    if remove_backdrop(survey, &wheels, &up) {
        notes.push("left out the ground that is modelled under the wheels".into());
    }
    let orientation = given.unwrap_or_else(|| detect(survey, &wheels, up, notes));

    let turn = rotation(&orientation);
    survey.transform(&(turn * orientation.scale).to_homogeneous());
    let bounds = survey.bounds();
    let ground = wheels.iter().map(|disc| disc.bottom(&up) * orientation.scale).reduce(f32::min);
    let origin = Vector3::new(bounds.center().x, ground.unwrap_or(bounds.min.y), bounds.center().z);
    survey.transform(&Matrix4::new_translation(&-origin));

    let mut wheels: Vec<Wheel> = wheels
        .iter()
        .map(|disc| {
            let axle = turn * disc.axis;
            Wheel {
                center: rounded(turn * disc.center * orientation.scale - origin),
                axle: rounded(snapped(axle * axle.x.signum())),
                radius: round(disc.radius * orientation.scale).max(0.01),
                width: round(2.0 * disc.half_width * orientation.scale).max(0.01),
                steers: false,
                drives: true,
            }
        })
        .collect();
    let [_, front] = extent(wheels.iter().map(|wheel| wheel.center[2]));
    for wheel in &mut wheels {
        wheel.steers = wheel.center[2] > front - wheel.radius;
    }
    wheels.sort_by_key(|wheel| (!wheel.steers, wheel.center[0] < 0.0));
    (orientation, wheels)
}

/// The rotation from the model's space to the body's.
fn rotation(orientation: &Orientation) -> Matrix3<f32> {
    let up: Vector3<f32> = Vector3::from(orientation.up).normalize();
    let left = up.cross(&Vector3::from(orientation.forward)).normalize();
    Matrix3::from_columns(&[left, up, left.cross(&up)]).transpose()
}

fn find_up(survey: &Survey, discs: &[Disc]) -> Vector3<f32> {
    let axes = [Vector3::y(), Vector3::z(), Vector3::x()];
    let stands = |up: &Vector3<f32>| {
        discs::standing(discs, up).first().is_some_and(|wheel| {
            let [low, high] = span(&survey.islands, up);
            (low + high) / 2.0 > wheel.center.coords.dot(up)
        })
    };
    axes.into_iter().flat_map(|up| [up, -up]).find(stands).unwrap_or(Vector3::y())
}

fn span(islands: &[Island], along: &Vector3<f32>) -> [f32; 2] {
    extent(islands.iter().flat_map(Island::points).map(|point| point.coords.dot(along)))
}

/// Removes shadow planes and pedestals, and says whether there were any.
fn remove_backdrop(survey: &mut Survey, wheels: &[Disc], up: &Vector3<f32>) -> bool {
    let Some(wheel) = wheels.first() else { return false };
    let before = survey.islands.len();
    let ground = wheel.bottom(up) + 0.1 * wheel.radius;
    survey.islands.retain(|island| {
        island.bounds.radius() < wheel.radius || island.points().any(|p| p.coords.dot(up) > ground)
    });
    survey.islands.len() < before
}

fn detect(
    survey: &Survey,
    wheels: &[Disc],
    up: Vector3<f32>,
    notes: &mut Vec<String>,
) -> Orientation {
    let (forward, scale) = if wheels.is_empty() {
        (Vector3::z(), life_size(survey.bounds().size().max(), 0.1..=30.0, 2.0))
    } else {
        let along = snapped(lateral(wheels).cross(&up).normalize());
        let [tail, nose] = span(&survey.islands, &along);
        let votes = nose_votes(survey, wheels, &along, &up);
        (along * votes.signum(), life_size(nose - tail, 2.2..=20.0, 4.4))
    };
    if scale != 1.0 {
        notes.push(format!("scaled by {scale} to make it life-size"));
    }
    Orientation { up: rounded(up), forward: rounded(forward), scale }
}

/// The scale that gives a believable length, by a change of unit if one does.
fn life_size(length: f32, believable: std::ops::RangeInclusive<f32>, typical: f32) -> f32 {
    let fitted = || format!("{:.3e}", typical / length).parse().unwrap_or(1.0);
    let mut units = std::iter::once(1.0).chain(UNITS);
    units.find(|unit| believable.contains(&(length * unit))).unwrap_or_else(fitted)
}

/// The direction from a wheel to its partner, which holds even when the wheels are steered.
fn lateral(wheels: &[Disc]) -> Vector3<f32> {
    let pairs = wheels.iter().flat_map(|a| wheels.iter().map(move |b| (a, b.center - a.center)));
    let across = pairs.filter_map(|(a, offset)| Some((a.axis, offset.try_normalize(a.radius)?)));
    let alignment = |(axis, across): &(Vector3<f32>, Vector3<f32>)| axis.dot(across).abs();
    let best = across.max_by(|a, b| alignment(a).total_cmp(&alignment(b)));
    best.map_or(wheels[0].axis, |(_, across)| across)
}

/// The nearest coordinate axis, if `direction` is within about a degree of it.
fn snapped(direction: Vector3<f32>) -> Vector3<f32> {
    if direction.amax() > 0.9998 { direction.map(f32::round) } else { direction }
}

/// Positive if the nose lies towards `along`.
fn nose_votes(survey: &Survey, wheels: &[Disc], along: &Vector3<f32>, up: &Vector3<f32>) -> f32 {
    let [tail, nose] = span(&survey.islands, along);
    let station = |p: Point3<f32>| (2.0 * p.coords.dot(along) - tail - nose) / (nose - tail);

    let mut names = 0.0;
    for islands in survey.islands.chunk_by(|a, b| a.source == b.source) {
        let words = survey.words(islands[0].source);
        let side = f32::from(words.any(FRONT)) - f32::from(words.any(REAR));
        names += side * station(super::survey::bounds_of(islands).center());
    }

    let is_steered = |wheel: &&Disc| wheel.axis.dot(along).abs() > 0.1;
    let steered: f32 = wheels.iter().filter(is_steered).map(|wheel| station(wheel.center)).sum();

    // A hood is lower than a boot, and far lower than the back of a van.
    let points = survey.islands.iter().flat_map(Island::points);
    let top = |side: f32| {
        let end = points.clone().filter(|&point| station(point) * side > 0.6);
        extent(end.map(|point| point.coords.dot(up)))[1]
    };
    let shape = ((top(-1.0) - top(1.0)) / wheels[0].radius).clamp(-1.0, 1.0);

    let gltf_convention = along.z;
    names.clamp(-2.0, 2.0) + steered + 0.5 * gltf_convention + 0.4 * shape
}

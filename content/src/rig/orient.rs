//! Works out which way a model stands and faces, and how large it is meant to be.

use nalgebra::{Matrix3, Matrix4, Vector3};

use super::discs::{self, Disc};
use super::nose;
use super::spec::{Orientation, Wheel, round, rounded};
use super::survey::{Island, Survey, extent};
use crate::Aabb;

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
    if survey.islands.extract_if(.., |island| is_backdrop(island, &wheels, &up)).count() > 0 {
        notes.push("left out the ground or backdrop that is modelled round it".into());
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
    // Stood on its end, a car may seem to rest on its round lamps.
    let footing = |up: Vector3<f32>| {
        let wheels = Some(discs::standing(discs, &up)).filter(|it| !it.is_empty())?;
        let body = survey.islands.iter().filter(|island| !is_backdrop(island, &wheels, &up));
        let [low, high] = extent(body.flat_map(Island::points).map(|it| it.coords.dot(&up)));
        let stands = (low + high) / 2.0 > wheels[0].center.coords.dot(&up);
        stands.then(|| (up, wheels.iter().map(|wheel| wheel.radius.powi(2)).sum::<f32>()))
    };
    let footings = axes.into_iter().flat_map(|up| [up, -up]).filter_map(footing);
    let best = footings.reduce(|best, next| if next.1 > 1.05 * best.1 { next } else { best });
    best.map_or(Vector3::y(), |(up, _)| up)
}

fn span(islands: &[Island], along: &Vector3<f32>) -> [f32; 2] {
    extent(islands.iter().flat_map(Island::points).map(|point| point.coords.dot(along)))
}

/// Whether it is a shadow plane, a pedestal or a studio's wall.
fn is_backdrop(island: &Island, wheels: &[Disc], up: &Vector3<f32>) -> bool {
    let Some(wheel) = wheels.first().filter(|it| island.bounds.radius() > it.radius) else {
        return false;
    };
    let stance = Aabb::from_points(wheels.iter().map(|it| it.center)).radius() + wheel.radius;
    let is_below = |share: f32| {
        island.points().all(|point| point.coords.dot(up) <= wheel.bottom(up) + share * wheel.radius)
    };
    let size = island.bounds.radius() / stance;
    size > 4.0 || is_below(if size > 1.5 { 0.8 } else { 0.1 })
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
        let votes = nose::votes(survey, wheels, &along, &up);
        if votes.abs() < nose::SURE {
            notes.push(
                "its front is a guess; if it drives backwards, run `crumple rig MODEL --reverse`"
                    .into(),
            );
        }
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

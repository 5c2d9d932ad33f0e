//! Works out a scene file's sky, sun and lamps.

use std::sync::Arc;

use nalgebra::{UnitQuaternion, UnitVector3, Vector3};
use toml::Spanned;

use super::file::{LampTable, SkyTable, SunTable};
use super::reader::Reader;
use crate::{Error, Lamp, Panorama, Sky, Sun};

/// The sky, and the sun that goes with it.
pub(super) fn sky(reader: &mut Reader, table: &Spanned<SkyTable>) -> Result<(Sky, Sun), Error> {
    let SkyTable { clouds, file, intensity, rotation, color, ambient } = table.get_ref();
    match (clouds, file, intensity, rotation, color, ambient) {
        (clouds, None, None, None, None, None) => {
            let sky = clouds.map_or(Sky::default(), |clouds| Sky::Procedural { clouds: clouds.0 });
            Ok((sky, Sun::default()))
        }
        (None, Some(file), _, _, None, None) => {
            let path = reader.resolve(file.get_ref());
            let image = Panorama::load(&path).map_err(|error| reader.error_in(file, error))?;
            reader.files.push(path);
            let rotation = rotation.unwrap_or_default().0.to_radians();
            Ok(photographed(image, intensity.map_or(1.0, |it| it.0), rotation))
        }
        (None, None, None, None, Some(color), ambient) => {
            let sky = Sky::Flat { background: color.0, ambient: ambient.unwrap_or(*color).0 };
            Ok((sky, Sun::default()))
        }
        _ => Err(reader.error(
            table,
            "a sky takes `clouds`, or `file` with `intensity` and `rotation`, or `color` with \
             `ambient`, but no mixture of these",
        )),
    }
}

/// An overcast panorama gets a sun that gives no light.
fn photographed(mut image: Panorama, intensity: f32, rotation: f32) -> (Sky, Sun) {
    let found = image.take_sun().unwrap_or(Sun { illuminance: [0.0; 3], ..Sun::default() });
    let sun = Sun {
        direction: UnitQuaternion::from_euler_angles(0.0, rotation, 0.0) * found.direction,
        illuminance: found.illuminance.map(|value| value * intensity),
    };
    (Sky::Panorama { image: Arc::new(image), intensity, rotation }, sun)
}

/// The sky's own sun, with whatever the table changes.
pub(super) fn sun(table: &SunTable, base: Sun) -> Sun {
    let towards = base.direction;
    let azimuth = table.azimuth.map_or(towards.x.atan2(towards.z), |it| it.0.to_radians());
    let elevation = table.elevation.map_or(towards.y.asin(), |it| it.0.to_radians());
    let level = Vector3::new(azimuth.sin(), 0.0, azimuth.cos());
    let direction = level * elevation.cos() + Vector3::y() * elevation.sin();

    let light = Vector3::from(base.illuminance);
    let hue = if light.max() > 0.0 { light / light.max() } else { Vector3::repeat(1.0) };
    let color = table.color.map_or(hue, |color| color.0.into());
    let illuminance = color * table.intensity.map_or(light.max(), |it| it.0);
    Sun { direction: UnitVector3::new_normalize(direction), illuminance: illuminance.into() }
}

/// With a target or a cone it is a spot light, which points down unless it is aimed.
pub(super) fn lamp(table: &LampTable) -> Lamp {
    const USUAL_CONE: [f32; 2] = [20.0, 35.0];
    let intensity = table.color.map_or([1.0; 3], |it| it.0).map(|it| it * table.intensity.0);
    let towards = table.target.map(|it| Vector3::from(it.0) - Vector3::from(table.position.0));
    let cone = table.cone.map(|it| it.0).or(towards.and(Some(USUAL_CONE)));
    Lamp {
        position: table.position.0.into(),
        direction: towards
            .and_then(|it| UnitVector3::try_new(it, 0.0))
            .unwrap_or(-Vector3::y_axis()),
        cone: cone.map(|[a, b]| [a.min(b), a.max(b)].map(f32::to_radians)),
        ..Lamp::new(intensity, table.range.map(|it| it.0))
    }
}

//! Fitting shadow cascades to the view.

use crumple_content::Sun;
use nalgebra::{Matrix4, Point3, Rotation3, Vector2, Vector3, Vector4};

use crate::backend::Rect;
use crate::settings::RenderSettings;
use crate::view::View;

/// The share of its reach over which a cascade fades into the next.
pub const OVERLAP: f32 = 0.2;
/// Texels beyond a receiver that its filter and bias may read.
const MARGIN: f32 = 8.0;

/// A cube of light space, in which Z points at the sun, round one slice of the view.
pub struct Cascade {
    /// The depth at which the slice ends.
    pub end: f32,
    /// The cube's lowest corner.
    pub origin: Point3<f32>,
    pub side: f32,
    pub texel: f32,
    /// The slice's corners.
    receivers: Vec<Point3<f32>>,
}

pub fn light_from_world(sun: &Sun) -> Rotation3<f32> {
    let up = if sun.direction.y.abs() < 0.99 { Vector3::y() } else { Vector3::z() };
    Rotation3::look_at_rh(&-sun.direction.into_inner(), &up)
}

pub fn fit(
    view: &View,
    light_from_world: &Rotation3<f32>,
    settings: &RenderSettings,
) -> Vec<Cascade> {
    let (count, last) = (settings.shadow_cascades, settings.shadow_distance);
    let first = settings.shadow_first_distance.min(last / 2.0);
    let end = |index: u32| match count {
        1 => last,
        _ => first * (last / first).powf(index as f32 / (count - 1) as f32),
    };
    let cascade = |index: u32| {
        let start = if index == 0 { 0.0 } else { end(index - 1) * (1.0 - OVERLAP) };
        Cascade::round(view, light_from_world, start..end(index), settings.shadow_map_size as f32)
    };
    (0..count).map(cascade).collect()
}

impl Cascade {
    /// The cube holds the slice's bounding sphere and moves by whole texels, so shadows stand
    /// still as the camera turns and moves.
    fn round(
        view: &View,
        light_from_world: &Rotation3<f32>,
        depths: std::ops::Range<f32>,
        map_size: f32,
    ) -> Self {
        let (near, far) = (depths.start, depths.end);
        let [near_squared, far_squared] = [near, far].map(|d| view.half_extent(d).norm_squared());
        let middle = ((near + far + (far_squared - near_squared) / (far - near)) / 2.0).min(far);
        let radius = (far_squared + (far - middle).powi(2)).sqrt();
        let texel = 2.0 * radius / (map_size - 2.0 * (MARGIN + 1.0));
        let side = texel * map_size;
        let center = light_from_world * (view.eye() + view.forward() * middle);
        let origin = center.map(|value| ((value - side / 2.0) / texel).round() * texel);
        let corners = [near, far].into_iter().flat_map(|depth| view.corners(depth));
        let receivers = corners.map(|corner| light_from_world * corner).collect();
        Self { end: far, origin, side, texel, receivers }
    }

    pub fn clip_from_light(&self) -> Matrix4<f32> {
        Matrix4::new_translation(&-self.origin.coords)
            .append_nonuniform_scaling(&(Vector3::new(2.0, 2.0, 1.0) / self.side))
            .append_translation(&Vector3::new(-1.0, -1.0, 0.0))
    }

    /// The texels that the slice reads. The rest of the map is neither cleared nor drawn.
    pub fn area(&self, map_size: u32) -> Rect {
        let texels = self.receivers.iter().map(|corner| (corner - self.origin).xy() / self.texel);
        let endless = Vector2::repeat(f32::INFINITY);
        let (min, max) = texels.fold((endless, -endless), |(a, b), at| (a.inf(&at), b.sup(&at)));
        Rect::covering(min.add_scalar(-MARGIN).into(), max.add_scalar(MARGIN).into(), [map_size; 2])
    }

    /// Planes in light space round all that can shade the slice: its outline as the sun sees
    /// it, and its far end. That is much less than the cube.
    pub fn caster_planes(&self) -> Vec<Vector4<f32>> {
        let margin = MARGIN * self.texel;
        let lowest = |direction: Vector3<f32>| {
            self.receivers
                .iter()
                .map(|corner| corner.coords.dot(&direction))
                .fold(f32::MAX, f32::min)
        };
        let mut planes = vec![Vector3::z().push(margin - lowest(Vector3::z()))];
        for from in &self.receivers {
            let normals = self.receivers.iter().filter_map(|to| {
                Vector3::new(from.y - to.y, to.x - from.x, 0.0).try_normalize(self.texel)
            });
            for normal in normals {
                let is_outline = from.coords.dot(&normal) - lowest(normal) < self.texel;
                if is_outline && planes.iter().all(|plane| plane.xyz().dot(&normal) < 0.999) {
                    planes.push(normal.push(margin - lowest(normal)));
                }
            }
        }
        planes
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::view::tests::{LENSES, view_from};

    fn cascades(view: &View) -> Vec<Cascade> {
        fit(view, &light_from_world(&Sun::default()), &RenderSettings::default())
    }

    #[test]
    fn the_default_cascades_end_where_the_peer_s_do() {
        let ends = cascades(&view_from(Point3::origin(), LENSES[0])).into_iter().map(|c| c.end);
        assert!(ends.zip([10.0, 24.7, 60.8, 150.0]).all(|(end, peer)| (end - peer).abs() < 0.05));
    }

    #[test]
    fn a_cascade_holds_its_slice_and_the_casters_above_it() {
        for cascade in LENSES.iter().flat_map(|&lens| cascades(&view_from(Point3::origin(), lens)))
        {
            let keeps = |point: Point3<f32>| {
                cascade.caster_planes().iter().all(|plane| plane.dot(&point.to_homogeneous()) > 0.0)
            };
            for &corner in &cascade.receivers {
                let clip = cascade.clip_from_light().transform_point(&corner);
                assert!(clip.x.abs() < 1.0 && clip.y.abs() < 1.0 && (0.0..1.0).contains(&clip.z));
                assert!(keeps(corner) && keeps(corner + Vector3::z() * 1000.0));
                assert!(!keeps(corner + Vector3::x() * cascade.side));
                assert!(!keeps(corner - Vector3::z() * cascade.side));
            }
        }
    }

    #[test]
    fn a_cascade_keeps_its_size_and_moves_by_whole_texels() {
        let [before, after] = [Point3::origin(), Point3::new(0.37, 0.11, -0.83)]
            .map(|eye| cascades(&view_from(eye, LENSES[0])).remove(0));
        assert_eq!(before.side, after.side);
        let moved = (after.origin - before.origin) / before.texel;
        assert!(
            moved.norm() > 1.0 && moved.iter().all(|texels| (texels - texels.round()).abs() < 0.01)
        );
    }
}

//! The small meshes that particles are drawn as.

use std::path::Path;

use nalgebra::Point3;

use crate::{Error, load_model};

/// Every particle draws every triangle.
const MAX_TRIANGLES: usize = 256;

/// Flat-shaded triangles about the origin, one unit long at their longest.
#[derive(Clone, Debug, PartialEq)]
pub struct ParticleMesh {
    /// Counter-clockwise from outside.
    pub triangles: Vec<[Point3<f32>; 3]>,
}

impl ParticleMesh {
    /// `splinter`, `chip` or `shard`. Each is longest along X and thinnest along Y.
    pub fn built_in(name: &str) -> Option<Self> {
        let (tips, ring) = match name.to_ascii_lowercase().as_str() {
            "splinter" => (
                [[0.5, 0.0, 0.02], [-0.5, 0.0, -0.02]],
                [[0.2, -0.02, -0.06], [-0.05, 0.035, 0.0], [-0.25, -0.02, 0.06]],
            ),
            "chip" => (
                [[0.1, 0.2, 0.05], [-0.1, -0.16, 0.0]],
                [[0.5, 0.0, -0.1], [-0.4, 0.04, -0.34], [-0.3, -0.03, 0.38]],
            ),
            "shard" => (
                [[0.0, 0.07, 0.0], [0.0, -0.07, 0.0]],
                [[0.55, 0.0, 0.05], [-0.45, 0.0, -0.35], [-0.25, 0.0, 0.3]],
            ),
            _ => return None,
        };
        let sides = (0..3).flat_map(|at| {
            let (this, next) = (ring[at], ring[(at + 1) % 3]);
            [[tips[0], this, next], [tips[1], next, this]]
        });
        Some(Self { triangles: sides.map(|corners| corners.map(Point3::from)).collect() })
    }

    /// A model's shape, simplified if need be, and scaled to fit.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let model = load_model(path, None)?;
        let (assembly, bounds) = (model.assembly(), model.bounds());
        let share = MAX_TRIANGLES / assembly.pieces.len().max(1);
        let mut triangles = Vec::new();
        for piece in &assembly.pieces {
            let geometry = &model.geometries[piece.primitive.geometry];
            let mut levels = geometry.shadow_lods.iter().map(|lod| geometry.triangles_of(lod));
            let place = |vertex: u32| {
                let position = geometry.positions[vertex as usize].into();
                let offset =
                    piece.assembly_from_geometry.transform_point(&position) - bounds.center();
                Point3::from(offset / bounds.size().max())
            };
            let level = levels.find(|level| level.len() <= share).unwrap_or_default();
            let is_mirrored = piece.assembly_from_geometry.determinant() < 0.0;
            let wound = |&[a, b, c]: &[u32; 3]| if is_mirrored { [a, c, b] } else { [a, b, c] };
            triangles.extend(level.iter().map(|triangle| wound(triangle).map(place)));
        }
        if triangles.is_empty() {
            let limit = format!("a particle's mesh needs 1 to {MAX_TRIANGLES} triangles");
            return Err(Error::new(path, limit));
        }
        Ok(Self { triangles })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn built_in_meshes_face_outwards() {
        for name in ["splinter", "Chip", "SHARD"] {
            let triangles = ParticleMesh::built_in(name).unwrap().triangles;
            let volume = |[a, b, c]: &[Point3<f32>; 3]| a.coords.dot(&b.coords.cross(&c.coords));
            assert!(triangles.iter().map(volume).sum::<f32>() > 0.0, "{name}");
        }
    }
}

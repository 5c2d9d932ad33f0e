//! A scene's bodies of water, spacers and decals.

use std::sync::Arc;

use nalgebra::{Isometry3, Vector3};

use super::Scene;
use super::file::{DecalTable, SpacerShape, SpacerTable};
use super::reader::Reader;
use crate::{Decal, Error, Spacer, WaterBody, builtin, image_file};

const BUILT_IN_DECAL: &str = "lilies";
/// How far above and below its position a decal reaches, in metres.
const DECAL_REACH: f32 = 2.0;

impl Scene {
    /// The water under each mesh that has a water material, where the scene starts.
    pub fn water_bodies(&self) -> Vec<WaterBody> {
        let mut bodies = Vec::new();
        for placed in &self.models {
            let model = &placed.model;
            if model.materials.iter().all(|material| material.water.is_none()) {
                continue;
            }
            bodies.extend(model.assembly().pieces.iter().filter_map(|piece| {
                let water = model.materials[piece.primitive.material].water.as_ref()?;
                let geometry = &model.geometries[piece.primitive.geometry];
                let world_from_geometry = placed.world_from_model * piece.assembly_from_geometry;
                Some(WaterBody::new(geometry, &world_from_geometry, water.depth))
            }));
        }
        bodies
    }
}

fn pose(position: [f32; 3], yaw_degrees: f32) -> Isometry3<f32> {
    Isometry3::new(position.into(), Vector3::y() * yaw_degrees.to_radians())
}

pub(super) fn spacer(table: &SpacerTable) -> Spacer {
    Spacer {
        world_from_local: pose(table.position.0, table.yaw.0),
        half_size: Vector3::from(table.size.0) / 2.0,
        is_round: table.shape == SpacerShape::Ellipsoid,
    }
}

impl Reader<'_> {
    pub(super) fn decal(&mut self, table: &DecalTable) -> Result<Decal, Error> {
        let path = self.resolve(table.file.get_ref());
        let image = match self.decal_images.get(&path) {
            Some(image) => image.clone(),
            None => {
                let image = if table.file.get_ref() == BUILT_IN_DECAL {
                    builtin::lilies()
                } else {
                    self.files.push(path.clone());
                    Decal::prepare(
                        image_file::open(&path).map_err(|it| self.error_in(&table.file, it))?,
                    )
                };
                self.decal_images.entry(path).or_insert(Arc::new(image)).clone()
            }
        };
        let [width, length] = table.size.0;
        Ok(Decal {
            image,
            world_from_local: pose(table.position.0, table.yaw.0),
            half_size: Vector3::new(width / 2.0, DECAL_REACH, length / 2.0),
            mask: table.mask.unwrap_or(1),
        })
    }
}

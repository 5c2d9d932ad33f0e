//! The designs that bodies are made from, on the GPU.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crumple_renderer::{Attachment, Error, Instance, Renderer, Tyre};
use crumple_sim::{Culling, Design, World};

use super::coatings;
use super::description::Description;
use super::gpu_model::GpuModel;

pub(super) struct Bay {
    /// What it was spawned from. A scene's own vehicles have none.
    pub source: Option<PathBuf>,
    pub design: Arc<Design>,
    pub gpu: GpuModel,
}

/// Every design in use, each uploaded once however many bodies share it.
#[derive(Default)]
pub(super) struct Garage(pub Vec<Bay>);

impl Garage {
    pub fn add(
        &mut self,
        renderer: &mut Renderer,
        source: Option<&Path>,
        design: &Arc<Design>,
    ) -> Result<(), Error> {
        if self.bay(design).is_none() {
            let rig = design.rig();
            let gpu =
                GpuModel::upload(renderer, &rig.model, rig.groups.iter().map(|it| &it.assembly))?;
            self.0.push(Bay { source: source.map(Path::to_owned), design: design.clone(), gpu });
        }
        Ok(())
    }

    pub fn retain(&mut self, renderer: &mut Renderer, is_used: impl Fn(&Arc<Design>) -> bool) {
        for bay in self.0.extract_if(.., |bay| !is_used(&bay.design)) {
            renderer.remove_model(bay.gpu.id);
        }
    }

    /// Adds each body whose design is here.
    pub fn describe<'a>(
        &self,
        world: &'a World,
        blend: f32,
        culling: &Culling,
        description: &mut Description<'a>,
    ) {
        for body in world.bodies() {
            let Some(bay) = self.bay(body.design()) else { continue };
            let shows_dents = culling.draws_dents(body.id());
            let shows_dirt = culling.draws_dirt(body.id());
            let eye = description.camera.position().coords;
            let distance = (body.world_from_body().translation.vector - eye).norm();
            let world_from_body = body.pose_at(blend).to_homogeneous();
            description
                .lamps
                .extend(bay.design.rig().lamps.iter().map(|it| it.transformed(&world_from_body)));
            let first = description.bodies.len();
            for placement in body.placements_at(blend) {
                let known =
                    description.bodies[first..].iter().position(|it| it.id == placement.damage_id);
                let index = known.map(|offset| first + offset).unwrap_or_else(|| {
                    let dirt = shows_dirt.then(|| coatings::layers(body, &placement));
                    description.add_body(placement.damage_id, placement.damage, shows_dents, dirt)
                });
                let tyre = placement.tyre.filter(|_| culling.draws_tyres(distance));
                description.panes.extend(coatings::panes(body, &placement, index));
                let wheel_dirt =
                    coatings::wheel_dirt(body, &placement, world.settings().dirt.order);
                description.instances.push(Instance {
                    assembly: bay.gpu.assemblies[placement.group],
                    world_from_local: placement.world_from_local.to_homogeneous(),
                    figure: None,
                    attachment: Some(Attachment {
                        body: index,
                        body_from_local: placement.body_from_local.to_homogeneous(),
                        bends: placement.bends,
                        wheel_dirt: wheel_dirt.filter(|_| shows_dirt),
                        tyre: tyre.map(|it| Tyre { radius: it.radius, to_road: it.to_road }),
                    }),
                });
            }
        }
    }

    pub fn bay(&self, design: &Arc<Design>) -> Option<&Bay> {
        self.0.iter().find(|bay| Arc::ptr_eq(&bay.design, design))
    }
}

//! One moment of the stage, in the form that the renderer takes.

use crumple_content::{Camera, Lamp, Posture, Sky, Sun};
use crumple_renderer::{
    AssemblyId, Body, DirtOrder, Earlier, Frame, Instance, Line, NodeData, Overlay, Pane,
    Particles, WaterDetails,
};
use crumple_sim::{Damage, Layers, Nodes};
use nalgebra::Matrix4;

/// Owns the lists that a [`Frame`] borrows.
pub struct Description<'a> {
    pub(super) time: f64,
    pub(super) camera: Camera,
    pub(super) sun: Sun,
    pub(super) sky: &'a Sky,
    pub(super) lamps: Vec<Lamp>,
    pub(super) postures: Vec<(AssemblyId, Posture)>,
    pub(super) instances: Vec<Instance>,
    pub(super) bodies: Vec<Body<'a>>,
    pub(super) water: WaterDetails<'a>,
    /// The camera and each instance, a step ago.
    pub(super) earlier: Option<(Camera, Vec<Matrix4<f32>>)>,
    pub(super) lines: &'a [Line],
    pub(super) panes: Vec<Pane>,
    pub(super) dirt_order: DirtOrder,
    /// Whether the layer that gained dirt last lies on top.
    pub(super) ranks_dirt: bool,
    pub(super) particles: Particles<'a>,
}

impl<'a> Description<'a> {
    /// The frame, with an optional user interface over it.
    pub fn frame(&'a self, overlay: Option<&'a Overlay>) -> Frame<'a> {
        let earlier = self.earlier.as_ref();
        Frame {
            time: self.time,
            camera: self.camera,
            sun: self.sun,
            sky: self.sky,
            lamps: &self.lamps,
            postures: &self.postures,
            instances: &self.instances,
            bodies: &self.bodies,
            panes: &self.panes,
            dirt_order: self.dirt_order,
            particles: self.particles,
            water: self.water,
            earlier: earlier
                .map(|(camera, poses)| Earlier { camera: *camera, world_from_locals: poses }),
            lines: self.lines,
            overlay,
        }
    }

    /// Adds a body and returns its index.
    pub(super) fn add_body(
        &mut self,
        id: u64,
        damage: &'a Damage,
        shows_dents: bool,
        dirt: Option<&'a Layers>,
    ) -> usize {
        self.bodies.push(Body {
            id,
            bounds: damage.grid().bounds,
            resolution: damage.grid().resolution,
            dents: node_data(damage.dents()).filter(|_| shows_dents),
            scratches: node_data(damage.scratches()).filter(|_| shows_dents),
            dirt: dirt.and_then(|dirt| node_data(&dirt.cover)),
            dirt_ranks: dirt.filter(|_| self.ranks_dirt).and_then(|dirt| node_data(&dirt.ranks)),
        });
        self.bodies.len() - 1
    }
}

fn node_data<T: Clone + Default>(nodes: &Nodes<T>) -> Option<NodeData<'_, T>> {
    Some(NodeData { version: nodes.version(), values: nodes.values()? })
}

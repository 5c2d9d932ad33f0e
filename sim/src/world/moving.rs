//! Setting a body down somewhere else.

use nalgebra::{Point3, Vector3};

use super::{World, check_place};
use crate::{BodyId, Error, Prop};

impl World {
    /// Sets a body at rest on the ground at or below `position`, turned by `yaw` radians about Y.
    /// A vehicle keeps its damage and its dirt. A breakable prop is whole again.
    pub fn move_body(&mut self, id: BodyId, position: Point3<f32>, yaw: f32) -> Result<(), Error> {
        check_place(position, yaw)?;
        self.check_host()?;
        if let Ok(prop) = self.prop(id) {
            let (design, is_anchored) = (prop.design().clone(), prop.is_anchored);
            self.context.cut();
            self.remove_prop(id);
            let pose = self.prop_pose(&design, position, yaw);
            self.props.insert(id, Prop::new(id, design, pose, is_anchored, &mut self.physics));
            return Ok(());
        }
        let design = self.body(id)?.design().clone();
        let (pose, _) = self.scenery.set_down(design.rig(), position, yaw, &self.physics);
        self.body_mut(id)?.0.motion.pose = pose;
        self.refit(id, design)?;
        let (body, physics, _) = self.body_mut(id)?;
        body.set_velocity(Vector3::zeros(), Vector3::zeros(), physics);
        Ok(())
    }
}

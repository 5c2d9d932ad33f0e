//! A world's effects, for those who ask for them and those who listen.

use super::{World, check_place};
use crate::{Effects, Error, Request};

impl World {
    /// The statistics of effect requests, and the last of them.
    pub fn effects(&self) -> &Effects {
        &self.context.effects
    }

    /// To listen to requests, to take what is to be shown and heard, and to reset the statistics.
    pub fn effects_mut(&mut self) -> &mut Effects {
        &mut self.context.effects
    }

    /// Asks for an effect, by the same path as the built-in events. If its source is a
    /// breakable prop, the effect is picked from that prop's profile.
    pub fn request_effect(&mut self, request: Request) -> Result<(), Error> {
        check_place(request.location, 0.0)?;
        match request.source.and_then(|id| self.props.get(&id)) {
            Some(prop) => prop.request(request, &mut self.context),
            None => {
                let effect = request.custom_name.clone();
                self.context.request(request, &effect);
            }
        }
        Ok(())
    }
}

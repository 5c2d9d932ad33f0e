//! Breakable props. They are the server's, and it sees the cars that run into them for itself. A
//! client breaks them at once all the same, or its car would stop dead, and undoes what the server
//! does not bear out.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::News;
use crate::body::Audience;
use crate::save::encoding;
use crate::save::schema::Real;
use crate::{BodyId, Prop, PropDesign, World};

/// How many seconds, beyond the round trip, a client waits for the server to bear a hit out.
const PATIENCE: f32 = 1.0;

/// What a server's clients have been told of each prop: its design and its damage.
#[derive(Default)]
pub(super) struct Announced(BTreeMap<BodyId, (Arc<PropDesign>, f32)>);

impl Announced {
    /// What has changed since the last call.
    pub fn update(&mut self, world: &World) -> Vec<News> {
        let gone = self.0.extract_if(.., |&id, _| world.prop(id).is_err());
        let mut news: Vec<News> = gone.map(|(id, _)| News::Removed(id)).collect();
        for prop in world.props() {
            let old = self.0.insert(prop.id, (prop.design.clone(), prop.damage));
            let before = old.filter(|(design, _)| Arc::ptr_eq(design, &prop.design)).map(|it| it.1);
            match (before, prop.last_hit) {
                (Some(before), _) if before == prop.damage => {}
                (Some(before), Some(hit)) if before < prop.damage => {
                    news.push(News::Struck(prop.id, hit.into(), Real::new(prop.damage)));
                }
                _ => news.push(state(prop)),
            }
        }
        news
    }
}

pub(super) fn state(prop: &Prop) -> News {
    News::Prop(encoding::compact(&prop.to_saved(Audience::Peer)).into())
}

/// Each prop's damage as the server has it, and since when the client has had it otherwise.
#[derive(Default)]
pub(super) struct Confirmed(BTreeMap<BodyId, (f32, Option<f64>)>);

impl Confirmed {
    pub fn set(&mut self, prop: BodyId, damage: f32) {
        self.0.insert(prop, (damage, None));
    }

    pub fn undo_overdue(&mut self, world: &mut World, round_trip: f32) {
        let patience = (PATIENCE + round_trip).min(world.settings().net.prediction_timeout);
        self.0.retain(|&id, (damage, since)| {
            let Ok(prop) = world.prop(id) else { return false };
            *since = (prop.damage != *damage).then(|| since.unwrap_or(world.time()));
            if since.is_some_and(|since| world.time() - since > f64::from(patience)) {
                world.correct_prop(id, *damage, None);
            }
            true
        });
    }
}

//! A body in a world that several machines share.

use xxhash_rust::xxh3::Xxh3;

use super::Body;
use crate::damage::Scrape;
use crate::net::{Bucket, Change, Drift, Moving, PackedScrape};
use crate::parts::{Hold, PartState};
use crate::physics::{self, Motion, Physics};
use crate::world::Context;
use crate::{EventKind, NetSettings, STEP};

/// A body's part in replication.
#[derive(Clone, Debug, Default)]
pub(crate) struct Link {
    /// Whether another machine decides where it is and what happens to it.
    pub is_remote: bool,
    drift: Drift,
    pub(super) reports: Bucket,
    /// The scrapes since the last report as one, and how many steps they span.
    slide: Option<(Scrape, u32)>,
    /// The steps when it last slid, and when that may next be reported.
    slid_at: u64,
    next_scrape: u64,
}

impl Body {
    pub(crate) fn may_report(&mut self, context: &Context) -> bool {
        let rate = context.settings.net.report_rate;
        context.share.is_none() || self.link.reports.has_token(context.time(), rate, rate)
    }

    pub(crate) fn report(&mut self, change: Change, context: &mut Context) {
        if let Some(share) = &mut context.share {
            self.link.reports.spend();
            share.changes.push((self.id, change));
        }
    }

    /// Adds a scrape to the slide that will next be reported. The hardest gives it its place.
    pub(super) fn gather_scrape(&mut self, scrape: Scrape, context: &Context) {
        let is_new_step = std::mem::replace(&mut self.link.slid_at, context.steps) != context.steps;
        self.link.slide = Some(match self.link.slide {
            None => (scrape, 1),
            Some((slide, steps)) => {
                let harder = if scrape.cover * steps as f32 > slide.cover { scrape } else { slide };
                let cover = slide.cover + scrape.cover;
                (Scrape { cover, ..harder }, steps + u32::from(is_new_step))
            }
        });
    }

    /// Applies and reports the gathered slide, if the interval has passed.
    pub(crate) fn flush_scrape(&mut self, context: &mut Context) {
        let net = &context.settings.net;
        let (interval, longest) = ((net.scrape_interval / STEP).round() as u64, longest_slide(net));
        let is_due = context.steps >= self.link.next_scrape;
        let Some((slide, steps)) = self.link.slide.take_if(|_| is_due) else { return };
        let kept = steps.min(longest.into()) as u8;
        if kept > 0 && self.may_report(context) {
            let cover = (slide.cover / steps as f32).min(Scrape::MAX_COVER) * f32::from(kept);
            let packed = PackedScrape::new(Scrape { cover, ..slide }, kept, &self.damage.grid());
            self.link.next_scrape = context.steps + interval;
            self.apply(Change::Scrape(packed), context);
            self.report(Change::Scrape(packed), context);
        }
    }

    /// Whether its owner could honestly report this.
    pub(crate) fn is_plausible(&self, change: &Change, net: &NetSettings) -> bool {
        let grid = self.damage.grid();
        let part = |index: u8| {
            let index = usize::from(index);
            let part = self.design.rig().parts.get(index)?;
            Some((part, self.parts[index].hold(), self.bends[index].depth))
        };
        match *change {
            Change::Blow(blow) => blow.unpack(&grid).speed <= net.max_blow_speed,
            Change::Scrape(scrape) => {
                let most = Scrape::MAX_COVER * f32::from(scrape.steps) + 0.01;
                scrape.steps <= longest_slide(net) && scrape.unpack(&grid).cover <= most
            }
            Change::Loosen(index) => part(index)
                .is_some_and(|(part, hold, dent)| hold == Hold::Firm && dent >= part.loosen_dent),
            Change::Tear(index) => part(index).is_some_and(|(part, hold, dent)| {
                hold == Hold::Loose || hold == Hold::Firm && dent >= part.detach_dent
            }),
            Change::Repair | Change::Dirt(_) => true,
        }
    }

    /// Makes a change, with no physics, and says whether it could.
    pub(crate) fn apply(&mut self, change: Change, context: &mut Context) -> bool {
        let grid = self.damage.grid();
        match change {
            Change::Blow(blow) => {
                let struck = self.give_way(&blow.unpack(&grid), context);
                return struck.map(|struck| self.announce(struck, context)).is_ok();
            }
            Change::Scrape(scrape) => {
                let scrape = scrape.unpack(&grid);
                if self.take_scrape(scrape, context) {
                    context.report(self.id, EventKind::Scratched(scrape.point));
                }
            }
            Change::Loosen(part) => return self.weaken(part.into(), Hold::Loose, context),
            Change::Tear(part) => return self.weaken(part.into(), Hold::Off, context),
            Change::Repair => {
                self.mend();
                self.parts.fill(PartState::Attached);
            }
            Change::Dirt(change) => return self.dirt.change(change).is_ok(),
        }
        true
    }

    fn weaken(&mut self, index: usize, hold: Hold, context: &mut Context) -> bool {
        let Some(part) = self.parts.get_mut(index).filter(|it| it.hold() < hold) else {
            return false;
        };
        part.weaken(hold, &context.settings.parts);
        if hold == Hold::Loose {
            context.report(self.id, EventKind::PartLoosened(index));
        }
        true
    }

    /// A copy to [`apply`](Self::apply) changes to, which owns nothing in the physics.
    pub(crate) fn shadow(&self) -> Self {
        let mut shadow = self.clone();
        shadow.parts.iter_mut().filter(|it| !it.is_on_body()).for_each(|it| *it = PartState::Held);
        shadow
    }

    pub(crate) fn take_wear(&mut self, shadow: &Self, physics: &mut Physics, context: &Context) {
        (self.damage, self.glass) = (shadow.damage.clone(), shadow.glass.clone());
        for (part, wanted) in self.parts.iter_mut().zip(shadow.parts.iter().map(PartState::hold)) {
            if part.hold() > wanted {
                part.reset(physics);
            }
            part.weaken(wanted, &context.settings.parts);
        }
        self.share_out_dirt();
        // There is no telling how far the collision is now out.
        self.note_dent(f32::INFINITY);
    }

    pub(crate) fn follow(&mut self, moving: &Moving, age: f32, physics: &mut Physics) {
        let Some((pose, velocity, spin)) = moving.after(age) else { return };
        self.chassis.controls = moving.controls();
        self.link.drift = Drift::between(&self.motion.pose, &pose);
        if self.link.drift.is_gross() {
            self.link.drift = Drift::default();
            physics.bodies[self.handle].set_position(physics::to_pose(&pose), true);
        } else if self.link.drift.is_slight() && (velocity - self.motion.velocity).norm() < 0.05 {
            // A body at rest must be left to sleep.
            return;
        }
        let previous_pose = self.previous_pose;
        self.set_velocity(velocity, spin, physics);
        if !self.link.drift.is_slight() {
            self.previous_pose = previous_pose;
        }
    }

    /// Takes this step's share of its drift away.
    pub(crate) fn ease(&mut self, physics: &mut Physics) {
        if self.link.is_remote && !self.link.drift.is_slight() {
            let rigid = &mut physics.bodies[self.handle];
            rigid.set_position(physics::to_pose(&self.link.drift.ease(self.motion.pose)), true);
            // The old pose stays, so that the frames within this step blend from it.
            self.motion = Motion { pose: self.motion.pose, ..Motion::of(rigid) };
        }
    }

    pub(crate) fn hash_wear(&self, hasher: &mut Xxh3) {
        hasher.update(&self.id.0.to_le_bytes());
        self.parts.iter().for_each(|part| hasher.update(&[part.hold() as u8]));
        hasher.update(self.damage.scratches().values().unwrap_or_default().as_flattened());
        let mut feed = |numbers: &[f32]| hasher.update(bytemuck::cast_slice(numbers));
        feed(self.damage.dents().values().unwrap_or_default().as_flattened());
        for pane in &self.glass.0 {
            feed(&[pane.strain, f32::from(pane.has_failed)]);
            pane.cracks.iter().for_each(|it| feed(it.point.coords.push(it.radius).as_slice()));
        }
    }
}

/// In steps.
fn longest_slide(net: &NetSettings) -> u8 {
    (net.longest_slide / STEP).round() as u8
}

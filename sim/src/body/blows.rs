//! A blow in two halves: bodies take theirs side by side, and then tell the world in turn.

use super::Body;
use crate::net::{Change, PackedBlow};
use crate::world::Context;
use crate::{Blow, Breakage, Dent, Error, EventKind};

/// What a blow has done.
pub(crate) struct Struck {
    pub(super) blow: Blow,
    pub(super) dent: Dent,
    pub(super) breakages: Vec<Breakage>,
    /// What other machines must hear of it.
    change: Option<Change>,
}

impl Body {
    pub(crate) fn strike(&mut self, blow: &Blow, context: &mut Context) -> Result<Dent, Error> {
        self.absorb(blow, context).map(|struck| self.announce(struck, context))
    }

    /// In a shared world it takes the blow as every machine will, and only if it may report it.
    pub(crate) fn absorb(&mut self, blow: &Blow, context: &Context) -> Result<Struck, Error> {
        if context.share.is_none() {
            return self.give_way(blow, context);
        }
        let grid = self.damage.grid();
        let packed = PackedBlow::new(&blow.checked()?, &grid);
        if self.link.is_remote || !self.may_report(context) {
            let dent = Dent { point: blow.point, depth: 0.0 };
            return Ok(Struck { blow: *blow, dent, breakages: Vec::new(), change: None });
        }
        let before = (self.damage.dents().version(), self.glass.clone());
        let mut struck = self.give_way(&packed.unpack(&grid), context)?;
        if self.damage.dents().version() != before.0 || self.glass != before.1 {
            self.link.reports.spend();
            struck.change = Some(Change::Blow(packed));
        }
        Ok(struck)
    }

    pub(super) fn give_way(&mut self, blow: &Blow, context: &Context) -> Result<Struck, Error> {
        let profile = *self.profile(&context.default_profile);
        let rest = self.damage.undeform(blow.point);
        let version = self.damage.dents().version();
        let dent = self.damage.strike(blow, &profile)?;
        if self.damage.dents().version() != version {
            self.note_dent_within(dent.depth, self.damage.last_moved);
        }
        let (panes, settings) = (self.design.panes(), &context.settings.glass);
        let breakages = self.glass.strike((blow, rest), &self.damage, panes, settings);
        if dent.depth > 0.0 || !breakages.is_empty() {
            self.harmed_at = Some(context.time());
        }
        Ok(Struck { blow: *blow, dent, breakages, change: None })
    }

    pub(crate) fn announce(&self, struck: Struck, context: &mut Context) -> Dent {
        if struck.dent.depth > 0.0 {
            context.report(self.id, EventKind::Dented(struck.dent));
        }
        self.show(&struck, context);
        if let (Some(share), Some(change)) = (&mut context.share, struck.change) {
            share.changes.push((self.id, change));
        }
        struck.dent
    }
}

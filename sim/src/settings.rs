//! Every setting that the world reads.

use crumple_console::{Cvars, settings};

use crate::{
    CollisionSettings, ContactSettings, CullingSettings, DebrisSettings, DirtSettings,
    EffectSettings, GlassSettings, PartSettings,
};

settings! {
    /// The lattices and the upkeep of bodies.
    pub struct BodySettings {
        /// The most nodes in one layer of a lattice. Bodies spawned afterwards are coarsened to fit.
        "Crushform.Atlas.SlotWidth" => slot_width: u32 = 256, range(4.0, 4096.0), unit("nodes"), sim();
        /// The most layers in a lattice. Bodies spawned afterwards are coarsened to fit.
        "Crushform.Atlas.SlotHeight" => slot_height: u32 = 8, range(2.0, 64.0), unit("nodes"), sim();
        /// How long after its latest damage a body repairs itself. 0: never.
        "Crushform.Repair.Delay" => repair_delay: f32 = 0.0, range(0.0, 86400.0), unit("s"), sim();
        /// Whether contacts dent and scratch. Off, only `hit` does.
        "Crushform.Contact.Damage" => contact_damage: bool = true, sim();
    }
}

/// A snapshot of the cvars that change what the world does.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SimSettings {
    /// Lattices and repair.
    pub body: BodySettings,
    /// When contacts dent.
    pub contact: ContactSettings,
    /// Hinged parts.
    pub parts: PartSettings,
    /// How collision follows dents.
    pub collision: CollisionSettings,
    /// How dirt gathers and clears.
    pub dirt: DirtSettings,
    /// When glass breaks.
    pub glass: GlassSettings,
    /// How much debris broken props leave.
    pub debris: DebrisSettings,
    /// Whether effects are requested and spawned.
    pub effects: EffectSettings,
}

impl SimSettings {
    /// Declares these cvars, and those of [`CullingSettings`].
    pub fn register(cvars: &mut Cvars) {
        cvars.register::<BodySettings>();
        cvars.register::<ContactSettings>();
        cvars.register::<PartSettings>();
        cvars.register::<CollisionSettings>();
        cvars.register::<CullingSettings>();
        cvars.register::<DirtSettings>();
        cvars.register::<GlassSettings>();
        cvars.register::<DebrisSettings>();
        cvars.register::<EffectSettings>();
    }

    /// Their present values.
    pub fn read(cvars: &Cvars) -> Self {
        Self {
            body: cvars.read(),
            contact: cvars.read(),
            parts: cvars.read(),
            collision: cvars.read(),
            dirt: cvars.read(),
            glass: cvars.read(),
            debris: cvars.read(),
            effects: cvars.read(),
        }
    }
}

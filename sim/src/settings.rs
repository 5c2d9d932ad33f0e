//! Every setting that the world reads.

use crumple_console::{Cvars, Declaration, Error, Priority, Settings, Value, settings};

use crate::{
    CollisionSettings, ContactSettings, CullingSettings, DebrisSettings, DirtSettings,
    EffectSettings, GlassSettings, NetSettings, PartSettings,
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

/// Declares the struct of every group of settings, and what is done to each group alike.
macro_rules! groups {
    ($($(#[$doc:meta])* $field:ident: $group:ty,)*) => {
        /// A snapshot of the cvars that change what the world does.
        #[derive(Clone, Debug, Default, PartialEq)]
        pub struct SimSettings {
            $($(#[$doc])* pub $field: $group,)*
        }

        impl SimSettings {
            /// Declares these cvars, and those of [`CullingSettings`].
            pub fn register(cvars: &mut Cvars) {
                $(cvars.register::<$group>();)*
                cvars.register::<CullingSettings>();
            }

            /// Their present values.
            pub fn read(cvars: &Cvars) -> Self {
                Self { $($field: cvars.read(),)* }
            }

            fn cvars(&self) -> impl Iterator<Item = (Declaration, Value)> {
                std::iter::empty()$(.chain(<$group>::declarations().into_iter().zip(self.$field.values())))*
            }
        }
    };
}

groups! {
    /// Lattices and repair.
    body: BodySettings,
    /// When contacts dent.
    contact: ContactSettings,
    /// Hinged parts.
    parts: PartSettings,
    /// How collision follows dents.
    collision: CollisionSettings,
    /// How dirt gathers and clears.
    dirt: DirtSettings,
    /// When glass breaks.
    glass: GlassSettings,
    /// How much debris broken props leave.
    debris: DebrisSettings,
    /// Whether effects are requested and spawned.
    effects: EffectSettings,
    /// What a client may report.
    net: NetSettings,
}

impl SimSettings {
    /// The name and value of each cvar that is flagged `sim`: those that files store and a server owns.
    pub fn shared_cvars(&self) -> Vec<(String, String)> {
        let shared = self.cvars().filter(|(declaration, _)| declaration.flags.sim);
        shared.map(|(declaration, value)| (declaration.name, value.to_string())).collect()
    }

    /// These settings with other [shared](Self::shared_cvars) ones. Those not given take their
    /// defaults, and names of any other kind are passed over.
    pub(crate) fn with_shared_cvars(&self, shared: &[(String, String)]) -> Result<Self, Error> {
        let mut cvars = Cvars::default();
        for (declaration, own) in self.cvars() {
            let Declaration { name, flags, .. } = declaration.clone();
            if !flags.sim {
                cvars.declare(Declaration { default: own, ..declaration });
                continue;
            }
            cvars.declare(declaration);
            if let Some((_, text)) = shared.iter().find(|(given, _)| *given == name) {
                cvars.set(&name, text, Priority::Code)?;
            }
        }
        Ok(Self::read(&cvars))
    }
}

//! The four kinds of dirt, and the settings that they gather, clear and stack by.

use std::str::FromStr;

use crumple_console::{setting_enum, settings};
use serde::{Deserialize, Serialize};

use crate::Error;

/// A kind of dirt.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Channel {
    /// A thin matt film.
    Dust,
    /// Splatters and streaks.
    Mud,
    /// Lies on what faces up.
    Snow,
    /// Darker gloss, with drops.
    Wet,
}

impl Channel {
    /// Every channel, in the order that nodes store them.
    pub const ALL: [Self; 4] = [Self::Dust, Self::Mud, Self::Snow, Self::Wet];

    /// Its name in lower case.
    pub fn name(self) -> &'static str {
        ["dust", "mud", "snow", "wet"][self as usize]
    }
}

impl FromStr for Channel {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let channel = Self::ALL.into_iter().find(|it| it.name().eq_ignore_ascii_case(name));
        channel.ok_or_else(|| Error::Channel(name.to_owned()))
    }
}

setting_enum! {
    /// What decides which layer of dirt lies above which.
    pub enum LayerOrder {
        /// Each channel's Z order.
        Fixed,
        /// The layer that gained dirt last lies on top.
        MostRecentOnTop,
    }
}

settings! {
    /// How dirt gathers, clears and stacks.
    pub struct DirtSettings {
        /// The time between two updates of one body's dirt.
        "Crushform.Dirt.UpdateInterval" => interval: f32 = 0.2, range(0.0, 60.0), unit("s");
        /// The tyre speed at which a surface's rates apply as written.
        "Crushform.Dirt.ReferenceSpeed" => reference_speed: f32 = 8.0, range(0.1, 200.0), unit("m/s");
        /// The most that a faster tyre multiplies the rates by.
        "Crushform.Dirt.MaxSpeedScale" => max_speed_scale: f32 = 2.0, range(0.0, 100.0);
        /// What decides which layer lies above which. Overlay channels lie above all the others.
        "Crushform.Dirt.LayerOrder" => order: LayerOrder = LayerOrder::Fixed;
        /// The shortest pause between two dirt-changed events of one body.
        "Crushform.Dirt.EventPause" => event_pause: f32 = 0.5, range(0.0, 3600.0), unit("s");
        /// How far the mean dirt of a side of a body must move, in any channel, for the next event.
        "Crushform.Dirt.EventThreshold" => event_threshold: f32 = 0.02, range(0.0, 1.0);
        /// What `dirt` and `inspect` also call the dust channel.
        "Crushform.Dirt.Dust.Name" => dust_name: String = "dust".into();
        /// Dust lies above the layers with a lower number.
        "Crushform.Dirt.Dust.ZOrder" => dust_order: i32 = 0;
        /// Whether dust lies above every layer that is no overlay.
        "Crushform.Dirt.Dust.Overlay" => dust_overlays: bool = false;
        /// The cover of dust that clears in a second.
        "Crushform.Dirt.Dust.ClearRate" => dust_clears: f32 = 0.0005, range(0.0, 100.0);
        /// What `dirt` and `inspect` also call the mud channel.
        "Crushform.Dirt.Mud.Name" => mud_name: String = "mud".into();
        /// Mud lies above the layers with a lower number.
        "Crushform.Dirt.Mud.ZOrder" => mud_order: i32 = 1;
        /// Whether mud lies above every layer that is no overlay.
        "Crushform.Dirt.Mud.Overlay" => mud_overlays: bool = false;
        /// The cover of mud that clears in a second.
        "Crushform.Dirt.Mud.ClearRate" => mud_clears: f32 = 0.0002, range(0.0, 100.0);
        /// What `dirt` and `inspect` also call the snow channel.
        "Crushform.Dirt.Snow.Name" => snow_name: String = "snow".into();
        /// Snow lies above the layers with a lower number.
        "Crushform.Dirt.Snow.ZOrder" => snow_order: i32 = 2;
        /// Whether snow lies above every layer that is no overlay.
        "Crushform.Dirt.Snow.Overlay" => snow_overlays: bool = false;
        /// The cover of snow that clears in a second.
        "Crushform.Dirt.Snow.ClearRate" => snow_clears: f32 = 0.004, range(0.0, 100.0);
        /// What `dirt` and `inspect` also call the wet channel.
        "Crushform.Dirt.Wet.Name" => wet_name: String = "wet".into();
        /// Wet lies above the layers with a lower number.
        "Crushform.Dirt.Wet.ZOrder" => wet_order: i32 = 3;
        /// Whether wet lies above every layer that is no overlay.
        "Crushform.Dirt.Wet.Overlay" => wet_overlays: bool = true;
        /// The cover of wet that clears in a second.
        "Crushform.Dirt.Wet.ClearRate" => wet_clears: f32 = 0.015, range(0.0, 100.0);
    }
}

impl DirtSettings {
    /// What the project calls each channel.
    pub fn names(&self) -> [&str; 4] {
        [&self.dust_name, &self.mud_name, &self.snow_name, &self.wet_name].map(String::as_str)
    }

    /// Whether each channel is an overlay.
    pub fn overlays(&self) -> [bool; 4] {
        [self.dust_overlays, self.mud_overlays, self.snow_overlays, self.wet_overlays]
    }

    /// Each channel's place in the fixed order, from 0 at the bottom to 3.
    pub fn fixed_ranks(&self) -> [u8; 4] {
        let (orders, overlays) =
            ([self.dust_order, self.mud_order, self.snow_order, self.wet_order], self.overlays());
        let key = |channel: usize| (overlays[channel], orders[channel], channel);
        std::array::from_fn(|own| (0..4).filter(|&other| key(other) < key(own)).count() as u8)
    }

    /// What a tyre at this speed multiplies a surface's rates by.
    pub fn speed_scale(&self, speed: f32) -> f32 {
        (speed.abs() / self.reference_speed).min(self.max_speed_scale)
    }

    pub(super) fn clear_rates(&self) -> [f32; 4] {
        [self.dust_clears, self.mud_clears, self.snow_clears, self.wet_clears]
    }
}

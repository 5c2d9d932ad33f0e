//! The words for what happens to things: the events, the powers of a hit, and the noises.

use super::values::words;

words! {
    /// Why an effect is asked for.
    EffectEvent {
        /// A hit below the heavy thresholds.
        LightImpact,
        /// A hit at or above one of them.
        HeavyImpact,
        /// The object is destroyed.
        Break,
        /// A piece of debris collides fast enough.
        DebrisImpact,
        /// Asked for by name.
        Custom,
    }
}

words! {
    /// How hard a hit is.
    Power {
        /// A tap.
        VeryLight,
        /// A kick.
        Light,
        /// A club.
        Medium,
        /// A sledgehammer.
        Heavy,
        /// A car at speed.
        Massive,
    }
}

impl Power {
    /// What it takes from a prop's health.
    pub fn damage(self) -> f32 {
        [0.1, 0.25, 0.5, 1.0, 4.0][self as usize]
    }

    /// What it scales effects by.
    pub fn strength(self) -> f32 {
        [0.6, 0.85, 1.0, 1.4, 1.8][self as usize]
    }
}

words! {
    /// What something sounds like when it is struck.
    Noise {
        /// Sheet metal buckling.
        Crash,
        /// Metal dragged along.
        Scrape,
        /// One snap of glass.
        Crack,
        /// Glass bursting and falling.
        Glass,
        /// Wood knocking and splitting.
        Wood,
        /// Stone thudding and crumbling.
        Stone,
    }
}

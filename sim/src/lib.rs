//! Deterministic vehicles, dents and dirt, with no GPU and no clock.

//! Crumple.

//! Why the simulation refused something.

use crate::{BodyId, MAX_DISTANCE, MAX_SPEED};

/// A refused request, which changed nothing.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Error {
    /// The body was removed, or never existed.
    #[error("there is no body {}", .0.0)]
    NoBody(BodyId),
    /// A vehicle was struck as a prop is.
    #[error("body {} is not a breakable prop; `hit` dents it", .0.0)]
    Unbreakable(BodyId),
    /// A broken prop was struck.
    #[error("body {} is already broken; `repair` makes it whole", .0.0)]
    Broken(BodyId),
    /// A breakable prop was asked for what only vehicles have.
    #[error("body {} is a breakable prop, which has no dents, dirt or wheels", .0.0)]
    Breakable(BodyId),
    /// A prop was asked to drive.
    #[error("body {} has no wheels", .0.0)]
    NoWheels(BodyId),
    /// The ray of a hit passes the body by.
    #[error("the ray misses body {}; it is in the body's own space, with +Z forward", .0.0)]
    Miss(BodyId),
    /// A speed is negative, absurd or not a number.
    #[error("a speed must be between 0 and {MAX_SPEED} m/s, not {0}")]
    Speed(f32),
    /// A position or an angle is absurd or not a number.
    #[error("a position must be finite and within {MAX_DISTANCE} m of the origin")]
    Position,
    /// A direction is zero or not a number.
    #[error("a direction must be finite and not zero")]
    Direction,
    /// A share is out of its range, which ends at 1.
    #[error("{what} must be between {low} and 1, not {value}")]
    Range {
        /// What was given.
        what: &'static str,
        /// The least that it may be.
        low: f32,
        /// What it was.
        value: f32,
    },
    /// Another machine decides what happens to the body.
    #[error("body {} belongs to another machine", .0.0)]
    NotOwner(BodyId),
    /// A client tried what only a server may do.
    #[error("only the server can add, change or remove bodies")]
    Guest,
    /// A client has used up its reports for now.
    #[error("too much has happened to this body just now; see Crushform.Net.ReportRate")]
    TooOften,
    /// A ball to wash or dirty has no size, or is not a number.
    #[error("a radius must be above 0, and it and its place must be finite")]
    Reach,
    /// No kind of dirt has this name.
    #[error("`{0}` is not dust, mud, snow or wet")]
    Channel(String),
}

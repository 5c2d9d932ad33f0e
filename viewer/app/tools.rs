//! What the mouse does to a body. Every stroke is a console command, so it can also be typed.

use crumple_console::{Args, Command, Outcome, Reply, setting_enum};
use crumple_sim::{BodyId, Ray};

use super::App;
use super::commands::body;

/// The cover that a second of spraying adds.
const SPRAY_RATE: f32 = 2.5;
/// A stroke is never worth less than this, in seconds, so that a single click shows.
const SHORTEST_STROKE: f32 = 0.06;

setting_enum! {
    /// What the left button does to a body.
    pub enum Tool {
        /// A click selects anything for the inspector, as a right click does with any tool.
        Select,
        /// A click dents it, or hits a prop.
        Dent,
        /// A drag scratches its paint.
        Scratch,
        /// A drag sprays dust on it.
        Dust,
        /// A drag sprays mud on it.
        Mud,
        /// A drag sprays snow on it.
        Snow,
        /// A drag sprays water on it.
        Wet,
        /// A drag washes it.
        Wash,
    }
}

impl Tool {
    /// What the help says of it.
    pub fn help(self) -> (&'static str, &'static str) {
        match self {
            Self::Select => ("Click", "Select and edit"),
            Self::Dent => ("Click", "Dent a car, break a prop"),
            Self::Scratch => ("Drag on a car", "Scratch"),
            Self::Dust => ("Drag on a car", "Spray dust"),
            Self::Mud => ("Drag on a car", "Spray mud"),
            Self::Snow => ("Drag on a car", "Spray snow"),
            Self::Wet => ("Drag on a car", "Spray water"),
            Self::Wash => ("Drag on a car", "Wash"),
        }
    }
}

pub fn commands() -> Vec<Command<App>> {
    vec![Command::new(
        "scratch",
        "BODY X Y Z DX DY DZ",
        "Scratches the paint round a point of a body's own space, along a direction.",
        scratch,
    )]
}

fn scratch(app: &mut App, args: &Args) -> Outcome {
    app.stage.world.scratch(body(args, 0)?, args.vector(1)?.into(), args.vector(4)?.into())?;
    Ok(Reply::default())
}

impl App {
    /// The line that uses the present tool along a ray in a body's space, for some seconds.
    /// `along` is the way that the mouse moves there.
    pub(super) fn stroke(
        &self,
        id: BodyId,
        ray: Ray,
        along: nalgebra::Vector3<f32>,
        seconds: f32,
    ) -> Option<String> {
        let words = |numbers: &[f32]| {
            numbers.iter().map(|it| format!("{it:.4}")).collect::<Vec<_>>().join(" ")
        };
        let (settings, body) = (&self.settings, id.0);
        if settings.tool == Tool::Dent {
            let (origin, direction) =
                (words(ray.origin.coords.as_slice()), words(ray.direction.as_slice()));
            return Some(format!("hit {body} {origin} {direction} {}", settings.hit_speed));
        }
        let [rest, dented] =
            self.stage.world.body(id).ok()?.touch(ray)?.map(|point| words(point.coords.as_slice()));
        let (radius, amount) =
            (settings.tool_radius, (SPRAY_RATE * seconds.max(SHORTEST_STROKE)).min(1.0));
        Some(match settings.tool {
            Tool::Scratch => {
                format!("scratch {body} {dented} {}", words(along.try_normalize(0.0)?.as_slice()))
            }
            Tool::Wash => format!("wash {body} {rest} {radius}"),
            channel => format!("adddirt {body} {channel:?} {amount} {rest} {radius}"),
        })
    }
}

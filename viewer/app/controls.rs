//! What the keys do.

use std::collections::BTreeSet;

use crumple_console::{Command, Console, Outcome, Reply};
use nalgebra::Vector3;

use super::App;

/// Default binds that share a row of the on-screen help.
pub struct Shortcut {
    pub label: &'static str,
    /// Whether it is listed even in a window that is short of room.
    pub is_basic: bool,
    /// Each key, and the line that it runs.
    pub binds: &'static [(&'static str, &'static str)],
}

/// The line that is worth a row of help only while a model is open by itself.
pub const RIG_OPEN_MODEL: &str = "vehicle";

pub const SHORTCUTS: &[Shortcut] = &[
    Shortcut {
        label: "Drive, handbrake, upright",
        is_basic: true,
        binds: &[("enter", "enter"), ("space", "+handbrake"), ("r", "upright")],
    },
    Shortcut {
        label: "Steer or fly",
        is_basic: true,
        binds: &[("w", "+forward"), ("a", "+left"), ("s", "+back"), ("d", "+right")],
    },
    Shortcut {
        label: "Down, up, faster",
        is_basic: false,
        binds: &[("q", "+down"), ("e", "+up"), ("shift", "+fast")],
    },
    Shortcut {
        label: "Next car, first view",
        is_basic: false,
        binds: &[("f", "focus"), ("home", "camera reset")],
    },
    Shortcut {
        label: "Dust, mud, snow, wet",
        is_basic: true,
        binds: &[
            ("1", "dirt all dust 0.7"),
            ("2", "dirt all mud 0.7"),
            ("3", "dirt all snow 0.7"),
            ("4", "dirt all wet 1"),
        ],
    },
    Shortcut {
        label: "Wash, repair",
        is_basic: true,
        binds: &[("5", "wash all"), ("6", "repair all")],
    },
    Shortcut {
        label: "Pause, slow motion, rig",
        is_basic: false,
        binds: &[("p", "toggle t.Paused"), ("t", "toggle t.SlowMotion"), ("g", "toggle ui.Rig")],
    },
    Shortcut {
        label: "Rig this model as a vehicle",
        is_basic: true,
        binds: &[("v", RIG_OPEN_MODEL)],
    },
    Shortcut {
        label: "This help, settings",
        is_basic: true,
        binds: &[("f1", "toggle ui.Help"), ("f2", "togglesettings")],
    },
    Shortcut {
        label: "Frame times, gradients",
        is_basic: false,
        binds: &[("f3", "toggle ui.Stats"), ("f4", "togglegradients")],
    },
    Shortcut {
        label: "Full screen, screenshot",
        is_basic: false,
        binds: &[("f11", "toggle ui.Fullscreen"), ("f12", "screenshot")],
    },
];

/// Default binds that the on-screen help leaves out.
const OTHER_BINDS: &[(&str, &str)] = &[
    ("i", "toggle tool.Mode Select Dent"),
    ("7", "tool.Mode Dent"),
    ("8", "tool.Mode Scratch"),
    ("9", "toggle tool.Mode Mud Dust Snow Wet"),
    ("0", "tool.Mode Wash"),
    ("escape", "select none"),
    ("up", "+forward"),
    ("left", "+left"),
    ("down", "+back"),
    ("right", "+right"),
    ("comma", "skip -1"),
    ("period", "skip 1"),
    ("pad_south", "+handbrake"),
    ("pad_north", "enter"),
    ("pad_west", "upright"),
    ("pad_east", "repair all"),
    ("pad_start", "toggle t.Paused"),
    ("pad_select", "toggle t.SlowMotion"),
];

/// How many times faster `+fast` flies.
const FAST: f32 = 4.0;

/// Something that goes on while a key is down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Held {
    Forward,
    Back,
    Left,
    Right,
    Up,
    Down,
    Fast,
}

/// The state that keys and their commands change.
#[derive(Debug, Default)]
pub struct Controls {
    pub held: BTreeSet<Held>,
    pub console_is_open: bool,
    pub settings_are_open: bool,
    pub gradients_are_open: bool,
}

impl Controls {
    /// 1 while `positive` is held, -1 while `negative` is, and 0 for both or neither.
    pub fn axis(&self, negative: Held, positive: Held) -> f32 {
        f32::from(self.held.contains(&positive)) - f32::from(self.held.contains(&negative))
    }
}

pub fn bind_defaults(console: &mut Console<App>) {
    for (key, line) in SHORTCUTS.iter().flat_map(|shortcut| shortcut.binds).chain(OTHER_BINDS) {
        console.bind_default(key, line);
    }
}

/// The `+name` and `-name` commands of each action.
macro_rules! actions {
    ($($name:literal => $held:ident: $help:literal,)*) => {
        [$(
            Command::new(concat!("+", $name), "", $help, |app, _| hold(app, Held::$held, true)),
            Command::new(concat!("-", $name), "", concat!("Ends +", $name, "."), |app, _| {
                hold(app, Held::$held, false)
            }),
        )*]
    };
}

pub fn commands() -> Vec<Command<App>> {
    let actions = actions! {
        "forward" => Forward: "Moves forward while its key is down.",
        "back" => Back: "Moves back while its key is down.",
        "left" => Left: "Moves left while its key is down.",
        "right" => Right: "Moves right while its key is down.",
        "up" => Up: "Flies up while its key is down.",
        "down" => Down: "Flies down while its key is down.",
        "fast" => Fast: "Flies faster while its key is down.",
    };
    let panels: [Command<App>; 3] = [
        Command::new(
            "togglegradients",
            "",
            "Opens or closes the window's editor of stylized gradients.",
            |app, _| {
                app.controls.gradients_are_open ^= true;
                Ok(Reply::default())
            },
        ),
        Command::new("toggleconsole", "", "Opens or closes the window's console.", |app, _| {
            app.controls.console_is_open ^= true;
            Ok(Reply::default())
        }),
        Command::new(
            "togglesettings",
            "",
            "Opens or closes the window's settings panel.",
            |app, _| {
                app.controls.settings_are_open ^= true;
                Ok(Reply::default())
            },
        ),
    ];
    actions.into_iter().chain(panels).collect()
}

fn hold(app: &mut App, action: Held, is_down: bool) -> Outcome {
    let held = &mut app.controls.held;
    _ = if is_down { held.insert(action) } else { held.remove(&action) };
    Ok(Reply::default())
}

impl App {
    /// Moves the camera as the held keys say, for `seconds`.
    pub(super) fn fly(&mut self, seconds: f32) {
        let controls = &self.controls;
        let way = Vector3::new(
            controls.axis(Held::Left, Held::Right),
            controls.axis(Held::Down, Held::Up),
            controls.axis(Held::Back, Held::Forward),
        );
        let Some(way) = way.try_normalize(0.0) else { return };
        let boost = if controls.held.contains(&Held::Fast) { FAST } else { 1.0 };
        // A stall, such as a model loading, must not fling the camera away.
        self.stage.steer().fly(way * self.settings.fly_speed * boost * seconds.min(0.25));
    }
}

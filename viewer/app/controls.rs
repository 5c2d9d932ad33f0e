//! What the keys do, and the settings of the window and its tools.

use std::collections::BTreeSet;

use crumple_console::{Command, Console, Outcome, Reply, settings};
use nalgebra::Vector3;

use super::App;
use super::tools::Tool;

settings! {
    /// The window, its camera and its tools.
    pub struct ViewerSettings {
        /// How fast the keys fly the camera.
        "cam.FlySpeed" => fly_speed: f32 = 6.0, range(0.01, 1000.0), unit("m/s"), saved();
        /// How far the camera turns for each point that the mouse is dragged.
        "cam.Sensitivity" => sensitivity: f32 = 0.25, range(0.01, 2.0), unit("deg"), saved();
        /// The most frames that the window draws in a second. 0: no limit.
        "t.MaxFPS" => max_fps: u32 = 0, range(0.0, 1000.0), saved();
        /// The speed of the blow that a click gives.
        "tool.HitSpeed" => hit_speed: f32 = 9.0, range(1.0, 40.0), unit("m/s"), saved();
        /// What the left button does to a body.
        "tool.Mode" => tool: Tool = Tool::Dent;
        /// How far round the mouse dirt is sprayed or washed.
        "tool.Radius" => tool_radius: f32 = 0.4, range(0.05, 10.0), unit("m"), saved();
        /// Whether the window opens with the scene's tour, if it has one.
        "ui.Tour" => tour: bool = true, saved();
        /// Whether the window fills the screen.
        "ui.Fullscreen" => fullscreen: bool = false, saved();
        /// Whether the controls are listed on screen.
        "ui.Help" => help: bool = true, saved();
        /// Whether new lines of the log show for a moment while the console is closed.
        "ui.Notices" => notices: bool = true, saved();
        /// The size of the interface, on top of the display's own scale.
        "ui.Scale" => scale: f32 = 1.0, range(0.5, 3.0), saved();
        /// Whether frame times, GPU time per pass and memory are shown.
        "ui.Stats" => stats: bool = false, saved();
    }
}

/// Default binds that share a row of the on-screen help.
pub struct Shortcut {
    pub label: &'static str,
    /// Each key, and the line that it runs.
    pub binds: &'static [(&'static str, &'static str)],
}

/// The line that is worth a row of help only while a model is open by itself.
pub const RIG_OPEN_MODEL: &str = "vehicle";

pub const SHORTCUTS: &[Shortcut] = &[
    Shortcut {
        label: "Fly or drive",
        binds: &[("w", "+forward"), ("a", "+left"), ("s", "+back"), ("d", "+right")],
    },
    Shortcut {
        label: "Down, up, faster",
        binds: &[("q", "+down"), ("e", "+up"), ("shift", "+fast")],
    },
    Shortcut { label: "Next car, first view", binds: &[("f", "focus"), ("home", "camera reset")] },
    Shortcut {
        label: "Dust, mud, snow, wet",
        binds: &[
            ("1", "dirt all dust 0.7"),
            ("2", "dirt all mud 0.7"),
            ("3", "dirt all snow 0.7"),
            ("4", "dirt all wet 1"),
        ],
    },
    Shortcut {
        label: "Tools: dent, scratch, spray, wash",
        binds: &[
            ("7", "tool.Mode Dent"),
            ("8", "tool.Mode Scratch"),
            ("9", "toggle tool.Mode Mud Dust Snow Wet"),
            ("0", "tool.Mode Wash"),
        ],
    },
    Shortcut { label: "Wash, repair", binds: &[("5", "wash all"), ("6", "repair all")] },
    Shortcut {
        label: "Drive, handbrake, upright",
        binds: &[("enter", "enter"), ("space", "+handbrake"), ("r", "upright")],
    },
    Shortcut {
        label: "Pause, slow motion, show rig",
        binds: &[("p", "toggle t.Paused"), ("t", "toggle t.SlowMotion"), ("g", "toggle ui.Rig")],
    },
    Shortcut { label: "Rig this model as a vehicle", binds: &[("v", RIG_OPEN_MODEL)] },
    Shortcut { label: "This help", binds: &[("f1", "toggle ui.Help")] },
    Shortcut {
        label: "Settings, gradients",
        binds: &[("f2", "togglesettings"), ("f4", "togglegradients")],
    },
    Shortcut { label: "Frame times", binds: &[("f3", "toggle ui.Stats")] },
    Shortcut {
        label: "Full screen, screenshot",
        binds: &[("f11", "toggle ui.Fullscreen"), ("f12", "screenshot")],
    },
];

/// Default binds that the on-screen help leaves out.
const OTHER_BINDS: &[(&str, &str)] = &[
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

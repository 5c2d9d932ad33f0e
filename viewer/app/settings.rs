//! The cvars of the window, its camera and its tools.

use crumple_console::settings;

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
        /// Whether the controls and the tools are on screen.
        "ui.Help" => help: bool = true, saved();
        /// Whether new lines of the log show for a moment while the console is closed.
        "ui.Notices" => notices: bool = true, saved();
        /// The size of the interface, on top of the display's own scale.
        "ui.Scale" => scale: f32 = 1.0, range(0.5, 3.0), saved();
        /// Whether frame times, GPU time per pass and memory are shown.
        "ui.Stats" => stats: bool = false, saved();
    }
}

//! The `crumple` program.
//!
//! A frame goes one way: input and changed files, console commands, settings, fixed steps of the
//! world, the stage's description, the renderer.

mod background;
mod bench;
mod bench_reload;
mod catalog;
mod cli;
mod clock;
mod commands;
mod compare;
mod config;
mod controls;
mod doctor;
mod editor;
mod faults;
mod folders;
mod fx;
mod headless;
mod init;
mod launch;
mod loads;
mod logging;
mod memory;
mod mode;
mod net;
mod output;
mod profile;
mod reload;
mod remote;
mod render;
mod saves;
mod scenes;
mod settings;
mod sound;
mod spawning;
mod terminal;
mod tools;
mod tour;
mod ui;
mod vehicles;
mod window;

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::{Duration, Instant};

use crumple_console::{Answer, Console, Host};
use crumple_content::Image;
use crumple_renderer::{Error, Frame, Overlay, Renderer};
use crumple_shaders::Library;
use crumple_sim::SimSettings;

pub use self::cli::main;
use self::clock::Clock;
use self::controls::Controls;
use self::folders::Folders;
use self::reload::Reloads;
use self::settings::ViewerSettings;
use crate::{Description, Stage};

/// The running program, with or without a window. Console commands get all of it.
struct App {
    console: Console<Self>,
    renderer: Renderer,
    stage: Stage,
    shaders: Arc<Library>,
    folders: Folders,
    reloads: Reloads,
    loads: loads::Loads,
    tunables: config::Tunables,
    remote: remote::Remote,
    /// The name or path that the scene was opened by.
    source: PathBuf,
    /// The picture's size in pixels.
    size: [u32; 2],
    settings: ViewerSettings,
    applied_generation: Option<u64>,
    controls: Controls,
    clock: Clock,
    vehicles: vehicles::Vehicles,
    mode: mode::Mode,
    fx: fx::Fx,
    speaker: sound::Speaker,
    tour: Option<tour::Tour>,
    editor: editor::Editor,
    quit: bool,
    /// Whether a script's command has failed, which makes the exit status 1.
    failed: bool,
}

impl Host for App {
    fn console(&mut self) -> &mut Console<Self> {
        &mut self.console
    }

    fn apply_settings(&mut self) {
        let cvars = &mut self.console.cvars;
        if self.applied_generation.replace(cvars.generation()) == Some(cvars.generation()) {
            return;
        }
        let limits = self.renderer.configure(&cvars.read());
        cvars.set_effective(limits.iter().map(|limit| (limit.cvar, limit.effective.as_str())));
        self.stage.world.configure(SimSettings::read(cvars));
        self.stage.culling_settings = cvars.read();
        self.stage.shows_motion = self.renderer.settings().shutter > 0.0;
        self.settings = cvars.read();
        config::apply_tunables(self);
        self.configure_vehicles();
        self.configure_fx();
    }

    fn has_quit(&self) -> bool {
        self.quit || faults::is_interrupted()
    }
}

impl App {
    /// Moves the world on by one fixed step.
    fn step(&mut self) {
        let start = Instant::now();
        self.steer_by_keys();
        self.step_world();
        self.clock.sim_ms = milliseconds_since(start);
    }

    /// Brings everything up to date for a frame of the window, `seconds` after the last.
    fn advance(&mut self, seconds: f32) {
        self.clock.frame_ms = seconds * 1000.0;
        self.poll_reloads();
        self.serve_remote();
        self.resume_scripts().iter().for_each(Answer::log);
        self.apply_settings();
        self.tend_mode();
        // A server's time waits for nobody.
        let is_joined = matches!(self.mode, mode::Mode::Joined(_));
        let time_scale = if is_joined { 1.0 } else { self.vehicles.settings.time_scale() };
        for _ in 0..self.clock.steps_due(seconds * time_scale) {
            self.step();
        }
        self.stage.blend = self.clock.lead;
        self.follow_recorded_camera();
        self.play_sounds();
        self.advance_tour(seconds);
        match self.driven_body() {
            Some(_) => self.chase(seconds),
            None => self.fly(seconds),
        }
    }

    /// Does all of a frame but its drawing, whatever the real time.
    fn simulate_frame(&mut self) {
        self.resume_waiting_scripts();
        self.step();
        self.follow_recorded_camera();
        self.chase(crumple_sim::STEP);
    }

    /// Simulates and draws whole frames offscreen, whatever the real time.
    fn play(&mut self, frames: u32) -> Result<(), Error> {
        for _ in 0..frames {
            let start = Instant::now();
            self.simulate_frame();
            self.draw()?;
            self.clock.frame_ms = milliseconds_since(start);
            if matches!(self.mode, mode::Mode::Joined(_)) {
                // A server allows only so many reports in a real second.
                let step = Duration::from_secs_f32(crumple_sim::STEP);
                std::thread::sleep(step.saturating_sub(start.elapsed()));
            }
            if self.has_quit() {
                break;
            }
        }
        let last_frame = self.renderer.wait_idle();
        self.rescue_after(last_frame)
    }

    /// What follows a `wait` has no command to answer to, so its replies go to the log.
    fn resume_waiting_scripts(&mut self) {
        for answer in self.resume_scripts() {
            self.failed |= !answer.is_ok();
            answer.log();
        }
    }

    /// Runs the commands of `--exec`, and waits for the files that they ask for.
    fn run_opening_script(&mut self, options: &cli::Options) -> std::io::Result<()> {
        options.exec.iter().try_for_each(|line| self.run_line(line, options.json))?;
        self.finish_loads();
        Ok(())
    }

    /// Runs a script's line and prints its answers.
    fn run_line(&mut self, line: &str, json: bool) -> std::io::Result<()> {
        self.tend_mode();
        let answers = self.execute(line);
        self.tend_mode();
        answers.iter().try_for_each(|answer| {
            self.failed |= !answer.is_ok();
            output::print_answer(answer, json)
        })
    }

    fn exit_code(&self) -> ExitCode {
        if self.failed { ExitCode::FAILURE } else { ExitCode::SUCCESS }
    }

    /// Draws the present state offscreen.
    fn draw(&mut self) -> Result<(), Error> {
        self.render(Stage::describe, None, Renderer::draw)
    }

    fn draw_live(&mut self) -> Result<(), Error> {
        self.render(Stage::describe_live, None, Renderer::draw_live)
    }

    /// Draws the present state and returns its pixels.
    fn capture(&mut self) -> Result<Image, Error> {
        self.render(Stage::describe, None, Renderer::capture)
    }

    /// Draws the present state to the window.
    fn present(&mut self, overlay: &Overlay) -> Result<(), Error> {
        self.render(Stage::describe_live, Some(overlay), Renderer::present)
    }

    fn render<T>(
        &mut self,
        describe: fn(&mut Stage, f32) -> Description<'_>,
        overlay: Option<&Overlay>,
        how: impl FnOnce(&mut Renderer, &Frame, [u32; 2]) -> Result<T, Error>,
    ) -> Result<T, Error> {
        self.outline_rigs();
        let description = describe(&mut self.stage, aspect(self.size));
        let frame = how(&mut self.renderer, &description.frame(overlay), self.size);
        self.rescue_after(frame)
    }
}

fn aspect([width, height]: [u32; 2]) -> f32 {
    width as f32 / height as f32
}

fn milliseconds_since(start: Instant) -> f32 {
    start.elapsed().as_secs_f32() * 1000.0
}

//! The window: its life in winit's event loop, and one frame of it.

mod gamepad;
mod keys;

use std::collections::VecDeque;
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, bail};
use crumple_console::{Answer, Host};
use winit::application::ApplicationHandler;
use winit::dpi::{LogicalSize, PhysicalSize, Size};
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::{Fullscreen, Window, WindowId};

use self::gamepad::Gamepads;
use super::background::Background;
use super::cli::{DEFAULT_SCENE, Options, Source};
use super::launch::{DEFAULT_SIZE, Launch, Purpose};
use super::ui::Interface;
use super::{App, render};
use crate::LoadedScene;

/// Between the frames of a window that cannot be seen, or has only a progress bar to show.
const IDLE_INTERVAL: Duration = Duration::from_millis(100);
/// A scene that loads this soon after the renderer starts opens with no progress bar.
const QUICK_LOAD: Duration = Duration::from_millis(400);

pub fn run(source: &Source, options: &Options) -> anyhow::Result<ExitCode> {
    let launch = Launch::new(source.or_default(), options, Purpose::Interactive);
    let event_loop = match EventLoop::new() {
        Ok(event_loop) => event_loop,
        Err(error) => {
            log::debug!("{error}");
            return run_without_display(launch, source, options);
        }
    };
    let mut shell = Shell { launch: Some(launch), options, viewer: None, result: Ok(()) };
    event_loop.run_app(&mut shell).context("the display was lost")?;
    shell.result.map(|()| ExitCode::SUCCESS)
}

fn run_without_display(
    launch: Launch,
    source: &Source,
    options: &Options,
) -> anyhow::Result<ExitCode> {
    if options.joining.join.is_some() {
        bail!("there is no display; add --headless to join without one");
    }
    if let Some(file) = &source.file {
        // A picture named after the file might overwrite one of its textures.
        launch.abandon()?;
        bail!(
            "there is no display; try `crumple render {file:?} --out picture.png`, or --headless"
        );
    }
    let out = Path::new(DEFAULT_SCENE).with_extension("png");
    log::info!("there is no display, so the picture goes to {}", out.display());
    render::write(launch, 0, &out, options)
}

/// What winit calls. The window can be made only once the loop has started.
struct Shell<'a> {
    launch: Option<Launch>,
    options: &'a Options,
    viewer: Option<Viewer>,
    result: anyhow::Result<()>,
}

impl Shell<'_> {
    fn fail(&mut self, event_loop: &ActiveEventLoop, error: anyhow::Error) {
        (self.viewer, self.result) = (None, Err(error));
        event_loop.exit();
    }
}

impl ApplicationHandler for Shell<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        match self.launch.take().map(|launch| Viewer::open(event_loop, launch, self.options)) {
            Some(Ok(viewer)) => self.viewer = Some(viewer),
            Some(Err(error)) => self.fail(event_loop, error),
            None => {}
        }
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if let Some(viewer) = &mut self.viewer {
            viewer.receive(event);
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let Some(viewer) = &mut self.viewer else { return };
        if !viewer.app.has_quit()
            && Instant::now() >= viewer.next_frame()
            && let Err(error) = viewer.frame()
        {
            return self.fail(event_loop, error);
        }
        event_loop.set_control_flow(ControlFlow::WaitUntil(viewer.next_frame()));
        if viewer.app.has_quit() {
            event_loop.exit();
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The surface and the clipboard must go before the display does.
        self.viewer = None;
    }
}

/// The program in its window.
struct Viewer {
    app: App,
    interface: Interface,
    window: Arc<Window>,
    /// Input that the next frames have yet to see.
    events: VecDeque<WindowEvent>,
    /// The first scene while it loads, and the options that wait for it.
    opening: Option<(Background<LoadedScene>, Options)>,
    gamepads: Gamepads,
    last_frame: Instant,
    is_covered: bool,
    /// The title and the full-screen state that the window was last given.
    dress: (String, bool),
}

impl Viewer {
    fn open(
        event_loop: &ActiveEventLoop,
        mut launch: Launch,
        options: &Options,
    ) -> anyhow::Result<Self> {
        let size: Size = match options.size {
            Some(size) => PhysicalSize::<u32>::from(size).into(),
            None => LogicalSize::<u32>::from(DEFAULT_SIZE).into(),
        };
        // Hidden at first, so that a file that fails to load does not flash a window.
        let attributes = Window::default_attributes().with_inner_size(size).with_visible(false);
        let window =
            Arc::new(event_loop.create_window(attributes).context("cannot open a window")?);
        let load = launch.take_load();
        let app = launch.finish(Some(window.clone()))?;
        app.catch_interrupts();
        let device = app.renderer.device();
        log::info!("drawing with {}: {}", device.name, device.reason);
        load.wait_at_most(QUICK_LOAD);
        let mut viewer = Self {
            interface: Interface::new(&window, &app),
            app,
            window,
            events: VecDeque::new(),
            opening: Some((load, options.clone())),
            gamepads: Gamepads::open(),
            last_frame: Instant::now(),
            is_covered: false,
            dress: Default::default(),
        };
        viewer.enter_first_scene()?;
        viewer.window.set_visible(true);
        Ok(viewer)
    }

    /// Does nothing until it has loaded.
    fn enter_first_scene(&mut self) -> anyhow::Result<()> {
        if let Some((load, options)) = self.opening.take_if(|(load, _)| load.is_finished()) {
            self.app.open(&self.app.source.clone(), load.wait()?)?;
            self.app.join_at_start(&options.joining)?;
            if self.app.settings.tour && options.exec.is_empty() {
                self.app.start_tour();
            }
            for line in &options.exec {
                self.app.execute(line).iter().for_each(Answer::log);
            }
        }
        Ok(())
    }

    fn receive(&mut self, event: WindowEvent) {
        if keys::is_console_key(&event) {
            // On many layouts this is a dead key, which would put an accent on the next letter.
            self.window.reset_dead_keys();
        }
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => self.app.quit = true,
            WindowEvent::Occluded(is_covered) => self.is_covered = is_covered,
            WindowEvent::RedrawRequested => {}
            // Repeats that come faster than frames would go on acting after the key is let go.
            _ if keys::is_repeat(&event) && self.events.iter().any(keys::is_repeat) => {}
            event => self.events.push_back(event),
        }
    }

    fn is_hidden(&self) -> bool {
        let size = self.window.inner_size();
        self.is_covered || size.width == 0 || size.height == 0
    }

    fn next_frame(&self) -> Instant {
        self.last_frame
            + match self.app.settings.max_fps {
                _ if self.is_hidden() || self.opening.is_some() => IDLE_INTERVAL,
                0 => Duration::ZERO,
                limit => Duration::from_secs(1) / limit,
            }
    }

    fn frame(&mut self) -> anyhow::Result<()> {
        let now = Instant::now();
        let seconds = (now - std::mem::replace(&mut self.last_frame, now)).as_secs_f32();
        self.enter_first_scene()?;
        // Input waits for the scene that it is meant for.
        if self.opening.is_none() {
            self.take_input();
            self.gamepads.poll(&mut self.app);
            self.app.land_load();
        }
        if self.is_hidden() {
            self.app.advance(seconds);
            return Ok(());
        }
        self.app.size = self.window.inner_size().into();
        let first = self.opening.as_ref().map(|_| self.app.source.as_path());
        let loading = first.or(self.app.loads.next()).map(Path::to_owned);
        let overlay = self.interface.run(&self.window, &mut self.app, loading.as_deref())?;
        self.app.advance(seconds);
        self.dress_window();
        Ok(self.app.present(&overlay)?)
    }

    /// Hands out queued events up to the first that changes where later ones go, so that quick
    /// typing keeps its order however slow the frames are.
    fn take_input(&mut self) {
        while let Some(event) = self.events.pop_front() {
            if keys::takes_over(&event) {
                self.app.end_tour();
            }
            let route = keys::route(&event, &mut self.app, self.interface.is_typing());
            if route.reaches_interface {
                self.interface.receive(&self.window, &event);
            }
            if let WindowEvent::DroppedFile(path) = event {
                self.app.load_dropped(path);
            }
            if route.ends_frame {
                break;
            }
        }
    }

    fn dress_window(&mut self) {
        let name = &self.app.stage.scene().name;
        let title = match self.opening {
            Some(_) => format!("Loading {name}"),
            None if self.app.editor.has_edits => format!("{name}* - Crumple"),
            None => format!("{name} - Crumple"),
        };
        let dress = (title, self.app.settings.fullscreen);
        if dress.0 != self.dress.0 {
            self.window.set_title(&dress.0);
        }
        if dress.1 != self.dress.1 {
            self.window.set_fullscreen(dress.1.then_some(Fullscreen::Borderless(None)));
        }
        self.dress = dress;
    }
}

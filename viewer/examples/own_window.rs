//! The renderer, the simulation and the console in a game's own winit loop.
//!
//! `cargo run --example own_window`, then press Space to shove a car, or B to switch bloom.

use std::error::Error;
use std::sync::Arc;
use std::time::Instant;

use crumple::{LoadedScene, Stage};
use crumple_console::{Args, Command, Console, Host, Outcome, Reply};
use crumple_renderer::{Options, RenderSettings, Renderer};
use crumple_sim::{STEP, SimSettings};
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::keyboard::PhysicalKey;
use winit::window::{Window, WindowId};

struct Game {
    console: Console<Self>,
    stage: Stage,
    renderer: Renderer,
    window: Arc<Window>,
    last_frame: Instant,
}

impl Host for Game {
    fn console(&mut self) -> &mut Console<Self> {
        &mut self.console
    }

    fn apply_settings(&mut self) {
        self.renderer.configure(&self.console.cvars.read());
        self.stage.world.configure(SimSettings::read(&self.console.cvars));
    }
}

impl Game {
    fn new(event_loop: &ActiveEventLoop) -> Result<Self, Box<dyn Error>> {
        let window = Arc::new(event_loop.create_window(Window::default_attributes())?);
        let options = Options { window: Some(window.clone()), ..Options::default() };
        let mut renderer = Renderer::new(options)?;
        let mut stage = Stage::new(&mut renderer, LoadedScene::open("showcase".as_ref(), None)?)?;
        stage.spawn_cast();

        let mut console = Console::default();
        console.cvars.register::<RenderSettings>();
        SimSettings::register(&mut console.cvars);
        console.add_commands([Command::new("shove", "SPEED", "Throws the first car.", shove)]);
        console.bind_default("space", "shove 15");
        console.bind_default("keyb", "toggle r.Bloom");
        Ok(Self { console, stage, renderer, window, last_frame: Instant::now() })
    }

    fn frame(&mut self) -> Result<(), crumple_renderer::Error> {
        let elapsed = std::mem::replace(&mut self.last_frame, Instant::now()).elapsed();
        // What is left over of a step is drawn as a blend of the last two.
        self.stage.blend += elapsed.as_secs_f32().min(0.1) / STEP;
        while self.stage.blend >= 1.0 {
            self.stage.world.step();
            self.stage.blend -= 1.0;
        }
        let size @ [width, height]: [u32; 2] = self.window.inner_size().into();
        let description = self.stage.describe_live(width as f32 / height.max(1) as f32);
        self.window.request_redraw();
        self.renderer.present(&description.frame(None), size)
    }
}

fn shove(game: &mut Game, args: &Args) -> Outcome {
    let car = game.stage.world.bodies().next().ok_or("there is no car")?;
    let (id, forward) = (car.id(), car.world_from_body() * nalgebra::Vector3::z());
    game.stage.world.launch(id, forward * args.float(0)?)?;
    Ok(Reply::default())
}

/// A window can be made only once the loop has started.
struct Shell(Option<Game>);

impl ApplicationHandler for Shell {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        self.0.get_or_insert_with(|| Game::new(event_loop).expect("the game starts"));
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(game) = &mut self.0 else { return };
        match event {
            WindowEvent::CloseRequested => event_loop.exit(),
            WindowEvent::RedrawRequested => game.frame().expect("the frame is drawn"),
            WindowEvent::KeyboardInput { event, .. } => {
                let PhysicalKey::Code(code) = event.physical_key else { return };
                game.key_event(&format!("{code:?}").to_lowercase(), event.state.is_pressed());
            }
            _ => {}
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.0 = None;
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    Ok(EventLoop::new()?.run_app(&mut Shell(None))?)
}

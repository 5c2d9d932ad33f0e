//! The window's user interface, made with egui and drawn as the renderer's overlay.

mod console;
mod gizmo;
mod gradients;
mod hud;
mod inspector;
mod log_view;
mod painter;
mod performance;
mod prompt;
mod settings;
mod theme;
mod timeline;
mod toolbar;
mod viewport;
mod widgets;

use std::path::Path;

use crumple_console::{Answer, Host};
use crumple_renderer::{Error, Overlay};
use egui::{Align2, Context, Ui, ViewportId};
use winit::event::WindowEvent;
use winit::window::Window;

use self::console::ConsolePanel;
use self::gizmo::Gizmo;
use self::gradients::GradientEditor;
use self::inspector::Inspector;
use self::painter::Painter;
use self::performance::Performance;
use self::settings::SettingsPanel;
use super::App;
use super::logging::{self, Kind};

/// Vulkan guarantees images of this size.
const MAX_TEXTURE_SIDE: usize = 4096;

/// Everything that is drawn over the picture.
pub struct Interface {
    input: egui_winit::State,
    painter: Painter,
    console: ConsolePanel,
    settings: SettingsPanel,
    gradients: GradientEditor,
    inspector: Inspector,
    gizmo: Gizmo,
    performance: Performance,
}

impl Interface {
    pub fn new(window: &Window, app: &App) -> Self {
        let context = Context::default();
        theme::install(&context);
        context.options_mut(|options| {
            // `ui.Scale` is the one way to zoom.
            options.zoom_with_keyboard = false;
            // On a slow device, a press and its release can be seconds apart.
            options.input_options.max_click_duration = f64::INFINITY;
            // A second pass would run the frame's commands twice.
            options.max_passes = std::num::NonZero::<usize>::MIN;
        });
        let scale = Some(window.scale_factor() as f32);
        Self {
            input: egui_winit::State::new(
                context,
                ViewportId::ROOT,
                window,
                scale,
                None,
                Some(MAX_TEXTURE_SIDE),
            ),
            painter: Painter::default(),
            console: ConsolePanel::new(app.folders.state.as_deref()),
            settings: SettingsPanel::default(),
            gradients: GradientEditor::default(),
            inspector: Inspector::default(),
            gizmo: Gizmo::default(),
            performance: Performance::default(),
        }
    }

    pub fn receive(&mut self, window: &Window, event: &WindowEvent) {
        // The answer says whether to repaint, and every frame does.
        _ = self.input.on_window_event(window, event);
    }

    /// Whether keys belong to a text field.
    pub fn is_typing(&self) -> bool {
        self.input.egui_ctx().text_edit_focused()
    }

    /// Acts on the input received, and lays the interface out. `loading` is a file that
    /// is still being read.
    pub fn run(
        &mut self,
        window: &Window,
        app: &mut App,
        loading: Option<&Path>,
    ) -> Result<Overlay, Error> {
        let context = self.input.egui_ctx().clone();
        // Scaling would pull the slider for it out from under the pointer.
        if !context.egui_is_using_pointer() {
            context.set_zoom_factor(app.settings.scale);
        }
        self.performance.record(app.clock.frame_ms, app.clock.sim_ms, &app.renderer);
        let mut output =
            context.run_ui(self.input.take_egui_input(window), |ui| self.show(ui, app, loading));

        // An input method would swallow the console's key wherever that is a dead key.
        output.platform_output.ime = None;
        self.input.handle_platform_output(window, output.platform_output);
        self.painter.update_textures(&mut app.renderer, output.textures_delta)?;
        let scale = output.pixels_per_point;
        Ok(painter::overlay(context.tessellate(output.shapes, scale), scale))
    }

    fn show(&mut self, ui: &mut Ui, app: &mut App, loading: Option<&Path>) {
        self.settings.show(ui, app);
        self.inspector.show(ui, app);
        self.console.show(ui, app);
        self.gradients.show(ui, app);
        let picture = ui.available_rect_before_wrap();
        viewport::interact(ui, picture, app);
        self.gizmo.show(ui, picture, app);
        if app.settings.help && loading.is_none() {
            toolbar::show(ui, picture, app);
        }
        if app.settings.stats {
            hud::card(ui, "performance", picture, Align2::RIGHT_TOP, |ui| {
                self.performance.show(ui, &app.renderer, app.size);
            });
        }
        timeline::show(ui, picture, app);
        hud::show(ui, picture, app, loading);
    }
}

/// Runs a line as if it had been typed, so that the log teaches the command behind each click.
pub fn run(app: &mut App, line: &str) -> Vec<Answer> {
    echo(line);
    let answers = app.execute(line);
    answers.iter().for_each(Answer::log);
    answers
}

/// Shows a line in the log as one that was typed.
pub fn echo(line: &str) {
    logging::record(Kind::Input, &format!("> {line}"));
}

/// Whether `text` holds each word of `filter`, in any case.
fn has_words(text: &str, filter: &str) -> bool {
    filter.split_whitespace().all(|word| text.to_lowercase().contains(&word.to_lowercase()))
}

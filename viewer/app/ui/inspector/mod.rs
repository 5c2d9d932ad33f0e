//! The inspector: the selected object's transform, materials and rig.

mod material;
mod rig;
mod transform;

use crumple_console::{Host, Priority, quote};
use egui::{
    Align, Button, CollapsingHeader, ComboBox, Frame, Layout, Panel, RichText, ScrollArea,
    TextEdit, Ui,
};

use self::rig::RigEditor;
use super::theme;
use crate::Object;
use crate::app::tools::Tool;
use crate::app::{App, logging};

const WIDTH: f32 = 372.0;
const NAME_WIDTH: f32 = 126.0;
/// A longer list is no way to find anything.
const MAX_LISTED: usize = 300;

#[derive(Default)]
pub struct Inspector {
    rig: RigEditor,
    /// The scene that has no file, and the name that the user would give it.
    new_file: (String, String),
    /// Why the latest edit or save was refused.
    refusal: Option<String>,
}

impl Inspector {
    pub fn show(&mut self, ui: &mut Ui, app: &mut App) {
        if app.selection().is_none() && app.settings.tool != Tool::Select {
            self.refusal = None;
            return;
        }
        let frame = Frame::new().fill(theme::BACKDROP).inner_margin(12);
        Panel::right("inspector").frame(frame).resizable(false).exact_size(WIDTH).show(ui, |ui| {
            ui.spacing_mut().slider_width = 104.0;
            heading(ui, app);
            self.file_row(ui, app);
            if let Some(refusal) = &self.refusal {
                ui.colored_label(theme::ERROR, refusal);
            }
            ui.separator();
            match app.selection() {
                Some(object) => _ = ScrollArea::vertical().auto_shrink(false).show(ui, |ui| self.sections(ui, app, object)),
                None => _ = ui.weak("Click anything in the picture, or pick it from the list. With any other tool, a right click selects."),
            }
        });
    }

    fn sections(&mut self, ui: &mut Ui, app: &mut App, object: Object) {
        let outcome = section(ui, "Transform", |ui| transform::show(ui, app, object));
        self.note(outcome);
        let outcome = section(ui, "Material", |ui| material::show(ui, app, object));
        self.note(outcome);
        if let Some(design) = app.design_of(object).cloned()
            && let Some(line) = section(ui, "Rig", |ui| self.rig.show(ui, app, &design))
        {
            self.run(app, &line);
        }
    }

    fn file_row(&mut self, ui: &mut Ui, app: &mut App) {
        let file = app.scene_file().map(|file| file.display().to_string());
        let scene = &app.stage.scene().name;
        if file.is_none() && self.new_file.0 != *scene {
            self.new_file = (scene.clone(), app.new_scene_name().display().to_string());
        }
        let line = ui.horizontal(|ui| {
            let label = if file.is_some() { "Save" } else { "Save as" };
            let help = "Write every edit to its scene, material or rig file. Comments stay. A spawned body joins the scene if it is edited or selected.";
            let saves = ui.add(Button::new(label).selected(app.editor.has_edits)).on_hover_text(help).clicked();
            let reverts = ui.add_enabled(app.editor.has_edits, Button::new("Revert")).on_hover_text("Undo the edits that are not saved").clicked();
            match &file {
                Some(file) => _ = ui.add(egui::Label::new(RichText::new(file).weak()).truncate()),
                None => _ = ui.add(TextEdit::singleline(&mut self.new_file.1).desired_width(f32::INFINITY)),
            }
            let name = if file.is_some() { String::new() } else { quote(&self.new_file.1) };
            saves.then(|| format!("saveedits {name}")).or(reverts.then(|| "revertedits".into()))
        });
        if file.is_none() {
            ui.small(
                RichText::new("This scene has no file yet. Saving writes one with your edits.")
                    .weak(),
            );
        }
        if let Some(line) = line.inner {
            self.run(app, line.trim_end());
        }
    }

    fn run(&mut self, app: &mut App, line: &str) {
        self.refusal = super::run(app, line).into_iter().find_map(|answer| answer.0.err());
    }

    /// Takes the outcome of an edit, if there was one.
    fn note(&mut self, outcome: Option<anyhow::Result<()>>) {
        if let Some(outcome) = outcome {
            self.refusal = outcome.err().as_ref().map(logging::describe);
        }
    }
}

/// The list of objects, and the button that closes the panel.
fn heading(ui: &mut Ui, app: &mut App) {
    ui.horizontal(|ui| {
        let title = app.selection().map_or("Nothing is selected".into(), |it| app.title(it));
        let list = ComboBox::from_id_salt("objects").selected_text(RichText::new(title).strong());
        list.width(WIDTH - 96.0).height(400.0).truncate().show_ui(ui, |ui| {
            for object in app.stage.objects().into_iter().take(MAX_LISTED) {
                if ui.selectable_label(app.selection() == Some(object), app.title(object)).clicked()
                {
                    app.select(Some(object), "");
                }
            }
        });
        if ui
            .with_layout(Layout::right_to_left(Align::Center), |ui| ui.button("Close"))
            .inner
            .clicked()
        {
            app.select(None, "");
            if app.settings.tool == Tool::Select {
                app.console().cvars.unset("tool.Mode", Priority::Console);
            }
        }
    });
}

fn section<T>(ui: &mut Ui, title: &str, contents: impl FnOnce(&mut Ui) -> Option<T>) -> Option<T> {
    let header = CollapsingHeader::new(RichText::new(title).color(theme::ACCENT));
    header.default_open(true).show_unindented(ui, contents).body_returned?
}

/// A name, with its help under the pointer, and then some widgets.
fn row<T>(
    ui: &mut Ui,
    name: impl Into<RichText>,
    help: &str,
    widgets: impl FnOnce(&mut Ui) -> T,
) -> T {
    let line = ui.horizontal(|ui| {
        let label = super::widgets::name(ui, name.into(), NAME_WIDTH);
        if !help.is_empty() {
            label.on_hover_text(help);
        }
        widgets(ui)
    });
    line.inner
}

/// Says in small print how many objects an edit reaches, if that is more than one.
fn note_sharing(ui: &mut Ui, count: usize, why: &str) {
    if count > 1 {
        ui.small(RichText::new(format!("Shared by {count} objects {why}.")).weak());
    }
}

//! The editor of the stylized masters' gradient atlases.

use std::sync::Arc;

use crumple_console::TextFile;
use crumple_content::{Gradient, Gradients, Stop};
use egui::{Color32, ComboBox, DragValue, Mesh, Rect, Rgba, Sense, Stroke, Ui, Window, pos2, vec2};

use super::{theme, widgets};
use crate::app::App;

const BAR: egui::Vec2 = vec2(360.0, 22.0);
const HANDLE: egui::Vec2 = vec2(12.0, 16.0);
const BAR_STEPS: u32 = 90;
const HINT: &str = "Drag a stop, double-click to add one, right-click to remove one.";

#[derive(Default)]
pub struct GradientEditor {
    /// An index into the stage's atlases.
    atlas: usize,
    /// The row and the stop whose colour is shown.
    chosen: (usize, usize),
}

impl GradientEditor {
    pub fn show(&mut self, ui: &Ui, app: &mut App) {
        let mut is_open = app.controls.gradients_are_open;
        let window =
            Window::new("Gradients").open(&mut is_open).resizable(false).collapsible(false);
        window
            .frame(theme::card())
            .default_pos([theme::GUTTER; 2])
            .default_size(BAR)
            .show(ui.ctx(), |ui| self.contents(ui, app));
        app.controls.gradients_are_open = is_open;
    }

    fn contents(&mut self, ui: &mut Ui, app: &mut App) {
        let used =
            app.stage.materials().filter_map(|it| Some(it.stylized.as_ref()?.1.atlas.clone()));
        let mut atlases: Vec<_> = used.collect();
        atlases.sort_by(|a, b| a.path.cmp(&b.path));
        atlases.dedup_by(|a, b| a.path == b.path);
        let Some(last) = atlases.len().checked_sub(1) else {
            ui.weak("No material here has a master. Try: open stylized");
            return;
        };
        self.atlas = self.atlas.min(last);
        ui.horizontal(|ui| {
            ComboBox::from_id_salt("atlas")
                .show_index(ui, &mut self.atlas, atlases.len(), |it| title(&atlases[it]));
            if let Err(error) = export(ui, &atlases[self.atlas]) {
                log::error!("{error}");
            }
        });
        let mut atlas = Gradients::clone(&atlases[self.atlas]);
        for (index, row) in atlas.rows.iter_mut().enumerate() {
            ui.label(format!("{index}  {}", row.name));
            self.edit_row(ui, index, row);
        }
        if let Some(stop) =
            atlas.rows.get_mut(self.chosen.0).and_then(|row| row.stops.get_mut(self.chosen.1))
        {
            ui.horizontal(|ui| edit_stop(ui, stop));
        }
        ui.small(HINT);
        if atlas != *atlases[self.atlas] {
            let atlas = Arc::new(atlas);
            app.stage.edit_materials(&mut app.renderer, |material| {
                if let Some((_, stylized)) =
                    material.stylized.as_mut().filter(|it| it.1.atlas.path == atlas.path)
                {
                    stylized.atlas = atlas.clone();
                }
            });
        }
    }

    fn edit_row(&mut self, ui: &mut Ui, index: usize, row: &mut Gradient) {
        let (area, response) = ui.allocate_exact_size(BAR + HANDLE * vec2(1.0, 0.5), Sense::CLICK);
        let bar = Rect::from_min_size(area.min + vec2(HANDLE.x / 2.0, 0.0), BAR);
        let place = |pointer: egui::Pos2| ((pointer.x - bar.left()) / bar.width()).clamp(0.0, 1.0);
        ui.painter().add(bar_mesh(bar, row));
        let mut removed = None;
        for (number, stop) in row.stops.iter_mut().enumerate() {
            let handle = Rect::from_center_size(
                pos2(bar.left() + stop.at * bar.width(), bar.bottom()),
                HANDLE,
            );
            let grip = ui.interact(handle, response.id.with(number), Sense::CLICK | Sense::DRAG);
            if let Some(pointer) = grip.interact_pointer_pos() {
                self.chosen = (index, number);
                stop.at = if grip.dragged() { place(pointer) } else { stop.at };
            }
            removed = removed.or(grip.secondary_clicked().then_some(number));
            let outline = if self.chosen == (index, number) { theme::ACCENT } else { theme::TEXT };
            ui.painter().rect(
                handle,
                3,
                shown(stop.color),
                Stroke::new(2.0, outline),
                egui::StrokeKind::Inside,
            );
        }
        if let Some(number) = removed.filter(|_| row.stops.len() > 1) {
            row.stops.remove(number);
        }
        let adds = response.double_clicked() && row.stops.len() < Gradients::MAX_STOPS;
        if let Some(at) = response.interact_pointer_pos().filter(|_| adds).map(place) {
            self.chosen = (index, row.stops.len());
            row.stops.push(Stop { at, color: row.color(at) });
        }
    }
}

fn title(atlas: &Gradients) -> String {
    atlas.path.as_ref().map_or("Built in".to_owned(), |path| path.display().to_string())
}

fn export(ui: &mut Ui, atlas: &Gradients) -> anyhow::Result<()> {
    if ui.button("Copy").on_hover_text("Copy the text of a file with these stops").clicked() {
        ui.ctx().copy_text(atlas.to_toml()?);
    }
    if let Some(path) = &atlas.path
        && ui.button("Save").clicked()
    {
        TextFile::read(path)?.rewrite(path, &atlas.to_toml()?)?;
    }
    Ok(())
}

fn edit_stop(ui: &mut Ui, stop: &mut Stop) {
    widgets::color(ui, &mut stop.color);
    let channels =
        stop.color.iter_mut().zip(["R ", "G ", "B "]).map(|(value, name)| (value, name, 1000.0));
    for (value, name, most) in channels.chain([(&mut stop.at, "at ", 1.0)]) {
        ui.add(DragValue::new(value).prefix(name).range(0.0..=most).speed(0.005).max_decimals(3));
    }
}

fn bar_mesh(bar: Rect, row: &Gradient) -> Mesh {
    let mut mesh = Mesh::default();
    for step in 0..=BAR_STEPS {
        let at = step as f32 / BAR_STEPS as f32;
        for y in [bar.top(), bar.bottom()] {
            mesh.colored_vertex(pos2(bar.left() + at * bar.width(), y), shown(row.color(at)));
        }
    }
    (0..2 * BAR_STEPS).for_each(|corner| mesh.add_triangle(corner, corner + 1, corner + 2));
    mesh
}

fn shown([red, green, blue]: [f32; 3]) -> Color32 {
    Rgba::from_rgb(red, green, blue).into()
}

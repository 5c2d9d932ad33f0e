//! The console's log, with its filters.

use egui::{Align, Label, Layout, RichText, ScrollArea, TextEdit, Ui};

use super::theme;
use crate::app::logging::{self, Kind, Line};

/// Which lines of the transcript are shown.
#[derive(Default)]
pub struct LogView {
    words: String,
    problems_only: bool,
}

impl LogView {
    pub fn toolbar(&mut self, ui: &mut Ui) {
        ui.add(TextEdit::singleline(&mut self.words).hint_text("Filter").desired_width(160.0));
        ui.checkbox(&mut self.problems_only, "Problems")
            .on_hover_text("Show only warnings and errors");
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if ui.button("Clear").clicked() {
                logging::transcript().clear();
            }
            if ui.button("Copy").on_hover_text("Copy every line that passes the filter").clicked() {
                let lines: Vec<String> = self.lines().into_iter().map(|line| line.text).collect();
                ui.ctx().copy_text(lines.join("\n"));
            }
        });
    }

    /// `follow` scrolls to the newest line even if the user had scrolled away from it.
    pub fn show(&self, ui: &mut Ui, follow: bool) {
        let font = egui::TextStyle::Monospace.resolve(ui.style());
        let (letter, row) = ui.fonts_mut(|f| (f.glyph_width(&font, 'm'), f.row_height(&font)));
        let columns = (ui.available_width() / letter - 2.0).max(8.0) as usize;
        // Wrapping here gives rows of one height, so that only those in sight are laid out.
        let lines = self.lines();
        let rows: Vec<(Kind, &str)> = lines
            .iter()
            .flat_map(|line| wrap(&line.text, columns).map(|text| (line.kind, text)))
            .collect();

        ui.spacing_mut().item_spacing.y = 1.0;
        let mut area =
            ScrollArea::vertical().id_salt("log").auto_shrink(false).stick_to_bottom(true);
        if follow {
            area = area.vertical_scroll_offset(rows.len() as f32 * (row + 1.0));
        }
        area.show_rows(ui, row, rows.len(), |ui, visible| {
            for &(kind, text) in &rows[visible] {
                let text = RichText::new(text).monospace().color(theme::color_of(kind));
                ui.add(Label::new(text).extend());
            }
        });
    }

    fn lines(&self) -> Vec<Line> {
        let passes = |line: &&Line| {
            (!self.problems_only || matches!(line.kind, Kind::Warning | Kind::Error))
                && super::has_words(&line.text, &self.words)
        };
        logging::transcript().iter().filter(passes).cloned().collect()
    }
}

/// Splits a line into rows of at most `columns` characters, after a space where there is one.
fn wrap(text: &str, columns: usize) -> impl Iterator<Item = &str> {
    let mut rest = Some(text);
    std::iter::from_fn(move || {
        let text = rest.take()?;
        let Some((limit, _)) = text.char_indices().nth(columns) else { return Some(text) };
        let (row, tail) = text.split_at(text[..limit].rfind(' ').map_or(limit, |space| space + 1));
        rest = Some(tail);
        Some(row)
    })
}

#[cfg(test)]
mod tests {
    use super::wrap;

    #[test]
    fn rows_break_after_spaces_and_lose_nothing() {
        assert_eq!(
            wrap("één twee ééééééééé", 6).collect::<Vec<_>>(),
            ["één ", "twee ", "éééééé", "ééé"]
        );
        assert_eq!(wrap("", 6).collect::<Vec<_>>(), [""]);
    }
}

//! The console's input line, with its list of completions or of earlier lines.

use crumple_console::{Completion, History};
use egui::text::{CCursor, CCursorRange, LayoutJob};
use egui::{
    Area, Button, Event, EventFilter, Frame, Id, Key, Margin, Modifiers, Order, Rect, RichText,
    TextEdit, TextFormat, TextStyle, Ui, vec2,
};

use super::theme;
use crate::app::App;

const LIST_ROWS: usize = 10;
const LIST_WIDTH: f32 = 860.0;
const HINT: &str = "Tab completes, Up recalls, Ctrl+R searches. Try: help";

pub struct Prompt {
    id: Id,
    history: History,
    line: String,
    /// The line as it was typed, which `offers` were found for.
    typed: String,
    offers: Vec<Completion>,
    /// The offer that now stands in the line.
    chosen: Option<usize>,
    /// Whether the offers are earlier lines, with the newest last.
    is_recalling: bool,
    had_focus: bool,
}

impl Prompt {
    pub fn new(history: History) -> Self {
        Self {
            id: Id::unique("prompt"),
            history,
            line: String::new(),
            typed: String::new(),
            offers: Vec::new(),
            chosen: None,
            is_recalling: false,
            had_focus: false,
        }
    }

    /// Gives up the keyboard, since the console has closed.
    pub fn release(&mut self, ui: &Ui) {
        self.had_focus = false;
        ui.memory_mut(|memory| memory.surrender_focus(self.id));
    }

    /// Returns a line when the user enters one.
    pub fn show(&mut self, ui: &mut Ui, app: &mut App) -> Option<String> {
        // Typing goes to the prompt unless another field has the keyboard. A drag in the log,
        // which takes focus from everything, is left to select its text.
        let is_typing = ui.input(|it| {
            it.events.iter().any(|it| {
                matches!(it, Event::Text(_) | Event::Paste(_) | Event::Key { pressed: true, .. })
            })
        });
        if !std::mem::replace(&mut self.had_focus, true)
            || (is_typing && !ui.ctx().text_edit_focused())
        {
            ui.memory_mut(|memory| memory.request_focus(self.id));
        }
        join_pasted_lines(ui);

        let keeps_keys =
            EventFilter { tab: true, horizontal_arrows: true, vertical_arrows: true, escape: true };
        let sign = if self.is_recalling { "history " } else { "> " };
        let edit = TextEdit::singleline(&mut self.line)
            .id(self.id)
            .font(TextStyle::Monospace)
            .prefix(RichText::new(sign).monospace().color(theme::ACCENT))
            .hint_text(RichText::new(HINT).monospace().color(theme::FAINT.gamma_multiply(0.7)))
            .margin(Margin::symmetric(8, 5))
            .desired_width(f32::INFINITY)
            .return_key(None)
            .event_filter(keeps_keys);
        let response = ui.add(edit);
        if response.changed() {
            self.find_offers(app);
        }
        let before = self.line.clone();
        let entered =
            if ui.memory(|it| it.has_focus(self.id)) { self.take_keys(ui, app) } else { None };
        if let Some(clicked) = self.show_offers(ui, response.rect) {
            self.choose(Some(clicked));
            self.had_focus = false;
        }
        if self.line != before {
            self.move_cursor_to_end(ui);
        }
        entered
    }

    fn take_keys(&mut self, ui: &Ui, app: &mut App) -> Option<String> {
        let pressed = |modifiers, key| ui.input_mut(|input| input.consume_key(modifiers, key));
        if pressed(Modifiers::NONE, Key::Enter) {
            return self.enter(app);
        }
        if pressed(Modifiers::NONE, Key::Escape) {
            app.controls.console_is_open &= !self.line.is_empty() || self.is_recalling;
            self.clear(app);
        } else if pressed(Modifiers::COMMAND, Key::R) {
            if self.is_recalling { self.choose_previous() } else { self.recall(app) }
        } else if pressed(Modifiers::SHIFT, Key::Tab) {
            self.choose_previous();
        } else if pressed(Modifiers::NONE, Key::ArrowUp) {
            if self.chosen.is_none() && !self.is_recalling {
                self.recall(app);
            }
            self.choose_previous();
        } else if pressed(Modifiers::NONE, Key::Tab) {
            self.complete(app);
        } else if pressed(Modifiers::NONE, Key::ArrowDown) {
            self.choose_next(app);
        }
        None
    }

    fn enter(&mut self, app: &App) -> Option<String> {
        // A search shows its match in the line before anything runs.
        if self.is_recalling && self.chosen.is_none() && !self.offers.is_empty() {
            self.choose_previous();
            return None;
        }
        let line = self.line.trim().to_owned();
        self.history.push(&line);
        self.clear(app);
        Some(line).filter(|line| !line.is_empty())
    }

    fn clear(&mut self, app: &App) {
        self.line.clear();
        self.is_recalling = false;
        self.find_offers(app);
    }

    fn recall(&mut self, app: &App) {
        self.is_recalling = true;
        self.find_offers(app);
    }

    /// Takes the next offer. The only one is taken for good, and what may follow it is offered.
    fn complete(&mut self, app: &App) {
        if self.line.is_empty() && !self.is_recalling {
            self.offers = app.console.complete("");
        }
        match &self.offers[..] {
            [only] if !self.is_recalling => {
                self.line = format!("{} ", only.line);
                self.find_offers(app);
            }
            _ => self.choose_next(app),
        }
    }

    fn choose_previous(&mut self) {
        let last = self.offers.len().checked_sub(1);
        self.choose(self.chosen.map(|index| index.saturating_sub(1)).or(last));
    }

    /// Past the last offer comes the line as it was typed.
    fn choose_next(&mut self, app: &App) {
        let next = self.chosen.map_or(0, |index| index + 1);
        self.choose(Some(next).filter(|&next| next < self.offers.len()));
        if self.chosen.is_none() && std::mem::take(&mut self.is_recalling) {
            self.find_offers(app);
        }
    }

    fn choose(&mut self, index: Option<usize>) {
        self.chosen = index;
        self.line.clone_from(index.map_or(&self.typed, |index| &self.offers[index].line));
    }

    fn find_offers(&mut self, app: &App) {
        // Editing a recalled line ends the search.
        self.is_recalling &=
            self.chosen.take().is_none_or(|index| self.offers[index].line == self.line);
        self.typed.clone_from(&self.line);
        let earlier = |line: &str| Completion {
            line: line.into(),
            name: line.into(),
            ..Completion::default()
        };
        self.offers = match self.line.trim() {
            words if self.is_recalling => {
                self.history.search(words).into_iter().rev().map(earlier).collect()
            }
            "" => Vec::new(),
            _ => app.console.complete(&self.line),
        };
    }

    fn move_cursor_to_end(&self, ui: &Ui) {
        let mut state = TextEdit::load_state(ui.ctx(), self.id).unwrap_or_default();
        state.cursor.set_char_range(Some(CCursorRange::one(CCursor::end_of_str(&self.line))));
        state.store(ui.ctx(), self.id);
    }

    /// Lists the offers round the chosen one under the prompt, and returns one that is clicked.
    fn show_offers(&self, ui: &Ui, prompt: Rect) -> Option<usize> {
        let last = self.offers.len().checked_sub(1)?;
        let middle = self.chosen.unwrap_or(if self.is_recalling { last } else { 0 });
        let first =
            middle.saturating_sub(LIST_ROWS / 2).min(self.offers.len().saturating_sub(LIST_ROWS));
        let shown = &self.offers[first..self.offers.len().min(first + LIST_ROWS)];
        let widest = |text: fn(&Completion) -> &String| {
            shown.iter().map(|it| text(it).chars().count()).max()
        };
        let columns = [widest(|it| &it.name)?, widest(|it| &it.value)?];

        let area = Area::new(self.id.with("offers")).order(Order::Foreground).fade_in(false);
        let mut clicked = None;
        area.fixed_pos(prompt.left_bottom() + vec2(0.0, 4.0)).constrain(false).show(
            ui.ctx(),
            |ui| {
                Frame::popup(ui.style()).show(ui, |ui| {
                    ui.set_width(LIST_WIDTH.min(prompt.width() - 14.0));
                    ui.spacing_mut().item_spacing.y = 0.0;
                    for (index, offer) in (first..).zip(shown) {
                        let button =
                            Button::selectable(self.chosen == Some(index), row(ui, offer, columns));
                        if ui
                            .add(button.truncate().min_size(vec2(ui.available_width(), 0.0)))
                            .clicked()
                        {
                            clicked = Some(index);
                        }
                    }
                    self.show_footer(ui, shown.len());
                });
            },
        );
        clicked
    }

    /// The whole help of the chosen or only offer, which its row may have cut short.
    fn show_footer(&self, ui: &mut Ui, shown: usize) {
        let subject = self.chosen.or((shown == 1).then_some(0));
        if let Some(help) =
            subject.map(|index| &self.offers[index].help).filter(|it| !it.is_empty())
        {
            ui.separator();
            ui.label(help);
        }
        if shown < self.offers.len() {
            ui.add_space(4.0);
            ui.label(RichText::new(format!("{shown} of {}", self.offers.len())).small().weak());
        }
    }
}

fn row(ui: &Ui, offer: &Completion, [name, value]: [usize; 2]) -> LayoutJob {
    let mut job = LayoutJob::default();
    let format = |color| TextFormat::simple(TextStyle::Monospace.resolve(ui.style()), color);
    job.append(&format!("{:name$}  ", offer.name), 0.0, format(theme::TEXT));
    job.append(&format!("{:value$}  ", offer.value), 0.0, format(theme::VALUE));
    job.append(&offer.help, 0.0, format(theme::FAINT));
    job
}

/// Turns a pasted script into one line that does the same.
fn join_pasted_lines(ui: &Ui) {
    ui.input_mut(|input| {
        for event in &mut input.events {
            if let Event::Paste(text) = event
                && text.contains('\n')
            {
                *text = text
                    .lines()
                    .map(without_comment)
                    .filter(|it| !it.is_empty())
                    .collect::<Vec<_>>()
                    .join("; ");
            }
        }
    });
}

/// A comment would swallow the lines that are joined on after it.
fn without_comment(line: &str) -> &str {
    let is_comment = |&at: &usize| {
        let before = &line[..at];
        before.matches('"').count().is_multiple_of(2)
            && before.chars().last().is_none_or(char::is_whitespace)
    };
    line[..line.match_indices("//").map(|(at, _)| at).find(is_comment).unwrap_or(line.len())].trim()
}

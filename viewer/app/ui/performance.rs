//! The overlay of frame times, GPU time per pass, and memory.

use std::collections::VecDeque;

use crumple_renderer::{PassTime, Renderer};
use egui::{Align, Align2, Color32, FontId, Layout, Rect, RichText, Sense, Stroke, Ui, pos2, vec2};

use super::theme;
use crate::app::memory;

const WIDTH: f32 = 240.0;
const GRAPH_HEIGHT: f32 = 56.0;
const GRAPH_FRAMES: usize = 120;
/// The figures are means over this long, so that they stand still enough to read.
const MEAN_MS: f32 = 500.0;
const SIXTY_HZ_MS: f32 = 1000.0 / 60.0;
const MIB: f32 = 1024.0 * 1024.0;

/// The times of one frame, in milliseconds.
struct Sample {
    frame: f32,
    sim: f32,
    cpu: f32,
    gpu: f32,
    passes: Vec<PassTime>,
}

/// The newest frames, newest first.
#[derive(Default)]
pub struct Performance {
    samples: VecDeque<Sample>,
}

impl Performance {
    pub fn record(&mut self, frame: f32, sim: f32, renderer: &Renderer) {
        let stats = renderer.stats();
        let (cpu, gpu, passes) = (stats.cpu_ms, stats.gpu_ms, stats.passes.clone());
        self.samples.push_front(Sample { frame, sim, cpu, gpu, passes });
        self.samples.truncate(GRAPH_FRAMES);
    }

    pub fn show(&self, ui: &mut Ui, renderer: &Renderer, size: [u32; 2]) {
        let Some(newest) = self.samples.front() else { return };
        ui.set_width(WIDTH);
        ui.spacing_mut().item_spacing.y = 2.0;
        ui.spacing_mut().interact_size.y = 14.0;

        let frame = self.mean(|sample| sample.frame);
        let rate =
            RichText::new(format!("{:.0} fps", 1000.0 / frame)).size(18.0).color(color(frame));
        row(ui, rate, milliseconds(frame));
        self.graph(ui);
        row(ui, small("Simulation"), milliseconds(self.mean(|sample| sample.sim)));
        row(ui, small("Renderer, CPU"), milliseconds(self.mean(|sample| sample.cpu)));
        let gpu = self.mean(|sample| sample.gpu);
        row(ui, small("Renderer, GPU"), milliseconds(gpu));

        ui.separator();
        for (index, pass) in newest.passes.iter().enumerate() {
            if newest.passes[..index].iter().all(|earlier| earlier.name != pass.name) {
                self.pass_row(ui, pass.name, gpu);
            }
        }

        ui.separator();
        let stats = renderer.stats();
        let [width, height] = renderer.render_size(size);
        row(ui, small("Drawn at"), format!("{width} x {height}"));
        row(ui, small("Triangles"), format!("{:.1} k", stats.triangles as f32 / 1e3));
        row(ui, small("GPU memory"), format!("{:.0} MiB", stats.gpu_bytes as f32 / MIB));
        if let Some(mib) = memory::resident_mib() {
            row(ui, small("Process memory"), format!("{mib:.0} MiB"));
        }
        ui.label(small(&renderer.device().name).weak());
    }

    fn mean(&self, figure: impl Fn(&Sample) -> f32) -> f32 {
        let (mut sum, mut count, mut span) = (0.0, 0.0, 0.0);
        for sample in &self.samples {
            (sum, count, span) = (sum + figure(sample), count + 1.0, span + sample.frame);
            if span >= MEAN_MS {
                break;
            }
        }
        sum / count
    }

    fn graph(&self, ui: &mut Ui) {
        let (area, _) = ui.allocate_exact_size(vec2(WIDTH, GRAPH_HEIGHT), Sense::hover());
        let painter = ui.painter_at(area);
        painter.rect_filled(area, 3, theme::WELL);

        let mut times: Vec<_> = self.samples.iter().map(|sample| sample.frame).collect();
        times.sort_by(f32::total_cmp);
        // A stall runs off the top, and leaves the other frames readable.
        let (usual, worst) = (times[(times.len() - 1) * 9 / 10], times[times.len() - 1]);
        let height_of =
            |ms: f32| area.bottom() - GRAPH_HEIGHT * ms / (1.6 * usual.max(SIXTY_HZ_MS));
        let step = WIDTH / GRAPH_FRAMES as f32;
        for (age, sample) in self.samples.iter().enumerate() {
            let right = area.right() - age as f32 * step;
            let top_left = pos2(right - step, height_of(sample.frame));
            let bar = Rect::from_min_max(top_left, pos2(right, area.bottom()));
            painter.rect_filled(bar, 0, color(sample.frame).gamma_multiply(0.7));
        }
        painter.hline(area.x_range(), height_of(SIXTY_HZ_MS), Stroke::new(1.0, theme::FAINT));
        let (corner, font) = (area.left_top() + vec2(4.0, 2.0), FontId::monospace(10.0));
        painter.text(corner, Align2::LEFT_TOP, format!("worst {worst:.1} ms"), font, theme::FAINT);
    }

    /// A pass's time, over a bar of its share of the GPU's.
    fn pass_row(&self, ui: &mut Ui, name: &str, gpu: f32) {
        let ms = self.mean(|sample| {
            sample.passes.iter().filter(|pass| pass.name == name).map(|pass| pass.ms).sum()
        });
        let share = (ms / gpu.max(f32::EPSILON)).min(1.0);
        let bar = Rect::from_min_size(ui.cursor().min, vec2(WIDTH * share, 14.0));
        ui.painter().rect_filled(bar, 2, theme::SELECTED);
        row(ui, small(name), milliseconds(ms));
    }
}

fn row(ui: &mut Ui, label: RichText, value: String) {
    ui.horizontal(|ui| {
        ui.label(label);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.label(RichText::new(value).monospace().size(11.5));
        });
    });
}

fn small(text: &str) -> RichText {
    RichText::new(text).small()
}

fn milliseconds(ms: f32) -> String {
    format!("{ms:.2} ms")
}

/// Green at 60 frames a second, yellow down to 30, and red below, with a margin for jitter.
fn color(frame_ms: f32) -> Color32 {
    match frame_ms / SIXTY_HZ_MS {
        ..1.1 => Color32::from_rgb(120, 220, 140),
        ..2.2 => theme::WARNING,
        _ => theme::ERROR,
    }
}

//! Tells a person, and a script, what tuning found.

use crumple_console::Reply;
use serde_json::json;

use super::knobs::Knob;
use super::search::{Findings, Step};

/// A table of what each step saves and costs alone, with the chosen ones marked.
pub fn report(knobs: &[Knob], findings: &Findings, target_ms: f64) -> Reply {
    let Findings { best_quality, steps, rungs, cost } = findings;
    let mut lines = vec![format!("  {:<44} {:>9} {:>8}", "each setting alone", "saves ms", "FLIP")];
    let mut rows = Vec::new();
    for &Step { knob, rung, saved_ms, added_loss } in steps {
        let (Knob { name, ladder }, is_chosen) = (&knobs[knob], rungs[knob] == rung);
        let change = format!("{name} {} -> {}", ladder[0], ladder[rung]);
        let mark = if is_chosen { '*' } else { ' ' };
        if is_chosen || added_loss > 0.0 {
            lines.push(format!("{mark} {change:<44} {saved_ms:>9.2} {added_loss:>8.4}"));
        }
        rows.push(json!({
            "cvar": name, "value": ladder[rung].to_json(), "saved_ms": saved_ms, "loss": added_loss, "chosen": is_chosen,
        }));
    }
    let unseen = steps.len() + 1 - lines.len();
    lines.extend((unseen > 0).then(|| format!("  ({unseen} more change nothing in this picture)")));
    lines.push(format!(
        "best quality takes {:.2} ms; the settings marked * take {:.2} ms, with a FLIP of {:.4}",
        best_quality.ms, cost.ms, cost.loss
    ));
    Reply::lines(lines)
        .with("target_ms", target_ms)
        .with("best_quality_ms", best_quality.ms)
        .with("frame_ms", cost.ms)
        .with("loss", cost.loss)
        .with("steps", rows)
}

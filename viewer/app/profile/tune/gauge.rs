//! Measures what the present settings cost in time and in picture.

use std::time::{Duration, Instant};

use anyhow::Result;
use crumple_content::Image;

use super::search::Cost;
use crate::app::App;
use crate::app::compare::mean_flip;

/// Frames are timed for this long, but never fewer than [`MIN_FRAMES`].
const TIMING: Duration = Duration::from_millis(200);
const MIN_FRAMES: usize = 5;

/// Holds the picture at the best quality.
pub struct Gauge(Image);

impl Gauge {
    pub fn new(app: &mut App) -> Result<Self> {
        let gauge = Self(app.capture()?);
        // A GPU that has been idle is slow at first.
        frame_ms(app)?;
        Ok(gauge)
    }

    pub fn measure(&self, app: &mut App) -> Result<Cost> {
        // This also builds the pipelines and images that the settings need.
        let picture = app.capture()?;
        let ms = frame_ms(app)?;
        Ok(Cost {
            ms,
            loss: if picture.pixels == self.0.pixels { 0.0 } else { mean_flip(&self.0, &picture) },
        })
    }
}

/// The median time from the end of one frame to the end of the next.
fn frame_ms(app: &mut App) -> Result<f64> {
    // Each draw returns when the one before has finished, so the first has nothing to time.
    app.draw()?;
    let mut ends = vec![Instant::now()];
    while ends.len() <= MIN_FRAMES || ends[0].elapsed() < TIMING {
        app.draw()?;
        ends.push(Instant::now());
    }
    app.renderer.wait_idle()?;
    let mut intervals: Vec<_> = ends.windows(2).map(|pair| pair[1] - pair[0]).collect();
    intervals.sort();
    Ok(intervals[intervals.len() / 2].as_secs_f64() * 1000.0)
}

//! Measures what the present settings cost in time and in picture.

use std::time::{Duration, Instant};

use anyhow::Result;
use crumple_content::Image;

use super::search::Cost;
use crate::app::App;
use crate::app::compare::mean_flip;

/// Frames are timed in spells this long, but of no fewer than [`MIN_FRAMES`].
const TIMING: Duration = Duration::from_millis(100);
const MIN_FRAMES: usize = 3;
/// A time has settled once the next spell is no faster by this factor.
const SETTLED: f64 = 1.05;
/// How long a time that is worse than the best quality's is given to come down.
const PATIENCE: Duration = Duration::from_secs(4);

/// Holds the picture at the best quality, and its time.
pub struct Gauge {
    picture: Image,
    ms: f64,
}

impl Gauge {
    pub fn new(app: &mut App) -> Result<Self> {
        Ok(Self { picture: app.capture()?, ms: settled_ms(app, f64::INFINITY)? })
    }

    pub fn measure(&self, app: &mut App) -> Result<Cost> {
        // This also builds the pipelines and images that the settings need.
        let picture = app.capture()?;
        let ms = settled_ms(app, self.ms)?;
        let is_same = picture.pixels == self.picture.pixels;
        Ok(Cost { ms, loss: if is_same { 0.0 } else { mean_flip(&self.picture, &picture) } })
    }
}

/// A GPU that has been idle, or a driver that has new pipelines, is slow for a while. Noise only
/// ever adds time, so the fastest spell is the truest.
fn settled_ms(app: &mut App, expected_at_most: f64) -> Result<f64> {
    let (start, mut fastest) = (Instant::now(), frame_ms(app)?);
    loop {
        let ms = frame_ms(app)?;
        let is_falling = ms * SETTLED < fastest;
        fastest = fastest.min(ms);
        let is_suspect = fastest > expected_at_most * SETTLED && start.elapsed() < PATIENCE;
        if !is_falling && !is_suspect {
            return Ok(fastest);
        }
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

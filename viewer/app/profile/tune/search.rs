//! Finds the settings that meet a frame time with the least loss, in few measurements.
//!
//! Each knob has a ladder of values, from the best (rung 0) down. Every rung is first measured
//! alone. Then the step that buys the most time for its loss is taken, again and again. Savings
//! overlap, so a step is measured afresh on top of those taken before it is believed. Then each
//! lowered knob is raised again as far as the target allows. Last, a cheap step is tried in
//! exchange for dear ones.

use std::collections::BTreeMap;

use anyhow::Result;

/// A saving of less than this share of the frame time is within the noise of a measurement.
const NOISE: f64 = 0.01;
/// A loss too small to see. It keeps free savings in order of size.
const LEAST_LOSS: f64 = 1e-5;

/// How often the search goes on after all that seemed to meet the target has failed a second test.
const ROUNDS: usize = 4;

/// The rung of each knob.
pub type Rungs = Vec<usize>;

/// What one choice of rungs costs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cost {
    pub ms: f64,
    /// The difference from the best picture, from 0 to 1.
    pub loss: f64,
}

/// One knob moved down to one rung, and what that did when it was last measured.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub knob: usize,
    pub rung: usize,
    pub saved_ms: f64,
    pub added_loss: f64,
}

pub struct Findings {
    pub best_quality: Cost,
    /// Each step, taken alone from the best quality.
    pub steps: Vec<Step>,
    /// What meets the target with the least loss or, if nothing does, what is fastest.
    pub rungs: Rungs,
    pub cost: Cost,
}

struct Search<F> {
    measure: F,
    target_ms: f64,
    measured: BTreeMap<Rungs, Cost>,
}

/// `ladders` has the number of rungs of each knob.
pub fn search(
    ladders: &[usize],
    target_ms: f64,
    measure: impl FnMut(&[usize]) -> Result<Cost>,
) -> Result<Findings> {
    let mut search = Search { measure, target_ms, measured: BTreeMap::new() };
    let top = vec![0; ladders.len()];
    let best_quality = search.cost(&top)?;
    let moves = ladders
        .iter()
        .enumerate()
        .flat_map(|(knob, &rungs)| (1..rungs).map(move |rung| (knob, rung)));
    let steps =
        moves.map(|(knob, rung)| search.step(&top, knob, rung)).collect::<Result<Vec<_>>>()?;

    let (rungs, cost) = search.best(ladders, &steps)?;
    Ok(Findings { best_quality, steps, rungs, cost })
}

fn moved(rungs: &[usize], knob: usize, rung: usize) -> Rungs {
    [&rungs[..knob], &[rung], &rungs[knob + 1..]].concat()
}

impl<F: FnMut(&[usize]) -> Result<Cost>> Search<F> {
    fn cost(&mut self, rungs: &[usize]) -> Result<Cost> {
        if !self.measured.contains_key(rungs) {
            self.measured.insert(rungs.to_vec(), (self.measure)(rungs)?);
        }
        Ok(self.measured[rungs])
    }

    fn step(&mut self, from: &[usize], knob: usize, rung: usize) -> Result<Step> {
        let (before, after) = (self.cost(from)?, self.cost(&moved(from, knob, rung))?);
        Ok(Step {
            knob,
            rung,
            saved_ms: before.ms - after.ms,
            added_loss: after.loss - before.loss,
        })
    }

    fn best(&mut self, ladders: &[usize], steps: &[Step]) -> Result<(Rungs, Cost)> {
        let bottom: Rungs = ladders.iter().map(|rungs| rungs - 1).collect();
        let mut rungs = vec![0; ladders.len()];
        for _ in 0..ROUNDS {
            rungs = self.descend(rungs, steps.to_vec())?;
            if self.cost(&rungs)?.ms > self.target_ms {
                // Savings that are each lost in the noise may still add up.
                rungs.clone_from(&bottom);
            }
            rungs = self.climb(rungs, steps, None)?;
            self.exchange(&rungs, steps)?;
            if let Some(winner) = self.confirmed_winner()? {
                return Ok(winner);
            }
        }
        let last_resort = (bottom.clone(), self.cost(&bottom)?);
        let all = std::mem::take(&mut self.measured).into_iter();
        Ok(all.fold(last_resort, |fastest, it| if it.1.ms < fastest.1.ms { it } else { fastest }))
    }

    fn descend(&mut self, mut rungs: Rungs, mut steps: Vec<Step>) -> Result<Rungs> {
        loop {
            let ms = self.cost(&rungs)?.ms;
            steps.retain(|step| step.rung > rungs[step.knob] && step.saved_ms > NOISE * ms);
            // Time saved beyond the target is worth nothing.
            let worth = |step: &Step| {
                step.saved_ms.min(ms - self.target_ms) / step.added_loss.max(LEAST_LOSS)
            };
            let best = steps.iter_mut().max_by(|a, b| worth(a).total_cmp(&worth(b)));
            let Some(best) = best.filter(|_| ms > self.target_ms) else { return Ok(rungs) };
            let fresh = self.step(&rungs, best.knob, best.rung)?;
            if (fresh.saved_ms, fresh.added_loss) == (best.saved_ms, best.added_loss) {
                rungs[best.knob] = best.rung;
            }
            *best = fresh;
        }
    }

    /// Raises the knobs, all but `held`, that cost the most picture first.
    fn climb(&mut self, mut rungs: Rungs, steps: &[Step], held: Option<usize>) -> Result<Rungs> {
        let is_taken = |step: &&Step| step.rung == rungs[step.knob] && Some(step.knob) != held;
        let mut taken: Vec<_> = steps.iter().filter(is_taken).collect();
        taken.sort_by(|a, b| b.added_loss.total_cmp(&a.added_loss));
        if self.cost(&rungs)?.ms <= self.target_ms {
            for &Step { knob, .. } in taken {
                while rungs[knob] > 0
                    && self.cost(&moved(&rungs, knob, rungs[knob] - 1))?.ms <= self.target_ms
                {
                    rungs[knob] -= 1;
                }
            }
        }
        Ok(rungs)
    }

    /// Lowers one more knob at a time, where that loses less than all has lost so far, and climbs.
    fn exchange(&mut self, rungs: &[usize], steps: &[Step]) -> Result<()> {
        let Cost { ms, loss } = self.cost(rungs)?;
        for step in steps {
            let is_next = step.rung == rungs[step.knob] + 1;
            if is_next && step.added_loss < loss && step.saved_ms > NOISE * ms {
                self.climb(moved(rungs, step.knob, step.rung), steps, Some(step.knob))?;
            }
        }
        Ok(())
    }

    /// Picking the best of many noisy times favours a lucky one, so the winner must pass twice.
    fn confirmed_winner(&mut self) -> Result<Option<(Rungs, Cost)>> {
        let mut ranking: Vec<_> = self.measured.iter_mut().collect();
        ranking.sort_by(|(_, a), (_, b)| a.loss.total_cmp(&b.loss));
        for (rungs, cost) in ranking.into_iter().filter(|(_, cost)| cost.ms <= self.target_ms) {
            *cost = (self.measure)(rungs)?;
            if cost.ms <= self.target_ms {
                return Ok(Some((rungs.clone(), *cost)));
            }
        }
        Ok(None)
    }
}

#[cfg(test)]
mod tests {
    use super::{Cost, search};

    const LADDERS: [usize; 4] = [3, 3, 2, 4];

    /// Knob 0 is cheap to lower, 1 is dear, 2 saves nothing, and 3 scales all the others.
    fn model(rungs: &[usize]) -> Cost {
        let work = 4.0 + [6.0, 3.0, 1.0][rungs[0]] + [6.0, 4.0, 3.0][rungs[1]];
        let losses = [
            [0.0, 0.1, 0.5, 0.0],
            [0.0, 2.0, 5.0, 0.0],
            [0.0, 1.0, 0.0, 0.0],
            [0.0, 3.0, 4.5, 8.0],
        ];
        let loss = losses.iter().zip(rungs).map(|(losses, &rung)| losses[rung] / 100.0).sum();
        Cost { ms: work * [1.0, 0.7, 0.5, 0.25][rungs[3]], loss }
    }

    fn least_loss(target_ms: f64) -> f64 {
        let all = (0..72).map(|n| model(&[n % 3, n / 3 % 3, n / 9 % 2, n / 18]));
        all.filter(|cost| cost.ms <= target_ms).map(|cost| cost.loss).fold(f64::MAX, f64::min)
    }

    #[test]
    fn it_comes_close_to_trying_everything() {
        for target_ms in (20..170).map(|tenths| f64::from(tenths) / 10.0) {
            let found = search(&LADDERS, target_ms, |rungs| Ok(model(rungs))).unwrap();
            assert!(found.cost.ms <= target_ms, "{target_ms}");
            assert!(
                found.cost.loss <= least_loss(target_ms) * 1.15,
                "{target_ms}: {:?}",
                found.rungs
            );
            assert_eq!(found.rungs[2], 0);
        }
    }

    #[test]
    fn a_target_out_of_reach_gives_the_fastest() {
        assert_eq!(search(&LADDERS, 1.0, |rungs| Ok(model(rungs))).unwrap().cost.ms, 2.0);
    }

    #[test]
    fn one_lucky_time_is_not_believed() {
        let mut luck = Some(Cost { ms: 10.0, loss: 0.0 });
        let found =
            search(&LADDERS, 12.0, |rungs| Ok(luck.take().unwrap_or(model(rungs)))).unwrap();
        assert!(model(&found.rungs).ms <= 12.0);
    }

    #[test]
    fn it_goes_on_when_every_first_time_was_lucky() {
        for target_ms in (25..160).map(|tenths| f64::from(tenths) / 10.0) {
            let mut seen = std::collections::BTreeSet::new();
            let found = search(&LADDERS, target_ms, |rungs| {
                let luck = if seen.insert(rungs.to_vec()) { 0.85 } else { 1.0 };
                Ok(Cost { ms: luck * model(rungs).ms, ..model(rungs) })
            });
            assert!(model(&found.unwrap().rungs).ms <= target_ms, "{target_ms}");
        }
    }
}

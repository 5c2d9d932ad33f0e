//! The dents, scratches and swings that follow a step of the solver. Each body works its own out alone, so
//! they share the cores, and the result does not depend on how.

use std::sync::Mutex;

use super::World;
use super::impacts::Harms;
use crate::body::Struck;
use crate::physics::{self, Motion};
use crate::{Body, EventKind};

/// About how many swings take as long as a blow, and as a scrape.
const SWINGS_PER_BLOW: usize = 80;
const SWINGS_PER_SCRAPE: usize = 4;
/// The work, in swings, that makes it worth waking another thread.
const WORK_PER_THREAD: usize = 400;
/// How many bodies a thread takes at a time.
const BATCH: usize = 4;

struct Job<'a> {
    body: &'a mut Body,
    before: Motion,
    harms: Harms,
    struck: Vec<Struck>,
}

impl World {
    /// Has every body take its new motion, its blows and the swings of its parts.
    pub(super) fn follow_step(&mut self) {
        let mut harms = self.harms();
        let Self { physics, bodies, context, .. } = self;
        let (mut jobs, mut work) = (Vec::new(), 0);
        for (id, body) in bodies {
            let before = body.follow_physics(physics);
            let harms = harms.remove(id).unwrap_or_default();
            let own_work = SWINGS_PER_BLOW * harms.collisions.len()
                + SWINGS_PER_SCRAPE * harms.scrapes.len()
                + body.swinging_parts();
            if own_work > 0 {
                jobs.push(Job { body, before, harms, struck: Vec::new() });
                work += own_work;
            }
        }
        let helpers = (work / WORK_PER_THREAD).min(rayon::current_num_threads() - 1);
        share_out(&mut jobs, helpers, |Job { body, before, harms, struck }| {
            let pose = physics::from_pose(physics.bodies[body.handle].position());
            harms.scrapes.retain(|&scrape| body.rub(scrape, context));
            // The solver's numbers are finite, so no blow is refused.
            struck.extend(
                harms
                    .collisions
                    .iter()
                    .flat_map(|it| body.absorb(&it.blow(&pose, physics), context)),
            );
            body.swing_parts(before, physics, context);
        });
        for Job { body, harms, struck, .. } in jobs {
            harms
                .scrapes
                .iter()
                .for_each(|it| context.report(body.id(), EventKind::Scratched(it.point)));
            struck.into_iter().for_each(|struck| _ = body.announce(struck, context));
        }
    }
}

/// A parallel iterator would put this thread to sleep, and waking it costs more than most steps' work.
fn share_out<T: Send>(jobs: &mut [T], helpers: usize, work: impl Fn(&mut T) + Sync) {
    let batches = Mutex::new(jobs.chunks_mut(BATCH));
    let next = || batches.lock().ok()?.next();
    let drain = || std::iter::from_fn(next).flatten().for_each(&work);
    rayon::in_place_scope(|scope| {
        (0..helpers).for_each(|_| scope.spawn(|_| drain()));
        drain();
    });
}

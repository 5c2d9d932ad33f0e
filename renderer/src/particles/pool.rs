//! Shares one buffer of particles among the bursts. When it is full, the oldest go.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use range_alloc::RangeAllocator;

use super::{Burst, Particles};

struct Tenant {
    range: Range<u32>,
    /// How far it has been simulated. Nothing until its first frame.
    age: Option<f32>,
    alive: u32,
}

/// What one burst needs in this frame.
pub struct Turn<'a> {
    pub burst: &'a Burst,
    pub range: Range<u32>,
    /// The age that its particles have in the buffer, if they are there yet.
    pub from: Option<f32>,
    pub to: f32,
    pub alive: u32,
}

#[derive(Default)]
pub struct Pool {
    free: Option<RangeAllocator<u32>>,
    tenants: BTreeMap<u64, Tenant>,
    /// Bursts that lost their room, and must not begin again.
    evicted: HashSet<u64>,
    pub dropped: u64,
}

impl Pool {
    /// Gives room to the bursts that have begun, and moves all on to the frame's time. A new
    /// capacity means a new buffer, in which they begin again and catch up.
    pub fn advance<'a>(&mut self, particles: &Particles<'a>, capacity: u32) -> Vec<Turn<'a>> {
        let is_live =
            |it: &&Burst| it.count > 0 && it.start < particles.time && particles.time < it.end();
        let live: BTreeMap<u64, &Burst> =
            particles.bursts.iter().filter(is_live).map(|it| (it.id, it)).collect();
        let kept = self.free.take().filter(|free| free.initial_range().end == capacity);
        let mut free = kept.unwrap_or_else(|| {
            self.tenants.clear();
            RangeAllocator::new(0..capacity)
        });
        for (_, tenant) in self.tenants.extract_if(.., |id, _| !live.contains_key(id)) {
            free.free_range(tenant.range);
        }
        self.evicted.retain(|id| live.contains_key(id));
        for (id, burst) in &live {
            if !self.tenants.contains_key(id) && !self.evicted.contains(id) {
                self.admit(burst, &mut free);
            }
        }
        self.free = Some(free);

        let turn = |(id, tenant): (&u64, &mut Tenant)| {
            let (burst, range) = (live[id], tenant.range.clone());
            let to = (particles.time - burst.start) as f32;
            tenant.alive = burst.alive_at(range.len() as u32, to);
            // If time has run back, the burst is simulated again from its start.
            let from = tenant.age.replace(to).filter(|&from| from <= to);
            Turn { burst, range, from, to, alive: tenant.alive }
        };
        self.tenants.iter_mut().map(turn).collect()
    }

    pub fn forget_ages(&mut self) {
        self.tenants.values_mut().for_each(|tenant| tenant.age = None);
    }

    fn admit(&mut self, burst: &Burst, free: &mut RangeAllocator<u32>) {
        let count = burst.count.min(free.initial_range().end);
        self.dropped += u64::from(burst.count - count);
        let range = loop {
            if let Ok(range) = free.allocate_range(count) {
                break range;
            }
            let (id, oldest) = self.tenants.pop_first().expect("an empty pool has room");
            free.free_range(oldest.range);
            self.dropped += u64::from(oldest.alive);
            self.evicted.insert(id);
        };
        self.tenants.insert(burst.id, Tenant { range, age: None, alive: count });
    }
}

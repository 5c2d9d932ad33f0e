//! The descriptor sets of one command buffer.
//!
//! A frame mostly repeats the one before, so sets are kept and taken in the same order again,
//! and only the descriptors that differ are written.

use std::sync::Arc;

use ash::vk;
use crumple_shaders::BindingKind;

use super::descriptors::{Identity, Info, descriptor_type};
use super::{Descriptor, Device, SetLayout};
use crate::FastMap;
use crate::error::Result;

const SETS_PER_POOL: u32 = 32;
/// How many of the latest sets are searched for one that can be shared.
const RECENT_SETS: usize = 8;

pub(super) struct DescriptorSets {
    by_layout: FastMap<Arc<SetLayout>, Shelf>,
    device: Arc<Device>,
}

/// The sets of one layout.
#[derive(Default)]
struct Shelf {
    pools: Vec<vk::DescriptorPool>,
    sets: Vec<Set>,
    taken: usize,
}

struct Set {
    raw: vk::DescriptorSet,
    contents: Vec<Option<Identity>>,
}

impl DescriptorSets {
    pub fn new(device: &Arc<Device>) -> Self {
        Self { by_layout: FastMap::default(), device: device.clone() }
    }

    /// Lets every set be taken again. The frame that used them must have finished.
    pub fn reset(&mut self) {
        self.by_layout.values_mut().for_each(|shelf| shelf.taken = 0);
    }

    /// A set that holds these descriptors until the next reset.
    pub fn take<'a>(
        &mut self,
        layout: &Arc<SetLayout>,
        descriptors: impl Iterator<Item = &'a Descriptor> + Clone,
    ) -> Result<vk::DescriptorSet> {
        let shelf = self.by_layout.entry(layout.clone()).or_default();
        let mut recent = shelf.sets[..shelf.taken].iter().rev().take(RECENT_SETS);
        if let Some(same) = recent.find(|set| set.holds(descriptors.clone())) {
            return Ok(same.raw);
        }
        if shelf.taken == shelf.sets.len() {
            shelf.add_set(&self.device, layout)?;
        }
        let set = &mut shelf.sets[shelf.taken];
        set.fill(&self.device, descriptors)?;
        shelf.taken += 1;
        Ok(set.raw)
    }
}

impl Shelf {
    fn add_set(&mut self, device: &Device, layout: &SetLayout) -> Result<()> {
        let pool = self.sets.len() / SETS_PER_POOL as usize;
        if pool == self.pools.len() {
            let room = |&(_, kind): &(_, BindingKind)| vk::DescriptorPoolSize {
                ty: descriptor_type(kind),
                descriptor_count: SETS_PER_POOL,
            };
            let sizes: Vec<_> = layout.bindings.iter().map(room).collect();
            let info =
                vk::DescriptorPoolCreateInfo::default().max_sets(SETS_PER_POOL).pool_sizes(&sizes);
            // SAFETY: `info` is complete. Sizes of the same type add up.
            self.pools.push(unsafe { device.raw.create_descriptor_pool(&info, None) }?);
        }
        let layouts = [layout.raw];
        let info = vk::DescriptorSetAllocateInfo::default()
            .descriptor_pool(self.pools[pool])
            .set_layouts(&layouts);
        // SAFETY: the pool and the layout are alive.
        let raw = unsafe { device.raw.allocate_descriptor_sets(&info) }?[0];
        self.sets.push(Set { raw, contents: vec![None; layout.bindings.len()] });
        Ok(())
    }
}

impl Set {
    fn holds<'a>(&self, descriptors: impl Iterator<Item = &'a Descriptor>) -> bool {
        descriptors.zip(&self.contents).all(|(it, held)| *held == Some(it.identity()))
    }

    fn fill<'a>(
        &mut self,
        device: &Device,
        descriptors: impl Iterator<Item = &'a Descriptor>,
    ) -> Result<()> {
        let mut changes = Vec::new();
        for ((number, descriptor), held) in (0..).zip(descriptors).zip(&self.contents) {
            if *held != Some(descriptor.identity()) {
                changes.push((number, descriptor, descriptor.info(device)?));
            }
        }
        if changes.is_empty() {
            return Ok(());
        }
        let writes = changes.iter().map(|(number, descriptor, info)| {
            let write = vk::WriteDescriptorSet::default()
                .dst_set(self.raw)
                .dst_binding(*number)
                .descriptor_type(descriptor_type(descriptor.kind()));
            match info {
                Info::Buffer(info) => write.buffer_info(info),
                Info::Image(info) => write.image_info(info),
            }
        });
        // SAFETY: no frame is using the set, and its layout was made from these descriptors' kinds.
        unsafe { device.raw.update_descriptor_sets(&writes.collect::<Vec<_>>(), &[]) };
        for (number, descriptor, _) in changes {
            self.contents[number as usize] = Some(descriptor.identity());
        }
        Ok(())
    }
}

impl Drop for DescriptorSets {
    fn drop(&mut self) {
        for &pool in self.by_layout.values().flat_map(|shelf| &shelf.pools) {
            // SAFETY: the queue waits for its frames before it drops their sets.
            unsafe { self.device.raw.destroy_descriptor_pool(pool, None) };
        }
    }
}

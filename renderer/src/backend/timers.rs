//! GPU timestamps between the passes of one frame.

use std::sync::Arc;

use ash::vk;

use super::Device;
use crate::error::Result;
use crate::stats::PassTime;

const MOST_STAMPS: u32 = 128;

pub(super) struct Timers {
    pool: vk::QueryPool,
    /// The pass that ends at each timestamp after the first.
    names: Vec<&'static str>,
    device: Arc<Device>,
}

impl Timers {
    pub fn new(device: &Arc<Device>) -> Result<Self> {
        let info = vk::QueryPoolCreateInfo::default()
            .query_type(vk::QueryType::TIMESTAMP)
            .query_count(MOST_STAMPS);
        // SAFETY: `info` is complete.
        let pool = unsafe { device.raw.create_query_pool(&info, None) }?;
        Ok(Self { pool, names: Vec::new(), device: device.clone() })
    }

    pub fn start(&mut self, commands: vk::CommandBuffer) {
        self.names.clear();
        // SAFETY: the buffer is recording, and the pool's last frame has finished.
        unsafe { self.device.raw.cmd_reset_query_pool(commands, self.pool, 0, MOST_STAMPS) };
        self.stamp(commands);
    }

    /// Gives the time since the last lap to `name`.
    pub fn lap(&mut self, commands: vk::CommandBuffer, name: &'static str) {
        if self.names.len() + 1 < MOST_STAMPS as usize && self.device.adapter.timestamp_bits > 0 {
            self.names.push(name);
            self.stamp(commands);
        }
    }

    fn stamp(&self, commands: vk::CommandBuffer) {
        if self.device.adapter.timestamp_bits > 0 {
            let (stage, query) = (vk::PipelineStageFlags2::ALL_COMMANDS, self.names.len() as u32);
            // SAFETY: the buffer is recording, and each query is written once after its reset.
            unsafe { self.device.raw.cmd_write_timestamp2(commands, stage, self.pool, query) };
        }
    }

    /// The time of each name, in order of first appearance. The frame must have finished.
    pub fn read(&self) -> Result<Vec<PassTime>> {
        if self.names.is_empty() {
            return Ok(Vec::new());
        }
        let mut stamps = vec![0_u64; self.names.len() + 1];
        let flags = vk::QueryResultFlags::TYPE_64 | vk::QueryResultFlags::WAIT;
        // SAFETY: exactly these queries were written.
        unsafe { self.device.raw.get_query_pool_results(self.pool, 0, &mut stamps, flags) }?;
        let valid = u64::MAX >> (64 - self.device.adapter.timestamp_bits);
        let ms_per_tick = self.device.limits().timestamp_period / 1e6;
        let mut times: Vec<PassTime> = Vec::new();
        for (&name, pair) in self.names.iter().zip(stamps.windows(2)) {
            let ms = (pair[1].wrapping_sub(pair[0]) & valid) as f32 * ms_per_tick;
            match times.iter_mut().find(|time| time.name == name) {
                Some(time) => time.ms += ms,
                None => times.push(PassTime { name, ms }),
            }
        }
        Ok(times)
    }
}

impl Drop for Timers {
    fn drop(&mut self) {
        // SAFETY: the queue waits for its frames before it drops their timers.
        unsafe { self.device.raw.destroy_query_pool(self.pool, None) };
    }
}

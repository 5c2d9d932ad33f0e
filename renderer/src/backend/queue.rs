//! Frames in flight: submitting them, and letting go of what they used once they finish.

use std::collections::VecDeque;
use std::sync::Arc;

use ash::vk;

use super::swapchain::Acquired;
use super::{Commands, Device, Fault};
use crate::error::Result;
use crate::stats::PassTime;

pub(super) struct Semaphore {
    pub raw: vk::Semaphore,
    device: Arc<Device>,
}

impl Semaphore {
    pub fn new(device: &Arc<Device>, kind: vk::SemaphoreType) -> Result<Self> {
        let mut kind = vk::SemaphoreTypeCreateInfo::default().semaphore_type(kind);
        let info = vk::SemaphoreCreateInfo::default().push_next(&mut kind);
        // SAFETY: timeline semaphores are enabled.
        let raw = unsafe { device.raw.create_semaphore(&info, None) }?;
        Ok(Self { raw, device: device.clone() })
    }
}

impl Drop for Semaphore {
    fn drop(&mut self) {
        // SAFETY: its owner waits for the queue first.
        unsafe { self.device.raw.destroy_semaphore(self.raw, None) };
    }
}

/// A frame that the GPU has finished, with the note that was submitted with it.
pub struct FinishedFrame<Note> {
    /// Counted from 1.
    pub number: u64,
    pub passes: Vec<PassTime>,
    pub note: Note,
}

/// The one queue. Frame N signals N on its timeline.
pub struct Queue<Note> {
    pub(super) raw: vk::Queue,
    timeline: Semaphore,
    submitted: u64,
    in_flight: VecDeque<(Commands, Note)>,
    spare: Vec<Commands>,
    device: Arc<Device>,
}

impl<Note> Queue<Note> {
    pub fn new(device: &Arc<Device>) -> Result<Self> {
        Ok(Self {
            // SAFETY: the device was made with this queue.
            raw: unsafe { device.raw.get_device_queue(device.adapter.queue_family, 0) },
            timeline: Semaphore::new(device, vk::SemaphoreType::TIMELINE)?,
            submitted: 0,
            in_flight: VecDeque::new(),
            spare: Vec::new(),
            device: device.clone(),
        })
    }

    pub fn begin(&mut self) -> Result<Commands> {
        let mut commands = self.spare.pop().map_or_else(|| Commands::new(&self.device), Ok)?;
        commands.begin()?;
        Ok(commands)
    }

    /// Submits a frame, which may draw to an image of the swapchain.
    pub fn submit(&mut self, commands: Commands, to: Option<&Acquired>, note: Note) -> Result<()> {
        self.device.faults.check(&[Fault::DeviceLost])?;
        let at = |semaphore, stages| {
            vk::SemaphoreSubmitInfo::default().semaphore(semaphore).stage_mask(stages)
        };
        let end = vk::PipelineStageFlags2::ALL_COMMANDS;
        let wait = to.map(|image| at(image.available, Acquired::FIRST_USE));
        let mut signals = vec![at(self.timeline.raw, end).value(self.submitted + 1)];
        signals.extend(to.map(|image| at(image.drawn, end)));
        let buffers = [vk::CommandBufferSubmitInfo::default().command_buffer(commands.raw)];
        let info = vk::SubmitInfo2::default()
            .wait_semaphore_infos(wait.as_slice())
            .command_buffer_infos(&buffers)
            .signal_semaphore_infos(&signals);
        // SAFETY: the buffer is recording, and is kept below until the timeline passes it.
        unsafe {
            self.device.raw.end_command_buffer(commands.raw)?;
            self.device.raw.queue_submit2(self.raw, &[info], vk::Fence::null())?;
        }
        self.submitted += 1;
        self.in_flight.push_back((commands, note));
        Ok(())
    }

    /// Waits until no more than `left` frames are in flight. Returns the last that finished.
    pub fn retire(&mut self, left: usize) -> Result<Option<FinishedFrame<Note>>> {
        let mut newest = None;
        while self.in_flight.len() > left {
            let number = self.submitted + 1 - self.in_flight.len() as u64;
            let (semaphores, values) = ([self.timeline.raw], [number]);
            let info = vk::SemaphoreWaitInfo::default().semaphores(&semaphores).values(&values);
            // SAFETY: this value was submitted. A lost device ends the wait with an error.
            unsafe { self.device.raw.wait_semaphores(&info, u64::MAX) }?;
            let (mut commands, note) = self.in_flight.pop_front().expect("one is in flight");
            newest = Some(FinishedFrame { number, passes: commands.retire()?, note });
            self.spare.push(commands);
        }
        Ok(newest)
    }
}

impl<Note> Drop for Queue<Note> {
    fn drop(&mut self) {
        // SAFETY: nothing else submits to this queue.
        if let Err(error) = unsafe { self.device.raw.queue_wait_idle(self.raw) } {
            log::error!("the GPU did not finish its last frames: {error}");
        }
    }
}

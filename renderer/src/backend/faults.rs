//! Failures on request, so that a host can try its handling of the real ones.

use ash::vk;
use parking_lot::Mutex;

/// A failure that a driver may report at any time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The next submission finds the device lost.
    DeviceLost,
    /// An allocation finds no memory, once this many more have succeeded.
    OutOfMemory(u32),
    /// The window's next frame finds its surface lost.
    SurfaceLost,
    /// The window's next frame finds its swapchain out of date.
    OutOfDate,
    /// The window's next frame finds that it has no area, as a minimised one has none on Windows.
    ZeroSize,
}

/// The fault that is waiting to happen.
#[derive(Default)]
pub struct Faults(Mutex<Option<Fault>>);

impl Faults {
    pub fn inject(&self, fault: Fault) {
        *self.0.lock() = Some(fault);
    }

    pub(super) fn is_waiting(&self, fault: Fault) -> bool {
        *self.0.lock() == Some(fault)
    }

    pub(super) fn check_allocation(&self) -> Result<(), vk::Result> {
        self.check(&[Fault::OutOfMemory(0)])?;
        if let Some(Fault::OutOfMemory(successes)) = &mut *self.0.lock() {
            *successes = successes.saturating_sub(1);
        }
        Ok(())
    }

    /// Fails once, as Vulkan would, if the waiting fault is among these.
    pub(super) fn check(&self, possible: &[Fault]) -> Result<(), vk::Result> {
        match self.0.lock().take_if(|fault| possible.contains(fault)) {
            None => Ok(()),
            Some(Fault::DeviceLost) => Err(vk::Result::ERROR_DEVICE_LOST),
            Some(Fault::OutOfMemory(_)) => Err(vk::Result::ERROR_OUT_OF_DEVICE_MEMORY),
            Some(Fault::SurfaceLost) => Err(vk::Result::ERROR_SURFACE_LOST_KHR),
            Some(Fault::OutOfDate | Fault::ZeroSize) => Err(vk::Result::ERROR_OUT_OF_DATE_KHR),
        }
    }
}

//! What can go wrong.

use ash::vk;

/// A failure of the renderer, worded for the person who runs the program.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// There is no Vulkan loader, or no driver behind it.
    #[error(
        "no Vulkan driver was found ({0}). Install your GPU's driver, or Mesa's software one \
         (Debian and Ubuntu: libvulkan1 and mesa-vulkan-drivers)"
    )]
    NoDriver(String),
    /// Validation was asked for, but its layer is not installed.
    #[error(
        "the Vulkan validation layer is not installed (Debian and Ubuntu: vulkan-validationlayers)"
    )]
    NoValidationLayer,
    /// No device meets the baseline, or none matches the one asked for.
    #[error("{0}")]
    NoDevice(String),
    /// The window cannot be drawn to.
    #[error("cannot draw to the window: {0}")]
    Window(String),
    /// A request is more than the device can hold.
    #[error("{0}")]
    Limit(String),
    /// A model or an image contradicts itself.
    #[error("{0}")]
    Content(String),
    /// A built-in shader does not compile.
    #[error("{0}")]
    Shader(String),
    /// GPU memory could not be allocated.
    #[error("cannot allocate GPU memory: {0}")]
    Memory(#[from] gpu_allocator::AllocationError),
    /// A Vulkan call failed.
    #[error("Vulkan failed with {0:?}: {0}")]
    Vulkan(#[from] vk::Result),
}

impl Error {
    /// Whether a frame that failed in this way leaves the renderer of no more use.
    pub fn is_fatal(&self) -> bool {
        matches!(self, Self::Memory(_) | Self::Vulkan(_))
    }
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

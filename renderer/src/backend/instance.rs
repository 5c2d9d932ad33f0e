//! The Vulkan instance, its validation layer and the window's surface.

use std::ffi::{CStr, c_void};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use ash::{ext, khr, vk};
use raw_window_handle::{HandleError, HasDisplayHandle, HasWindowHandle};

use crate::error::{Error, Result};

const VALIDATION_LAYER: &CStr = c"VK_LAYER_KHRONOS_validation";

static VALIDATION_ERRORS: AtomicU64 = AtomicU64::new(0);

/// How many errors the validation layer has reported in this process. Leaked objects are
/// reported when a renderer is dropped.
pub fn validation_errors() -> u64 {
    VALIDATION_ERRORS.load(Ordering::Relaxed)
}

/// A window of any library that has raw handles.
pub trait Window: HasWindowHandle + HasDisplayHandle + Send + Sync {}

impl<T: HasWindowHandle + HasDisplayHandle + Send + Sync> Window for T {}

impl From<HandleError> for Error {
    fn from(error: HandleError) -> Self {
        Self::Window(error.to_string())
    }
}

pub struct Surface {
    pub raw: vk::SurfaceKHR,
    pub api: khr::surface::Instance,
    /// A surface must not outlive its window.
    _window: Arc<dyn Window>,
}

pub struct Instance {
    pub raw: ash::Instance,
    pub surface: Option<Surface>,
    pub has_debug_utils: bool,
    /// If so, the host destroys it and the device.
    pub is_borrowed: bool,
    messenger: Option<(ext::debug_utils::Instance, vk::DebugUtilsMessengerEXT)>,
    /// Keeps the loader in memory.
    entry: ash::Entry,
}

impl Instance {
    pub fn new(validate: bool, window: Option<Arc<dyn Window>>) -> Result<Self> {
        // SAFETY: the system's Vulkan loader is trusted to be one.
        let entry = unsafe { ash::Entry::load() }.map_err(|e| Error::NoDriver(e.to_string()))?;
        // SAFETY: a query with no handles.
        let offered = unsafe { entry.enumerate_instance_extension_properties(None) }?;
        let offers = |name| offered.iter().any(|e| e.extension_name_as_c_str() == Ok(name));
        let has_debug_utils = validate || offers(ext::debug_utils::NAME);

        let mut extensions = Vec::new();
        if let Some(window) = &window {
            let display = window.display_handle()?.as_raw();
            extensions.extend(ash_window::enumerate_required_extensions(display)?);
        }
        if has_debug_utils {
            extensions.push(ext::debug_utils::NAME.as_ptr());
        }
        if validate {
            extensions.push(ext::validation_features::NAME.as_ptr());
        }
        let raw = create(&entry, &extensions, validate)?;

        let mut instance = Self {
            raw,
            surface: None,
            has_debug_utils,
            is_borrowed: false,
            messenger: None,
            entry,
        };
        if validate {
            let api = ext::debug_utils::Instance::new(&instance.entry, &instance.raw);
            // SAFETY: the extension is enabled, and the callback is a plain function.
            let messenger = unsafe { api.create_debug_utils_messenger(&messenger_info(), None) }?;
            instance.messenger = Some((api, messenger));
        }
        instance.surface = window.map(|window| instance.create_surface(window)).transpose()?;
        Ok(instance)
    }

    pub fn borrowed(entry: ash::Entry, raw: ash::Instance) -> Self {
        Self {
            raw,
            surface: None,
            has_debug_utils: false,
            is_borrowed: true,
            messenger: None,
            entry,
        }
    }

    fn create_surface(&self, window: Arc<dyn Window>) -> Result<Surface> {
        let (display, handle) = (window.display_handle()?.into(), window.window_handle()?.into());
        // SAFETY: the display's extensions are enabled, and the surface holds the window.
        let raw =
            unsafe { ash_window::create_surface(&self.entry, &self.raw, display, handle, None) }?;
        let api = khr::surface::Instance::new(&self.entry, &self.raw);
        Ok(Surface { raw, api, _window: window })
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        // SAFETY: the device owns the instance, and has destroyed itself and its children.
        unsafe {
            if let Some(surface) = &self.surface {
                surface.api.destroy_surface(surface.raw, None);
            }
            if let Some((api, messenger)) = &self.messenger {
                api.destroy_debug_utils_messenger(*messenger, None);
            }
            if !self.is_borrowed {
                self.raw.destroy_instance(None);
            }
        }
    }
}

fn create(
    entry: &ash::Entry,
    extensions: &[*const std::ffi::c_char],
    validate: bool,
) -> Result<ash::Instance> {
    let application =
        vk::ApplicationInfo::default().engine_name(c"Crumple").api_version(vk::API_VERSION_1_3);
    let layers = [VALIDATION_LAYER.as_ptr()];
    let checks = [vk::ValidationFeatureEnableEXT::SYNCHRONIZATION_VALIDATION];
    let mut features = vk::ValidationFeaturesEXT::default().enabled_validation_features(&checks);
    let mut messenger = messenger_info();
    let mut info = vk::InstanceCreateInfo::default()
        .application_info(&application)
        .enabled_extension_names(extensions);
    if validate {
        info = info.enabled_layer_names(&layers).push_next(&mut features).push_next(&mut messenger);
    }
    // SAFETY: `info` points only at locals and static strings.
    unsafe { entry.create_instance(&info, None) }.map_err(|error| match error {
        vk::Result::ERROR_LAYER_NOT_PRESENT => Error::NoValidationLayer,
        // Surface extensions come from drivers, so with no driver they are missing too.
        vk::Result::ERROR_INCOMPATIBLE_DRIVER | vk::Result::ERROR_EXTENSION_NOT_PRESENT => {
            Error::NoDriver(format!("{error:?}"))
        }
        other => other.into(),
    })
}

fn messenger_info() -> vk::DebugUtilsMessengerCreateInfoEXT<'static> {
    use vk::DebugUtilsMessageSeverityFlagsEXT as Severity;
    vk::DebugUtilsMessengerCreateInfoEXT::default()
        .message_severity(Severity::ERROR | Severity::WARNING)
        .message_type(vk::DebugUtilsMessageTypeFlagsEXT::VALIDATION)
        .pfn_user_callback(Some(report))
}

unsafe extern "system" fn report(
    severity: vk::DebugUtilsMessageSeverityFlagsEXT,
    _kind: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
    _user: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: the layer passes data that is valid for the length of the call.
    let message = unsafe { (*data).message_as_c_str() }.unwrap_or_default().to_string_lossy();
    if severity.contains(vk::DebugUtilsMessageSeverityFlagsEXT::ERROR) {
        VALIDATION_ERRORS.fetch_add(1, Ordering::Relaxed);
        log::error!("Vulkan validation: {message}");
    } else {
        log::warn!("Vulkan validation: {message}");
    }
    vk::FALSE
}

//! Connects the console to this program's files, device and shaders.

use crumple_console::{ConfigFiles, Cvars, Declaration, Device, Host};
use crumple_content::builtin;
use crumple_renderer::DeviceInfo;
use crumple_shaders::Tunable;

use super::App;
use super::cli::Options;
use super::folders::Folders;
use super::launch::Purpose;

/// PCI numbers, and Khronos's for makers without one.
const VENDORS: &[(u32, &str)] = &[
    (0x1002, "AMD"),
    (0x1010, "Imagination"),
    (0x106B, "Apple"),
    (0x10DE, "NVIDIA"),
    (0x13B5, "ARM"),
    (0x14E4, "Broadcom"),
    (0x5143, "Qualcomm"),
    (0x8086, "Intel"),
    (0x10005, "Mesa"),
];

/// Loads and watches the project's settings, the device profile and the user's own files.
pub fn load(app: &mut App, options: &Options, purpose: Purpose) -> anyhow::Result<()> {
    if purpose == Purpose::Benchmark {
        let built_in = files(options, &app.folders).built_in;
        app.load_config(ConfigFiles { built_in, ..ConfigFiles::default() }, None)?;
    } else {
        app.load_config(files(options, &app.folders), Some(device(app.renderer.device())))?;
    }
    app.reloads.watch(app.console.config_paths());
    if purpose == Purpose::Interactive {
        app.shaders.expect_edits();
    }
    Ok(())
}

/// Where this run's configuration is.
pub fn files(options: &Options, folders: &Folders) -> ConfigFiles {
    let built_in = [
        ("DeviceProfiles.ini", builtin::DEVICE_PROFILES),
        ("Scalability.ini", builtin::SCALABILITY),
    ];
    ConfigFiles {
        built_in: built_in.into(),
        built_in_sources: folders
            .checkout
            .as_ref()
            .map(|checkout| checkout.join("content/profiles")),
        project: options.project.clone(),
        profiles: options.profiles.clone(),
        user: folders.config.clone(),
        profile: options.profile.clone(),
    }
}

/// A device as matching rules see it.
pub fn device(info: &DeviceInfo) -> Device {
    let vendor = VENDORS.iter().find(|(id, _)| *id == info.vendor_id);
    Device {
        name: info.name.clone(),
        vendor: vendor
            .map_or_else(|| format!("{:#06X}", info.vendor_id), |(_, name)| (*name).to_owned()),
        kind: format!("{:?}", info.kind),
        driver_version: info.driver_version,
        memory_bytes: info.memory_bytes,
        has_window: info.has_window,
    }
}

/// The `@cvar` constants of the shaders, as cvars.
#[derive(Default)]
pub struct Tunables {
    all: Vec<Tunable>,
    /// Those whose names the program does not use itself.
    declared: Vec<String>,
}

impl Tunables {
    /// Makes `cvars` follow the shaders' present list.
    pub fn update(&mut self, tunables: Vec<Tunable>, cvars: &mut Cvars) {
        if tunables == self.all {
            return;
        }
        self.declared.drain(..).for_each(|name| cvars.undeclare(&name));
        for tunable in &tunables {
            if cvars.declaration(&tunable.cvar).is_some() {
                log::warn!(
                    "a shader's @cvar {} stays constant: the program has a cvar of that name",
                    tunable.cvar
                );
            } else {
                cvars.declare(declaration(tunable));
                self.declared.push(tunable.cvar.clone());
            }
        }
        self.all = tunables;
    }
}

fn declaration(Tunable { cvar, help, default, range, .. }: &Tunable) -> Declaration {
    let is_color =
        ["color", "colour", "tint"].iter().any(|word| cvar.to_ascii_lowercase().ends_with(word));
    let declaration = match default[..] {
        [red, green, blue] if is_color => {
            Declaration::new(cvar, crumple_console::Color([red, green, blue]), help)
        }
        [x, y, z] => Declaration::new(cvar, [x, y, z], help),
        _ => Declaration::new(cvar, default[0], help),
    };
    // Through text, so that help shows 0.01 and not 0.009999999776.
    let widen = |end: f32| end.to_string().parse().unwrap_or(end.into());
    Declaration { range: range.map(|range| range.map(widen)), ..declaration.saved() }
}

/// Declares the tunables of the shaders that have compiled since the last call.
pub fn declare_tunables(app: &mut App) {
    app.tunables.update(app.shaders.tunables(), &mut app.console.cvars);
}

/// Gives the renderer the value of each tunable.
pub fn apply_tunables(app: &mut App) {
    for tunable in &app.tunables.all {
        let cvar = app
            .console
            .cvars
            .find(&tunable.cvar)
            .filter(|_| app.tunables.declared.contains(&tunable.cvar));
        app.renderer
            .set_tunable(tunable.slot, cvar.map_or(&tunable.default, |cvar| cvar.value().floats()));
    }
}

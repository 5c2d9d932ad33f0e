//! The renderer as a host sees it.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use crumple_content::{Assembly, Image, Material, Model};
use crumple_shaders::Library;

use crate::backend::{
    Access, Acquired, Buffer, Device, DeviceInfo, FinishedFrame, HostDevice, HostImage, Memory,
    Queue, Swapchain, SwapchainDesc, Window,
};
use crate::error::Result;
use crate::frame::{AssemblyId, Frame, ModelId};
use crate::graph::Graph;
use crate::passes::{Passes, Picture, present};
use crate::pipelines::{Patience, Pipelines};
use crate::settings::{Limited, RenderSettings};
use crate::stats::{ShaderCost, Stats};
use crate::view::View;

/// What a [`Renderer`] is made from.
pub struct Options {
    /// A device's index, or part of its name. `None` takes the best.
    pub device: Option<String>,
    /// Turns on the validation layer, with synchronization validation.
    pub validate: bool,
    /// Where compiled pipelines are kept between runs.
    pub cache_folder: Option<PathBuf>,
    /// The GLSL.
    pub shaders: Arc<Library>,
    /// What [`Renderer::present`] draws to.
    pub window: Option<Arc<dyn Window>>,
}

impl Default for Options {
    /// The best device and the embedded shaders, with no window and no cache.
    fn default() -> Self {
        let shaders = Arc::new(Library::new(Vec::new(), None));
        Self { device: None, validate: false, cache_folder: None, shaders, window: None }
    }
}

/// What is remembered of a frame until it finishes.
struct InFlight {
    triangles: Arc<Buffer>,
    cpu_ms: f32,
    was_compiling: bool,
}

/// Draws [`Frame`]s with Vulkan, to a window or offscreen.
pub struct Renderer {
    /// First, so that it waits for the GPU before anything else is dropped.
    queue: Queue<InFlight>,
    swapchain: Option<Swapchain>,
    graph: Graph,
    passes: Passes,
    pipelines: Pipelines,
    settings: RenderSettings,
    stats: Stats,
    /// What a finished frame's triangles were counted into.
    spare_count: Option<Arc<Buffer>>,
    device: Arc<Device>,
}

impl Renderer {
    /// Chooses a device and starts it, with the default settings.
    pub fn new(options: Options) -> Result<Self> {
        let device = Device::new(options.device.as_deref(), options.validate, options.window)?;
        Self::around(device, options.shaders, options.cache_folder.as_deref())
    }

    /// Starts on a device that the host has made. See `examples/own_device.rs`.
    pub fn on_device(
        host: HostDevice,
        shaders: Arc<Library>,
        cache_folder: Option<&Path>,
    ) -> Result<Self> {
        Self::around(Device::of_host(host)?, shaders, cache_folder)
    }

    fn around(
        device: Arc<Device>,
        shaders: Arc<Library>,
        cache_folder: Option<&Path>,
    ) -> Result<Self> {
        let graph = Graph::new(&device);
        let mut renderer = Self {
            queue: Queue::new(&device)?,
            swapchain: None,
            passes: Passes::new(&graph)?,
            graph,
            pipelines: Pipelines::new(&device, shaders, cache_folder)?,
            settings: RenderSettings::default(),
            stats: Stats::default(),
            spare_count: None,
            device,
        };
        renderer.configure(&RenderSettings::default());
        Ok(renderer)
    }

    /// The device in use, and why it was chosen.
    pub fn device(&self) -> &DeviceInfo {
        self.device.info()
    }

    /// Applies settings from the next frame on. Returns those that the device cannot give.
    pub fn configure(&mut self, settings: &RenderSettings) -> Vec<Limited> {
        self.settings = settings.clone();
        self.settings.fit_to(&self.device)
    }

    /// The settings in effect.
    pub fn settings(&self) -> &RenderSettings {
        &self.settings
    }

    /// The size at which the world is drawn, for a picture of `size`.
    pub fn render_size(&self, size: [u32; 2]) -> [u32; 2] {
        let (scale, limits) = (self.settings.screen_percentage / 100.0, self.device.limits());
        size.map(|side| {
            ((side as f32 * scale).round() as u32).clamp(1, limits.max_image_dimension2_d)
        })
    }

    /// Sets a constant that a shader has marked as a cvar. See [`Library::tunables`].
    pub fn set_tunable(&mut self, slot: usize, value: &[f32]) {
        self.pipelines.set_tunable(slot, value);
    }

    /// Uploads a model's geometry and textures, with the next frame.
    pub fn add_model(&mut self, model: &Model) -> Result<ModelId> {
        self.passes.store.add_model(&mut self.graph, model)
    }

    /// Groups pieces of a model into something that a frame can place.
    pub fn add_assembly(&mut self, model: ModelId, assembly: &Assembly) -> AssemblyId {
        self.passes.store.add_assembly(model, assembly)
    }

    /// Like [`Self::add_assembly`], with its own copy of each vertex that joints or morph targets
    /// move. It is drawn once [`Frame::postures`] has given it a shape.
    pub fn add_posable(&mut self, model: ModelId, assembly: &Assembly) -> Result<AssemblyId> {
        self.passes.store.add_posable(&mut self.graph, model, assembly)
    }

    /// Frees a model and its assemblies. Instances of them are no longer drawn.
    pub fn remove_model(&mut self, model: ModelId) {
        self.passes.store.remove_model(model);
    }

    /// Changes one of a model's materials. It can use only textures that the model came with.
    pub fn set_material(&mut self, model: ModelId, index: usize, material: &Material) {
        self.passes.store.set_material(model, index, material);
    }

    /// Replaces a texture of the overlay, or with `origin` a part of it.
    pub fn set_overlay_texture(
        &mut self,
        key: u64,
        origin: Option<[u32; 2]>,
        image: &Image,
    ) -> Result<()> {
        self.passes.overlay_textures.set(&mut self.graph, key, origin, image)
    }

    /// Frees a texture of the overlay.
    pub fn remove_overlay_texture(&mut self, key: u64) {
        self.passes.overlay_textures.remove(key);
    }

    /// Draws a frame offscreen. Returns once the frame before it has finished.
    pub fn draw(&mut self, frame: &Frame, size: [u32; 2]) -> Result<()> {
        self.draw_offscreen(frame, size, Patience::Wait)
    }

    /// Like [`Self::draw`], but new kinds of damage show a few frames late, rather than hold one
    /// up while their shaders compile.
    pub fn draw_live(&mut self, frame: &Frame, size: [u32; 2]) -> Result<()> {
        self.draw_offscreen(frame, size, Patience::Hurry)
    }

    /// Draws a frame [live](Self::draw_live) to the window, which is `size` pixels large. A window
    /// that has no area, or no image to spare, skips the frame.
    pub fn present(&mut self, frame: &Frame, size: [u32; 2]) -> Result<()> {
        let Some(window) = self.acquire(size)? else { return Ok(()) };
        let start = Instant::now();
        let picture = self.declare(frame, window.image.size())?;
        present::render(&mut self.graph, &picture.image, &window.image, Access::PRESENT);
        self.submit(picture, Some(&window), Patience::Hurry, start)?;
        if let Some(swapchain) = &mut self.swapchain {
            swapchain.present(&mut self.queue, window)?;
        }
        self.retire(1)
    }

    /// Draws a frame [live](Self::draw_live) into an image of the host's. Returns once the frame
    /// before it has finished.
    pub fn draw_into(&mut self, frame: &Frame, target: &HostImage) -> Result<()> {
        let (start, image) = (Instant::now(), target.borrow(&self.device));
        let picture = self.declare(frame, image.size())?;
        present::render(&mut self.graph, &picture.image, &image, target.next_use());
        self.submit(picture, None, Patience::Hurry, start)?;
        self.retire(1)
    }

    /// Draws a frame offscreen, waits for it, and returns its sRGB pixels.
    pub fn capture(&mut self, frame: &Frame, size: [u32; 2]) -> Result<Image> {
        let start = Instant::now();
        let picture = self.declare(frame, size)?;
        let pixels = self.graph.download_image(&picture.image)?;
        self.submit(picture, None, Patience::Wait, start)?;
        self.wait_idle()?;
        Ok(Image { width: size[0], height: size[1], pixels: pixels.read() })
    }

    /// Makes a later call fail as a driver can, to try the handling of it.
    pub fn inject(&self, fault: crate::Fault) {
        self.device.faults.inject(fault);
    }

    /// Waits for every frame in flight.
    pub fn wait_idle(&mut self) -> Result<()> {
        self.retire(0)
    }

    /// How full the pool of particles was in the latest frame.
    pub fn particle_stats(&self) -> crate::ParticleStats {
        self.passes.particles.stats
    }

    /// Compiles, in the background, the shaders that [`Library::set_looks`] has changed.
    pub fn reload_looks(&mut self) {
        self.pipelines.reload_looks();
    }

    /// The costs of the newest finished frame.
    pub fn stats(&self) -> &Stats {
        &self.stats
    }

    /// Compiles, in the background, the shaders that read any of these files. They take effect
    /// together at the start of a frame, or not at all if one is broken.
    pub fn reload_shaders(&mut self, changed: &[PathBuf]) {
        self.pipelines.reload(changed);
    }

    /// Waits for shaders that are compiling, and puts them into effect.
    pub fn finish_reloads(&mut self) {
        self.pipelines.land_reloads(true);
    }

    /// How many changed shader files have been accepted.
    pub fn shader_reloads(&self) -> u64 {
        self.pipelines.accepted_files()
    }

    /// The size of each shader that has been compiled.
    pub fn shader_costs(&self) -> Vec<ShaderCost> {
        self.pipelines.costs()
    }

    /// Why changed shaders are not in effect, each with its file and line.
    pub fn shader_errors(&self) -> Vec<String> {
        self.pipelines.errors()
    }

    fn draw_offscreen(&mut self, frame: &Frame, size: [u32; 2], patience: Patience) -> Result<()> {
        let start = Instant::now();
        let picture = self.declare(frame, size)?;
        self.submit(picture, None, patience, start)?;
        self.retire(1)
    }

    fn acquire(&mut self, size: [u32; 2]) -> Result<Option<Acquired>> {
        if size.contains(&0) {
            return Ok(None);
        }
        let RenderSettings { vsync, srgb_window, .. } = self.settings;
        let desc = SwapchainDesc { size, present_mode: vsync.present_mode(), srgb: srgb_window };
        if !self.swapchain.as_ref().is_some_and(|swapchain| swapchain.suits(desc)) {
            // Finished frames let go of the old images.
            self.wait_idle()?;
            self.swapchain = None;
            self.swapchain = Swapchain::new(&self.device, desc)?;
        }
        self.swapchain.as_mut().map_or(Ok(None), Swapchain::acquire)
    }

    fn declare(&mut self, frame: &Frame, size: [u32; 2]) -> Result<Picture> {
        self.device.check_image_size("the picture", size)?;
        self.pipelines.land_reloads(false);
        let view = View::new(frame.camera, self.render_size(size));
        let versions = self.pipelines.versions();
        self.passes.declare(&mut self.graph, frame, &self.settings, view, size, versions)
    }

    fn submit(
        &mut self,
        picture: Picture,
        window: Option<&Acquired>,
        patience: Patience,
        start: Instant,
    ) -> Result<()> {
        let create =
            || Buffer::new(&self.device, "count", picture.triangles.size, Memory::Download);
        let triangles = self.spare_count.take().map_or_else(create, Ok)?;
        self.graph.download(picture.triangles, &triangles);
        let mut commands = self.queue.begin()?;
        if !self.graph.record(&mut self.pipelines, patience, &mut commands)? {
            self.passes.particles.start_again();
        }
        let was_compiling = self.pipelines.is_compiling();
        let cpu_ms = start.elapsed().as_secs_f32() * 1000.0;
        self.queue.submit(commands, window, InFlight { triangles, cpu_ms, was_compiling })
    }

    fn retire(&mut self, left_in_flight: usize) -> Result<()> {
        if let Some(FinishedFrame { number, passes, note }) = self.queue.retire(left_in_flight)? {
            self.stats = Stats {
                frames_finished: number,
                gpu_ms: passes.iter().map(|pass| pass.ms).sum(),
                cpu_ms: note.cpu_ms,
                was_compiling: note.was_compiling,
                passes,
                triangles: bytemuck::pod_read_unaligned(&note.triangles.read()),
                gpu_bytes: self.device.allocated_bytes(),
            };
            self.spare_count = Some(note.triangles);
        }
        Ok(())
    }
}

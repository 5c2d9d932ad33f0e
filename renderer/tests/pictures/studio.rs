//! A small stage for tests: quads in front of an orthographic camera that looks along -Z.

use std::sync::Arc;

use crumple_content::{
    AlphaMode, Camera, Decal, Geometry, Image, Material, MeshData, Model, Node, Primitive,
    Projection, Ripple, Sky, Spacer, Sun,
};
use crumple_renderer::{
    AssemblyId, Body, Burst, DirtOrder, Earlier, Frame, Instance, Line, Obstacles, Options,
    Overlay, Pane, Particles, RenderSettings, Renderer, WaterDetails, validation_errors,
};
use crumple_shaders::Library;
use nalgebra::{Matrix4, Point3, UnitVector3, Vector3};

/// The picture shows -2 to 2 m on X and Y.
pub const SIZE: u32 = 64;

pub struct Studio {
    pub renderer: Renderer,
    pub camera: Camera,
    pub sun: Sun,
    pub sky: Sky,
    pub instances: Vec<Instance>,
    pub spacers: Vec<Spacer>,
    pub decals: Vec<Decal>,
    pub ripples: Vec<Ripple>,
    pub earlier: Option<(Camera, Vec<Matrix4<f32>>)>,
    pub time: f64,
    pub panes: Vec<Pane>,
    pub dirt_order: DirtOrder,
    pub bursts: Vec<Burst>,
    pub obstacles: Option<Arc<Obstacles>>,
    pub lines: Vec<Line>,
    pub overlay: Overlay,
    /// After `renderer`, so that it also sees what the renderer leaks.
    _validation: ValidationCheck,
}

struct ValidationCheck;

impl Drop for ValidationCheck {
    fn drop(&mut self) {
        assert!(std::thread::panicking() || validation_errors() == 0, "validation failed");
    }
}

struct PrintLog;

impl log::Log for PrintLog {
    fn enabled(&self, _: &log::Metadata) -> bool {
        true
    }

    fn log(&self, record: &log::Record) {
        eprintln!("{}", record.args());
    }

    fn flush(&self) {}
}

impl Studio {
    /// Dark, with every screen-space effect off.
    pub fn new() -> Self {
        if log::set_logger(&PrintLog).is_ok() {
            log::set_max_level(log::LevelFilter::Warn);
        }
        let shaders = Arc::new(Library::new(Vec::new(), None));
        let options =
            Options { device: None, validate: true, cache_folder: None, shaders, window: None };
        let projection = Projection::Orthographic { half_height: 2.0, near: 0.1, far: 50.0 };
        let mut studio = Self {
            renderer: Renderer::new(options).unwrap(),
            camera: Camera {
                projection,
                ..Camera::look_at(Point3::new(0.0, 0.0, 5.0), Point3::origin())
            },
            sun: sun([0.0, 0.0, 1.0], 0.0),
            sky: flat_sky(0.0, 0.0),
            instances: Vec::new(),
            spacers: Vec::new(),
            decals: Vec::new(),
            ripples: Vec::new(),
            earlier: None,
            time: 0.0,
            panes: Vec::new(),
            dirt_order: DirtOrder::default(),
            bursts: Vec::new(),
            obstacles: None,
            lines: Vec::new(),
            overlay: Overlay::default(),
            _validation: ValidationCheck,
        };
        studio.set(|settings| {
            (settings.msaa, settings.occlusion_directions, settings.bloom) = (1, 0, false);
            (settings.shadow_cascades, settings.shadow_map_size) = (2, 512);
        });
        studio
    }

    pub fn set(&mut self, change: impl FnOnce(&mut RenderSettings)) {
        let mut settings = self.renderer.settings().clone();
        change(&mut settings);
        self.renderer.configure(&settings);
    }

    pub fn load(&mut self, model: &Model) -> AssemblyId {
        let id = self.renderer.add_model(model).unwrap();
        self.renderer.add_assembly(id, &model.assembly())
    }

    pub fn place(&mut self, assembly: AssemblyId, world_from_local: Matrix4<f32>) -> &mut Instance {
        self.instances.push(Instance {
            assembly,
            world_from_local,
            attachment: None,
            figure: None,
        });
        self.instances.last_mut().unwrap()
    }

    /// Adds a square that faces +Z.
    pub fn quad(&mut self, material: Material, center: [f32; 3], half: f32) -> &mut Instance {
        let assembly = self.load(&model(sheet(1, |_, _| 0.0), material));
        self.place(assembly, at(center, half))
    }

    /// Adds a level square, and looks straight down on the origin.
    pub fn lay(&mut self, material: Material, center: [f32; 3], half: f32) {
        let level = Matrix4::new_rotation(Vector3::x() * -std::f32::consts::FRAC_PI_2);
        self.quad(material, center, half).world_from_local *= level;
        self.camera = self.camera.looking_at(Point3::new(0.0, 5.0, 0.001), Point3::origin());
    }

    /// Whether drawing a frame takes a pass of this name.
    pub fn runs(&mut self, pass: &str) -> bool {
        self.shoot();
        self.renderer.stats().passes.iter().any(|it| it.name == pass)
    }

    pub fn shoot(&mut self) -> Shot {
        self.shoot_with(&[])
    }

    pub fn shoot_with(&mut self, bodies: &[Body]) -> Shot {
        let frame = Frame {
            panes: &self.panes,
            dirt_order: self.dirt_order,
            particles: Particles {
                time: self.time,
                bursts: &self.bursts,
                obstacles: self.obstacles.as_ref(),
            },
            time: self.time,
            lamps: &[],
            postures: &[],
            camera: self.camera,
            sun: self.sun,
            sky: &self.sky,
            instances: &self.instances,
            bodies,
            water: WaterDetails {
                spacers: &self.spacers,
                decals: &self.decals,
                ripples: &self.ripples,
            },
            earlier: self
                .earlier
                .as_ref()
                .map(|(camera, poses)| Earlier { camera: *camera, world_from_locals: poses }),
            lines: &self.lines,
            overlay: Some(&self.overlay),
        };
        Shot(self.renderer.capture(&frame, [SIZE; 2]).unwrap().pixels)
    }
}

#[derive(PartialEq)]
pub struct Shot(pub Vec<u8>);

impl Shot {
    /// The pixel that shows a point of the XY plane.
    pub fn at(&self, x: f32, y: f32) -> [u8; 3] {
        let [column, row] = [x, -y].map(|metres| ((metres + 2.0) / 4.0 * SIZE as f32) as usize);
        *self.0[(row * SIZE as usize + column) * 4..].first_chunk().unwrap()
    }

    /// The number of pixels in which some channel differs by more than `steps`.
    pub fn changed(&self, other: &Self, steps: u8) -> usize {
        let pixels = self.0.chunks(4).zip(other.0.chunks(4));
        pixels.filter(|(a, b)| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > steps)).count()
    }

    /// Checks that a point shows this linear radiance, to within `steps` of 255.
    #[track_caller]
    pub fn assert_shows(&self, [x, y]: [f32; 2], radiance: [f32; 3], steps: u8) {
        let (seen, expected) = (self.at(x, y), displayed(radiance));
        let close = seen.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= steps);
        assert!(close, "({x}, {y}) shows {seen:?}, not {expected:?}");
    }
}

/// Khronos PBR Neutral, case by case as its specification has it, and then sRGB.
pub fn displayed(radiance: [f32; 3]) -> [u8; 3] {
    let color = Vector3::from(radiance);
    let offset = if color.min() <= 0.08 { color.min() - color.min().powi(2) / 0.16 } else { 0.04 };
    let mut color = color.add_scalar(-offset);
    let peak = color.max();
    if peak > 0.76 {
        let new_peak = 1.0 - 0.24 * 0.24 / (peak + 1.0 - 2.0 * 0.76);
        let kept = 1.0 / (0.15 * (peak - new_peak) + 1.0);
        color = (color * (new_peak / peak * kept)).add_scalar(new_peak * (1.0 - kept));
    }
    let encode = |c: f32| if c < 0.0031308 { c * 12.92 } else { 1.055 * c.powf(1.0 / 2.4) - 0.055 };
    color.map(|channel| (encode(channel) * 255.0).round() as u8).into()
}

pub fn sun(direction: [f32; 3], illuminance: f32) -> Sun {
    Sun { direction: UnitVector3::new_normalize(direction.into()), illuminance: [illuminance; 3] }
}

pub fn flat_sky(background: f32, ambient: f32) -> Sky {
    Sky::Flat { background: [background; 3], ambient: [ambient; 3] }
}

pub fn at(center: [f32; 3], scale: f32) -> Matrix4<f32> {
    Matrix4::new_scaling(scale).append_translation(&center.into())
}

pub fn matt([red, green, blue]: [f32; 3]) -> Material {
    Material { base_color: [red, green, blue, 1.0], metallic: 0.0, ..Material::default() }
}

pub fn unlit(color: [f32; 3]) -> Material {
    Material { unlit: true, ..matt(color) }
}

/// Half see-through.
pub fn veil([red, green, blue]: [f32; 3]) -> Material {
    Material {
        base_color: [red, green, blue, 0.5],
        alpha_mode: AlphaMode::Blend,
        ..unlit([0.0; 3])
    }
}

pub fn image(width: u32, height: u32, texel: impl Fn(u32, u32) -> [u8; 4]) -> Image {
    let pixels = (0..width * height).flat_map(|i| texel(i % width, i / width)).collect();
    Image { width, height, pixels }
}

/// A grid from -1 to 1 on X and Y, with normals along +Z and V running down.
pub fn sheet(cells: u32, height: impl Fn(f32, f32) -> f32) -> MeshData {
    let side = cells + 1;
    let uv0: Vec<_> =
        (0..side * side).map(|i| [i % side, i / side].map(|n| n as f32 / cells as f32)).collect();
    let flat = uv0.iter().map(|[u, v]| [2.0 * u - 1.0, 1.0 - 2.0 * v]);
    let corners = (0..cells * cells).map(|cell| cell / cells * side + cell % cells);
    MeshData {
        positions: flat.map(|[x, y]| [x, y, height(x, y)]).collect(),
        normals: vec![[0.0, 0.0, 1.0]; uv0.len()],
        indices: corners
            .flat_map(|i| [i, i + side, i + 1, i + 1, i + side, i + side + 1])
            .collect(),
        uv0,
        normal_map_uv_set: Some(0),
        ..MeshData::default()
    }
}

pub fn model(mesh: MeshData, material: Material) -> Model {
    Model {
        nodes: vec![Node::new("mesh", None, vec![Primitive { geometry: 0, material: 0 }])],
        geometries: vec![Arc::new(Geometry::build(mesh))],
        materials: vec![material],
        ..Model::default()
    }
}

//! Planar reflections: the world drawn again, from the far side of the water.

use std::sync::Arc;

use crumple_content::{Camera, Plane, Water};
use nalgebra::{Isometry3, Point3, Rotation3, UnitVector3, Vector3};

use crate::backend::Image;
use crate::error::Result;
use crate::frame::Line;
use crate::graph::Graph;
use crate::passes::forward::Forward;
use crate::passes::world::World;
use crate::passes::{Context, resolve, shadows, uniforms};
use crate::scene::{SeeThrough, SeenWater, Store};
use crate::settings::RenderSettings;
use crate::shared::WaterView;
use crate::view::View;

/// One for each reflection that a frame may have. Farther water reflects in screen space.
pub const NAMES: [&str; 4] = ["mirror 1", "mirror 2", "mirror 3", "mirror 4"];
/// Water within this many metres of the plane uses its reflection.
const REACH: f32 = 0.5;

pub struct Mirror {
    pub image: Arc<Image>,
    pub view: WaterView,
}

/// The plane that a water reflects in.
pub fn pivot(seen: &SeenWater, store: &Store) -> Option<Plane> {
    let (water, plane) = (seen.water(store), seen.body(store).mean_plane()?);
    let [x, y, z] = water.pivot_rotation.map(f32::to_radians);
    let normal = Rotation3::from_euler_angles(x, y, z) * plane.normal;
    Some(Plane { point: plane.point + normal.scale(water.pivot_offset), normal })
}

/// A grid on the pivot, and an arrow out of it, for each water that asks to show them.
pub fn pivot_lines(see_through: &SeeThrough, store: &Store) -> Vec<Line> {
    const CELLS: i8 = 8;
    let shown = see_through.waters.iter().filter(|seen| seen.water(store).show_pivot);
    let lines = |seen: &SeenWater| {
        let Plane { point, normal } = pivot(seen, store)?;
        let side = 0.7 * seen.bounds.radius();
        let arrow = (side / 2.0).min(3.0);
        let across = normal.cross(&Vector3::ith(normal.iamin(), 1.0)).normalize() * side;
        let (along, tip) = (normal.cross(&across), point + normal.scale(arrow));
        let steps = (-CELLS..=CELLS).map(|step| f32::from(step) / f32::from(CELLS));
        let grid = steps.flat_map(move |step| {
            [(across, along), (along, across)]
                .map(|(a, b)| [point + a * step - b, point + a * step + b])
        });
        let barbs =
            [across, -across].map(|to| [tip, tip + (to / side - 2.0 * *normal) * arrow / 8.0]);
        Some(grid.chain(barbs).chain([[point, tip]]))
    };
    shown.filter_map(lines).flatten().map(|ends| Line { ends, color: [255, 200, 0, 255] }).collect()
}

impl Mirror {
    pub fn render(
        graph: &mut Graph,
        main: &Context,
        world: &World,
        (water, plane): (&Water, Plane),
        name: &'static str,
    ) -> Result<Self> {
        let World { frame, plans, ref lighting, .. } = *world;
        let limit = graph.device().limits().max_image_dimension2_d;
        let view = View {
            camera: mirrored(main.view.camera, &plane),
            size: [water.reflection_side(main.view.size[1]).min(limit); 2],
            clip_plane: Some(plane.equation()),
            ..main.view
        };
        // Ripples hide what these would add.
        let settings = &RenderSettings {
            msaa: 1,
            occlusion_directions: 0,
            shadow_cascades: main.settings.shadow_cascades.min(2),
            shadow_map_size: main.settings.shadow_map_size.min(1024),
            shadow_distance: main.settings.shadow_distance.min(80.0),
            ..main.settings.clone()
        };
        let context = &Context {
            settings,
            view,
            uniforms: graph.stage(&[uniforms::frame(frame, settings, &view)])?,
            features: uniforms::features(frame, settings),
            ..main.clone()
        };
        let see_through = SeeThrough::sort(graph, main.store, plans, main.instances, &view)?;
        let shadows = shadows::render(graph, context, &plans.shadow, &frame.sun)?;
        let forward = Forward::new(graph, context, lighting.clone(), shadows)?;
        forward.opaque(graph, &plans.opaque)?;
        let depth = resolve::depth(graph, context, &forward.depth, false)?;
        let scene = resolve::Scene::of(context, &forward.color, &depth);
        let behind = resolve::color_if(see_through.refracts, graph, &scene)?;
        forward.see_through(graph, &see_through.nearer, &behind, &depth)?;
        Ok(Self {
            image: resolve::color(graph, &scene, name, true)?,
            view: WaterView {
                mirror_from_world: view.clip_from_world().into(),
                mirror_plane: plane.equation().into(),
                mirror_reach: REACH + water.waves_radius + water.pivot_offset.abs(),
                ..WaterView::default()
            },
        })
    }

    pub fn unused(graph: &mut Graph) -> Result<Self> {
        Ok(Self { image: resolve::unused_color(graph)?, view: WaterView::default() })
    }
}

/// The camera's image in a mirror, with its left and right swapped so that it is still rigid.
fn mirrored(camera: Camera, plane: &Plane) -> Camera {
    let reflect = |point: Point3<f32>| point - plane.normal.scale(2.0 * plane.height_of(point));
    let turn = |axis: UnitVector3<f32>| {
        let direction = camera.world_from_view * axis.into_inner();
        direction - plane.normal.scale(2.0 * plane.normal.dot(&direction))
    };
    let eye = reflect(camera.position());
    let (back, up) = (turn(Vector3::z_axis()), turn(Vector3::y_axis()));
    Camera { world_from_view: Isometry3::face_towards(&eye, &(eye + back), &up), ..camera }
}

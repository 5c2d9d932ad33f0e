//! Motion blur, from the camera's motion and each instance's.

use ash::vk;
use nalgebra::Matrix4;

use super::resolve::{Layers, Scene};
use super::{Context, cull, meshes};
use crate::backend::{Attachment, ImageDesc, RasterState};
use crate::error::Result;
use crate::frame::{Earlier, Frame};
use crate::graph::{Graph, Raster};
use crate::pipelines::Program;
use crate::scene::Plan;
use crate::shared::{CullView, MotionParams, feature, rows};
use crate::view::View;

/// A streak reaches at most the picture's height over this, to each side.
const TILES_DOWN: u32 = 36;
/// How much coarser than the picture's the meshes may be that say what moves.
const COARSENESS: f32 = 1.5;

/// `shapes` is the plan of shadow casters, which needs no materials.
pub fn render(
    graph: &mut Graph,
    context: &Context,
    (frame, earlier): (&Frame, &Earlier),
    shapes: &Plan,
    (scene, layers): (&Scene, &Layers),
) -> Result<Scene> {
    let size = context.view.size;
    let params = MotionParams {
        earlier_clip_from_world: View { camera: earlier.camera, ..context.view }
            .clip_from_world()
            .into(),
        shutter: context.settings.shutter,
        tile_side: size[1].div_ceil(TILES_DOWN),
        taps: context.settings.blur_taps,
        unused: 0,
    };
    let program = |shaders| Program::new(shaders).with_features(layers.features);
    let desc = ImageDesc::target(vk::Format::R16G16B16A16_SFLOAT, size, 1)
        .with_usage(vk::ImageUsageFlags::STORAGE);
    let streaks = graph.image("streaks", desc)?;
    let common = context.bindings().and(layers.bindings.clone()).params(&params);
    let bindings = common.clone().store("streaks", &streaks);
    graph.compute("motion blur", program(&["motion/camera.comp"]), bindings, desc.extent(0));

    let moves = moves(context, frame, earlier);
    if moves.iter().any(|it| *it != Matrix4::identity()) {
        let view = cull::camera_view(context);
        let view = CullView { allowed_error: view.allowed_error.map(|it| it * COARSENESS), ..view };
        let visible = cull::select(graph, context, shapes, view)?.compact(graph, shapes)?;
        let object = program(&["motion/object.vert", "motion/object.frag"]);
        let draws = shapes.batches.iter().map(|batch| {
            let draw = meshes::outline(context, &visible, batch, object, RasterState::PLAIN);
            let features = layers.features | batch.look.damage & feature::DENTS;
            crate::graph::Draw { program: object.with_features(features), ..draw }
        });
        let moves = graph.stage(&moves.iter().map(rows).collect::<Vec<_>>())?;
        let bindings = context.mesh_bindings().and(layers.bindings.clone()).read("moves", &moves);
        let raster = Raster {
            color: Some(Attachment::keep(&streaks)),
            bindings: bindings.params(&params),
            draws: draws.collect(),
            ..Raster::default()
        };
        graph.raster("motion blur", raster);
    }

    let tiles = ImageDesc { size: size.map(|side| side.div_ceil(params.tile_side)), ..desc };
    let longest = graph.image("longest streaks", tiles)?;
    let bindings = common.fetch("streaks", &streaks);
    let search = bindings.clone().store("longest", &longest);
    graph.compute("motion blur", program(&["motion/tiles.comp"]), search, tiles.extent(0));
    let scene = scene.resolved(graph)?;
    let bindings = bindings.and(scene.images()).fetch("longest", &longest);
    scene.filter(graph, "motion blur", program(&["motion/blur.comp"]), bindings)
}

/// For each instance on the GPU, the transform from where it is to where it was.
fn moves(context: &Context, frame: &Frame, earlier: &Earlier) -> Vec<Matrix4<f32>> {
    let back = |&index: &usize| {
        let now = &frame.instances[index].world_from_local;
        let then = earlier.world_from_locals.get(index).filter(|then| *then != now);
        then.and_then(|then| Some(then * now.try_inverse()?)).unwrap_or_else(Matrix4::identity)
    };
    context.instances.sources.iter().map(back).collect()
}

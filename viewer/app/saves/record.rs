//! Recording to a file.

use std::fs::{self, File};
use std::io::BufWriter;
use std::path::{Path, PathBuf};

use anyhow::Context;
use crumple_console::{Args, Outcome, Reply};
use crumple_content::Projection;
use crumple_sim::{Recorder, View, World};

use crate::app::mode::Mode;
use crate::app::{App, catalog};

/// A recording in progress.
pub struct Take {
    recorder: Recorder<BufWriter<File>>,
    path: PathBuf,
}

impl Take {
    pub fn step(&mut self, world: &mut World, view: Option<View>) -> anyhow::Result<()> {
        view.into_iter().for_each(|view| self.recorder.watch(world, view));
        self.recorder.step(world).with_context(|| failure(&self.path))
    }

    pub fn finish(self, world: &mut World) -> anyhow::Result<()> {
        let file = self.recorder.finish(world).and_then(|out| out.get_ref().sync_all());
        file.with_context(|| failure(&self.path))
    }

    pub fn seconds(&self, world: &World) -> f64 {
        self.recorder.seconds(world)
    }
}

fn failure(path: &Path) -> String {
    format!("cannot record to {}", path.display())
}

pub fn command(app: &mut App, args: &Args) -> Outcome {
    match (args.get(0).filter(|word| !word.eq_ignore_ascii_case("stop")), &app.mode) {
        (None, Mode::Recording(take)) => {
            let reply = super::wrote(&take.path).with("seconds", take.seconds(&app.stage.world));
            app.go_live()?;
            Ok(reply)
        }
        (None, _) => Err("nothing is being recorded; try `record PATH`".into()),
        (_, Mode::Joined(_)) => Err("a server's world cannot be recorded; `leave` first".into()),
        (Some(path), _) => {
            start(app, path.as_ref())?;
            Ok(Reply::new(format!("recording to {path}; `record` ends it")).with("path", path))
        }
    }
}

fn start(app: &mut App, path: &Path) -> anyhow::Result<()> {
    super::check_replaceable(path)?;
    app.go_live()?;
    let (world, scene) = (&mut app.stage.world, catalog::scene_name(&app.source));
    let file = path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| File::create(path));
    let recorder = file.and_then(|file| Recorder::start(world, &scene, BufWriter::new(file)));
    let recorder = recorder.with_context(|| failure(path))?;
    app.mode = Mode::Recording(Box::new(Take { recorder, path: path.to_owned() }));
    Ok(())
}

impl App {
    /// The camera at the end of the latest step, wherever the last frame fell within it.
    pub(in crate::app) fn view_to_record(&mut self) -> View {
        let blend = std::mem::replace(&mut self.stage.blend, 1.0);
        self.chase(0.0);
        self.stage.blend = blend;
        let (camera, target) = (self.stage.view(), self.stage.free_view().pivot());
        let y_fov =
            [camera.projection, Projection::default()].into_iter().find_map(|it| match it {
                Projection::Perspective { y_fov, .. } => Some(y_fov),
                Projection::Orthographic { .. } => None,
            });
        View { eye: camera.position(), target, y_fov: y_fov.unwrap_or(1.0) }
    }
}

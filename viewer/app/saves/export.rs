//! The `export` command.

use std::path::Path;

use crumple_console::{Args, Color, Outcome, write_atomically};

use crate::app::App;
use crate::app::commands::body;
use crate::{DirtColors, export_glb};

pub fn command(app: &mut App, args: &Args) -> Outcome {
    let (body, path) = (app.stage.world.body(body(args, 0)?)?, Path::new(args.text(1)?));
    if !path.extension().is_some_and(|it| it.eq_ignore_ascii_case("glb")) {
        return Err(format!("{} needs a name that ends in .glb", path.display()).into());
    }
    let target = path.canonicalize().ok();
    let sources = body.design().rig().files.iter();
    if target.is_some() && sources.map(|file| file.canonicalize().ok()).any(|it| it == target) {
        return Err(format!("{} is the model that the body was made from", path.display()).into());
    }

    let usual = DirtColors::default();
    let color = |name: &str, usual| app.console.cvars.get(name).map_or(usual, |Color(rgb)| rgb);
    let colors = DirtColors {
        dust: color("r.Dirt.DustColor", usual.dust),
        mud: color("r.Dirt.MudColor", usual.mud),
        snow: color("r.Dirt.SnowColor", usual.snow),
    };
    let materials = app.stage.materials_of(body.design());
    write_atomically(path, export_glb(body, materials, &colors)?)?;
    Ok(super::wrote(path))
}

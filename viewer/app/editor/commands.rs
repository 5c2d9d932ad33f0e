//! The commands behind the inspector.

use std::path::Path;
use std::slice::from_mut;

use crumple_console::{Args, Command, Outcome, Reply, quote};
use crumple_content::{Entry, Stance};
use crumple_sim::Ray;

use super::document::one_or_list;
use super::{materials, rigs};
use crate::app::App;
use crate::app::commands::{body, material, model, number, numbers};
use crate::{Object, ray_through};

pub fn commands() -> Vec<Command<App>> {
    vec![
        Command::new(
            "select",
            "[body|model|pool|ground|at|none [NUMBER [Y]]]",
            "Shows the selection, or selects an object for `edit` and the inspector. `select at X Y` takes what is at a pixel.",
            select,
        ),
        Command::new(
            "edit",
            "position|yaw|pitch|roll|scale|variant|material|rig [VALUE...]",
            "Changes the selected object: `edit position X Y Z`, `edit yaw DEGREES`, `edit variant NAME`, `edit material NAME [PARAMETER [VALUE]]`, `edit rig [KEY [VALUE]]`.",
            edit,
        ),
        Command::new(
            "saveedits",
            "[SCENE.toml]",
            "Writes every edit to its scene, material or rig file, with the comments kept. A scene that has no file needs a name for one.",
            save,
        ),
        Command::new("revertedits", "", "Undoes the edits that are not saved.", |app, _| {
            app.revert_edits()?;
            Ok(Reply::default())
        }),
    ]
}

fn select(app: &mut App, args: &Args) -> Outcome {
    let scenery = |entry| Some(Object::Scenery(entry));
    let (object, material) = match args.get(0).map(str::to_lowercase).as_deref() {
        None => return Ok(selection(app)),
        Some("at") => {
            let pixel = [args.float(1)?, args.float(2)?];
            let (origin, direction) = ray_through(&app.stage.view(), pixel, app.size);
            app.stage.pick(Ray { origin, direction }).map(|it| (it.object, it.material)).unzip()
        }
        Some("body") => (Some(Object::Body(body(args, 1)?)), None),
        Some("model") => (scenery(app.stage.scene().models[model(app, args, 1)?].entry), None),
        Some("pool") => (scenery(Entry::Pool(args.whole::<usize>(1)?.wrapping_sub(1))), None),
        Some("ground") => (scenery(Entry::Ground), None),
        Some("none") => (None, None),
        Some(_) => {
            return Err(
                "usage: select body|model|pool NUMBER, select at X Y, select ground|none".into()
            );
        }
    };
    if object.is_some_and(|object| app.stage.stance(object).is_none()) {
        return Err(format!("there is no {:.80}", args.rest(0).join(" ")).into());
    }
    app.select(object, &material.unwrap_or_default());
    Ok(selection(app))
}

fn selection(app: &App) -> Reply {
    let Some((object, stance)) = app.selection().and_then(|it| Some((it, app.stance(it)?))) else {
        return Reply::new("nothing is selected").with("object", ());
    };
    let Stance { position: [x, y, z], yaw, pitch, roll, scale } = stance;
    let names: Vec<_> =
        materials::named(&app.stage, object).iter().map(|it| it.now.name.as_str()).collect();
    Reply::new(format!("{}, at {x} {y} {z}, yaw {yaw}", app.title(object)))
        .with("object", app.title(object))
        .with("position", numbers(stance.position))
        .with("yaw", number(yaw))
        .with("pitch", number(pitch))
        .with("roll", number(roll))
        .with("scale", number(scale))
        .with("materials", names)
        .with("material", app.editor.material.as_str())
        .with("unsaved", app.editor.has_edits)
}

fn edit(app: &mut App, args: &Args) -> Outcome {
    let object = app.selection().ok_or("nothing is selected; try `select body 1`")?;
    let mut stance = app.stance(object).unwrap_or_default();
    let numbers = match args.text(0)?.to_lowercase().as_str() {
        "material" => return edit_material(app, object, args),
        "rig" => return edit_rig(app, object, args),
        "variant" if args.len() == 2 => {
            app.edit_variant(object, args.text(1)?)?;
            return Ok(Reply::default());
        }
        "position" => &mut stance.position[..],
        "yaw" => from_mut(&mut stance.yaw),
        "pitch" => from_mut(&mut stance.pitch),
        "roll" => from_mut(&mut stance.roll),
        "scale" => from_mut(&mut stance.scale),
        _ => &mut [],
    };
    if numbers.is_empty() || args.len() != 1 + numbers.len() {
        return Err("usage: edit position X Y Z, edit yaw|pitch|roll|scale NUMBER, edit variant NAME, edit material|rig ...".into());
    }
    for (index, number) in (1..).zip(numbers) {
        *number = args.float(index)?;
    }
    app.move_object(object, stance)?;
    Ok(selection(app))
}

fn edit_material(app: &mut App, object: Object, args: &Args) -> Outcome {
    let Some(name) = args.get(1) else {
        let all = materials::named(&app.stage, object);
        return Ok(Reply::lines(all.iter().map(|it| quote(&it.now.name))));
    };
    if let Some(change) = material::requested_change(app.material_of(object, name)?, args.rest(2))?
    {
        app.edit_material(object, name, change)?;
    }
    material::describe(app.material_of(object, name)?, args.rest(2))
}

fn edit_rig(app: &mut App, object: Object, args: &Args) -> Outcome {
    let design = |app: &App| app.design_of(object).cloned().ok_or("only a vehicle has a rig");
    let keys: Vec<_> = args.get(1).into_iter().flat_map(|key| key.split('.')).collect();
    let mut warning = None;
    if args.len() > 2 {
        // Anything that is no number, list or switch is a name.
        let values = args.rest(2).iter().map(|word| word.parse().unwrap_or_else(|_| word.into()));
        warning = app.edit_rig(&*design(app)?, &keys, one_or_list(values))?;
    }
    let rig = rigs::describe(design(app)?.rig())?;
    let item = rig.get(&keys).ok_or_else(|| {
        format!("the rig has no {:.80}; `edit rig` shows all of it", keys.join("."))
    })?;
    let text = match item.as_value() {
        _ if keys.is_empty() => rig.text(),
        Some(value) => value.to_string(),
        None => item.to_string(),
    };
    Ok(Reply::new(text.trim()).with("value", text.trim()).warn(warning))
}

fn save(app: &mut App, args: &Args) -> Outcome {
    let files = app.save_edits(args.get(0).map(Path::new))?;
    let files: Vec<_> = files.iter().map(|file| file.display().to_string()).collect();
    let text = if files.is_empty() {
        "there is nothing to save".into()
    } else {
        format!("wrote {}", files.join(", "))
    };
    Ok(Reply::new(text).with("files", files))
}

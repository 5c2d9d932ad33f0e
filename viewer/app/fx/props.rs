//! Breakable props: their commands, and reloading their models and profiles.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crumple_console::{Args, Command, Outcome, Reply};
use crumple_content::builtin;
use crumple_content::fx::{Kind, Power};
use crumple_sim::{BodyId, Hit, Prop, PropDesign, Ray, World};
use nalgebra::Vector3;
use serde_json::{Map, json};

use crate::app::App;
use crate::app::commands::{body, number, numbers};
use crate::app::reload::any_changed;
use crate::load_prop;

pub fn commands() -> [Command<App>; 2] {
    [
        Command::new(
            "prop",
            "FILE|crate|fence|bench|wall|window wood|stone|glass|PROFILE [X Y Z [YAW [anchored]]]",
            "Places a model as a breakable prop, on the ground or on the prop below.",
            place,
        ),
        Command::new(
            "strike",
            "BODY verylight|light|medium|heavy|massive [DX DY DZ]",
            "Hits a prop towards its middle: from the camera, or along a direction in the world.",
            strike,
        ),
    ]
}

fn place(app: &mut App, args: &Args) -> Outcome {
    let position = if args.len() > 2 { args.vector(2)? } else { [0.0; 3] };
    let yaw = if args.len() > 5 { args.float(5)? } else { 0.0 };
    let is_anchored = args.len() > 6 && args.choice(6, &[("anchored", true)])?;
    let file = args.text(0)?;
    let built_in = builtin::PROPS.into_iter().find(|name| name.eq_ignore_ascii_case(file));
    let file = built_in.map_or_else(
        || std::path::absolute(file).map(|it| it.display().to_string()),
        |it| Ok(it.to_owned()),
    )?;
    let names = [file, args.text(1)?.to_owned()];
    let design = app.stage.prop_design(&mut app.renderer, &names, app.folders.cache.as_deref())?;
    let placed = app.stage.world.place_prop(design, position.into(), yaw.to_radians(), is_anchored);
    let id = placed.inspect_err(|_| app.stage.drop_unused_designs(&mut app.renderer))?;
    app.watch_props();
    let prop = app.stage.world.prop(id)?;
    Ok(Reply::new(title(prop))
        .with("body", id.0)
        .with("pieces", prop.design().fractured().fragments.len()))
}

fn strike(app: &mut App, args: &Args) -> Outcome {
    let (id, power) = (body(args, 0)?, args.choice(1, Power::ALL)?);
    let prop = app.stage.world.prop(id)?;
    let (middle, reach) = (prop.bounds().center(), 2.0 * prop.bounds().radius());
    let from_camera =
        (middle - app.stage.view().position()).try_normalize(1e-6).unwrap_or(-Vector3::y());
    let direction = if args.len() > 2 { args.vector(2)?.into() } else { from_camera };
    let ray = Ray {
        origin: middle - direction.try_normalize(0.0).unwrap_or_default() * reach,
        direction,
    };
    let hit = match app.stage.world.aim_at_prop(id, ray, power) {
        // The middle of a table is air, and the hit then lands as near to it as it can.
        Err(crumple_sim::Error::Miss(_)) => Hit::new(middle, -direction, direction, power),
        hit => hit?,
    };
    give(&mut app.stage.world, id, hit)
}

/// What `hit` does to a prop. The ray is in the prop's own space.
pub fn hit(world: &mut World, id: BodyId, ray: Ray, speed: f32) -> Outcome {
    if !(0.0..=crumple_sim::MAX_SPEED).contains(&speed) {
        return Err(crumple_sim::Error::Speed(speed).into());
    }
    let pose = world.prop(id)?.world_from_prop();
    let ray = Ray { origin: pose * ray.origin, direction: pose * ray.direction };
    let hit = world.aim_at_prop(id, ray, Hit::power_at(speed).unwrap_or_default())?;
    give(world, id, Hit { speed, ..hit })
}

fn give(world: &mut World, id: BodyId, hit: Hit) -> Outcome {
    let is_broken = world.strike(id, hit)?;
    let health = world.prop(id)?.health();
    let text = if is_broken {
        "it breaks".to_owned()
    } else {
        format!("it holds, with {health:.2} health left")
    };
    Ok(Reply::new(text)
        .with("broken", is_broken)
        .with("health", number(health))
        .with("point", numbers(hit.point)))
}

pub fn name(prop: &Prop) -> &str {
    &prop.design().fractured().model.name
}

pub fn title(prop: &Prop) -> String {
    format!(
        "body {}: {} ({} prop)",
        prop.id().0,
        name(prop),
        if prop.is_broken() { "broken" } else { "breakable" }
    )
}

/// With every field that a vehicle has, so that a script can treat all bodies alike.
pub fn inspect(prop: &Prop) -> Reply {
    let (position, size) =
        (prop.world_from_prop().translation.vector, prop.design().fractured().bounds.size());
    let lines = [
        title(prop),
        format!("at {:.2} {:.2} {:.2}", position.x, position.y, position.z),
        format!("{:.2} m wide, {:.2} m high, {:.2} m long", size.x, size.y, size.z),
        format!("{:.2} health left, {} pieces of debris", prop.health(), prop.debris().len()),
    ];
    let dirt: Map<_, _> =
        crumple_sim::Channel::ALL.into_iter().map(|it| (it.name().into(), json!(0.0))).collect();
    Reply::lines(lines)
        .with("position", numbers(position))
        .with("size", numbers(size))
        .with("broken", prop.is_broken())
        .with("health", number(prop.health()))
        .with("debris", prop.debris().len())
        .with("max_dent", 0.0)
        .with("dirt", dirt)
        .with("wheels", 0)
        .with("panes", json!([]))
        .with("parts", json!([]))
}

impl App {
    pub(in crate::app) fn watch_props(&mut self) {
        let files: Vec<_> =
            self.stage.prop_designs().flat_map(|design| self.files_of(design)).collect();
        self.reloads.watch(files);
    }

    /// A prop whose model or profile is saved stands again, whole, ready for another try.
    pub(super) fn reload_props(&mut self, changed: &[PathBuf]) {
        let stale =
            self.stage.prop_designs().filter(|design| any_changed(self.files_of(design), changed));
        for names in stale.map(|design| design.names.clone()).collect::<Vec<_>>() {
            let subject = format!("the {} prop {}", names[1], Path::new(&names[0]).display());
            let (assets, cache) = (self.fx.assets.clone(), self.folders.cache.clone());
            self.reloads.start(
                subject,
                move || Ok(load_prop(&names, &assets, cache.as_deref())?),
                Self::renew_props,
            );
        }
    }

    fn renew_props(&mut self, design: PropDesign) -> anyhow::Result<()> {
        let design = self.stage.add_prop_design(&mut self.renderer, design)?;
        let props = self.stage.world.props().filter(|prop| prop.design().names == design.names);
        for id in props.map(Prop::id).collect::<Vec<_>>() {
            self.stage.world.renew_prop(id, Arc::clone(&design))?;
        }
        self.stage.drop_unused_designs(&mut self.renderer);
        Ok(())
    }

    fn files_of(&self, design: &PropDesign) -> Vec<PathBuf> {
        [
            design.fractured().model.files.clone(),
            self.fx.assets.places(Kind::Breakable, &design.names[1]),
        ]
        .concat()
    }
}

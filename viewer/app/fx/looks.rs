//! Keeps the looks that cvars and materials name compiled into the shaders.

use std::collections::BTreeMap;
use std::path::PathBuf;

use crumple_content::fx::Assets;
use crumple_shaders::{Look, LookKind};

use crate::app::App;
use crate::app::reload::any_changed;

/// What a look replaces: its kind, and for a surface function also its name.
type Place = (LookKind, String);

pub(super) struct Looks {
    folders: Assets,
    /// The file that is named for each place.
    wanted: BTreeMap<Place, String>,
    /// The last good look of each.
    in_use: BTreeMap<Place, Look>,
}

impl Looks {
    pub fn new(folders: Assets) -> Self {
        Self { folders, wanted: BTreeMap::new(), in_use: BTreeMap::new() }
    }
}

fn subject((kind, name): &Place) -> String {
    format!("the {kind:?} look {name}")
}

impl App {
    pub(super) fn follow_looks(&mut self) {
        let settings = &self.fx.settings;
        let by_cvars = [
            (LookKind::BodyDirt, &settings.body_dirt_look),
            (LookKind::WheelDirt, &settings.wheel_dirt_look),
            (LookKind::Glass, &settings.glass_look),
        ];
        let by_cvars = by_cvars.into_iter().filter(|(_, name)| !name.is_empty());
        let by_cvars = by_cvars.map(|(kind, name)| ((kind, String::new()), name.clone()));
        let by_materials = self.stage.materials().filter_map(|it| it.surface_function.clone());
        let wanted: BTreeMap<_, _> = by_cvars
            .chain(by_materials.map(|name| ((LookKind::Surface, name.clone()), name)))
            .collect();

        let old = std::mem::replace(&mut self.fx.looks.wanted, wanted.clone());
        for place in old.keys().filter(|place| !wanted.contains_key(place)) {
            self.reloads.forget(|it| it == subject(place));
            if self.fx.looks.in_use.remove(place).is_some() {
                self.apply_looks();
            }
        }
        for (place, name) in wanted.into_iter().filter(|(place, name)| old.get(place) != Some(name))
        {
            self.reloads.watch(self.fx.looks.folders.places_of(&name));
            self.load_look(place, name);
        }
    }

    pub(super) fn reload_looks(&mut self, changed: &[PathBuf]) {
        for (place, name) in self.fx.looks.wanted.clone() {
            if any_changed(self.fx.looks.folders.places_of(&name), changed) {
                self.load_look(place, name);
            }
        }
    }

    /// A look goes into the shaders only once it is known to compile.
    fn load_look(&mut self, place: Place, name: String) {
        let (kind, path, library) =
            (place.0, self.fx.looks.folders.locate(&name), self.shaders.clone());
        let load = move || {
            let look = Look::open(kind, &name, &path).map_err(anyhow::Error::msg)?;
            library.check_look(&look)?;
            Ok(look)
        };
        // The shaders count it as a reload when they take it.
        self.reloads.start_uncounted(subject(&place), load, |app, look| {
            app.fx.looks.in_use.insert(place, look);
            app.apply_looks();
            Ok(())
        });
    }

    fn apply_looks(&mut self) {
        self.shaders.set_looks(self.fx.looks.in_use.values());
        self.renderer.reload_looks();
    }
}

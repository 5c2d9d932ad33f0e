//! How the models on the stage differ from their files, in the form that a save keeps.

use std::collections::HashMap;

use crumple_content::{Entry, Material, Value};

use crate::app::App;
use crate::app::commands::material::requested_change;
use crate::app::editor::materials::{TYPE, differences, retyped, set};
use crate::{Object, Worn};

/// An object that the model draws, its variant, and its edited materials.
pub(super) type Restyling = (String, Option<String>, Vec<Edited>);
/// A material's name, how many of that name come before it, and its edits in order.
type Edited = (String, usize, Vec<Edit>);
/// A parameter and its value, as the `material` command takes them.
type Edit = [String; 2];

impl App {
    pub(super) fn restylings(&self) -> Vec<Restyling> {
        let restyling = |(object, worn): (Object, Vec<Worn>)| {
            let variant = self.stage.variants_of(object).1.map(str::to_owned);
            (key(object), variant, edited(&worn))
        };
        self.stage.restyled_models().into_iter().map(restyling).collect()
    }

    /// Returns why any of the edits could not be made.
    pub(super) fn restyle(&mut self, restylings: Vec<Restyling>) -> Vec<String> {
        let objects: HashMap<_, _> =
            self.stage.objects().into_iter().map(|object| (key(object), object)).collect();
        let mut failures = Vec::new();
        for (key, variant, edited) in restylings {
            let Some(&object) = objects.get(&key) else {
                failures.push(format!("there is no {key:.80}"));
                continue;
            };
            variant.inspect(|name| self.stage.dress_in(&mut self.renderer, object, name));
            self.stage.edit_model_of(&mut self.renderer, object, |materials| {
                for (name, earlier, edits) in edited {
                    match materials.iter_mut().filter(|it| it.name == name).nth(earlier) {
                        Some(it) => {
                            failures.extend(edits.iter().filter_map(|e| apply(it, e).err()))
                        }
                        None => failures.push(format!("{key} has no material {name:.80}")),
                    }
                }
            });
        }
        failures
    }
}

fn key(object: Object) -> String {
    match object {
        Object::Body(id) => format!("body {}", id.0),
        Object::Scenery(Entry::Ground) => "ground".into(),
        Object::Scenery(Entry::Model(index)) => format!("model {}", index + 1),
        Object::Scenery(Entry::Patch(index)) => format!("patch {}", index + 1),
        Object::Scenery(Entry::Pool(index)) => format!("pool {}", index + 1),
    }
}

fn edited<'a>(materials: &[Worn<'a>]) -> Vec<Edited> {
    let mut counts = HashMap::<&str, usize>::new();
    let entry = |&worn: &Worn<'a>| {
        let earlier = *counts.entry(&worn.now.name).and_modify(|count| *count += 1).or_default();
        (worn.now != worn.saved).then(|| (worn.now.name.clone(), earlier, edits(worn)))
    };
    materials.iter().filter_map(entry).collect()
}

fn edits(worn @ Worn { now, saved }: Worn) -> Vec<Edit> {
    // It may have another type by the time that the save is loaded.
    let mut values = vec![(TYPE, Value::Text(saved.type_name().into()))];
    // What was set before a change to a master still shows through it.
    if saved.type_name() == "pbr" && now.type_name() != "pbr" {
        values.extend(differences(Worn { now: &retyped(now, "pbr"), saved }));
    }
    values.extend(differences(worn));
    values.iter().map(|(name, value)| [name.to_string(), value.to_string()]).collect()
}

fn apply(material: &mut Material, edit: &Edit) -> Result<(), String> {
    let change = requested_change(material, edit).map_err(|error| error.to_string())?;
    change.map_or(Ok(()), |(parameter, value)| set(material, parameter, &value))
}

//! Writes the edits into a copy of the scene's file, and of the material files that it names.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry as Slot;
use std::path::{Path, PathBuf};

use anyhow::Context;
use crumple_content::rig::{BUILT_IN, RigFile};
use crumple_content::{Entry, Stance, Value, builtin, is_same_name};
use crumple_sim::{BodyId, Design};

use super::document::{Document, number, one_or_list, reference};
use super::materials::{self, Change, TYPE};
use super::{Freedom, rigs};
use crate::Object;
use crate::app::{App, catalog};

const LISTS: [&str; 2] = ["vehicle", "prop"];

/// The files that would make the stage look as it does.
pub struct SceneDraft {
    pub scene: Document,
    pub material_files: BTreeMap<PathBuf, Document>,
    /// The body that each `[[vehicle]]` and each `[[prop]]` stands for.
    pub bodies: [Vec<Option<BodyId>>; 2],
}

impl SceneDraft {
    /// The built-in car's edited rig, if there is one, is to be saved as `car_rig`.
    pub fn new(app: &App, scene: Document, car_rig: Option<&Path>) -> anyhow::Result<Self> {
        let mut draft =
            Self { scene, material_files: BTreeMap::new(), bodies: app.stage.scene_bodies() };
        for object in app.stage.objects() {
            let changes = materials::changes(&app.stage, object);
            let moved = app.editor.moves.get(&object).map(|it| it.to);
            let is_wanted = moved.is_some()
                || materials::is_edited(&app.stage, object)
                || app.selection() == Some(object);
            let table = match (draft.table_of(object), object) {
                (Some(table), _) => table,
                (None, Object::Body(id)) if is_wanted => draft.add_body(app, id)?,
                (None, _) => continue,
            };
            let table: Vec<_> = table.iter().map(String::as_str).collect();
            moved.map_or(Ok(()), |stance| draft.set_stance(&table, Freedom::of(object), stance))?;
            let (_, variant) = app.stage.variants_of(object);
            variant.map_or(Ok(()), |name| draft.set(&table, "variant", name.into()))?;
            changes.iter().try_for_each(|change| draft.set_material(&table, object, change))?;
            if let Some(file) =
                car_rig.filter(|_| app.design_of(object).is_some_and(|it| rigs::key(it).is_none()))
            {
                draft.set_file(&table, "rig", file)?;
            }
        }
        Ok(draft)
    }

    /// The keys that lead to an object's table. A body that was spawned has none.
    fn table_of(&self, object: Object) -> Option<Vec<String>> {
        let (list, index) = match object {
            Object::Scenery(Entry::Ground) => return Some(vec!["ground".into()]),
            Object::Scenery(Entry::Model(index)) => ("model", index),
            Object::Scenery(Entry::Pool(index)) => ("pool", index),
            Object::Scenery(Entry::Patch(index)) => ("patch", index),
            Object::Body(id) => LISTS
                .into_iter()
                .zip(&self.bodies)
                .find_map(|(list, ids)| Some((list, ids.iter().position(|it| *it == Some(id))?)))?,
        };
        Some(vec![list.into(), (index + 1).to_string()])
    }

    fn add_body(&mut self, app: &App, id: BodyId) -> anyhow::Result<Vec<String>> {
        let (object, prop) = (Object::Body(id), app.stage.world.prop(id).ok());
        let list = usize::from(prop.is_some());
        self.scene.push_table(LISTS[list])?;
        self.bodies[list].push(Some(id));
        let keys = self.table_of(object).expect("it has just been listed");
        let table: Vec<_> = keys.iter().map(String::as_str).collect();
        if let Some(prop) = prop {
            let [file, profile] = prop.design().names.each_ref().map(|name| self.named(name));
            self.set(&table, "file", file?.into())?;
            self.set(&table, "profile", profile?.into())?;
            if prop.is_anchored() {
                self.set(&table, "anchored", true.into())?;
            }
        } else {
            self.set_design(&table, app.stage.world.body(id)?.design())?;
        }
        self.set_stance(&table, Freedom::Turns, app.stance(object).context("it is gone")?)?;
        Ok(keys)
    }

    fn set_design(&mut self, table: &[&str], design: &Design) -> anyhow::Result<()> {
        let model = design.rig().model.files.first();
        match model {
            Some(model) => self.set_file(table, "file", model)?,
            None => self.set(table, "file", BUILT_IN.into())?,
        }
        let usual = model.map(|model| RigFile::beside(model));
        if let Some(file) = design.rig().file().filter(|&file| Some(file) != usual.as_deref()) {
            self.set_file(table, "rig", file)?;
        }
        if let Some(color) = catalog::paint(design.name()) {
            let keys = [table, &["materials", "paint"]].concat();
            self.set(&keys, "BaseColor", one_or_list(color.map(number)))?;
        }
        Ok(())
    }

    fn set_stance(
        &mut self,
        table: &[&str],
        freedom: Freedom,
        stance: Stance,
    ) -> anyhow::Result<()> {
        let Stance { position: position @ [x, _, z], yaw, pitch, roll, scale } = stance;
        if freedom == Freedom::Slides {
            return self.set(table, "center", one_or_list([x, z].map(number)));
        }
        self.set(table, "position", one_or_list(position.map(number)))?;
        for (key, value, default) in
            [("yaw", yaw, 0.0), ("pitch", pitch, 0.0), ("roll", roll, 0.0), ("scale", scale, 1.0)]
        {
            if value != default || self.scene.get(&[table, &[key]].concat()).is_some() {
                self.set(table, key, number(value))?;
            }
        }
        Ok(())
    }

    /// A value goes to the material's own file if it has one, unless the scene overrides it.
    fn set_material(
        &mut self,
        table: &[&str],
        object: Object,
        change: &Change,
    ) -> anyhow::Result<()> {
        let Change { material, values } = change;
        let own: &[&str] = match object {
            Object::Scenery(Entry::Ground | Entry::Patch(_)) => &["material"],
            Object::Scenery(Entry::Pool(_)) => &["water"],
            _ => &["materials", &material.name],
        };
        let keys = [table, own].concat();
        let applies = |key: &str| {
            ["file", TYPE].iter().any(|it| is_same_name(it, key)) || material.parameter(key).is_ok()
        };
        self.scene.retain(&keys, applies);

        let name = self.scene.get(&[&keys[..], &["file"]].concat()).and_then(|it| it.as_str());
        let path = name.map(|name| self.scene.path.with_file_name(name.replace('\\', "/")));
        let mut file = match path.map(|path| self.material_files.entry(path)) {
            Some(Slot::Vacant(slot)) => {
                let document = Document::open(slot.key())?;
                Some(slot.insert(document))
            }
            Some(Slot::Occupied(slot)) => Some(slot.into_mut()),
            None => None,
        };
        file.iter_mut().for_each(|file| file.retain(&[], applies));
        for &(name, ref value) in values {
            let in_scene = [&keys[..], &[name]].concat();
            match file.as_mut().filter(|_| self.scene.get(&in_scene).is_none()) {
                Some(file) => file.set(&[name], written(value, &file.path)?)?,
                None => self.scene.set(&in_scene, written(value, &self.scene.path)?)?,
            }
        }
        Ok(())
    }

    fn set(&mut self, table: &[&str], key: &str, value: toml_edit::Value) -> anyhow::Result<()> {
        self.scene.set(&[table, &[key]].concat(), value)
    }

    fn set_file(&mut self, table: &[&str], key: &str, file: &Path) -> anyhow::Result<()> {
        self.set(table, key, reference(file, &self.scene.path)?.into())
    }

    fn named(&self, name: &str) -> anyhow::Result<String> {
        name_in(name, &self.scene.path)
    }
}

/// The text of the open scene, for a file at `path`.
pub fn scene_document(app: &App, path: &Path) -> anyhow::Result<Document> {
    if let Some(file) = app.scene_file() {
        return Document::open(file);
    }
    if let Some((_, text)) = builtin::scene(&app.source) {
        return Document::new(path, text);
    }
    let mut scene = Document::new(path, "[camera]\n\n[[model]]\n")?;
    let camera = app.stage.free_view();
    for (key, point) in [("position", camera.camera().position()), ("target", camera.pivot())] {
        scene.set(&["camera", key], one_or_list(point.iter().copied().map(number)))?;
    }
    scene.set(&["model", "1", "file"], reference(&app.source, path)?.into())?;
    Ok(scene)
}

/// A parameter's value, for the file at `path`.
fn written(value: &Value, path: &Path) -> anyhow::Result<toml_edit::Value> {
    Ok(match value {
        Value::Numbers(numbers) => one_or_list(numbers.iter().copied().map(number)),
        Value::Whole(bits) => i64::from(*bits).into(),
        Value::Switch(is_on) => (*is_on).into(),
        Value::Text(text) => name_in(text, path)?.into(),
    })
}

/// What the file at `path` calls something that is built in, or else a file.
fn name_in(name: &str, path: &Path) -> anyhow::Result<String> {
    let file = Path::new(name);
    if file.extension().is_some() && file.is_file() {
        reference(file, path)
    } else {
        Ok(name.into())
    }
}

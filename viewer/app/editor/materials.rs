//! Edits to the materials of one object, which every object that looks the same shares.

use std::path::Path;

use anyhow::{Context, anyhow, ensure};
use crumple_console::did_you_mean;
use crumple_content::{Material, Value};

use crate::app::App;
use crate::{Object, Stage, Worn};

/// Stands among a material's parameters for its type.
pub const TYPE: &str = "type";

/// How a material differs from its files.
pub struct Change {
    /// As it is now.
    pub material: Material,
    /// A new type comes first.
    pub values: Vec<(&'static str, Value)>,
}

/// Sets a material's type or one of its parameters, or changes nothing.
pub fn set(material: &mut Material, parameter: &str, value: &Value) -> Result<(), String> {
    match parameter.eq_ignore_ascii_case(TYPE) {
        true => material.set_type(&value.to_string()),
        false => material.set_parameter(parameter, value, Path::new("")).map_err(|it| it.message),
    }
}

/// The materials of an object, with only the first of each name.
pub fn named(stage: &Stage, object: Object) -> Vec<Worn<'_>> {
    let mut names = std::collections::HashSet::new();
    stage.outfit(object).filter(|it| names.insert(it.now.name.to_ascii_lowercase())).collect()
}

/// What would have to be written for an object to look as it does.
pub fn changes(stage: &Stage, object: Object) -> Vec<Change> {
    let change = |worn: Worn| {
        let values = differences(worn);
        (!values.is_empty()).then(|| Change { material: worn.now.clone(), values })
    };
    named(stage, object).into_iter().filter(|it| it.now != it.saved).filter_map(change).collect()
}

/// What to [`set`] for a material to be as it is drawn. A new type comes first.
pub fn differences(Worn { now, saved }: Worn) -> Vec<(&'static str, Value)> {
    let kind = now.type_name();
    let new_type = (saved.type_name() != kind).then(|| (TYPE, Value::Text(kind.into())));
    let pairs = now.parameters().into_iter().zip(retyped(saved, kind).parameters());
    let changed = pairs.filter(|(now, saved)| now != saved).map(|(it, _)| (it.name, it.value));
    new_type.into_iter().chain(changed).collect()
}

/// A copy of a material, of the type that another has.
pub fn retyped(material: &Material, kind: &'static str) -> Material {
    let mut copy = material.clone();
    copy.set_type(kind).expect("a material has this type");
    copy
}

/// Whether an object looks other than its files say.
pub fn is_edited(stage: &Stage, object: Object) -> bool {
    stage.variants_of(object).1.is_some() || !changes(stage, object).is_empty()
}

impl App {
    /// Puts one of its glTF variants on an object.
    pub(in crate::app) fn edit_variant(
        &mut self,
        object: Object,
        name: &str,
    ) -> anyhow::Result<()> {
        let (names, _) = self.stage.variants_of(object);
        let hint = did_you_mean(name, names.iter().copied());
        ensure!(
            names.iter().any(|it| it.eq_ignore_ascii_case(name)),
            "{} has no variant {name:.80}{hint}",
            self.title(object)
        );
        self.stage.dress_in(&mut self.renderer, object, name);
        self.editor.has_edits = true;
        Ok(())
    }

    /// One of an object's materials, by its name in any case.
    pub(super) fn material_of(&self, object: Object, name: &str) -> anyhow::Result<&Material> {
        let all = || self.stage.outfit(object).map(|it| it.now);
        all().find(|it| it.name.eq_ignore_ascii_case(name)).with_context(|| {
            let hint = did_you_mean(name, all().map(|it| it.name.as_str()));
            format!("{} has no material {name:.80}{hint}", self.title(object))
        })
    }

    /// Sets a parameter of an object's materials of one name, or fails and changes nothing.
    pub(in crate::app) fn edit_material(
        &mut self,
        object: Object,
        name: &str,
        (parameter, value): (&'static str, Value),
    ) -> anyhow::Result<()> {
        let mut material = self.material_of(object, name)?.clone();
        set(&mut material, parameter, &value).map_err(|why| anyhow!(why))?;
        self.repaint(object, &[Change { material, values: vec![(parameter, value)] }]);
        self.editor.has_edits = true;
        Ok(())
    }

    pub(super) fn repaint(&mut self, object: Object, changes: &[Change]) {
        for change in changes {
            self.stage.edit_outfit(&mut self.renderer, object, |material| {
                if material.name.eq_ignore_ascii_case(&change.material.name) {
                    // Two materials of one name may be of different types.
                    change.values.iter().for_each(|(name, value)| _ = set(material, name, value));
                }
            });
        }
    }
}

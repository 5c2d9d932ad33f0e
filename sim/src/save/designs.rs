//! The designs that a save, a recording or a server refers to, and the host must supply.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::FileError;
use super::schema::SavedProp;
use crate::{Design, PropDesign};

/// What is needed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct DesignNames {
    /// Each one's [`Design::name`].
    pub bodies: BTreeSet<String>,
    /// Each one's [`PropDesign::names`].
    pub props: BTreeSet<[String; 2]>,
}

/// What is supplied.
#[derive(Clone, Default)]
pub struct Designs {
    /// Of vehicles, and of whatever else dents.
    pub bodies: Vec<Arc<Design>>,
    /// Of breakable props.
    pub props: Vec<Arc<PropDesign>>,
}

impl<const N: usize> From<[Arc<Design>; N]> for Designs {
    fn from(bodies: [Arc<Design>; N]) -> Self {
        Self { bodies: bodies.into(), props: Vec::new() }
    }
}

impl Designs {
    pub(crate) fn body(&self, name: &str) -> Result<Arc<Design>, FileError> {
        let design = self.bodies.iter().find(|it| it.name() == name);
        design.cloned().ok_or_else(|| FileError::NoDesign(name.to_owned()))
    }

    /// By its names, or else by its shape, which is all that a server tells of it.
    pub(crate) fn prop(&self, saved: &SavedProp) -> Result<Arc<PropDesign>, FileError> {
        let named = self.props.iter().find(|it| it.names == saved.design);
        let design = named.or_else(|| self.props.iter().find(|it| it.hash() == saved.design_hash));
        design.cloned().ok_or_else(|| FileError::NoDesign(saved.design.join(" as ")))
    }
}

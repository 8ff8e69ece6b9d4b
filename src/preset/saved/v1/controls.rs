//! Controls, by their IDs.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize, Serializer};

use crate::controls::{self, Control};
use crate::preset::PresetError;

#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ControlId(pub String);

/// An object whose keys are written in the order of the table of controls.
#[derive(Deserialize)]
#[serde(from = "BTreeMap<ControlId, f32>")]
pub struct Settings(pub Vec<(ControlId, f32)>);

impl From<BTreeMap<ControlId, f32>> for Settings {
    fn from(values: BTreeMap<ControlId, f32>) -> Self {
        Self(values.into_iter().collect())
    }
}

impl Serialize for Settings {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(id, value)| (id, value)))
    }
}

impl From<Control> for ControlId {
    fn from(control: Control) -> Self {
        Self(control.spec().id.to_owned())
    }
}

impl TryFrom<ControlId> for Control {
    type Error = PresetError;

    /// No control is ever removed, so an unknown one comes from a later release.
    fn try_from(ControlId(id): ControlId) -> Result<Self, PresetError> {
        Self::from_id(&id).ok_or(PresetError::NewerControl(id))
    }
}

impl From<&controls::Settings> for Settings {
    fn from(settings: &controls::Settings) -> Self {
        Self(settings.iter().map(|(&control, &value)| (control.into(), value)).collect())
    }
}

impl TryFrom<Settings> for controls::Settings {
    type Error = PresetError;

    fn try_from(Settings(values): Settings) -> Result<Self, PresetError> {
        values.into_iter().map(|(id, value)| Ok((id.try_into()?, value))).collect()
    }
}

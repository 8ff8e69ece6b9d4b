//! The preset inside the host's saved state. One that cannot be read is kept for the next save.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use base64::prelude::{BASE64_STANDARD, Engine as _};
use nice_plug::plugin::{ParamValue, PluginState};

use crate::controls::Controls;
use crate::preset::{Memory, Preset, PresetError};
use crate::session::Session;
use crate::window::SavedShape;

type Fields = BTreeMap<String, String>;
type Project = (Arc<Decoded>, Memory);

const PRESET: &str = "preset";
/// Absent from a project of format 1.
const MEMORY: &str = "memory";
const WINDOW: &str = "window";
/// The parameters of a refused state, which any release that can read its preset applies.
const WITHHELD: &str = "withheld_params";

thread_local! {
    /// The framework restores a state straight after it has it checked, so one reading serves both.
    static CHECKED: Cell<Option<Result<Project, PresetError>>> = const { Cell::new(None) };
}

/// A preset, and the text that it was saved as.
struct Decoded {
    text: String,
    preset: Preset,
}

impl Decoded {
    /// A project often has one band on several tracks, a part on each. They read it once, and share its maps.
    fn of(text: &str) -> Result<Arc<Self>, PresetError> {
        static LAST: Mutex<Weak<Decoded>> = Mutex::new(Weak::new());
        let last = || LAST.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = last().upgrade().filter(|known| known.text == text) {
            return Ok(known);
        }
        let bytes = BASE64_STANDARD.decode(text).map_err(|error| PresetError::Damaged(error.to_string()))?;
        let decoded = Arc::new(Self { text: text.to_owned(), preset: Preset::from_bytes(&bytes)? });
        *last() = Arc::downgrade(&decoded);
        Ok(decoded)
    }
}

fn project_in(fields: &Fields) -> Result<Project, PresetError> {
    let preset = Decoded::of(fields.get(PRESET).ok_or(PresetError::Foreign)?)?;
    let memory = fields.get(MEMORY).map(|text| Memory::from_json(text)).transpose()?;
    Ok((preset, memory.unwrap_or_default()))
}

/// The framework sets the parameters before it shows an instance the rest, so a state that will be
/// refused has them put aside here. Says whether it is one.
pub(super) fn withhold_if_unreadable(state: &mut PluginState) -> bool {
    let project = project_in(&state.fields);
    let is_unreadable = project.is_err();
    if is_unreadable {
        let params = serde_json::to_string(&std::mem::take(&mut state.params)).unwrap_or_default();
        state.fields.entry(WITHHELD.to_owned()).or_insert(params);
    } else if let Some(Ok(params)) = state.fields.remove(WITHHELD).map(|text| serde_json::from_str(&text)) {
        state.params = params;
    }
    CHECKED.set(Some(project));
    is_unreadable
}

pub(super) struct Saved {
    pub session: Arc<Session>,
    pub shape: Arc<SavedShape>,
    /// A state that was refused, and how many edits the user had made by then.
    refused: Mutex<Option<(Fields, u64)>>,
    /// Keeps what was restored on offer to other instances.
    restored: Mutex<Option<Arc<Decoded>>>,
}

impl Saved {
    pub fn new(session: Arc<Session>) -> Self {
        Self { session, shape: Arc::default(), refused: Mutex::new(None), restored: Mutex::new(None) }
    }

    /// `host` are the values that the framework has restored beside these fields.
    pub fn restore(&self, fields: &Fields, host: Controls) {
        if let Some(Ok(shape)) = fields.get(WINDOW).map(|text| serde_json::from_str(text)) {
            self.shape.restore(shape);
        }
        let project = CHECKED.take().unwrap_or_else(|| project_in(fields));
        if let Err(error) = &project {
            nice_plug::nice_error!("The saved state was left as it is: {error}");
        }
        let refused = project.is_err().then(|| (fields.clone(), self.session.edits()));
        *self.refused.lock().unwrap_or_else(PoisonError::into_inner) = refused;
        let project = project.map(|(decoded, memory)| {
            let mut restored = self.restored.lock().unwrap_or_else(PoisonError::into_inner);
            (restored.insert(decoded).preset.clone(), memory)
        });
        self.session.restore(project, host);
    }

    /// `params` are the values that the framework saves beside these fields.
    pub fn fields(&self, params: impl FnOnce() -> BTreeMap<String, ParamValue>) -> Fields {
        match &*self.refused.lock().unwrap_or_else(PoisonError::into_inner) {
            Some((fields, edits)) if *edits == self.session.edits() => {
                let mut fields = fields.clone();
                if fields.get(WITHHELD) == serde_json::to_string(&params()).ok().as_ref() {
                    fields.remove(WITHHELD);
                }
                fields
            }
            _ => {
                let preset = BASE64_STANDARD.encode(self.session.preset().to_bytes());
                Fields::from([
                    (PRESET.to_owned(), preset),
                    (MEMORY.to_owned(), self.session.remote().memory().to_json()),
                    (WINDOW.to_owned(), serde_json::to_string(&*self.shape.get()).unwrap_or_default()),
                ])
            }
        }
    }
}

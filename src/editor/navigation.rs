//! Which page is open, and what a view has asked the editor to open next.

use crate::music::{Role, Take};
use crate::sounds::Listen;
use crate::tonal::Triad;

#[derive(Clone, Copy, PartialEq, Eq, Default)]
pub enum Page {
    #[default]
    Maps,
    Sounds,
    Motifs,
    /// The roll, large, with the notes of this part to edit.
    Notes(Role),
    Advanced,
}

/// A dialog or a preset to open.
pub enum Request {
    Presets,
    Files(FilePurpose),
    Help,
    Devices,
    PreviousPreset,
    NextPreset,
}

/// What the files are for. With `afresh`, they make a new map.
pub enum FilePurpose {
    Clips { afresh: bool },
    Recordings { name: Option<String>, listen: Listen, afresh: bool },
    Chords,
    Progression,
    Import,
    Export,
    SaveMidi(Take),
}

#[derive(Default)]
pub struct Navigation {
    pub page: Page,
    /// The musician has opened or folded Listen. Until then it is open while audio is wanted.
    pub listen_is_open: Option<bool>,
    /// These wait for the view that takes them, within a frame or the next.
    pub wants_sound_check: bool,
    pub clicked_chord: Option<Triad>,
    /// What the take is, as in "loop", and the take.
    pub dragged: Option<(String, Take)>,
    request: Option<Request>,
}

impl Navigation {
    /// Opens `page`, or goes back to the maps if it is open.
    pub fn toggle(&mut self, page: Page) {
        self.page = if self.page == page { Page::Maps } else { page };
    }

    pub fn request(&mut self, request: Request) {
        self.request = Some(request);
    }

    pub fn take_request(&mut self) -> Option<Request> {
        self.request.take()
    }
}

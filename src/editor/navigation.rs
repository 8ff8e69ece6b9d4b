//! Which page is open, and what a view has asked the editor to open next.

use crate::music::Take;
use crate::sounds::Listen;

#[derive(Clone, Copy, PartialEq, Eq, Default)]
pub enum Page {
    #[default]
    Maps,
    Sounds,
    Motifs,
    Advanced,
}

/// A dialog or a preset to open.
pub enum Request {
    Presets,
    Files(FilePurpose),
    Help,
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

//! MIDI that is dragged out of the window, or with a click saved.

use egui::{CursorIcon, Response};

use crate::editor::hand::Hand;
use crate::editor::navigation::{FilePurpose, Navigation, Request};
use crate::editor::snapshot::Snapshot;
use crate::music::Take;
use crate::session::Export;

/// A drag of `response` takes the MIDI to the DAW. `what` ends the name of its file.
pub fn drag(
    response: &Response,
    what: &str,
    navigation: &mut Navigation,
    take: impl FnOnce() -> Option<Take>,
) {
    if response.drag_started_by(egui::PointerButton::Primary) {
        navigation.dragged = take().map(|take| (what.to_owned(), take));
    }
}

pub fn save(take: Option<Take>, navigation: &mut Navigation) {
    take.into_iter().for_each(|take| navigation.request(Request::Files(FilePurpose::SaveMidi(take))));
}

pub fn drag_or_save(
    response: Response,
    what: &str,
    navigation: &mut Navigation,
    take: impl Fn() -> Option<Take>,
) {
    drag(&response, what, navigation, &take);
    if response.on_hover_cursor(CursorIcon::Grab).clicked() {
        save(take(), navigation);
    }
}

pub fn take_of(export: Export, snapshot: &Snapshot, hand: &Hand) -> Option<Take> {
    export.take(&snapshot.program, &snapshot.status, &hand.controls)
}

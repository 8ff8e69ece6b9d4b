//! Files that are dropped on the window, and MIDI that is dragged out of it.

use egui::{Align2, Color32, LayerId, Order, Rect, Stroke, StrokeKind, Ui, vec2};

use super::hand::Hand;
use super::navigation::{Navigation, Page};
use super::snapshot::Snapshot;
use super::theme::{self, BODY, DIM, PLAY, TEXT};
use crate::session::{Notice, Session, Shelf, Subject};

pub fn receive(
    ui: &Ui,
    window: Rect,
    shelf: &Shelf,
    session: &Session,
    hand: &mut Hand,
    navigation: &mut Navigation,
) {
    // A drag of our own that is let go over the window was given up.
    let is_foreign = |path: &std::path::Path| !path.starts_with(shelf.dragged());
    let (is_hovered, dropped) = ui.input(|input| {
        let dropped = input.raw.dropped_files.iter().map(|file| file.path()).filter(|path| is_foreign(path));
        let is_hovered =
            input.raw.hovered_files.iter().any(|file| file.path.as_deref().is_none_or(is_foreign));
        (is_hovered, dropped.map(ToOwned::to_owned).collect::<Vec<_>>())
    });
    if !dropped.is_empty() {
        let (settings, subject) = session.take_dropped(dropped, &hand.controls);
        hand.apply(&settings);
        navigation.page = match subject {
            Some(Subject::Motifs) => Page::Motifs,
            Some(_) => Page::Sounds,
            None => navigation.page,
        };
    } else if is_hovered {
        let painter = ui.layer_painter(LayerId::new(Order::Tooltip, ui.scope_id().with("drop")));
        painter.rect(
            window.shrink(4.0),
            12.0,
            Color32::from_black_alpha(215),
            Stroke::new(2.0, PLAY),
            StrokeKind::Inside,
        );
        painter.text(window.center(), Align2::CENTER_BOTTOM, "Drop it here", theme::strong(22.0), TEXT);
        let advice = "MIDI clips and songs become motifs, recordings teach sounds, and a preset opens.";
        painter.text(window.center() + vec2(0.0, 10.0), Align2::CENTER_TOP, advice, BODY, DIM);
    }
}

/// Starts the drag that a view has asked for in this frame.
pub fn send(shelf: &Shelf, snapshot: &Snapshot, session: &Session, hand: &Hand, navigation: &mut Navigation) {
    let Some((what, take)) = navigation.dragged.take() else { return };
    match shelf.write_for_drag(format!("{} {what}", snapshot.preset().name).trim(), &take) {
        Ok(file) => hand.host.drag_out(&file),
        Err(error) => session.tell(Notice::problem("The MIDI could not be dragged", error)),
    }
}

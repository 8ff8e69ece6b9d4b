//! The card on routing MIDI in each DAW, and the gestures.

use egui::{Align2, Rect, Ui, vec2};

use super::frame;
use crate::editor::theme::{self, BODY, DIM, LINE, LISTEN, PLAY, TEXT};
use crate::editor::widgets::{self, Cut};

/// Its table of DAWs is shown here as it stands there.
const ROUTING_PAGE: &str = include_str!("../../../docs/routing.md");
const GESTURES: [(&str, &str); 10] = [
    ("Files in", "Drop MIDI clips, a song, recordings, a folder or a preset on the window."),
    ("MIDI out", "Drag Loop, Song, a part's name or the captured bars to your DAW."),
    ("Notes", "Click a part in the piano roll to add, move, resize and delete its notes."),
    ("Knobs", "Drag, with Shift for fine steps. Double-click to reset. Click the value to type it."),
    ("MIDI learn", "Right-click a control or the Play map, and move a knob on your controller."),
    ("Puck", "Drag it, or click the map and use the arrow keys. Other keys go to your DAW."),
    ("Chords", "Click the lane over the piano roll, and type Am F C G. Or click them on the circle."),
    ("Scenes", "Click an empty pad to store one. Right-click a full one to store, rename or clear."),
    ("Parts", "H holds a part while the rest move, and M mutes it. Its name opens channel and octave."),
    ("Window", "Drag its bottom right corner to resize it. Click the logo to zoom."),
];

/// Returns whether it stays open.
pub fn show(ui: &Ui) -> bool {
    frame::show(ui, "Tonotope sends MIDI", vec2(800.0, 536.0), |ui, mut rect| {
        widgets::title(ui, &mut rect.cut_top(16.0, 6.0), "Routing it to a synth", PLAY);
        table(ui, &mut rect, routes());
        widgets::title(ui, &mut rect.cut_top(16.0, 6.0), "Gestures", LISTEN);
        table(ui, &mut rect, GESTURES);

        let version = concat!("Version ", env!("CARGO_PKG_VERSION"));
        widgets::write(
            ui,
            rect.with_min_y(rect.bottom() - 16.0),
            Align2::RIGHT_BOTTOM,
            version,
            theme::SMALL,
            theme::FAINT,
        );
        false
    })
}

fn routes() -> impl Iterator<Item = (&'static str, &'static str)> {
    let table = ROUTING_PAGE.lines().skip_while(|line| !line.starts_with("| For |")).skip(2);
    table.map_while(|row| row.strip_prefix("| ")?.strip_suffix(" |")?.split_once(" | "))
}

fn table<'a>(ui: &Ui, rect: &mut Rect, rows: impl IntoIterator<Item = (&'a str, &'a str)>) {
    for (topic, advice) in rows {
        let mut row = rect.cut_top(22.0, 0.0);
        ui.painter().hline(row.x_range(), row.top(), (1.0, LINE));
        widgets::label(
            ui,
            row.cut_left(140.0, 0.0),
            Align2::LEFT_CENTER,
            topic,
            theme::strong(BODY.size),
            TEXT,
        );
        widgets::label(ui, row, Align2::LEFT_CENTER, advice, BODY, DIM);
    }
    rect.cut_top(12.0, 0.0);
}

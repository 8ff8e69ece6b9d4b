//! The card on routing MIDI in each DAW, and the gestures.

use egui::{Align2, Rect, Ui, vec2};

use super::frame;
use crate::editor::theme::{self, BODY, DIM, LINE, LISTEN, PLAY, TEXT};
use crate::editor::widgets::{self, Cut};

const ROUTES: [(&str, &str); 9] = [
    ("A band", "Most synths ignore channels. Use one Tonotope a synth, alike but for Send."),
    ("Ableton Live", "Use the VST3. On the synth's track set MIDI From to Tonotope, and Monitor to In."),
    ("Bitwig Studio", "Put the synth after Tonotope on the same track."),
    ("REAPER", "Put the synth after Tonotope, or send the track's MIDI to the synth's track."),
    ("FL Studio", "Give Tonotope's output port and the synth's input port the same number."),
    ("Cubase, Studio One", "Load Tonotope Instrument, and choose it as the input of the synth's track."),
    ("Ardour", "Turn off the track's Strict I/O, and connect its MIDI output to the synth's track."),
    ("Logic Pro", "Run the standalone, and send its MIDI to Logic over an IAC bus."),
    ("Audio in", "The effect hears its own track. The instrument hears its sidechain."),
];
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
    frame::show(ui, "Tonotope sends MIDI", vec2(680.0, 536.0), |ui, mut rect| {
        widgets::title(ui, &mut rect.cut_top(16.0, 6.0), "Routing it to a synth", PLAY);
        table(ui, &mut rect, &ROUTES);
        widgets::title(ui, &mut rect.cut_top(16.0, 6.0), "Gestures", LISTEN);
        table(ui, &mut rect, &GESTURES);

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

fn table(ui: &Ui, rect: &mut Rect, rows: &[(&str, &str)]) {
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

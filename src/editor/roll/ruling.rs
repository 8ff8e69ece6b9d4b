//! The lines and names of a piano roll.

use egui::{Align2, FontId, Rect, Stroke, Ui, pos2};

use crate::editor::theme::{FAINT, HOVERED, TEXT};
use crate::editor::widgets::staff::{Staff, note_name};
use crate::motifs::MotifMap;
use crate::music::{Role, STEP_BEATS, nearest_step};
use crate::tonal::TONE_NAMES;

const NAME_HEIGHT: f32 = 8.5;
/// A roll that is this tall, and has this much room for a sixteenth, shows the sixteenths.
const TALL_HEIGHT: f32 = 200.0;
const LEAST_STEP_WIDTH: f32 = 8.0;
const DRUM_NAME_WIDTH: f32 = 44.0;

/// The names of drums stand in two columns where their rows are too low for one.
pub fn gutter_width(has_drums: bool) -> f32 {
    if has_drums { 2.0 * DRUM_NAME_WIDTH - 8.0 } else { 26.0 }
}

/// Bars, beats, every other drum's row and the white keys', and the names of the drums and of each C.
pub fn rule(ui: &Ui, staff: &Staff, gutter: Rect, map: &MotifMap) {
    let is_white = |pitch: u8| !TONE_NAMES[usize::from(pitch % 12)].contains('#');
    let (pitches, mut last_names) = (staff.rows.pitches(), [f32::MAX; 2]);
    for (index, (role, pitch)) in staff.all_rows().enumerate() {
        let (row, is_drum) = (staff.row(role, pitch), role == Role::Drums);
        if row.height() >= 2.0 && if is_drum { index % 2 == 0 } else { is_white(pitch) } {
            ui.painter().rect_filled(row, 0.0, TEXT.gamma_multiply(0.022));
        }
        let has_name = is_drum
            || pitch % 12 == 0
            || pitches.len() < 12 && pitch == *pitches.start()
            || row.height() > NAME_HEIGHT + 3.0 && is_white(pitch);
        let mut columns = last_names.iter_mut().enumerate().take(if is_drum { 2 } else { 1 });
        if let Some((column, last)) =
            columns.find(|(_, last)| **last - row.center().y >= NAME_HEIGHT).filter(|_| has_name)
        {
            *last = row.center().y;
            let name = if is_drum { drum_name(pitch) } else { note_name(pitch) };
            let place = pos2(gutter.right() - 3.0 - (DRUM_NAME_WIDTH - 2.0) * column as f32, *last);
            let size = if is_drum && row.height() < NAME_HEIGHT + 1.0 { 8.5 } else { 10.0 };
            ui.painter().text(place, Align2::RIGHT_CENTER, name, FontId::proportional(size), FAINT);
        }
    }
    let (metre, has_room) = (map.metre(), staff.beats_across(LEAST_STEP_WIDTH) <= STEP_BEATS);
    for step in 0..=nearest_step(map.beats()) {
        let strength = match step % metre.steps_per_bar() {
            0 => 1.3,
            into_bar if into_bar % nearest_step(metre.pulse_beats()) == 0 => 0.6,
            _ if has_room && staff.rect.height() > TALL_HEIGHT => 0.22,
            _ => continue,
        };
        let stroke = Stroke::new(1.0, HOVERED.gamma_multiply(0.7 * strength));
        ui.painter().vline(staff.x(step as f64 * STEP_BEATS), staff.rect.y_range(), stroke);
    }
}

/// As General MIDI has the common ones.
pub fn drum_name(pitch: u8) -> String {
    let name = match pitch {
        35 | 36 => "Kick",
        37 => "Rim",
        38 | 40 => "Snare",
        39 => "Clap",
        22 | 42 => "Hat",
        44 => "Pedal",
        26 | 46 => "Open hat",
        41 | 43 => "Low tom",
        45 | 47 => "Mid tom",
        48 | 50 => "Hi tom",
        49 | 52 | 55 | 57 => "Crash",
        51 | 53 | 59 => "Ride",
        54 => "Tamb.",
        56 => "Cowbell",
        60 | 61 => "Bongo",
        62..=64 => "Conga",
        65 | 66 => "Timbale",
        67 | 68 => "Agogo",
        73 | 74 => "Guiro",
        75 => "Claves",
        76 | 77 => "Block",
        80 | 81 => "Triangle",
        69 | 70 | 82 => "Shaker",
        _ => return note_name(pitch),
    };
    name.to_owned()
}

//! The piano roll of the motif that is playing.

use egui::{Align2, Rect, Role, Sense, Stroke, StrokeKind, Ui, WidgetInfo, pos2};

use super::chords::{self, ChordLane};
use crate::editor::hand::Hand;
use crate::editor::navigation::Navigation;
use crate::editor::snapshot::Snapshot;
use crate::editor::theme::{BODY, FAINT, LINE, PLAY, TEXT, WELL};
use crate::editor::widgets::staff::{Staff, note_name};
use crate::editor::widgets::{self, Cut};
use crate::engine::Phrase;
use crate::motifs::{MotifMap, Note};
use crate::music::Kind;
use crate::session::Session;
use crate::tonal::TONE_NAMES;

/// How long the notes that a move changed stay marked.
const CHANGE_SECONDS: f64 = 2.0;

#[derive(Default)]
pub struct Roll {
    notes: Vec<Note>,
    /// The notes before the last change, and its time.
    before: Vec<Note>,
    changed_s: f64,
    chords: ChordLane,
}

impl Roll {
    pub fn show(
        &mut self,
        ui: &Ui,
        rect: Rect,
        snapshot: &Snapshot,
        session: &Session,
        hand: &mut Hand,
        navigation: &mut Navigation,
    ) {
        widgets::well(ui, rect);
        let Some(map) = snapshot.playing() else {
            widgets::label(
                ui,
                rect,
                Align2::CENTER_CENTER,
                "The motif that plays is shown here",
                BODY,
                FAINT,
            );
            return;
        };
        let same = |a: &Note, b: &Note| (a.grid_beat, a.pitch) == (b.grid_beat, b.pitch);
        let notes = shown_notes(snapshot.status.phrase, snapshot);
        if notes.len() != self.notes.len() || notes.iter().zip(&self.notes).any(|(a, b)| !same(a, b)) {
            self.before = if self.notes.is_empty() { notes.clone() } else { std::mem::take(&mut self.notes) };
            self.changed_s = snapshot.now_s;
        }
        self.notes = notes;
        let fresh = (1.0 - (snapshot.now_s - self.changed_s) / CHANGE_SECONDS).max(0.0) as f32;
        let added = |note: &Note| !self.before.iter().any(|old| same(old, note));
        let gone: Vec<_> = self
            .before
            .iter()
            .filter(|old| fresh > 0.0 && !self.notes.iter().any(|note| same(old, note)))
            .collect();
        if !gone.is_empty() || (fresh > 0.0 && self.notes.iter().any(added)) {
            ui.request_repaint();
        }

        // The rows are those of all the sources, so that they hold still as the puck moves.
        let sources = map.sources().iter().flat_map(|source| {
            shown_notes(snapshot.status.phrase.moved_to(map.lattice().flat_place(source.node)), snapshot)
        });
        let pitches = sources.chain(self.notes.iter().copied()).map(|note| note.pitch);
        let mut inside = rect.shrink(6.0);
        let gutter_width = if map.kind() == Kind::Drums { 52.0 } else { 26.0 };
        if map.kind() == Kind::Pitched {
            let lane = inside.cut_top(chords::HEIGHT, 2.0);
            self.chords.show(ui, (lane, gutter_width + 2.0), snapshot, session, hand, navigation);
        }
        let gutter = inside.cut_left(gutter_width, 2.0);
        let staff = Staff::new(inside, map.beats(), map.kind() == Kind::Drums, pitches);
        rule(ui, &staff, gutter, &map);

        let (painter, playhead) = (ui.painter_at(rect), snapshot.status.motif_beat);
        let place = |note: &Note| staff.note(note.beat, note.length, note.pitch, [4.0, 10.0]);
        for note in gone {
            painter.rect_stroke(
                place(note),
                2.0,
                Stroke::new(1.0, TEXT.gamma_multiply(0.5 * fresh)),
                StrokeKind::Inside,
            );
        }
        for note in &self.notes {
            let sounding =
                playhead.is_some_and(|beat| (note.beat..note.beat + note.length.max(0.2)).contains(&beat));
            let weight = if sounding { 1.0 } else { 0.4 + 0.5 * f32::from(note.velocity) / 127.0 };
            let mark = if added(note) { fresh.sqrt() } else { 0.0 };
            if sounding {
                painter.rect_filled(place(note).expand(2.5), 4.0, PLAY.gamma_multiply(0.25));
            }
            let fill = WELL.lerp_to_gamma(PLAY, weight).lerp_to_gamma(TEXT, mark);
            let rim = if added(note) { Stroke::new(1.0, TEXT) } else { Stroke::NONE };
            painter.rect(place(note), 2.0, fill, rim, StrokeKind::Middle);
        }
        if let Some(beat) = playhead {
            painter.vline(staff.x(beat), rect.y_range(), Stroke::new(1.0, TEXT.gamma_multiply(0.8)));
        }
        let response = ui.interact(inside, ui.scope_id().with("roll"), Sense::hover());
        response.widget_info(|| {
            WidgetInfo::labeled(Role::Image, true, format!("Piano roll of {} notes", self.notes.len()))
        });
        response.on_hover_text(
            "The motif that is playing. Notes with a white rim are those that the last move changed.",
        );
    }
}

/// Keyswitches lie far from the music, and would leave it no room.
fn shown_notes(phrase: Phrase, snapshot: &Snapshot) -> Vec<Note> {
    let mut notes = phrase.notes(&snapshot.program, snapshot.status.pass.first_bar);
    notes.retain(|note| !note.is_keyswitch());
    notes
}

/// Bars, beats, the black keys' rows, and the names of as many rows as fit.
fn rule(ui: &Ui, staff: &Staff, gutter: Rect, map: &MotifMap) {
    let (drums, mut last_name) = (map.kind() == Kind::Drums, f32::MAX);
    for (index, &pitch) in staff.rows.iter().enumerate() {
        let row = staff.row(pitch);
        if if drums { index % 2 == 0 } else { !TONE_NAMES[usize::from(pitch % 12)].contains('#') } {
            ui.painter().rect_filled(row, 0.0, TEXT.gamma_multiply(0.022));
        }
        if (drums || pitch % 12 == 0 || staff.rows.len() < 12 && index == 0)
            && last_name - row.center().y >= 9.0
        {
            last_name = row.center().y;
            let name = if drums { drum_name(pitch) } else { note_name(pitch) };
            ui.painter().text(
                pos2(gutter.left() + 2.0, last_name),
                Align2::LEFT_CENTER,
                name,
                egui::FontId::proportional(10.0),
                FAINT,
            );
        }
    }
    for half in 0..=(2.0 * map.beats()) as usize {
        let beat = half as f64 / 2.0;
        let strength =
            if beat % map.metre().beats_per_bar() == 0.0 { 1.0 } else { 0.45 * f32::from(half % 2 == 0) };
        ui.painter().vline(
            staff.x(beat),
            staff.rect.y_range(),
            Stroke::new(1.0, LINE.gamma_multiply(strength)),
        );
    }
}

/// As General MIDI has the common ones.
fn drum_name(pitch: u8) -> String {
    let name = match pitch {
        35 | 36 => "Kick",
        37 => "Rim",
        38 | 40 => "Snare",
        39 => "Clap",
        42 | 44 => "Hat",
        46 => "Open hat",
        41 | 43 | 45 | 47 | 48 | 50 => "Tom",
        49 | 52 | 55 | 57 => "Crash",
        51 | 53 | 59 => "Ride",
        _ => return note_name(pitch),
    };
    name.to_owned()
}

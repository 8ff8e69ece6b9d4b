//! The piano roll of what is playing, each part in its colour.

use egui::{CursorIcon, Rect, Sense, Stroke, StrokeKind, Ui, WidgetInfo};

use super::chords::{self, ChordLane};
use super::ruling::{gutter_width, rule};
use crate::editor::hand::Hand;
use crate::editor::navigation::{Navigation, Page};
use crate::editor::snapshot::Snapshot;
use crate::editor::theme::{self, TEXT, WELL};
use crate::editor::widgets::staff::{Mark, Staff};
use crate::editor::widgets::{self, Cut};
use crate::engine::Phrase;
use crate::motifs::{MotifMap, Note};
use crate::music::Role;
use crate::session::Session;

/// How long the notes that a move changed stay marked.
const CHANGE_SECONDS: f64 = 2.0;

type Notes = Vec<(Role, Note)>;

#[derive(Default)]
pub struct Overview {
    notes: Notes,
    /// The notes before the last change, and its time.
    before: Notes,
    changed_s: f64,
    chords: ChordLane,
}

impl Overview {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        rect: Rect,
        snapshot: &Snapshot,
        session: &Session,
        hand: &mut Hand,
        navigation: &mut Navigation,
    ) {
        let Some(map) = snapshot.playing() else { return };
        widgets::well(ui, rect);
        let notes = shown_notes(snapshot.status.phrase, snapshot);
        if notes.len() != self.notes.len() || notes.iter().zip(&self.notes).any(|(a, b)| !is_same(a, b)) {
            self.before = if self.notes.is_empty() { notes.clone() } else { std::mem::take(&mut self.notes) };
            self.changed_s = snapshot.now_s;
        }
        self.notes = notes;

        // The rows are those of all the sources, so that they hold still as the puck moves.
        let sources = map.sources().iter().flat_map(|source| {
            shown_notes(snapshot.status.phrase.moved_to(map.lattice().flat_place(source.node)), snapshot)
        });
        let pitches = sources.chain(self.notes.iter().copied()).map(|(role, note)| (role, note.pitch));
        let mut inside = rect.shrink(6.0);
        let gutter_width = gutter_width(map.roles().contains(&Role::Drums));
        if map.is_pitched() {
            let lane = inside.cut_top(chords::HEIGHT, 2.0);
            self.chords.show(ui, (lane, gutter_width + 2.0), snapshot, session, hand, navigation);
        }
        let gutter = inside.cut_left(gutter_width, 2.0);
        let staff = Staff::new(inside, map.beats(), pitches);
        rule(ui, &staff, gutter, &map);
        self.paint(ui, rect, &staff, &map, snapshot);

        let response = ui.interact(inside, ui.scope_id().with("roll"), Sense::click());
        response.widget_info(|| WidgetInfo::labeled(egui::Role::Button, true, "Piano roll"));
        if response.clicked() {
            let pointer = response.interact_pointer_pos().unwrap_or(inside.center());
            let distance = |(role, note): &(Role, Note)| {
                staff.note(Mark::of(*role, note), [2.0; 2]).distance_sq_to_pos(pointer)
            };
            let nearest = self.notes.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)));
            navigation.page = Page::Notes(nearest.map_or(map.roles()[0], |&(role, _)| role));
        }
        response
            .on_hover_cursor(CursorIcon::PointingHand)
            .on_hover_text("What is playing. Click a part to edit its notes.");
    }

    fn paint(&self, ui: &Ui, rect: Rect, staff: &Staff, map: &MotifMap, snapshot: &Snapshot) {
        let (painter, playhead) = (ui.painter_at(rect), snapshot.status.motif_beat);
        let fresh = (1.0 - (snapshot.now_s - self.changed_s) / CHANGE_SECONDS).max(0.0) as f32;
        let lacks = |notes: &Notes, note| fresh > 0.0 && !notes.iter().any(|other| is_same(other, note));
        let thinnest = if map.lone_role().is_some() { 4.0 } else { 2.5 };
        let place = |(role, note): &(Role, Note)| staff.note(Mark::of(*role, note), [thinnest, 10.0]);
        // In a band, the outlines of all that has gone would hide what is there.
        for gone in self.before.iter().filter(|&old| map.lone_role().is_some() && lacks(&self.notes, old)) {
            let outline = Stroke::new(1.0, TEXT.gamma_multiply(0.5 * fresh));
            painter.rect_stroke(place(gone), 2.0, outline, StrokeKind::Inside);
            ui.request_repaint();
        }
        for shown @ &(role, note) in &self.notes {
            let (colour, is_muted) = (theme::part_colour(role, map), snapshot.status.phrase.is_muted(role));
            let is_under = |beat: f64| (note.beat..note.beat + note.length.max(0.2)).contains(&beat);
            let mut weight = if is_muted { 0.18 } else { 0.4 + 0.5 * f32::from(note.velocity) / 127.0 };
            if playhead.is_some_and(is_under) && !is_muted {
                painter.rect_filled(place(shown).expand(2.5), 4.0, colour.gamma_multiply(0.25));
                weight = 1.0;
            }
            let mark = if lacks(&self.before, shown) && !is_muted { 0.75 * fresh.sqrt() } else { 0.0 };
            if mark > 0.0 {
                ui.request_repaint();
            }
            painter.rect_filled(
                place(shown),
                2.0,
                WELL.lerp_to_gamma(colour, weight).lerp_to_gamma(TEXT, mark),
            );
        }
        if let Some(beat) = playhead {
            painter.vline(staff.x(beat), rect.y_range(), Stroke::new(1.0, TEXT.gamma_multiply(0.8)));
        }
    }
}

fn is_same((role, note): &(Role, Note), (other_role, other): &(Role, Note)) -> bool {
    (role, note.grid_beat, note.pitch) == (other_role, other.grid_beat, other.pitch)
}

/// Keyswitches lie far from the music, and would leave it no room.
fn shown_notes(phrase: Phrase, snapshot: &Snapshot) -> Notes {
    let of_part = |role: Role| {
        let notes = phrase.notes(role, &snapshot.program, snapshot.status.pass.first_bar);
        notes.into_iter().filter(|note| !note.is_keyswitch()).map(move |note| (role, note))
    };
    Role::ALL.into_iter().flat_map(of_part).collect()
}

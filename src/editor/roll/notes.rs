//! One part of one place, large enough to add, delete, move and resize its notes, and to set their velocities.

use egui::{
    Align2, CursorIcon, Key, Pos2, Rect, Response, Sense, Stroke, StrokeKind, Ui, WidgetInfo, pos2, vec2,
};

use super::gesture::{Gesture, Handle, moved};
use super::ruling::{drum_name, gutter_width, rule};
use crate::editor::hand::Hand;
use crate::editor::navigation::{Navigation, Page};
use crate::editor::snapshot::Snapshot;
use crate::editor::theme::{self, BODY, DIM, FAINT, LINE, PLAY, SMALL, TEXT, WELL};
use crate::editor::widgets::staff::{Mark, Staff, note_name};
use crate::editor::widgets::{self, Button, Cut, Icon};
use crate::motifs::MotifMap;
use crate::music::{ClipNote, Pitches, Role, STEP_BEATS, nearest_step};
use crate::session::{Job, Session};
use crate::som::Place;

/// Kick, snare, hats, toms, crash and ride: a drum part can always be given these.
const KIT: [u8; 9] = [36, 38, 42, 46, 43, 45, 48, 49, 51];
/// The semitones above and below a pitched part that are in view.
const MARGIN_SEMITONES: u8 = 6;
const VELOCITY_HEIGHT: f32 = 40.0;
/// The end of a note that resizes it, in points.
const END_WIDTH: f32 = 6.0;
const HELP: &str = "Click to add a note, drag it or its end, and right-click to delete it.";

pub struct NoteEditor {
    /// The source, or what the morph at `place` will be called once it is edited.
    name: String,
    place: Place,
    role: Option<Role>,
    /// They are the map's, but while a gesture or the training that follows it is under way.
    notes: Vec<ClipNote>,
    /// These only grow, so that the rows hold still.
    rows: Pitches,
    selected: Option<usize>,
    gesture: Option<Gesture>,
    /// A new note is as long and as loud as the last one that was touched.
    model: ClipNote,
}

impl NoteEditor {
    /// Takes the puck off the path or the scene, so that what is edited is what is heard.
    pub fn open(map: &MotifMap, snapshot: &Snapshot, hand: &mut Hand) -> Self {
        let node = map.lattice().node_at(snapshot.status.pass.phrase.spot.place);
        let (place, status) = (map.lattice().flat_place(node), &snapshot.status);
        if status.on_path
            || status.overrides.scene.is_some()
            || map.lattice().node_at(hand.puck(status)) != node
        {
            hand.place_puck(place);
        }
        let free =
            (1..).map(|number| format!("Edited {number}")).find(|name| map.source_named(name).is_none());
        let name = map.source_at(node).map(|source| source.name.clone()).or(free).unwrap_or_default();
        let model = ClipNote { beat: 0.0, length: STEP_BEATS, pitch: 60, velocity: 96 };
        Self {
            name,
            place,
            role: None,
            notes: Vec::new(),
            rows: Pitches::NONE,
            selected: None,
            gesture: None,
            model,
        }
    }

    pub fn heading(&self, ui: &mut Ui, mut row: Rect, map: &MotifMap, navigation: &mut Navigation) {
        widgets::title(ui, &mut row, "Notes", PLAY);
        widgets::from_right(ui, &mut row, |ui| {
            if Button::new("Done").with(Icon::Tick).named("Back to the maps").clicked(ui) {
                navigation.page = Page::Maps;
            }
        });
        let selected = self.selected.and_then(|index| self.notes.get(index)).zip(self.role);
        let advice = selected.map_or(HELP.to_owned(), |(note, role)| {
            format!("{}, velocity {}", describe(note, role, map), note.velocity)
        });
        row.max.x = widgets::write(ui, row, Align2::RIGHT_CENTER, &advice, BODY, DIM).left() - 12.0;
        let name = if map.source_named(&self.name).is_some() {
            &self.name
        } else {
            "A morph. Editing it keeps it as a source."
        };
        widgets::label(ui, row, Align2::LEFT_CENTER, name, BODY, TEXT)
            .on_hover_text("The notes are shown as they are written, before Key, Swing and your own chords.");
    }

    pub fn show(
        &mut self,
        ui: &Ui,
        rect: Rect,
        (map, role): (&MotifMap, Role),
        snapshot: &Snapshot,
        session: &Session,
    ) {
        let node = map
            .source_named(&self.name)
            .map_or(map.lattice().node_at(self.place), |index| map.sources()[index].node);
        // Another preset may have been loaded meanwhile.
        map.source_at(node).inspect(|source| self.name.clone_from(&source.name));
        if self.role.replace(role) != Some(role) {
            self.rows = Pitches::NONE;
            self.selected = None;
            self.gesture = None;
            self.load(map, node, role);
        } else if self.gesture.is_none() && snapshot.work.is_none() {
            self.load(map, node, role);
        }
        widgets::well(ui, rect);
        let mut inside = rect.shrink(6.0);
        let mut gutter = inside.cut_left(gutter_width(role == Role::Drums).max(46.0), 2.0);
        let (chords, lane) = (inside.cut_top(14.0, 2.0), inside.cut_bottom(VELOCITY_HEIGHT, 8.0));
        widgets::write(
            ui,
            gutter.cut_bottom(VELOCITY_HEIGHT, 0.0),
            Align2::LEFT_CENTER,
            "Velocity",
            SMALL,
            FAINT,
        );
        ui.painter().hline(rect.x_range(), lane.top() - 4.0, (1.0, LINE));
        let staff = Staff::new(inside, map.beats(), self.rows.iter().map(|pitch| (role, pitch)));
        rule(ui, &staff, gutter, map);
        let chart = map.band(node).chart();
        for &(bar, chord) in chart.progression.changes().iter().filter(|_| map.is_pitched()) {
            let place = chords.with_min_x(staff.x(bar * map.metre().beats_per_bar()) + 2.0);
            widgets::write(ui, place, Align2::LEFT_CENTER, &chord.spelt(chart.key.has_flats()), SMALL, FAINT);
        }

        let ground = ui.interact(inside.union(lane), ui.scope_id().with("notes"), Sense::click_and_drag());
        ground.widget_info(|| WidgetInfo::labeled(egui::Role::Grid, true, format!("Notes of the {role}")));
        if self.follow_pointer(ui, &ground, &staff, lane, map.beats())
            || self.follow_keys(ui, &ground, &staff, map.beats())
        {
            // Two notes on one spot would be one that cannot be told from the other.
            if let Some(index) = self.selected {
                self.model = self.notes.remove(index);
                self.notes.retain(|note| !is_same_spot(note, &self.model));
                self.selected = Some(self.notes.len());
                self.notes.push(self.model);
            }
            session.run(Job::edit_notes(self.name.clone(), self.place, role, self.notes.clone()));
        }
        self.paint(ui, &staff, lane, (map, role), snapshot.status.motif_beat);
    }

    fn load(&mut self, map: &MotifMap, node: usize, role: Role) {
        let selected = self.selected.and_then(|index| self.notes.get(index)).copied();
        self.notes = map.band(node)[role].played().map(ClipNote::from).collect();
        self.selected = selected.and_then(|old| self.notes.iter().position(|note| is_same_spot(note, &old)));
        let own: Pitches = self.notes.iter().map(|note| note.pitch).collect();
        let of_sources = || {
            map.sources()
                .iter()
                .flat_map(|source| map.band(source.node)[role].played())
                .map(|note| note.pitch)
        };
        self.rows = self.rows.with(match role {
            Role::Drums if self.rows.is_empty() => own.with(of_sources().chain(KIT).collect()),
            Role::Drums => own,
            _ => {
                let own = if own.is_empty() { of_sources().collect() } else { own };
                let (low, high) = (own.lowest().unwrap_or(60), own.highest().unwrap_or(60));
                let is_roomy =
                    self.rows.lowest().is_some_and(|row| row < low) && self.rows.highest() > Some(high);
                if is_roomy {
                    own
                } else {
                    [low.saturating_sub(MARGIN_SEMITONES), (high + MARGIN_SEMITONES).min(127)]
                        .into_iter()
                        .collect()
                }
            }
        });
    }

    fn under(&self, pointer: Pos2, staff: &Staff, lane: Rect) -> Option<(usize, Handle)> {
        if pointer.y >= lane.top() - 4.0 {
            // Of a chord's notes, the one that is selected.
            let distance = |index: usize| {
                (staff.x(self.notes[index].beat) - pointer.x).abs()
                    - 2.0 * f32::from(self.selected == Some(index))
            };
            let nearest = (0..self.notes.len()).min_by(|&a, &b| distance(a).total_cmp(&distance(b)));
            return nearest.map(|index| (index, Handle::Velocity(lane.top(), lane.bottom())));
        }
        let index = self
            .notes
            .iter()
            .rposition(|note| place_of(note, staff).expand2(vec2(1.0, 0.5)).contains(pointer))?;
        let place = place_of(&self.notes[index], staff);
        Some((
            index,
            if pointer.x > place.right() - END_WIDTH.min(place.width() / 3.0) {
                Handle::End
            } else {
                Handle::Body
            },
        ))
    }

    /// Says whether a change is finished.
    fn follow_pointer(&mut self, ui: &Ui, ground: &Response, staff: &Staff, lane: Rect, beats: f64) -> bool {
        let (is_down, is_free) = ui.input(|input| (input.pointer.primary_down(), input.modifiers.shift));
        let pointer = ground.interact_pointer_pos().or(ground.hover_pos());
        let under = pointer.and_then(|pointer| self.under(pointer, staff, lane));
        match self.gesture.map(|gesture| gesture.handle).or(under.map(|(_, handle)| handle)) {
            Some(Handle::End) => ui.set_cursor_icon(CursorIcon::ResizeHorizontal),
            Some(Handle::Velocity(..)) => ui.set_cursor_icon(CursorIcon::ResizeVertical),
            _ => {}
        }
        if let Some((index, Handle::Body | Handle::End)) = under.filter(|_| ground.secondary_clicked()) {
            self.notes.remove(index);
            self.selected = None;
            self.gesture = None;
            return true;
        }
        let is_pressed =
            is_down && ground.is_pointer_button_down_on() || ground.clicked_by(egui::PointerButton::Primary);
        if let Some(from) = pointer.filter(|_| is_pressed && self.gesture.is_none()) {
            ground.request_focus();
            let (index, handle) = under.unwrap_or((self.notes.len(), Handle::End));
            if let Some(pitch) = staff.pitch_at(from.y).filter(|_| under.is_none()) {
                let step = (staff.beats_across(from.x - staff.rect.left()) / STEP_BEATS).floor().max(0.0);
                self.notes.push(ClipNote {
                    beat: (step * STEP_BEATS).min(beats - STEP_BEATS),
                    pitch,
                    ..self.model
                });
            }
            self.selected = Some(index);
            self.gesture =
                self.notes.get(index).map(|&note| Gesture { handle, note, from, is_new: under.is_none() });
        }
        let Some((gesture, note)) =
            self.gesture.zip(self.selected.and_then(|index| self.notes.get_mut(index)))
        else {
            return false;
        };
        *note = pointer.map_or(*note, |pointer| gesture.note_at(pointer, staff, beats, is_free));
        self.model = *note;
        self.gesture.take_if(|_| !is_down).is_some() && (gesture.is_new || *note != gesture.note)
    }

    /// Says whether the selected note was moved or deleted.
    fn follow_keys(&mut self, ui: &Ui, ground: &Response, staff: &Staff, beats: f64) -> bool {
        let arrows = widgets::arrows(ui, ground);
        let Some(index) = self.selected.filter(|_| ground.has_focus() && self.gesture.is_none()) else {
            return false;
        };
        if ui.input(|input| input.key_pressed(Key::Delete) || input.key_pressed(Key::Backspace)) {
            self.notes.remove(index);
            self.selected = None;
            return true;
        }
        let (note, row) = (self.notes[index], staff.row_of(self.notes[index].pitch));
        let pitch = staff.pitch_at(row.center().y - arrows.y * row.height()).unwrap_or(note.pitch);
        self.notes[index] = ClipNote { pitch, ..moved(note, f64::from(arrows.x) * STEP_BEATS, beats) };
        self.notes[index] != note
    }

    fn paint(
        &self,
        ui: &Ui,
        staff: &Staff,
        lane: Rect,
        (map, role): (&MotifMap, Role),
        playhead: Option<f64>,
    ) {
        let (painter, colour) = (ui.painter(), theme::part_colour(role, map));
        for (index, note) in self.notes.iter().enumerate() {
            let (place, share, is_selected) =
                (place_of(note, staff), f32::from(note.velocity) / 127.0, self.selected == Some(index));
            let edge = Stroke::new(1.0, if is_selected { TEXT } else { WELL });
            painter.rect(
                place,
                2.0,
                WELL.lerp_to_gamma(colour, 0.4 + 0.6 * share),
                edge,
                StrokeKind::Outside,
            );
            let (top, ink) = (
                pos2(place.left() + 1.0, lane.bottom() - share * lane.height()),
                if is_selected { TEXT } else { colour.gamma_multiply(0.6) },
            );
            painter.vline(top.x, top.y..=lane.bottom(), (1.0, ink));
            painter.circle_filled(top, 2.0, ink);
            let response = ui.interact(place, ui.scope_id().with(("note", index)), Sense::hover());
            response
                .widget_info(|| WidgetInfo::labeled(egui::Role::GridCell, true, describe(note, role, map)));
        }
        if let Some(beat) = playhead {
            painter.vline(staff.x(beat), staff.rect.y_range(), Stroke::new(1.0, TEXT.gamma_multiply(0.6)));
        }
    }
}

fn is_same_spot(a: &ClipNote, b: &ClipNote) -> bool {
    a.pitch == b.pitch && (a.beat - b.beat).abs() < 1e-6
}

/// Wide enough to be caught, however short the note.
fn place_of(&ClipNote { beat, length, pitch, .. }: &ClipNote, staff: &Staff) -> Rect {
    let role = if staff.rows.pitches().is_empty() { Role::Drums } else { Role::Lead };
    let place = staff.note(Mark { role, beat, length, pitch }, [4.0, 18.0]);
    place.with_max_x(place.right().max(place.left() + 6.0))
}

/// As in "E4 at 2.3.1": its bar, beat and sixteenth.
fn describe(note: &ClipNote, role: Role, map: &MotifMap) -> String {
    let (step, bar) = (nearest_step(note.beat) % nearest_step(map.beats()), map.metre().steps_per_bar());
    let pulse = nearest_step(map.metre().pulse_beats());
    let name = if role == Role::Drums { drum_name(note.pitch) } else { note_name(note.pitch) };
    format!("{name} at {}.{}.{}", step / bar + 1, step % bar / pulse + 1, step % bar % pulse + 1)
}

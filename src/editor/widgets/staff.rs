//! Notes placed in a rectangle: what the piano roll, the sources' thumbnails and the takes' strips share.

use egui::emath::GuiRounding;
use egui::{Color32, Mesh, Painter, Rect, Stroke, Ui, pos2, vec2};

use crate::editor::theme::{self, LINE};
use crate::motifs::{MotifMap, Note};
use crate::music::{Role, Rows, Take};
use crate::tonal::TONE_NAMES;

/// Under pitched parts, a drum's row is as high as its name, but the kit takes no more than this share.
const DRUM_ROW: f32 = 10.0;
const MOST_DRUMS_SHARE: f32 = 0.5;

/// With middle C as C4.
pub fn note_name(pitch: u8) -> String {
    format!("{}{}", TONE_NAMES[usize::from(pitch % 12)], i16::from(pitch / 12) - 1)
}

/// Puts notes in their places in a rectangle.
pub struct Staff {
    pub rect: Rect,
    beats: f64,
    pub rows: Rows,
    /// Of all the drums' rows.
    drums_height: f32,
}

/// A note as it is drawn.
#[derive(Clone, Copy)]
pub struct Mark {
    pub role: Role,
    pub beat: f64,
    pub length: f64,
    pub pitch: u8,
}

impl Mark {
    pub fn of(role: Role, note: &Note) -> Self {
        Self { role, beat: note.beat, length: note.length, pitch: note.pitch }
    }
}

impl Staff {
    pub fn new(rect: Rect, beats: f64, notes: impl Iterator<Item = (Role, u8)>) -> Self {
        let rows = Rows::new(notes);
        let shared = (DRUM_ROW * rows.drums().len() as f32).min(MOST_DRUMS_SHARE * rect.height());
        let drums_height = if rows.pitches().is_empty() { rect.height() } else { shared };
        Self { rect, beats, rows, drums_height }
    }

    pub fn x(&self, beat: f64) -> f32 {
        egui::lerp(self.rect.x_range(), (beat / self.beats).clamp(0.0, 1.0) as f32)
    }

    pub fn beats_across(&self, points: f32) -> f64 {
        f64::from(points / self.rect.width()) * self.beats
    }

    /// From the bottom up. Every pitched row counts as the lead's.
    pub fn all_rows(&self) -> impl Iterator<Item = (Role, u8)> + use<> {
        let drums = self.rows.drums().iter().map(|drum| (Role::Drums, drum));
        drums.chain(self.rows.pitches().map(|pitch| (Role::Lead, pitch)))
    }

    /// The pitch of the row that is nearest to `y`.
    pub fn pitch_at(&self, y: f32) -> Option<u8> {
        let distance = |&(role, pitch): &(Role, u8)| (self.row(role, pitch).center().y - y).abs();
        self.all_rows().min_by(|a, b| distance(a).total_cmp(&distance(b))).map(|(_, pitch)| pitch)
    }

    pub fn row(&self, role: Role, pitch: u8) -> Rect {
        let (index, drums) = (self.rows.index(role, pitch), self.rows.drums().len());
        let (floor, height, index) = match role {
            Role::Drums => (0.0, self.drums_height / drums as f32, index),
            _ => {
                let height = (self.rect.height() - self.drums_height) / self.rows.pitches().len() as f32;
                (self.drums_height, height, index - drums)
            }
        };
        let bottom = self.rect.bottom() - floor - height * index as f32;
        self.rect.with_min_y(bottom - height).with_max_y(bottom)
    }

    /// On a staff of one part.
    pub fn row_of(&self, pitch: u8) -> Rect {
        self.row(if self.rows.pitches().is_empty() { Role::Drums } else { Role::Lead }, pitch)
    }

    /// `thickness` is the least and the most, in points.
    pub fn note(&self, Mark { role, beat, length, pitch }: Mark, thickness: [f32; 2]) -> Rect {
        let (row, left) = (self.row(role, pitch), self.x(beat));
        let size = vec2(
            (self.x(beat + length) - left - 1.0).max(1.5),
            (row.height() - 1.0).clamp(thickness[0], thickness[1]),
        );
        Rect::from_min_size(pos2(left, row.center().y - size.y / 2.0), size)
    }
}

/// Small notes over so many `beats`. They lie on whole pixels, since they are not smoothed.
fn small_notes(
    painter: &Painter,
    (rect, beats): (Rect, f64),
    notes: impl Iterator<Item = Mark> + Clone,
    thickest: f32,
    colour: impl Fn(Role) -> Color32,
) {
    let staff = Staff::new(rect, beats, notes.clone().map(|note| (note.role, note.pitch)));
    let (mut mesh, scale) = (Mesh::default(), painter.pixels_per_point());
    let is_band = notes.clone().zip(notes.clone().skip(1)).any(|(a, b)| a.role != b.role);
    let thinnest = if is_band { 1.0 } else { 2.0 };
    for note in notes {
        let rect = staff.note(note, [thinnest, thickest]);
        let size = rect.size().max(vec2(thinnest, 0.0)).round_to_pixels(scale);
        mesh.add_colored_rect(Rect::from_min_size(rect.min.round_to_pixels(scale), size), colour(note.role));
    }
    painter.add(mesh);
}

/// A map of one part is drawn in `colour`, and a band in those of its parts.
pub fn thumbnail(painter: &Painter, rect: Rect, map: &MotifMap, node: usize, colour: Color32) {
    let notes = map.band(node).played().map(|(role, note)| Mark::of(role, note));
    let colour = |role| if map.lone_role().is_some() { colour } else { theme::part_colour(role, map) };
    small_notes(painter, (rect, map.beats()), notes, 2.0, colour);
}

pub fn strip(ui: &Ui, rect: Rect, take: &Take, colour: impl Fn(Role) -> Color32) {
    let bar = take.metres.first().map_or(4.0, |(_, metre)| metre.beats_per_bar());
    let bars = (take.beats / bar).round() as usize;
    for line in (1..bars).step_by(bars.div_ceil(32).max(1)) {
        let x = egui::lerp(rect.x_range(), line as f32 / bars as f32);
        ui.painter().vline(x, rect.y_range(), Stroke::new(1.0, LINE));
    }
    let notes = take.notes.iter().enumerate().map(|(index, note)| {
        let part = take.tracks.iter().find(|track| track.notes.contains(&index)).and_then(|track| track.part);
        Mark { role: part.unwrap_or_default(), beat: note.beat, length: note.length, pitch: note.pitch }
    });
    small_notes(ui.painter(), (rect, take.beats), notes, 6.0, colour);
}

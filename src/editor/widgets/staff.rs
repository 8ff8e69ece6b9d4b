//! Notes placed in a rectangle: what the piano roll, the sources' thumbnails and the takes' strips share.

use egui::emath::GuiRounding;
use egui::{Color32, Mesh, Painter, Rect, Stroke, Ui, pos2, vec2};

use crate::editor::theme::LINE;
use crate::motifs::MotifMap;
use crate::music::Kind;
use crate::music::Take;
use crate::tonal::TONE_NAMES;

/// A roll spans at least these rows, so that a motif on one note is not one fat bar.
const FEWEST_ROWS: u8 = 7;

/// With middle C as C4.
pub fn note_name(pitch: u8) -> String {
    format!("{}{}", TONE_NAMES[usize::from(pitch % 12)], i16::from(pitch / 12) - 1)
}

/// Puts notes in their places in a rectangle.
pub struct Staff {
    pub rect: Rect,
    beats: f64,
    /// The pitch of each row, from the bottom.
    pub rows: Vec<u8>,
}

impl Staff {
    /// Drums get a row each; pitches keep their distances.
    pub fn new(rect: Rect, beats: f64, drums: bool, pitches: impl Iterator<Item = u8>) -> Self {
        let mut rows: Vec<u8> = pitches.collect();
        rows.sort_unstable();
        rows.dedup();
        if let (false, Some(&low), Some(&high)) = (drums, rows.first(), rows.last()) {
            let margin = FEWEST_ROWS.saturating_sub(high - low) / 2;
            rows = (low.saturating_sub(margin)..=high.saturating_add(margin)).collect();
        }
        Self { rect, beats, rows }
    }

    pub fn x(&self, beat: f64) -> f32 {
        egui::lerp(self.rect.x_range(), (beat / self.beats).clamp(0.0, 1.0) as f32)
    }

    pub fn row(&self, pitch: u8) -> Rect {
        let height = self.rect.height() / self.rows.len().max(1) as f32;
        let bottom = self.rect.bottom() - height * self.rows.partition_point(|&row| row < pitch) as f32;
        self.rect.with_min_y(bottom - height).with_max_y(bottom)
    }

    /// Small notes, as beat, length and pitch. They lie on whole pixels, since they are not smoothed.
    pub fn specks(
        &self,
        notes: impl Iterator<Item = (f64, f64, u8)>,
        painter: &Painter,
        thickest: f32,
        colour: Color32,
    ) -> Mesh {
        let (mut mesh, scale) = (Mesh::default(), painter.pixels_per_point());
        for (beat, length, pitch) in notes {
            let rect = self.note(beat, length, pitch, [2.0, thickest]);
            let size = rect.size().max(vec2(2.0, 0.0)).round_to_pixels(scale);
            mesh.add_colored_rect(Rect::from_min_size(rect.min.round_to_pixels(scale), size), colour);
        }
        mesh
    }

    /// `thickness` is the least and the most, in points.
    pub fn note(&self, beat: f64, length: f64, pitch: u8, thickness: [f32; 2]) -> Rect {
        let (row, left) = (self.row(pitch), self.x(beat));
        let size = vec2(
            (self.x(beat + length) - left - 1.0).max(1.5),
            (row.height() - 1.0).clamp(thickness[0], thickness[1]),
        );
        Rect::from_min_size(pos2(left, row.center().y - size.y / 2.0), size)
    }
}

pub fn thumbnail(painter: &Painter, rect: Rect, map: &MotifMap, node: usize, colour: Color32) {
    let motif = map.motif(node);
    let staff =
        Staff::new(rect, map.beats(), map.kind() == Kind::Drums, motif.played().map(|note| note.pitch));
    painter.add(staff.specks(
        motif.played().map(|note| (note.beat, note.length, note.pitch)),
        painter,
        2.0,
        colour,
    ));
}

pub fn strip(ui: &Ui, rect: Rect, take: &Take, colour: Color32) {
    let staff = Staff::new(rect, take.beats, false, take.notes.iter().map(|note| note.pitch));
    let bar = take.metres.first().map_or(4.0, |(_, metre)| metre.beats_per_bar());
    let bars = (take.beats / bar).round() as usize;
    for line in (1..bars).step_by(bars.div_ceil(32).max(1)) {
        ui.painter().vline(staff.x(line as f64 * bar), rect.y_range(), Stroke::new(1.0, LINE));
    }
    let notes = take.notes.iter().map(|note| (note.beat, note.length, note.pitch));
    ui.painter().add(staff.specks(notes, ui.painter(), 6.0, colour));
}

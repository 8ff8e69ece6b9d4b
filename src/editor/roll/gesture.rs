//! What a press and a drag do to a note.

use egui::Pos2;

use crate::editor::widgets::staff::Staff;
use crate::music::{ClipNote, STEP_BEATS};

/// The shortest that a note can be made.
const LEAST_BEATS: f64 = STEP_BEATS / 4.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Handle {
    Body,
    End,
    /// In a lane with this top and bottom.
    Velocity(f32, f32),
}

#[derive(Clone, Copy)]
pub struct Gesture {
    pub handle: Handle,
    /// The note and the pointer as they were when the button went down.
    pub note: ClipNote,
    pub from: Pos2,
    /// The press added it.
    pub is_new: bool,
}

impl Gesture {
    /// The note with the pointer here, in a loop of so many `beats`. Unless it `is_free`, it goes by whole
    /// sixteenths, and so keeps its own feel.
    pub fn note_at(&self, pointer: Pos2, staff: &Staff, beats: f64, is_free: bool) -> ClipNote {
        let (note, across) = (self.note, staff.beats_across(pointer.x - self.from.x));
        let across = if is_free { across } else { (across / STEP_BEATS).round() * STEP_BEATS };
        match self.handle {
            Handle::Body => {
                // A thin note can be caught from beside its row.
                let y = staff.row_of(note.pitch).center().y + pointer.y - self.from.y;
                ClipNote { pitch: staff.pitch_at(y).unwrap_or(note.pitch), ..moved(note, across, beats) }
            }
            Handle::End if across == 0.0 => note,
            Handle::End => {
                let least = if is_free { LEAST_BEATS } else { note.length.min(STEP_BEATS) };
                ClipNote { length: (note.length + across).min(beats).max(least), ..note }
            }
            Handle::Velocity(top, bottom) => ClipNote {
                velocity: egui::remap_clamp(pointer.y, top..=bottom, 127.0..=1.0).round() as u8,
                ..note
            },
        }
    }
}

/// It stops on the first or the last step of the loop.
pub fn moved(note: ClipNote, across: f64, beats: f64) -> ClipNote {
    let steps = |room: f64| (room / STEP_BEATS).floor() * STEP_BEATS;
    let across = across.clamp(-steps(note.beat), steps(beats.next_down() - note.beat));
    ClipNote { beat: note.beat + across, ..note }
}

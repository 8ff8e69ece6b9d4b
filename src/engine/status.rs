//! What the engine is doing, as the editor is told it.

use super::{Count, Course, Cue, Motion, Pass, Phrase, Tonality};
use crate::controls::Overrides;
use crate::sounds::Heard;

#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Status {
    pub motion: Motion,
    pub bpm: f64,
    /// While the clock is left to the player.
    pub count: Option<Count>,
    /// How far into the motif the playhead is; none while no motif plays.
    pub motif_beat: Option<f64>,
    /// What scenes and CCs have set, which hosts do not see.
    pub overrides: Overrides,
    pub course: Course,
    /// As Variation has it on this beat.
    pub phrase: Phrase,
    pub pass: Pass,
    pub on_path: bool,
    /// The scene that waits for the bar line.
    pub next_scene: Option<usize>,
    pub cue: Cue,
    pub panicked: bool,
    pub input: Input,
    pub tonality: Tonality,
    /// These count up, and wrap: the notes of all parts, those that Send let out, and CCs.
    pub notes_played: u32,
    pub notes_sent: u32,
    pub ccs_received: u32,
    /// The number of the last CC received, for MIDI learn.
    pub last_cc: u8,
}

/// The live sound.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Input {
    pub level_db: f32,
    pub threshold_db: f32,
    /// Where it last was on the sound map.
    pub place: Option<[f32; 3]>,
    /// What it was last named; none is unknown, or silence after a flow.
    pub sound: Option<usize>,
}

impl Input {
    /// The foot of the meter.
    pub const SILENCE_DB: f32 = -84.0;

    pub(super) fn hear(&mut self, heard: &Heard) {
        match *heard {
            Heard::Character { level_db, threshold_db, .. } => {
                self.level_db = Self::coarse(level_db);
                self.threshold_db = Self::coarse(threshold_db);
            }
            Heard::Silence => self.sound = None,
            Heard::Hit { .. } | Heard::Flow(_) | Heard::Accent(_) => {}
        }
        if let Some(label) = heard.main_label() {
            self.sound = label.sound;
            self.place = Some(label.place);
        }
    }

    /// Levels are told in whole decibels, so that a steady input repaints nothing.
    fn coarse(level_db: f32) -> f32 {
        level_db.max(Self::SILENCE_DB).round()
    }
}

impl Default for Input {
    fn default() -> Self {
        Self { level_db: Self::SILENCE_DB, threshold_db: 0.0, place: None, sound: None }
    }
}

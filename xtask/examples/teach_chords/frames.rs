//! The frames of a song that the network is taught, and the chord that each should name.

use tonotope::hearing::Chroma;
use tonotope::tonal::{Layers, Triad};

use crate::songs::{RATE, Song};

/// The class after the 24 triads.
pub const NO_CHORD: usize = 24;
/// A new chord cannot be heard sooner than this.
const DELAY_S: f32 = 0.025;
/// The last chord may ring for so long, and then any answer will do.
const RINGING_S: f32 = 0.7;

pub struct Frame {
    pub layers: Layers,
    pub class: Option<usize>,
}

/// Those in which something sounds.
pub fn of(song: &Song) -> Vec<Frame> {
    let class_at = |seconds: f32| {
        let begun = song.chords.partition_point(|&(start_s, _)| start_s <= seconds);
        song.chords[begun.saturating_sub(1)].1.map_or(NO_CHORD, Triad::unit)
    };
    let mut frames = Vec::new();
    Chroma::new(RATE).hear(&song.samples, |offset, _, &layers| {
        let seconds = offset as f32 / RATE;
        let class = class_at(seconds - DELAY_S);
        let is_ringing = class == NO_CHORD && class_at(seconds - RINGING_S) != NO_CHORD;
        if layers != Layers::default() {
            frames.push(Frame { layers, class: (!is_ringing).then_some(class) });
        }
    });
    frames
}

//! What tells a tempo from its half and its double.

use super::envelope::Envelope;
use super::onsets::{HIGH, LOW, MIDDLE, Onset};
use super::resolution::beat_frames;

pub(super) const LIKELIEST_BPM: f32 = 115.0;
pub(super) const BAR_BEATS: f32 = 4.0;

/// What each cue says for counting in one octave, in log odds.
const USUAL_WEIGHT: f32 = 3.5;
const BUSY_WEIGHT: f32 = 4.2;
const RINGING_WEIGHT: f32 = 1.6;
const OFFBEAT_BASS_WEIGHT: f32 = 2.3;
const BACKBEAT_WEIGHT: f32 = 1.9;
const BAR_WEIGHT: f32 = 4.1;
/// Eighths at 120 BPM.
const USUAL_NOTES_HZ: f32 = 4.0;
/// The share of all onsets that is added to the hats', for music that has none.
const BESIDE_HATS_SHARE: f32 = 0.3;
/// A sound rings if it is much the same 90 ms later.
const RINGING_FRAMES: f32 = 4.0;

pub(super) struct Cues<'a> {
    /// By how many octaves the notes come faster than is usual, from -1 to 1.
    busyness: f32,
    ringing: f32,
    bass: Envelope,
    kicks: &'a Envelope,
    /// Up for a kick and down for a snare.
    backbeat: Envelope,
}

impl<'a> Cues<'a> {
    pub fn of(runs: &[&[Onset]], kicks: &'a Envelope, snares: &Envelope) -> Self {
        let notes = Envelope::of(runs, |now| now.rise[HIGH] + BESIDE_HATS_SHARE * now.whole_rise());
        let (kick, snare) = (kicks.spread(), snares.spread());
        // Brings the backbeat back to the scale of the sound, by which a faint swing is judged.
        let mean = (kick * snare).sqrt();
        Self {
            busyness: (notes.peak_rate_hz() / USUAL_NOTES_HZ).log2().clamp(-1.0, 1.0),
            ringing: Envelope::of(runs, |now| now.loudness[HIGH]).autocorrelation(RINGING_FRAMES),
            bass: Envelope::of(runs, |now| now.loudness[LOW]),
            kicks,
            backbeat: Envelope::of(runs, |now| mean * (now.rise[LOW] / kick - now.rise[MIDDLE] / snare)),
        }
    }

    /// Busy and dry music is counted fast. The bass does not repeat within a beat, kick and snare take
    /// turns from one beat to the next, and the kicks come round with the bar.
    pub fn odds(&self, bpm: f32) -> f32 {
        let (octaves, beat) = ((bpm / LIKELIEST_BPM).log2(), beat_frames(bpm));
        octaves * (BUSY_WEIGHT * self.busyness - RINGING_WEIGHT * self.ringing - USUAL_WEIGHT * octaves)
            - OFFBEAT_BASS_WEIGHT * self.bass.autocorrelation(beat / 2.0)
            - BACKBEAT_WEIGHT
                * (self.backbeat.autocorrelation(beat / 2.0) + self.backbeat.autocorrelation(beat))
            + BAR_WEIGHT * self.kicks.autocorrelation(BAR_BEATS * beat)
    }
}

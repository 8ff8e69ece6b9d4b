//! Which major or minor key some tones are in.
//!
//! MUSACT's key units know no minor keys and nothing ever inhibits them. These 24 units add both: a
//! tone speaks for the keys whose scale holds it, and louder for those whose tonic triad does.

use crate::tonal::{Key, Scale, Tones, strongest, weighed_from};

const MAJOR: Tones = [1.4, 0.0, 1.0, 0.0, 1.27, 1.0, 0.0, 1.27, 0.0, 1.0, 0.0, 1.0];
/// Minor keys borrow the raised sixth and seventh.
const MINOR: Tones = [1.4, 0.0, 1.0, 1.27, 0.0, 1.0, 0.0, 1.27, 0.9, 0.3, 0.9, 0.6];

/// Tunes tend to end on the tonic, and riffs to begin on it. Both only settle near ties.
const LAST_NOTE_FIT: f32 = 0.03;
const FIRST_NOTE_FIT: f32 = 0.015;

/// A loop has no last note, and nearly always opens on its tonic chord.
const OPENING_FIT: f32 = 0.05;

/// Longer notes are drones, and say no more about the key.
const LONGEST_BEATS: f64 = 4.0;

/// The beats for which each pitch class sounds, and the classes of the first note and the last.
#[derive(Default)]
struct Tally {
    heard: Tones,
    first: Option<u8>,
    last: Option<u8>,
}

impl Tally {
    fn of(notes: impl IntoIterator<Item = (u8, f64)>) -> Self {
        let mut tally = Self::default();
        for (pitch, beats) in notes {
            tally.heard[usize::from(pitch % 12)] += beats.min(LONGEST_BEATS) as f32;
            tally.last = Some(pitch % 12);
            tally.first = tally.first.or(tally.last);
        }
        tally
    }
}

impl Key {
    /// The major or minor key of (pitch, length in beats) pairs, given in the order of playing.
    pub fn of_notes(notes: impl IntoIterator<Item = (u8, f64)>) -> Self {
        let Tally { heard, first, last } = Tally::of(notes);
        Self::best(|key| {
            let bonus = |note, fit| if note == Some(key.tonic) { fit } else { 0.0 };
            key.fit(&heard) + bonus(first, FIRST_NOTE_FIT) + bonus(last, LAST_NOTE_FIT)
        })
    }

    /// As [`Self::of_notes`] for music that goes round. The first note is the bass of its opening.
    pub fn of_loop(notes: impl IntoIterator<Item = (u8, f64)>) -> Self {
        Self::likeliest(notes, |_| 0.0)
    }

    /// As [`Self::of_loop`], with `evidence` from elsewhere added to each key's fit, which is about 1.
    pub fn likeliest(notes: impl IntoIterator<Item = (u8, f64)>, evidence: impl Fn(Self) -> f32) -> Self {
        let Tally { heard, first, .. } = Tally::of(notes);
        Self::best(|key| key.fit(&heard) + OPENING_FIT * f32::from(first == Some(key.tonic)) + evidence(key))
    }

    /// This key in the mode that the notes show: a degree moves where they use only its altered form.
    pub fn inflected(self, pitches: impl IntoIterator<Item = u8>) -> Self {
        let mut counts = [0usize; 12];
        pitches.into_iter().for_each(|pitch| counts[usize::from((pitch % 12 + 12 - self.tonic) % 12)] += 1);
        // Dorian and Phrygian; Mixolydian and Lydian.
        let alterations = if self.scale.is_minor() { [(8, 9), (2, 1)] } else { [(11, 10), (5, 6)] };
        let shown =
            alterations.into_iter().filter(|&(plain, altered)| counts[plain] == 0 && counts[altered] > 0);
        let Some((plain, altered)) = shown.max_by_key(|&(_, altered)| counts[altered]) else { return self };
        let tones: Vec<u8> = self
            .scale
            .tones()
            .map(|tone| if tone == plain as i32 { altered as u8 } else { tone as u8 })
            .collect();
        Self { scale: Scale::of(&tones), ..self }
    }

    /// The major or minor key that fits `tones` best.
    pub fn of_tones(tones: &Tones) -> Self {
        Self::best(|key| key.fit(tones))
    }

    /// From 0, when every tone is foreign to the key, to 1.4 for its tonic alone.
    pub(crate) fn fit(self, tones: &Tones) -> f32 {
        let links = if self.scale.is_minor() { MINOR } else { MAJOR };
        weighed_from(self.tonic, tones, &links) / tones.iter().sum::<f32>().max(f32::MIN_POSITIVE)
    }

    pub(crate) fn best(fit: impl Fn(Self) -> f32) -> Self {
        let on_every_tonic = |scale| (0..12).map(move |tonic| Self { tonic, scale });
        let keys = [Scale::MAJOR, Scale::MINOR].into_iter().flat_map(on_every_tonic);
        strongest(keys.map(|key| (key, fit(key)))).unwrap_or_default()
    }
}

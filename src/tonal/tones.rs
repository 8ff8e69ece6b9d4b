//! The twelve pitch classes, and layers of units over them.

/// Pitch classes from C, with sharps.
pub const TONE_NAMES: [&str; 12] = ["C", "C#", "D", "D#", "E", "F", "F#", "G", "G#", "A", "A#", "B"];

const FLAT_NAMES: [&str; 12] = ["C", "Db", "D", "Eb", "E", "F", "Gb", "G", "Ab", "A", "Bb", "B"];

/// How strongly each pitch class sounds, from C.
pub type Tones = [f32; 12];

/// Full strength for the class of each pitch.
pub fn tones_of(pitches: impl IntoIterator<Item = usize>) -> Tones {
    let mut tones = [0.0; 12];
    pitches.into_iter().for_each(|pitch| tones[pitch % 12] = 1.0);
    tones
}

/// The first of the most active units.
pub(super) fn strongest<T>(units: impl IntoIterator<Item = (T, f32)>) -> Option<T> {
    units.into_iter().reduce(|best, unit| if unit.1 > best.1 { unit } else { best }).map(|(unit, _)| unit)
}

/// The sum of the `tones`, each weighed by its interval above `root`.
#[inline]
pub(super) fn weighed_from(root: u8, tones: &Tones, weights: &Tones) -> f32 {
    let twice = [*tones; 2];
    weights
        .iter()
        .zip(&twice.as_flattened()[usize::from(root % 12)..])
        .map(|(weight, tone)| weight * tone)
        .sum()
}

pub(super) fn peak(units: &[f32]) -> f32 {
    units.iter().copied().fold(0.0, f32::max)
}

/// Lets a unit decay, and to nothing before it turns denormal.
pub(super) fn fade(unit: f32, kept: f32) -> f32 {
    if unit > 1e-6 { unit * kept } else { 0.0 }
}

pub(super) fn tone_name(pitch: u8, flats: bool) -> &'static str {
    (if flats { FLAT_NAMES } else { TONE_NAMES })[usize::from(pitch % 12)]
}

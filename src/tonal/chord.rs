//! A chord as a musician writes it: a root, a quality and perhaps another bass note.

use std::fmt;
use std::str::FromStr;

use super::tones::tone_name;
use super::{Scale, TONE_NAMES, Triad};

/// Each quality's names, the usual one first, and its semitones above the root. The first
/// `COMMON_QUALITIES` are those that are listened for.
const QUALITIES: &[(&[&str], &[u8])] = &[
    (&["", "maj", "M", "major"], &[4, 7]),
    (&["m", "min", "-", "mi", "minor"], &[3, 7]),
    (&["dim", "o", "°", "mb5"], &[3, 6]),
    (&["sus4", "sus"], &[5, 7]),
    (&["sus2"], &[2, 7]),
    (&["aug", "+", "#5"], &[4, 8]),
    (&["7", "dom7"], &[4, 7, 10]),
    (&["maj7", "M7", "Δ7", "Δ", "ma7", "Maj7"], &[4, 7, 11]),
    (&["m7", "min7", "-7", "mi7"], &[3, 7, 10]),
    (&["6", "maj6", "add6"], &[4, 7, 9]),
    (&["m6", "min6", "-6"], &[3, 7, 9]),
    (&["m7b5", "ø", "ø7", "min7b5", "-7b5"], &[3, 6, 10]),
    (&["dim7", "o7", "°7"], &[3, 6, 9]),
    (&["7sus4", "7sus"], &[5, 7, 10]),
    (&["add9", "add2", "2"], &[2, 4, 7]),
    (&["9"], &[2, 4, 7, 10]),
    (&["maj9", "M9", "Δ9", "Maj9"], &[2, 4, 7, 11]),
    (&["m9", "min9", "-9"], &[2, 3, 7, 10]),
    (&["13"], &[2, 4, 7, 9, 10]),
    (&["7b9"], &[1, 4, 7, 10]),
    (&["7#9"], &[3, 4, 7, 10]),
    (&["5"], &[7]),
    (&["madd9", "madd2"], &[2, 3, 7]),
    (&["add11", "add4"], &[4, 5, 7]),
    (&["69", "6/9", "6add9"], &[2, 4, 7, 9]),
    (&["m69", "m6/9"], &[2, 3, 7, 9]),
    (&["mmaj7", "mM7", "minmaj7", "mMaj7"], &[3, 7, 11]),
    (&["7sus2"], &[2, 7, 10]),
    (&["9sus4", "9sus", "11"], &[2, 5, 7, 10]),
    (&["13sus4", "13sus"], &[2, 5, 7, 9, 10]),
    (&["m11", "min11", "-11"], &[2, 3, 5, 7, 10]),
    (&["m13", "min13"], &[2, 3, 7, 9, 10]),
    (&["maj13", "M13"], &[2, 4, 7, 9, 11]),
    (&["maj7#11", "M7#11"], &[4, 6, 7, 11]),
    (&["maj7#5"], &[4, 8, 11]),
    (&["7#5", "aug7", "+7"], &[4, 8, 10]),
    (&["7b5"], &[4, 6, 10]),
    (&["7#11"], &[4, 6, 7, 10]),
    (&["7b13"], &[4, 7, 8, 10]),
    (&["13b9"], &[1, 4, 7, 9, 10]),
    (&["7alt", "7#5#9"], &[3, 4, 8, 10]),
];
const COMMON_QUALITIES: usize = 21;
const INTERVALS: [Scale; QUALITIES.len()] = {
    let mut intervals = [Scale::MAJOR; QUALITIES.len()];
    let mut quality = 0;
    while quality < intervals.len() {
        intervals[quality] = Scale::of(QUALITIES[quality].1);
        quality += 1;
    }
    intervals
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Chord {
    /// A pitch class: 0 is C.
    pub root: u8,
    /// An index into `QUALITIES`.
    quality: u8,
    /// The root, unless it is a slash chord.
    pub bass: u8,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is no chord; write C, F#m, Bb7, Dm9, Gsus4, Bdim or C/E")]
pub struct NoChord(pub String);

impl Chord {
    /// The chords on this root that are listened for, the plainest first.
    pub(super) fn common_on(root: u8) -> impl Iterator<Item = Self> {
        (0..COMMON_QUALITIES as u8).map(move |quality| Self { root, quality, bass: root })
    }

    pub fn over(self, bass: u8) -> Self {
        Self { bass: bass % 12, ..self }
    }

    pub fn transposed(self, semitones: i32) -> Self {
        let moved = |tone: u8| (i32::from(tone) + semitones).rem_euclid(12) as u8;
        Self { root: moved(self.root), bass: moved(self.bass), ..self }
    }

    /// Its tones above the root, without the slash bass.
    pub fn intervals(self) -> Scale {
        INTERVALS[usize::from(self.quality)]
    }

    /// As pitch classes from the root up, without the slash bass.
    pub fn tones(self) -> impl Iterator<Item = u8> + Clone {
        let intervals = QUALITIES[usize::from(self.quality)].1;
        [0].iter().chain(intervals).map(move |interval| (self.root + interval) % 12)
    }

    /// Whether `pitch` is one of its tones, in any octave. The slash bass does not count.
    pub fn contains(self, pitch: u8) -> bool {
        self.intervals().contains(i32::from(pitch) - i32::from(self.root))
    }

    /// In semitones above the root: perfect, unless it has only a diminished or an augmented one.
    pub(super) fn fifth(self) -> u8 {
        [7, 6, 8].into_iter().find(|&fifth| self.contains(self.root + fifth)).unwrap_or(7)
    }

    /// What the networks take it for: minor if its third is, and otherwise major.
    pub fn triad(self) -> Triad {
        Triad { root: self.root, minor: self.intervals().is_minor() }
    }

    /// Its name with flats, or with sharps.
    pub fn spelt(self, flats: bool) -> String {
        let name = |tone: u8| tone_name(tone, flats);
        let slash = if self.bass == self.root { String::new() } else { format!("/{}", name(self.bass)) };
        format!("{}{}{slash}", name(self.root), QUALITIES[usize::from(self.quality)].0[0])
    }
}

impl From<Triad> for Chord {
    fn from(Triad { root, minor }: Triad) -> Self {
        Self { root: root % 12, quality: minor.into(), bass: root % 12 }
    }
}

impl fmt::Display for Chord {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.spelt(false))
    }
}

impl FromStr for Chord {
    type Err = NoChord;

    fn from_str(text: &str) -> Result<Self, NoChord> {
        let plain = text.replace(['(', ')'], "").replace('♯', "#").replace('♭', "b");
        let read = || {
            let (root, rest) = split_tone(&plain)?;
            let slash = rest.rsplit_once('/').and_then(|(name, bass)| Some((name, split_tone(bass)?)));
            let (name, (bass, after)) = slash.unwrap_or((rest, (root, "")));
            let quality = QUALITIES.iter().position(|(names, _)| names.contains(&name))? as u8;
            after.is_empty().then_some(Self { root, quality, bass })
        };
        read().ok_or_else(|| NoChord(text.to_owned()))
    }
}

/// The pitch class that `name` begins with, and the rest of it.
pub fn split_tone(name: &str) -> Option<(u8, &str)> {
    let (letter, rest) = name.split_at_checked(1)?;
    let natural = TONE_NAMES.iter().position(|tone| tone.eq_ignore_ascii_case(letter))? as u8;
    let sharp = rest.strip_prefix(['#', '♯']).map(|rest| (1, rest));
    let (shift, rest) = sharp.or(rest.strip_prefix(['b', '♭']).map(|rest| (11, rest))).unwrap_or((0, rest));
    Some(((natural + shift) % 12, rest))
}

//! Sets of pitch classes above a tonic.

use std::fmt;

use super::TONE_NAMES;

/// Bit `n` is the tone `n` semitones above the tonic. The tonic is always in the scale.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Scale(pub(crate) u16);

impl Scale {
    pub const MAJOR: Self = Self::of(&[2, 4, 5, 7, 9, 11]);
    pub const MINOR: Self = Self::of(&[2, 3, 5, 7, 8, 10]);

    /// Western scales, then Bhatkhande's ten thaats, six of which share their tones with a mode.
    pub const NAMED: &[(&str, Self)] = &[
        ("major", Self::MAJOR),
        ("minor", Self::MINOR),
        ("harmonic minor", Self::of(&[2, 3, 5, 7, 8, 11])),
        ("melodic minor", Self::of(&[2, 3, 5, 7, 9, 11])),
        ("dorian", Self::of(&[2, 3, 5, 7, 9, 10])),
        ("phrygian", Self::of(&[1, 3, 5, 7, 8, 10])),
        ("lydian", Self::of(&[2, 4, 6, 7, 9, 11])),
        ("mixolydian", Self::of(&[2, 4, 5, 7, 9, 10])),
        ("locrian", Self::of(&[1, 3, 5, 6, 8, 10])),
        ("major pentatonic", Self::of(&[2, 4, 7, 9])),
        ("minor pentatonic", Self::of(&[3, 5, 7, 10])),
        ("blues", Self::of(&[3, 5, 6, 7, 10])),
        ("Bilawal", Self::MAJOR),
        ("Kalyan", Self::of(&[2, 4, 6, 7, 9, 11])),
        ("Khamaj", Self::of(&[2, 4, 5, 7, 9, 10])),
        ("Kafi", Self::of(&[2, 3, 5, 7, 9, 10])),
        ("Asavari", Self::MINOR),
        ("Bhairavi", Self::of(&[1, 3, 5, 7, 8, 10])),
        ("Bhairav", Self::of(&[1, 4, 5, 7, 8, 11])),
        ("Marwa", Self::of(&[1, 4, 6, 7, 9, 11])),
        ("Poorvi", Self::of(&[1, 4, 6, 7, 8, 11])),
        ("Todi", Self::of(&[1, 3, 6, 7, 8, 11])),
    ];

    /// The tonic and the tones that lie these many semitones above it.
    pub const fn of(mut semitones: &[u8]) -> Self {
        let mut bits = 1;
        while let [semitone, rest @ ..] = semitones {
            bits |= 1 << (*semitone % 12);
            semitones = rest;
        }
        Self(bits)
    }

    /// Whether the tone this far above or below the tonic is in the scale.
    pub fn contains(self, semitones: i32) -> bool {
        self.0 >> semitones.rem_euclid(12) & 1 == 1
    }

    /// Semitones above the tonic, rising from 0.
    pub fn tones(self) -> impl Iterator<Item = i32> {
        (0..12).filter(move |&tone| self.contains(tone))
    }

    pub fn is_minor(self) -> bool {
        self.contains(3) && !self.contains(4)
    }

    /// Where the tone `semitones` above the tonic lands in the scale `to`. Never reverses two tones.
    pub(super) fn carry(self, semitones: i32, to: Self) -> i32 {
        if self.0.count_ones() != to.0.count_ones() {
            return to.nearest(semitones);
        }
        let (octave, tone) = (semitones.div_euclid(12), semitones.rem_euclid(12));
        let degree = self.tones().filter(|&step| step <= tone).count() - 1;
        let step = |scale: Self, degree| scale.tones().nth(degree).unwrap_or(12);
        // A chromatic note stays between its two degrees while there is room for it.
        let room = step(to, degree + 1) - step(to, degree) - 1;
        12 * octave + step(to, degree) + (tone - step(self, degree)).min(room)
    }

    /// Between two equally near tones, the one on the same degree wins: a third stays a third.
    fn nearest(self, semitones: i32) -> i32 {
        let is_flat_degree = matches!(semitones.rem_euclid(12), 1 | 3 | 8 | 10);
        let side = if is_flat_degree { 1 } else { -1 };
        let outward = (0..=6).flat_map(|step| [semitones + side * step, semitones - side * step]);
        { outward }.find(|&tone| self.contains(tone)).unwrap_or(semitones)
    }
}

impl TryFrom<u16> for Scale {
    type Error = &'static str;

    fn try_from(bits: u16) -> Result<Self, Self::Error> {
        if bits & 1 == 1 && bits < 1 << 12 { Ok(Self(bits)) } else { Err("a scale must hold its tonic") }
    }
}

/// The scale's first name, or else its tones as they are on C.
impl fmt::Display for Scale {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match Self::NAMED.iter().find(|(_, scale)| scale == self) {
            Some((name, _)) => f.write_str(name),
            None => self.tones().try_for_each(|tone| f.write_str(TONE_NAMES[tone as usize])),
        }
    }
}

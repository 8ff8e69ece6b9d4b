//! A set of MIDI pitches.

/// One bit a pitch.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Pitches(u128);

impl Pitches {
    pub const NONE: Self = Self(0);

    pub fn of(pitch: u8) -> Self {
        Self(1 << (pitch & 127))
    }

    pub fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub fn among(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub fn has(self, pitch: u8) -> bool {
        !self.among(Self::of(pitch)).is_empty()
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// From the bass up.
    pub fn iter(self) -> impl Iterator<Item = u8> + Clone {
        let mut rest = self;
        std::iter::from_fn(move || rest.lowest().inspect(|_| rest.0 &= rest.0 - 1))
    }

    pub fn lowest(self) -> Option<u8> {
        (!self.is_empty()).then(|| self.0.trailing_zeros() as u8)
    }

    pub fn highest(self) -> Option<u8> {
        self.0.checked_ilog2().map(|pitch| pitch as u8)
    }

    /// The same tones in the lowest octave, from C.
    pub fn classes(self) -> Self {
        self.iter().map(|pitch| pitch % 12).collect()
    }

    /// 0 if there are none.
    pub fn mean(self) -> f32 {
        self.iter().map(f32::from).sum::<f32>() / self.len().max(1) as f32
    }
}

impl FromIterator<u8> for Pitches {
    fn from_iter<T: IntoIterator<Item = u8>>(pitches: T) -> Self {
        pitches.into_iter().fold(Self::NONE, |all, pitch| all.with(Self::of(pitch)))
    }
}

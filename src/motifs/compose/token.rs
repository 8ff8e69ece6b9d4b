//! What happens on one step, and how many edits lie between two such things.

/// The pitches that start on a step, a bit each. Bit 0, far below hearing, stands for a hold.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Token(pub u128);

impl Token {
    pub const REST: Self = Self(0);
    pub const HOLD: Self = Self(1);
    pub const ALL_PITCHES: Self = Self(!1);

    pub fn of(pitch: u8) -> Self {
        Self(1 << if pitch == 0 { 12 } else { pitch })
    }

    pub fn of_all(pitches: impl IntoIterator<Item = u8>) -> Self {
        pitches.into_iter().fold(Self::REST, |token, pitch| token.with(Self::of(pitch)))
    }

    pub fn of_drums(drums: &[u8]) -> Self {
        Self::of_all(drums.iter().copied())
    }

    /// Every octave of the pitch classes, given as 12 bits from C.
    pub fn of_classes(classes: usize) -> Self {
        Self((0..11).fold(0, |bits, octave| bits | (classes as u128) << (12 * octave)) & !1)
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
        self.among(Self::of(pitch)) != Self::REST
    }

    pub fn strikes(self) -> bool {
        self.0 > 1
    }

    /// The number of notes that start.
    #[inline(always)]
    pub fn count(self) -> u32 {
        if self.strikes() { self.0.count_ones() } else { 0 }
    }

    /// From the bass up.
    pub fn pitches(self) -> impl Iterator<Item = u8> + Clone {
        let mut bits = self.0 & !1;
        std::iter::from_fn(move || {
            let pitch = (bits != 0).then(|| bits.trailing_zeros() as u8)?;
            bits &= bits - 1;
            Some(pitch)
        })
    }

    pub fn bass(self) -> Option<u8> {
        self.pitches().next()
    }

    pub fn nearest(self, pitch: u8) -> Option<u8> {
        self.pitches().min_by_key(|other| other.abs_diff(pitch))
    }

    /// As 12 bits from C.
    pub fn classes(self) -> usize {
        self.pitches().fold(0, |classes, pitch| classes | 1 << (pitch % 12))
    }

    /// The pitches from `lowest` to `highest`.
    pub fn span(lowest: u8, highest: u8) -> Self {
        Self(u128::MAX.unbounded_shl(lowest.max(1).into()) & u128::MAX >> (127 - highest.min(127)))
    }

    pub fn around(pitch: u8, semitones: u8) -> Self {
        Self::span(pitch.saturating_sub(semitones), pitch + semitones)
    }
}

/// How a map's motifs are written as tokens.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Texture {
    /// One voice: a rest, a hold or one pitch a step.
    Line,
    /// Any pitches a step, and no holds: how long they ring is left to `render`.
    Chords,
    Drums,
}

impl Texture {
    /// A note that moves to another pitch is a smaller change than one gone and one new.
    #[inline(always)]
    pub fn edits(self, a: Token, b: Token) -> f32 {
        match self {
            Self::Line => f32::from(a != b),
            Self::Drums => (a.0 ^ b.0).count_ones() as f32,
            Self::Chords => {
                let (gone, new) = (a.without(b).count(), b.without(a).count());
                gone.max(new) as f32 + 0.5 * gone.min(new) as f32
            }
        }
    }

    #[inline(always)]
    pub fn distance(self, a: &[Token], b: &[Token]) -> f32 {
        let mut edits = 0.0;
        for (&a, &b) in a.iter().zip(b) {
            if a != b {
                edits += self.edits(a, b);
            }
        }
        edits
    }

    /// The step at which a note struck on `step` runs out of room, at most the loop's end. In chords
    /// that is where the next chord starts, or a note that would rub against it.
    pub fn reach(self, tokens: &[Token], step: usize, pitch: u8) -> usize {
        let later = &tokens[step + 1..];
        let stop = match self {
            Self::Line => later.iter().position(|&token| token != Token::HOLD),
            Self::Drums => later.iter().position(|token| token.has(pitch)),
            Self::Chords => {
                let rubbing = Token::around(pitch, 2);
                let chord = tokens[step].count().min(3);
                later.iter().position(|token| token.among(rubbing).strikes() || token.count() >= chord)
            }
        };
        step + 1 + stop.unwrap_or(later.len())
    }

    /// Ways to bring `own` one edit nearer to `target`.
    pub fn moves(self, own: Token, target: Token) -> impl Iterator<Item = Token> {
        let (gone, new) = match self {
            Self::Line => (Token::REST, Token::REST),
            _ => (own.without(target), target.without(own)),
        };
        let voice_led = move |pitch| {
            let from = gone.nearest(pitch).filter(|_| self == Self::Chords)?;
            Some(own.without(Token::of(from)).with(Token::of(pitch)))
        };
        // Between chords of one size, voices only move.
        let leads = self == Self::Chords && gone.count() == new.count();
        let toggled = if leads { Token::REST } else { gone.with(new) }
            .pitches()
            .map(move |pitch| Token(own.0 ^ Token::of(pitch).0));
        let whole = (self == Self::Line && own != target).then_some(target);
        new.pitches().filter_map(voice_led).chain(toggled).chain(whole)
    }
}

pub(crate) fn note_count(tokens: &[Token]) -> u32 {
    tokens.iter().map(|token| token.count()).sum()
}

/// Every pitch that the tokens strike.
pub(crate) fn pitches_in(tokens: &[Token]) -> Token {
    tokens.iter().fold(Token::REST, |all, &token| all.with(token)).among(Token::ALL_PITCHES)
}

//! What sounds awkward, judged against what the sources do. Costs are in edits.

use std::ops::Range;

use super::pattern::Palette;
use super::token::{Texture, Token};
use crate::music::{HATS, SNARES, STEPS_PER_BEAT};

/// A note shorter than any that the musician wrote.
const CLIPPED_COST: f32 = 40.0;
/// A chord that no source has in any key, or two hi-hat strokes at once.
const CLASH_COST: f32 = 6.0;
/// For each voice that a chord has less than the sources' thinnest.
const THIN_COST: f32 = 0.5;
const FIRST_LEAP_COST: f32 = 1.0;
/// Each semitone past an octave adds this share of a leap.
const WIDE_LEAP_SHARE: f32 = 0.1;
const FIFTH: u8 = 7;
/// The most steps that one change covers.
pub(crate) const LONGEST_CHANGE: usize = 4;

pub(crate) struct Style {
    texture: Texture,
    /// Raised by training until leaps are as rare as in the sources.
    pub leap_cost: f32,
    /// The least room that a source gives a note outside triplets.
    pub fewest_steps: usize,
    fewest_voices: u32,
    triplet_beats: Vec<bool>,
    /// By pitch classes as 12 bits: whether they are part of some source's chord, in some key.
    familiar: Vec<bool>,
    /// Whether some source voices two notes a semitone apart.
    clusters: bool,
    /// Drums that one hand plays, and no source strikes together.
    rivals: Vec<Token>,
}

impl Style {
    pub fn of(palette: &Palette) -> Self {
        let (texture, patterns) = (palette.texture, &palette.patterns);
        let tokens = || patterns.iter().flat_map(|source| &source.tokens).filter(|token| token.strikes());
        let mut fewest_steps = if texture == Texture::Drums { 1 } else { palette.steps };
        for source in patterns {
            for (step, token) in source.tokens.iter().enumerate() {
                for pitch in token.pitches().filter(|_| !source.triplets[step / STEPS_PER_BEAT]) {
                    fewest_steps = fewest_steps.min(texture.reach(&source.tokens, step, pitch) - step);
                }
            }
        }
        let beats = 0..palette.steps.div_ceil(STEPS_PER_BEAT);
        let mut rivals = [HATS, SNARES].map(Token::of_drums).to_vec();
        rivals.retain(|&drums| tokens().all(|token| token.among(drums).count() < 2));
        Self {
            texture,
            leap_cost: FIRST_LEAP_COST,
            fewest_steps,
            fewest_voices: tokens().map(|token| token.count()).min().unwrap_or(1),
            triplet_beats: beats.map(|beat| patterns.iter().any(|source| source.triplets[beat])).collect(),
            familiar: if texture == Texture::Chords { familiar(tokens()) } else { Vec::new() },
            clusters: tokens().any(|&token| has_semitone(token)),
            rivals,
        }
    }

    /// How much more awkward `tokens` would be with `new` from `start` on; they are left as they
    /// were. A hold with no note to hold is infinitely so.
    pub fn rise(&self, tokens: &mut [Token], start: usize, new: &[Token]) -> f32 {
        let changed = start..start + new.len();
        let heard = self.earshot(tokens, &changed);
        let before = self.cost(tokens, heard.clone());
        let flip = |tokens: &mut [Token], new: &mut [Token]| tokens[changed.clone()].swap_with_slice(new);
        let mut spare = [Token::REST; LONGEST_CHANGE];
        let spare = &mut spare[..new.len()];
        spare.copy_from_slice(new);
        flip(tokens, spare);
        let orphan =
            |step: usize| tokens[step] == Token::HOLD && (step == 0 || tokens[step - 1] == Token::REST);
        let broken = (start..tokens.len().min(changed.end + 1)).any(orphan);
        let after = if broken { f32::INFINITY } else { self.cost(tokens, heard) };
        flip(tokens, spare);
        after - before
    }

    /// The steps whose cost can change with those in `changed`.
    fn earshot(&self, tokens: &[Token], changed: &Range<usize>) -> Range<usize> {
        if self.texture != Texture::Line {
            return changed.start.saturating_sub(self.fewest_steps - 1)..changed.end;
        }
        let before = tokens[..changed.start].iter().rposition(|token| token.strikes());
        let after = tokens[changed.end..].iter().position(|token| token.strikes());
        let start = before.unwrap_or(changed.start);
        start / STEPS_PER_BEAT * STEPS_PER_BEAT..changed.end + after.map_or(0, |steps| steps + 1)
    }

    /// The cost of the notes that start on `steps`.
    pub fn cost(&self, tokens: &[Token], steps: Range<usize>) -> f32 {
        let (mut cost, mut previous) = (0.0, None);
        for step in steps {
            let token = tokens[step];
            let Some(bass) = token.bass() else { continue };
            cost += match self.texture {
                Texture::Drums => {
                    CLASH_COST * f32::from(self.rivals.iter().any(|&drums| token.among(drums).count() > 1))
                }
                Texture::Chords => {
                    let clash = !self.familiar[token.classes()] || (!self.clusters && has_semitone(token));
                    CLASH_COST * f32::from(clash)
                        + THIN_COST * self.fewest_voices.saturating_sub(token.count()) as f32
                }
                Texture::Line => match previous.replace(bass).map_or(0, |from| bass.abs_diff(from)) {
                    ..=FIFTH => 0.0,
                    leap => self.leap_cost * (1.0 + WIDE_LEAP_SHARE * f32::from(leap.saturating_sub(12))),
                },
            };
            if self.fewest_steps > 1 && self.is_clipped(tokens, step) {
                cost += CLIPPED_COST;
            }
        }
        cost
    }

    fn is_clipped(&self, tokens: &[Token], step: usize) -> bool {
        let end = step + self.fewest_steps;
        let near = &tokens[..tokens.len().min(end)];
        let beat = step / STEPS_PER_BEAT;
        let half_beat = tokens.get(beat * STEPS_PER_BEAT + 2);
        let triplet = self.triplet_beats[beat] && half_beat.is_some_and(|token| !token.strikes());
        !triplet && tokens[step].pitches().any(|pitch| self.texture.reach(near, step, pitch) < end)
    }
}

/// How many intervals of a looping line are wider than a fifth, and how many it has.
pub(crate) fn leaps(tokens: &[Token]) -> (usize, usize) {
    let pitches = || tokens.iter().filter_map(|token| token.bass());
    let intervals = pitches().zip(pitches().cycle().skip(1)).map(|(from, to)| from.abs_diff(to));
    intervals.fold((0, 0), |(wide, all), interval| (wide + usize::from(interval > FIFTH), all + 1))
}

fn has_semitone(chord: Token) -> bool {
    chord.0 & chord.0 >> 1 != 0
}

fn familiar<'a>(chords: impl Iterator<Item = &'a Token>) -> Vec<bool> {
    let mut familiar = vec![false; 1 << 12];
    for classes in chords.map(|chord| chord.classes()) {
        (0..12).for_each(|key| familiar[(classes << key | classes >> (12 - key)) & 0xFFF] = true);
    }
    for classes in (0..familiar.len()).rev() {
        familiar[classes] |= (0..12).any(|added| familiar[classes | 1 << added]);
    }
    familiar
}

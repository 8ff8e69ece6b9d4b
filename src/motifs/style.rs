//! What sounds awkward, judged against what the sources do. Costs are in edits.

use std::ops::Range;

use super::STEPS_PER_BEAT;
use super::drums::{HATS, SNARES};
use super::pattern::Palette;
use super::token::{Texture, Token};

/// A note shorter than any that the musician wrote.
const CLIPPED_COST: f32 = 40.0;
/// A chord that no source has in any key, or two hi-hat strokes at once.
const CLASH_COST: f32 = 6.0;
/// For each voice that a chord has less than the sources' thinnest.
const THIN_COST: f32 = 0.5;
/// Each semitone past an octave adds this share of a leap.
const WIDE_LEAP_SHARE: f32 = 0.1;
const FIFTH: u8 = 7;
/// How far to either side a change is heard.
const EARSHOT_STEPS: usize = 16;

pub(super) struct Style {
    texture: Texture,
    /// Raised by training until leaps are as rare as in the sources.
    pub leap_cost: f32,
    /// The least room that a source gives a note outside triplets.
    pub fewest_steps: usize,
    fewest_voices: u32,
    triplet_beats: Vec<bool>,
    /// By pitch classes as 12 bits: whether they are part of some source's chord, in some key.
    familiar: Vec<bool>,
    /// Drums that one hand plays, and no source strikes together.
    rivals: Vec<Token>,
}

impl Style {
    pub fn of(palette: &Palette) -> Self {
        let (texture, patterns) = (palette.texture, &palette.patterns);
        let tokens = || patterns.iter().flat_map(|source| &source.tokens).filter(|token| token.strikes());
        let mut fewest_steps = palette.steps;
        for source in patterns {
            for (step, token) in source.tokens.iter().enumerate() {
                for pitch in token.pitches().filter(|_| !source.triplets[step / STEPS_PER_BEAT]) {
                    fewest_steps = fewest_steps.min(texture.reach(&source.tokens, step, pitch) - step);
                }
            }
        }
        let beats = 0..palette.steps.div_ceil(STEPS_PER_BEAT);
        let families = [HATS, SNARES].map(|drums| Token::of_all(drums.iter().copied()));
        Self {
            texture,
            leap_cost: if texture == Texture::Line { 3.0 } else { 0.0 },
            fewest_steps,
            fewest_voices: tokens().map(|token| token.count()).min().unwrap_or(1),
            triplet_beats: beats.map(|beat| patterns.iter().any(|source| source.triplets[beat])).collect(),
            familiar: if texture == Texture::Chords { familiar(tokens()) } else { Vec::new() },
            rivals: families
                .into_iter()
                .filter(|&drums| tokens().all(|token| token.among(drums).count() < 2))
                .collect(),
        }
    }

    /// The steps whose cost can change with those in `changed`.
    pub fn earshot(&self, tokens: &[Token], changed: &Range<usize>) -> Range<usize> {
        if self.texture == Texture::Drums {
            return changed.clone();
        }
        let before =
            tokens[..changed.start].iter().rev().take(4 * EARSHOT_STEPS).position(|token| token.strikes());
        let after = tokens[changed.end..].iter().take(EARSHOT_STEPS).position(|token| token.strikes());
        let start = changed.start - before.map_or(0, |steps| steps + 1);
        start / STEPS_PER_BEAT * STEPS_PER_BEAT..changed.end + after.map_or(0, |steps| steps + 1)
    }

    /// Whether every hold in and after `changed` has a note to hold.
    pub fn allows(tokens: &[Token], changed: &Range<usize>) -> bool {
        (changed.start..tokens.len().min(changed.end + 1))
            .all(|step| tokens[step] != Token::HOLD || (step > 0 && tokens[step - 1] != Token::REST))
    }

    /// The cost of the notes that start on `steps`.
    pub fn cost(&self, tokens: &[Token], steps: Range<usize>) -> f32 {
        let (mut cost, mut previous) = (0.0, None);
        for step in steps {
            let token = tokens[step];
            let Some(bass) = token.bass() else { continue };
            match self.texture {
                Texture::Drums => {
                    let doubled = self.rivals.iter().filter(|&&drums| token.among(drums).count() > 1);
                    cost += CLASH_COST * doubled.count() as f32;
                    continue;
                }
                Texture::Chords => {
                    cost += CLASH_COST * f32::from(!self.familiar[token.classes()]);
                    cost += THIN_COST * self.fewest_voices.saturating_sub(token.count()) as f32;
                }
                Texture::Line => {}
            }
            if let Some(interval) =
                previous.replace(bass).map(|from| bass.abs_diff(from)).filter(|&i| i > FIFTH)
            {
                cost += self.leap_cost * (1.0 + WIDE_LEAP_SHARE * f32::from(interval.saturating_sub(12)));
            }
            if self.fewest_steps > 1 && self.is_clipped(tokens, step) {
                cost += CLIPPED_COST;
            }
        }
        cost
    }

    fn is_clipped(&self, tokens: &[Token], step: usize) -> bool {
        let near = &tokens[..tokens.len().min(step + self.fewest_steps)];
        let short = tokens[step]
            .pitches()
            .any(|pitch| self.texture.reach(near, step, pitch) < step + self.fewest_steps);
        let beat = step / STEPS_PER_BEAT;
        let half_beat = tokens.get(beat * STEPS_PER_BEAT + 2);
        short && !(self.triplet_beats[beat] && half_beat.is_some_and(|token| !token.strikes()))
    }
}

/// The intervals of a line that are wider than a fifth, and all its intervals.
pub(super) fn leaps(tokens: &[Token]) -> (usize, usize) {
    let pitches = || tokens.iter().filter_map(|token| token.bass());
    let intervals = || pitches().zip(pitches().skip(1)).map(|(from, to)| from.abs_diff(to));
    (intervals().filter(|&interval| interval > FIFTH).count(), intervals().count())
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

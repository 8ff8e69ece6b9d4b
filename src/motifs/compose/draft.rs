//! One node's tokens while they are being relaxed, and what a change costs apart from its neighbours.

use fastrand::Rng;

use super::blend::Blend;
use super::pattern::{Palette, Pattern};
use super::token::{Texture, Token, note_count};
use crate::music::nearest_step;

/// In edits, for a note that no nearby source has on that step, in any octave.
const FOREIGN_COST: f32 = 1.0;
/// For an edit in one bar and not the next, where the nearby sources repeat themselves.
const RHYME_COST: f32 = 0.6;
/// Times the squared miss in notes, over the number of notes wanted.
const DENSITY_COST: f32 = 8.0;

#[derive(Default)]
pub(crate) struct Draft {
    pub tokens: Vec<Token>,
    /// Tells one motif from another.
    pub fingerprint: u64,
    /// By step, the pitches that are not foreign.
    native: Vec<Token>,
    /// By step, pitches of which at least one must be struck, or each for drums.
    anchors: Vec<Token>,
    /// By step, what should come again `rhyme_steps` later.
    rhymes: Vec<Token>,
    rhyme_steps: usize,
    notes: f32,
    wanted_notes: f32,
}

impl Draft {
    pub fn new(palette: &Palette, blend: &Blend, tokens: Vec<Token>) -> Self {
        let drums = palette.texture == Texture::Drums;
        let native = |step: usize| {
            let used =
                blend.patterns(palette).fold(Token::REST, |all, (source, _)| all.with(source.tokens[step]));
            if drums { used } else { Token::of_classes(used.classes()) }
        };
        let rhyme_steps = nearest_step(palette.metre.beats_per_bar()).min(palette.steps / 2);
        let rhyme = |step: usize| {
            let nearest = blend.patterns(palette).take(2).map(|(source, _)| &source.tokens);
            let differing =
                nearest.fold(0, |bits, tokens| bits | (tokens[step].0 ^ tokens[step + rhyme_steps].0));
            if drums || differing == 0 { Token(!differing) } else { Token::REST }
        };
        // What every source does, such as a kick on each beat, is the style itself and never goes.
        let anchor = |step: usize| {
            let struck = |source: &Pattern| match source.tokens[step] {
                token if token.strikes() && !drums => Token::ALL_PITCHES,
                token => token.among(Token::ALL_PITCHES),
            };
            let shared = palette.patterns.iter().map(struck).reduce(Token::among);
            shared.filter(|_| palette.patterns.len() > 1).unwrap_or_default()
        };
        Self {
            anchors: (0..palette.steps).map(anchor).collect(),
            fingerprint: fingerprint(0, &tokens),
            native: (0..palette.steps).map(native).collect(),
            rhymes: (0..palette.steps - rhyme_steps).map(rhyme).collect(),
            rhyme_steps,
            notes: note_count(&tokens) as f32,
            wanted_notes: blend.mean(palette, |source| note_count(&source.tokens) as f32),
            tokens,
        }
    }

    /// How much less like its sources the motif would be with `new` from `start` on.
    #[inline(always)]
    pub fn rise(&self, texture: Texture, start: usize, new: &[Token]) -> f32 {
        let (mut rise, mut notes) = (0.0, self.notes);
        for (step, &token) in (start..).zip(new) {
            rise += self.cost(texture, step, token) - self.cost(texture, step, self.tokens[step]);
            let (anchor, kept) = (self.anchors[step], token.among(self.anchors[step]));
            if kept != anchor && (texture == Texture::Drums || kept == Token::REST) {
                return f32::INFINITY;
            }
            notes += token.count() as f32 - self.tokens[step].count() as f32;
        }
        let miss = |notes: f32| DENSITY_COST * (notes - self.wanted_notes).powi(2) / self.wanted_notes;
        if notes < 1.0 { f32::INFINITY } else { rise + miss(notes) - miss(self.notes) }
    }

    #[inline(always)]
    fn cost(&self, texture: Texture, step: usize, token: Token) -> f32 {
        let mut cost = FOREIGN_COST * token.without(self.native[step]).count() as f32;
        let earlier = step.wrapping_sub(self.rhyme_steps);
        for (first, partner) in [(earlier, earlier), (step, step + self.rhyme_steps)] {
            if let Some(&rhyme) = self.rhymes.get(first) {
                cost += RHYME_COST * texture.edits(token.among(rhyme), self.tokens[partner].among(rhyme));
            }
        }
        cost
    }

    pub fn fingerprint_with(&self, start: usize, new: &[Token]) -> u64 {
        self.fingerprint
            ^ fingerprint(start, &self.tokens[start..start + new.len()])
            ^ fingerprint(start, new)
    }

    pub fn write(&mut self, start: usize, new: &[Token]) {
        self.fingerprint = self.fingerprint_with(start, new);
        let old = &mut self.tokens[start..start + new.len()];
        self.notes += note_count(new) as f32 - note_count(old) as f32;
        old.copy_from_slice(new);
    }

    /// A change at a random step that no neighbour need have: toward a source, or a note moved
    /// within the scale and range.
    pub fn invention(&self, palette: &Palette, blend: &Blend, random: &mut Rng) -> Option<(usize, Token)> {
        let (texture, tokens, from) = (palette.texture, &self.tokens, random.usize(..palette.steps));
        let mut steps = (from..palette.steps).chain(0..from);
        if random.u8(..3) == 0 {
            let source = &pick(random, blend.patterns(palette))?.0.tokens;
            let step = steps.find(|&step| tokens[step] != source[step])?;
            return Some((step, pick(random, texture.moves(tokens[step], source[step]))?));
        }
        let step = steps.find(|&step| tokens[step].strikes())?;
        let pitch = pick(random, tokens[step].pitches())?;
        let choices = match random.u8(..4) {
            _ if texture == Texture::Drums => Token::REST,
            0 => Token::of_classes(Token::of(pitch).classes()).among(Token::around(pitch, 12)),
            1 => {
                let before =
                    tokens[..step].iter().rev().chain(tokens).find_map(|token| token.nearest(pitch))?;
                blend.scale(palette).among(Token::around(before, 5))
            }
            _ => blend.scale(palette).among(Token::around(pitch, 4)),
        };
        let instead = pick(random, choices.among(palette.range).without(tokens[step]).pitches());
        let gone = if texture == Texture::Line { Token::HOLD } else { Token::REST };
        Some((step, tokens[step].without(Token::of(pitch)).with(instead.map_or(gone, Token::of))))
    }
}

fn pick<T>(random: &mut Rng, choices: impl Iterator<Item = T>) -> Option<T> {
    choices.zip(1..).filter(|&(_, seen)| random.u32(..seen) == 0).last().map(|(choice, _)| choice)
}

/// The fingerprints of the parts of a motif combine by exclusive or.
fn fingerprint(first_step: usize, tokens: &[Token]) -> u64 {
    let mixed = |seed: u64| Rng::with_seed(seed).u64(..);
    let of_step =
        |(token, step): (&Token, u64)| mixed(mixed(mixed(step) ^ token.0 as u64) ^ (token.0 >> 64) as u64);
    tokens.iter().zip(first_step as u64..).map(of_step).fold(0, |all, print| all ^ print)
}

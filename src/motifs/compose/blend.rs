//! Each node's shares of the sources around it, and a first draft of its motif from them.

use std::hash::Hasher;

use nalgebra::{DMatrix, DVector};
use siphasher::sip::SipHasher13;

use super::pattern::{Palette, Pattern};
use super::token::{Texture, Token, pitches_in};
use crate::music::{CYMBALS, HATS, KICKS, SNARES, STEPS_PER_BEAT, nearest_step};
use crate::som::Lattice;

/// Shares follow distance to this power: nearly straight from one source to the next, without the
/// flat tops of smoother splines, on which a small move would change nothing.
const SPLINE_POWER: f64 = 1.2;
/// A source with less has no say.
const LEAST_SHARE: f32 = 0.03;

/// Source indices with their shares, the largest first. The shares sum to 1.
pub(crate) struct Blend(pub Vec<(usize, f32)>);

impl Blend {
    /// A blend for each node, which on a source's node is that source alone.
    pub fn over(lattice: Lattice, sources: &[usize]) -> Vec<Self> {
        let count = sources.len();
        let basis = |node: usize, index: usize| {
            sources
                .get(index)
                .map_or(1.0, |&source| f64::from(lattice.distance(node, source)).powf(SPLINE_POWER))
        };
        let system = DMatrix::from_fn(count + 1, count + 1, |row, column| match sources.get(row) {
            Some(&node) => basis(node, column),
            None => f64::from(column < count),
        });
        let inverse = system.try_inverse().expect("the spline is solvable for distinct nodes");
        let blend = |node| {
            let shares = &inverse * DVector::from_fn(count + 1, |index, _| basis(node, index));
            let shares = shares.iter().take(count).map(|&share| share as f32);
            let least = LEAST_SHARE.min(shares.clone().fold(0.0, f32::max) / 2.0);
            // Taking the least off every share lets a source fade out without a jump.
            Self::new(shares.map(|share| share - least).enumerate())
        };
        (0..lattice.node_count()).map(blend).collect()
    }

    pub fn new(shares: impl IntoIterator<Item = (usize, f32)>) -> Self {
        let mut shares: Vec<_> = shares.into_iter().filter(|&(_, share)| share > 0.0).collect();
        let total: f32 = shares.iter().map(|(_, share)| share).sum();
        shares.iter_mut().for_each(|(_, share)| *share /= total);
        shares.sort_by(|a, b| b.1.total_cmp(&a.1));
        Self(shares)
    }

    pub fn patterns<'a>(&self, palette: &'a Palette) -> impl Iterator<Item = (&'a Pattern, f32)> + Clone {
        self.0.iter().map(|&(source, share)| (&palette.patterns[source], share))
    }

    pub fn mean(&self, palette: &Palette, measure: impl Fn(&Pattern) -> f32) -> f32 {
        self.patterns(palette).map(|(pattern, share)| share * measure(pattern)).sum()
    }

    /// The pitches that new notes may take: the classes of the two nearest sources.
    pub fn scale(&self, palette: &Palette) -> Token {
        Token::of_classes(
            self.patterns(palette).take(2).fold(0, |classes, (source, _)| classes | source.classes),
        )
    }
}

/// Lets the sources race for each step, each with its share times a luck that is the same on every
/// node. So a step changes hands once on the way from one source to the next.
pub(crate) struct Race<'a> {
    palette: &'a Palette,
    /// Drums race apart, so that one groove's kick can go under another's hats.
    voices: Vec<Token>,
    /// By source, voice and step.
    luck: Vec<Vec<Vec<f32>>>,
}

impl<'a> Race<'a> {
    /// Luck goes by name, so that retraining leaves far parts of the map much as they were.
    pub fn new<'n>(palette: &'a Palette, names: impl Iterator<Item = &'n str>, seed: u64) -> Self {
        let mut voices = vec![Token(u128::MAX)];
        if palette.texture == Texture::Drums {
            voices = [KICKS, SNARES, &[HATS, CYMBALS].concat()].map(Token::of_drums).into();
            voices.push(Token::ALL_PITCHES.without(pitches_in(&voices)));
        }
        let luck = names.map(|name| {
            // A named algorithm over stated bytes, so that every build trains the same map.
            let mut hasher = SipHasher13::new();
            hasher.write(&[name.as_bytes(), &[0xFF], &seed.to_le_bytes()].concat());
            let mut random = fastrand::Rng::with_seed(hasher.finish());
            voices.iter().map(|_| luck_by_step(palette, &mut random)).collect()
        });
        Self { palette, luck: luck.collect(), voices }
    }

    pub fn winners(&self, blend: &Blend) -> Vec<Token> {
        let palette = self.palette;
        let register = blend.mean(palette, |pattern| pattern.mean_pitch);
        let mut tokens = vec![Token::REST; palette.steps];
        for step in 0..palette.steps {
            for (voice, &mask) in self.voices.iter().enumerate() {
                let run = |&(source, share): &(usize, f32)| (source, share * self.luck[source][voice][step]);
                let Some((winner, _)) = blend.0.iter().map(run).max_by(|a, b| a.1.total_cmp(&b.1)) else {
                    continue;
                };
                let pattern = &palette.patterns[winner];
                // The octave changes along the phrase, and not for all of it at once.
                let lean = 0.8 * (step as f32 / palette.steps as f32 - 0.5);
                let octaves = ((register - pattern.mean_pitch) / 12.0 + lean).round() as i32;
                tokens[step] = tokens[step].with(self.in_register(pattern.tokens[step].among(mask), octaves));
            }
            if tokens[step] == Token::HOLD && (step == 0 || tokens[step - 1] == Token::REST) {
                tokens[step] = Token::REST;
            }
        }
        tokens
    }

    /// Contour and register morph apart: a note joins the blend's octave, as far as the range allows.
    fn in_register(&self, token: Token, octaves: i32) -> Token {
        if octaves == 0 || !token.strikes() || self.palette.texture == Texture::Drums {
            return token;
        }
        let moved = Token::of_all(
            token.pitches().map(|pitch| crate::music::playable(i32::from(pitch) + 12 * octaves)),
        );
        if moved.without(self.palette.range) == Token::REST {
            moved
        } else {
            self.in_register(token, octaves - octaves.signum())
        }
    }
}

/// Mostly the same through a beat and from bar to bar, so that figures travel whole and what
/// repeats in the sources repeats between them.
fn luck_by_step(palette: &Palette, random: &mut fastrand::Rng) -> Vec<f32> {
    let bar = nearest_step(palette.metre.beats_per_bar());
    let mut gumbel = || -(-random.f32().clamp(0.02, 0.98).ln()).ln();
    let by_beat: Vec<f32> = (0..bar.div_ceil(STEPS_PER_BEAT)).map(|_| gumbel()).collect();
    let mean = by_beat.iter().sum::<f32>() / by_beat.len() as f32;
    let in_bar: Vec<f32> =
        (0..bar).map(|step| by_beat[step / STEPS_PER_BEAT] - mean + 0.5 * gumbel()).collect();
    (0..palette.steps).map(|step| (in_bar[step % bar] + 0.2 * gumbel()).exp()).collect()
}

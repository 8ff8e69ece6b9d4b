//! The sources written as one token a step, beside how each note was played.

use super::token::{Texture, Token, pitches_in};
use crate::motifs::{ClipNote, Kind, Note};
use crate::music::{Metre, STEP_BEATS, STEPS_PER_BEAT, nearest_step};

/// A line may have the odd double stop or ringing note, and still be a line.
const MOST_OVERLAPPING_IN_LINE: f32 = 0.15;

/// All the sources of a map.
pub(crate) struct Palette {
    pub texture: Texture,
    pub metre: Metre,
    pub steps: usize,
    pub patterns: Vec<Pattern>,
    pub shortest_beats: f64,
    /// From the lowest pitch of any source to the highest.
    pub range: Token,
}

pub(crate) struct Pattern {
    pub tokens: Vec<Token>,
    /// One for each pitch of each token.
    pub strikes: Vec<Vec<Strike>>,
    /// For each beat, whether it is in triplets, which take its first, second and fourth steps.
    pub triplets: Vec<bool>,
    /// Exactly as given.
    pub notes: Vec<Note>,
    pub mean_pitch: f32,
    pub mean_velocity: f32,
    /// As 12 bits from C.
    pub classes: usize,
}

pub(crate) struct Strike {
    /// Its beat is below 0 if it is ahead of the downbeat.
    pub note: ClipNote,
    /// How far it ends after its room does: about 0 for legato, and below for a detached note.
    pub slack_beats: f64,
    /// The flam, roll or run that follows it within the step.
    pub figure: Vec<ClipNote>,
}

impl Palette {
    /// Each source's notes start within `beats`.
    pub fn new(sources: &[Vec<ClipNote>], kind: Kind, metre: Metre, beats: f64) -> Self {
        let texture = texture(sources, kind);
        let steps = nearest_step(beats);
        let patterns = sources.iter().map(|notes| Pattern::new(notes, texture, steps)).collect();
        let shortest_beats = sources.iter().flatten().map(|note| note.length).fold(f64::INFINITY, f64::min);
        let used = Token::of_all(sources.iter().flatten().map(|note| note.pitch));
        let range = Token::span(used.bass().unwrap_or(0), used.pitches().last().unwrap_or(0));
        Self { texture, metre, steps, patterns, shortest_beats, range }
    }

    pub fn beats(&self) -> f64 {
        self.steps as f64 * STEP_BEATS
    }

    /// From 1 on the loop's downbeat, through bars, beats and eighths, to 0 on a weak sixteenth.
    pub fn accent(&self, step: usize) -> f32 {
        let bar = nearest_step(self.metre.beats_per_bar());
        let compound = self.metre.denominator >= 8 && self.metre.numerator.is_multiple_of(3);
        let pulse = if compound { 48 / usize::from(self.metre.denominator) } else { STEPS_PER_BEAT };
        match step % bar {
            _ if step == 0 => 1.0,
            0 => 0.9,
            within if within % pulse == 0 => {
                if 2 * within == bar {
                    0.7
                } else {
                    0.6
                }
            }
            within if within % 2 == 0 => 0.3,
            _ => 0.0,
        }
    }
}

fn texture(sources: &[Vec<ClipNote>], kind: Kind) -> Texture {
    let overlaps = |pair: &&[ClipNote]| {
        let overlap = pair[0].beat + pair[0].length - pair[1].beat;
        overlap > STEP_BEATS || overlap > 0.75 * pair[0].length
    };
    let overlapping = sources.iter().flat_map(|notes| notes.windows(2)).filter(overlaps).count();
    let share = overlapping as f32 / sources.iter().map(Vec::len).sum::<usize>() as f32;
    match kind {
        Kind::Drums => Texture::Drums,
        Kind::Pitched if share > MOST_OVERLAPPING_IN_LINE => Texture::Chords,
        Kind::Pitched => Texture::Line,
    }
}

/// Where a step lies without microtiming.
pub(crate) fn grid_beat(step: usize, triplets: &[bool]) -> f64 {
    const TRIPLET_TWELFTHS: [usize; STEPS_PER_BEAT] = [0, 4, 6, 8];
    let (beat, within) = (step / STEPS_PER_BEAT, step % STEPS_PER_BEAT);
    let twelfths = if triplets.get(beat) == Some(&true) { TRIPLET_TWELFTHS[within] } else { 3 * within };
    (12 * beat + twelfths) as f64 / 12.0
}

impl Pattern {
    fn new(notes: &[ClipNote], texture: Texture, steps: usize) -> Self {
        let strikes = strikes(notes, texture, steps);
        let mut tokens: Vec<Token> =
            strikes.iter().map(|step| Token::of_all(step.iter().map(|strike| strike.note.pitch))).collect();
        if texture == Texture::Line {
            let mut sounding_until = 0;
            for (step, token) in tokens.iter_mut().enumerate() {
                if let Some(strike) = strikes[step].first() {
                    sounding_until = nearest_step(strike.end());
                } else if step < sounding_until {
                    *token = Token::HOLD;
                }
            }
        }
        let triplets: Vec<bool> = strikes.chunks(STEPS_PER_BEAT).map(in_triplets).collect();
        let exact = |note: &ClipNote| {
            let step = nearest_step(note.beat);
            let lane = lane(texture, tokens[step % steps], note.pitch);
            let ClipNote { beat, length, pitch, velocity } = *note;
            let grid_beat = grid_beat(step, &triplets);
            Note { beat, length, pitch, velocity, grid_beat, lane, microtone: 0.0, density: 0.0 }
        };
        let mean = |field: fn(&ClipNote) -> u8| {
            notes.iter().map(|note| f32::from(field(note))).sum::<f32>() / notes.len() as f32
        };
        let mut pattern = Self {
            notes: notes.iter().map(exact).collect(),
            mean_pitch: mean(|note| note.pitch),
            mean_velocity: mean(|note| note.velocity),
            classes: pitches_in(&tokens).classes(),
            tokens,
            strikes,
            triplets,
        };
        pattern.measure_slack(texture);
        pattern
    }

    fn measure_slack(&mut self, texture: Texture) {
        for step in 0..self.tokens.len() {
            for index in 0..self.strikes[step].len() {
                let strike = &self.strikes[step][index];
                let reach = texture.reach(&self.tokens, step, strike.note.pitch);
                let next = self.strikes.get(reach).and_then(|next| next.first());
                let room_ends = next.map_or(reach as f64 * STEP_BEATS, |next| next.note.beat);
                self.strikes[step][index].slack_beats = strike.end() - room_ends;
            }
        }
    }

    /// The note on this step that plays the part of `pitch`: the same drum, or the nearest voice.
    pub fn strike(&self, texture: Texture, step: usize, pitch: u8) -> Option<&Strike> {
        let gap = |strike: &&Strike| Token::of(strike.note.pitch).0.ilog2().abs_diff(pitch.into());
        if texture == Texture::Drums && !self.tokens[step].has(pitch) {
            return None;
        }
        self.strikes[step].iter().min_by_key(gap)
    }

    /// In a line, the pitch that is struck or held on this step.
    pub fn sounding(&self, step: usize) -> Option<u8> {
        self.tokens[..=step].iter().rfind(|&&token| token != Token::HOLD)?.bass()
    }
}

impl Strike {
    fn end(&self) -> f64 {
        self.figure
            .iter()
            .map(|note| note.beat + note.length)
            .fold(self.note.beat + self.note.length, f64::max)
    }
}

pub(crate) fn lane(texture: Texture, token: Token, pitch: u8) -> u8 {
    match texture {
        Texture::Line => 0,
        Texture::Chords => token.pitches().take_while(|&lower| lower < pitch).count() as u8,
        Texture::Drums => pitch,
    }
}

fn strikes(notes: &[ClipNote], texture: Texture, steps: usize) -> Vec<Vec<Strike>> {
    let beats = steps as f64 * STEP_BEATS;
    let (early, in_time): (Vec<ClipNote>, Vec<_>) =
        notes.iter().partition(|note| nearest_step(note.beat) == steps);
    let early = early.into_iter().map(|note| ClipNote { beat: note.beat - beats, ..note });
    let mut strikes: Vec<Vec<Strike>> = (0..steps).map(|_| Vec::new()).collect();
    for note in early.chain(in_time) {
        let step = &mut strikes[nearest_step(note.beat)];
        match step.iter_mut().find(|first| texture == Texture::Line || first.note.pitch == note.pitch) {
            Some(first) => first.figure.push(note),
            None => step.push(Strike { note, slack_beats: 0.0, figure: Vec::new() }),
        }
    }
    strikes
}

/// Whether the beat's notes lie nearer to thirds than to sixteenths.
fn in_triplets(beat: &[Vec<Strike>]) -> bool {
    let [_, second, third, fourth] = beat else { return false };
    let miss = |parts: f64| -> f64 {
        let misses = second.iter().chain(fourth).map(|strike| strike.note.beat * parts);
        misses.map(|part| ((part - part.round()) / parts).powi(2)).sum()
    };
    third.is_empty() && miss(3.0) < miss(4.0)
}

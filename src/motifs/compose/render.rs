//! Tokens back into notes, with velocity, length and microtiming blended from the sources.

use super::blend::Blend;
use super::pattern::{Palette, Pattern, Strike, grid_beat, lane};
use super::token::{Texture, Token};
use crate::motifs::{ClipNote, Metric, Note};
use crate::music::{STEP_BEATS, STEPS_PER_BEAT};

/// Blended times stay this near to their step, so that they still belong to it.
const LEEWAY_BEATS: f64 = 0.48 * STEP_BEATS;
/// A chord's note that was at least this long and legato rings on when its successor goes.
const SUSTAINED_BEATS: f64 = 0.45;
/// A note with less than this share of the shortest written one to sound in is left out.
const LEAST_ROOM: f64 = 0.9;

/// One node's tokens, with the sources that say how to play them.
pub(crate) struct Rendering<'a> {
    pub palette: &'a Palette,
    pub blend: &'a Blend,
    pub tokens: &'a [Token],
    /// For each beat: all of it is in triplets, or none.
    pub triplets: Vec<bool>,
    mean_velocity: f32,
}

/// A source's note on the same step, and its weight.
type Model<'a> = (&'a Pattern, &'a Strike, f64);

impl<'a> Rendering<'a> {
    pub fn new(palette: &'a Palette, blend: &'a Blend, tokens: &'a [Token]) -> Self {
        let mean_velocity = blend.mean(palette, |source| source.mean_velocity);
        let mut rendering = Self { palette, blend, tokens, triplets: Vec::new(), mean_velocity };
        rendering.triplets =
            (0..tokens.len().div_ceil(STEPS_PER_BEAT)).map(|beat| rendering.in_triplets(beat)).collect();
        rendering
    }

    fn in_triplets(&self, beat: usize) -> bool {
        let first = beat * STEPS_PER_BEAT;
        let Some(&[_, second, third, fourth]) = self.tokens.get(first..first + STEPS_PER_BEAT) else {
            return false;
        };
        let mut vote = 0.0;
        for (step, token) in [(first + 1, second), (first + 3, fourth)] {
            for (source, _, weight) in token.pitches().flat_map(|pitch| self.models(step, pitch)) {
                // Where nobody wrote a sixteenth, only a triplet is long enough.
                let against = if self.palette.shortest_beats > STEP_BEATS { 0.0 } else { -weight };
                vote += if source.triplets[beat] { weight } else { against };
            }
        }
        !third.strikes() && vote > 0.0
    }

    /// The weightiest first, with weights that sum to 1. Far sources count if no near one has the note.
    fn models(&self, step: usize, pitch: u8) -> Vec<Model<'a>> {
        let model = |(source, share): (&'a Pattern, f32)| {
            Some((source, source.strike(self.palette.texture, step, pitch)?, f64::from(share)))
        };
        let mut models: Vec<Model> = self.blend.patterns(self.palette).filter_map(model).collect();
        if models.is_empty() {
            models.extend(self.palette.patterns.iter().map(|source| (source, 1.0)).filter_map(model));
        }
        let total: f64 = models.iter().map(|model| model.2).sum();
        models.iter_mut().for_each(|model| model.2 /= total);
        models
    }

    pub fn notes(&self, metric: Metric) -> Vec<Note> {
        let Palette { texture, shortest_beats, .. } = *self.palette;
        let mut notes: Vec<Note> = Vec::new();
        // Backwards, since a legato note ends where the next one starts.
        let mut starts: Vec<f64> = (0..=self.tokens.len()).map(|step| step as f64 * STEP_BEATS).collect();
        let mut next_strikes = [f64::INFINITY; 128];
        for (step, token) in self.tokens.iter().enumerate().rev() {
            let mut earliest = None;
            for pitch in token.pitches() {
                let models = self.models(step, pitch);
                let Some(leader) = models.first() else { continue };
                let room_ends = starts[texture.reach(self.tokens, step, pitch)];
                let note = self.note(step, pitch, room_ends, &models, metric);
                let again = &mut next_strikes[usize::from(note.pitch)];
                let must_end = if texture == Texture::Line { room_ends } else { *again };
                let added = notes.len();
                if let Some(figure) = self.figure(step, note, leader, must_end) {
                    notes.extend(figure);
                } else if must_end - note.beat > LEAST_ROOM * shortest_beats {
                    let length = tidy(note.length.min(*again - note.beat)).max(shortest_beats);
                    notes.push(Note { length, ..note });
                }
                if let Some(first) = notes.get(added) {
                    (*again, earliest) = (first.beat, Some(first.beat.min(earliest.unwrap_or(first.beat))));
                }
            }
            starts[step] = earliest.unwrap_or(starts[step]);
        }
        let beats = self.palette.beats();
        for note in notes.iter_mut().filter(|note| note.beat < 0.0) {
            (note.beat, note.grid_beat) = (tidy(note.beat + beats).min(beats.next_down()), beats);
        }
        notes
    }

    fn note(&self, step: usize, pitch: u8, room_ends: f64, models: &[Model], metric: Metric) -> Note {
        let glides = metric == Metric::Euclidean && self.palette.texture != Texture::Drums;
        let (beat, exact) =
            (self.onset(step, models), if glides { self.glide(step, pitch) } else { pitch.into() });
        Note {
            beat,
            length: self.length(room_ends - beat, models),
            pitch: exact.round() as u8,
            velocity: self.velocity(models),
            grid_beat: grid_beat(step, &self.triplets),
            lane: lane(self.palette.texture, self.tokens[step], pitch),
            microtone: ((exact - exact.round()) * 100.0).round() / 100.0,
            density: 0.0,
        }
    }

    /// A flam, roll or run cannot be blended, so the leading source's comes whole, if it fits.
    fn figure(
        &self,
        step: usize,
        note: Note,
        &(source, strike, _): &Model<'a>,
        must_end: f64,
    ) -> Option<impl Iterator<Item = Note>> {
        let (beat, last) = (step / STEPS_PER_BEAT, strike.figure.last()?);
        let fits = strike.note.pitch == note.pitch
            && source.triplets[beat] == self.triplets[beat]
            && last.beat + last.length < must_end + LEEWAY_BEATS;
        let copy =
            move |&ClipNote { beat, length, pitch, velocity }| Note { beat, length, pitch, velocity, ..note };
        fits.then(|| std::iter::once(&strike.note).chain(&strike.figure).map(copy))
    }

    /// Microtiming comes only from sources of the same feel, so triplets never blur into sixteenths.
    fn onset(&self, step: usize, models: &[Model]) -> f64 {
        let (beat, grid) = (step / STEPS_PER_BEAT, grid_beat(step, &self.triplets));
        let alike = |source: &Pattern| {
            step.is_multiple_of(STEPS_PER_BEAT) || source.triplets[beat] == self.triplets[beat]
        };
        let timed = models.iter().filter(|(source, ..)| alike(source));
        let offset: f64 = timed.map(|(_, strike, weight)| weight * (strike.note.beat - grid)).sum();
        let straight = step as f64 * STEP_BEATS;
        tidy((grid + offset).clamp(straight - LEEWAY_BEATS, straight + LEEWAY_BEATS))
    }

    fn length(&self, room_beats: f64, models: &[Model]) -> f64 {
        let suggested = |Strike { note, slack_beats, .. }: &Strike| match self.palette.texture {
            Texture::Line if room_beats < 1.5 * STEP_BEATS => room_beats + slack_beats.min(LEEWAY_BEATS),
            Texture::Line => room_beats + slack_beats.clamp(-LEEWAY_BEATS, LEEWAY_BEATS),
            Texture::Chords if *slack_beats > LEEWAY_BEATS => note.length,
            Texture::Chords if note.length >= SUSTAINED_BEATS && -slack_beats <= 0.15 * note.length => {
                (room_beats + slack_beats).max(0.85 * room_beats)
            }
            Texture::Chords => note.length.min(room_beats),
            Texture::Drums => note.length,
        };
        models.iter().map(|(_, strike, weight)| weight * suggested(strike)).sum()
    }

    /// A pitched note brings its accent along and takes on the blend's level, so that a note from a
    /// loud source does not stick out of a soft one.
    fn velocity(&self, models: &[Model]) -> u8 {
        let level = |source: &Pattern| match self.palette.texture {
            Texture::Drums => 0.0,
            _ => f64::from(self.mean_velocity - source.mean_velocity),
        };
        let velocities = models
            .iter()
            .map(|(source, strike, weight)| weight * (f64::from(strike.note.velocity) + level(source)));
        velocities.sum::<f64>().round().clamp(1.0, 127.0) as u8
    }

    /// The mean of the pitches that the sources sound in this voice, in semitones.
    fn glide(&self, step: usize, pitch: u8) -> f32 {
        let voice = lane(self.palette.texture, self.tokens[step], pitch);
        self.blend.mean(self.palette, |source| {
            let (until, after) = source.tokens.split_at(step + 1);
            let chord = until.iter().rev().chain(after).find(|token| token.strikes());
            let sounded = chord.and_then(|chord| chord.pitches().take(usize::from(voice) + 1).last());
            f32::from(sounded.unwrap_or(pitch))
        })
    }
}

/// Rounds a time to 50 µs at 120 BPM, which keeps saved maps small.
pub(crate) fn tidy(beats: f64) -> f64 {
    (beats * 1e4).round() / 1e4
}

//! A draft as notes, with their lengths and velocities.

use super::line::Borrowing;
use super::placed::{Placed, place};
use super::{chords, line};
use crate::motifs::compose::blend::{Bias, Blend};
use crate::motifs::compose::draft::Draft;
use crate::motifs::compose::pattern::{Palette, Pattern, Strike};
use crate::motifs::{Metric, Note};
use crate::music::{ClipNote, Pitches, Role, STEPS_PER_BEAT};

/// The leader's claim on a pitch counts this many times, off the beat and on a bar line, so that its hook
/// outlasts its rhythm.
const HOOK_WEIGHTS: [f32; 2] = [2.0, 8.0];
/// Two strokes of one drum that are this near are one.
const SAME_STROKE_BEATS: f64 = 0.04;

/// One node's draft, with the sources that say how to play it.
pub(in crate::motifs::compose) struct Rendering<'a> {
    pub palette: &'a Palette,
    pub blend: &'a Blend,
    pub draft: &'a Draft<'a>,
    /// A morph has none, and every note has the pitch of the source whose rhythm it is.
    pub bias: Option<&'a Bias>,
    pub metric: Metric,
    /// What the band's chord part plays under a line.
    pub chords: &'a [Note],
}

/// A small change that tells a node from its twin: the notes of one cell move up or down.
#[derive(Clone, Copy)]
pub(in crate::motifs::compose) struct Variation {
    /// An index into the node's strikes, taken round.
    pub strike: usize,
    pub side: i32,
}

impl<'a> Rendering<'a> {
    pub fn notes(&self, variations: &[Variation]) -> Vec<Note> {
        let (grid, leader) = (self.palette.grid, self.draft.leader());
        let placed = place(self.palette, self.draft);
        let has_chords = leader.role() == Role::Chords && leader.strikes.iter().any(Strike::is_block);
        // A line varies in every bar that repeats, and a chord wherever it comes again.
        let varied = |own: &Placed| {
            let is_here = |variation: &&Variation| {
                let other = &placed[variation.strike % placed.len()];
                if has_chords {
                    other.over == own.over
                } else {
                    leader.form.first(other.cell) == leader.form.first(own.cell)
                }
            };
            variations.iter().find(is_here).map_or(0, |variation| variation.side)
        };
        let borrowing = if self.bias.is_some() { Borrowing::Freely } else { Borrowing::Faithfully };
        let pitches = match leader.role() {
            Role::Drums => placed.iter().map(|own| Pitches::of(self.drum(own))).collect(),
            _ if has_chords => {
                let register = self.blend.mean(self.palette, |source| source.motif.mean_pitch());
                chords::pitches(&placed, leader, grid, register - leader.motif.mean_pitch(), varied)
            }
            _ => line::pitches(
                &placed,
                (leader, self.chords),
                (grid, borrowing),
                |own| self.lender(own),
                varied,
            ),
        };
        let level = self.blend.mean(self.palette, |source| source.mean_velocity);
        let mut notes: Vec<Note> = Vec::new();
        for (own, pitches) in placed.iter().zip(pitches) {
            for (voice, pitch) in pitches.iter().enumerate() {
                notes.push(self.note(own, (voice, pitches.len()), pitch, level));
            }
        }
        for note in &mut notes {
            let beat = note.beat.rem_euclid(grid.beats()).min(grid.beats().next_down());
            *note = Note {
                microtone: note.microtone,
                ..Note::new(ClipNote { beat, ..(&*note).into() }, note.lane)
            };
        }
        self.part_repeats(&mut notes);
        notes
    }

    /// A borrowed kick, snare or hat is played on that of the nearest source that has one, so that a bar has one kit.
    fn drum(&self, own: &Placed) -> u8 {
        let (lane, pitch) = (self.palette.grid.lane_of(own.cell), own.strike.voices[0].1.pitch);
        let is_main = own.source.lanes[lane].main_drum == Some(pitch);
        let kit = self.blend.patterns(self.palette).find_map(|(source, _)| source.lanes[lane].main_drum);
        kit.filter(|_| is_main && own.strike.is_plain).unwrap_or(pitch)
    }

    /// The source with the best claim among those that strike here, unless that is the leader.
    fn lender(&self, own: &Placed<'a>) -> Option<(&'a Pattern, &'a Strike)> {
        let (grid, leader) = (self.palette.grid, self.draft.leader());
        let donor = (!own.is_as_written()).then_some((own.source, own.strike));
        let Some(bias) = self.bias else { return donor };
        let first = leader.form.first(own.cell);
        let step = own.step - grid.first_step(own.cell) + grid.first_step(first);
        let candidate = |(index, claim): (usize, f32)| {
            let source = &self.palette.patterns[index];
            if index == self.blend.leader() && own.leaders.is_some() {
                return Some((
                    None,
                    claim * (HOOK_WEIGHTS[0] + (HOOK_WEIGHTS[1] - HOOK_WEIGHTS[0]) * grid.metre.accent(step)),
                ));
            }
            let strike = if std::ptr::eq(source, own.source) {
                Some(own.strike)
            } else {
                source.strike_on(first, step)
            };
            Some((Some((source, strike?)), claim))
        };
        bias.claims(self.blend, first)
            .filter_map(candidate)
            .max_by(|a, b| a.1.total_cmp(&b.1))
            .map_or(donor, |best| best.0)
    }

    /// `voice` counts from the bass, of so many. Each is played as the voice that lies as high in the strike,
    /// and a chord is strummed as the leader strums.
    fn note(&self, own: &Placed, (voice, voices): (usize, usize), pitch: u8, level: f32) -> Note {
        let voice_of = |strike: &Strike| {
            let top = strike.voices.len() - 1;
            strike.voices[if voices > 1 { voice * top / (voices - 1) } else { top }]
        };
        let (written_late, model) = voice_of(own.strike);
        let strum = self.draft.leader().strikes_back_from(own.step).next().filter(|_| voices > 1);
        let late = match strum.map(voice_of) {
            _ if own.is_as_written() && voices > 1 => written_late,
            Some((late, _))
                if late < own.length / 2.0
                    && self.draft.leader().delays[own.step % STEPS_PER_BEAT].is_some() =>
            {
                late
            }
            _ => 0.0,
        };
        let is_shorter_voice = own.is_as_written() && own.length <= own.strike.length() + 1e-6;
        let length = if is_shorter_voice { model.length.min(own.length - late) } else { own.length - late };
        let is_drums = own.source.role() == Role::Drums;
        let exact = if self.metric == Metric::Euclidean && !is_drums {
            self.glide(own.step, voice)
        } else {
            pitch.into()
        };
        Note {
            beat: self.palette.place_near(own.beat + late),
            length: if is_drums { model.length } else { self.palette.length_within(length) },
            pitch: exact.round() as u8,
            velocity: (f32::from(model.velocity) * level / own.source.mean_velocity).round().clamp(1.0, 127.0)
                as u8,
            lane: Note::lane_for(own.source.role(), pitch, voice),
            microtone: ((exact - exact.round()) * 100.0).round() / 100.0,
            ..model
        }
    }

    /// Ends each note before its pitch is struck again, and drops a stroke that would stutter.
    fn part_repeats(&self, notes: &mut Vec<Note>) {
        let least = (0.9 * self.palette.least_repeat).max(SAME_STROKE_BEATS);
        notes.sort_by(|a, b| a.pitch.cmp(&b.pitch).then(a.beat.total_cmp(&b.beat)));
        notes.dedup_by(|later, earlier| later.pitch == earlier.pitch && later.beat - earlier.beat < least);
        for index in 1..notes.len() {
            let (next, note) = (notes[index], &mut notes[index - 1]);
            if next.pitch == note.pitch && note.beat + note.length > next.beat {
                note.length = self.palette.length_within(next.beat - note.beat);
            }
        }
    }

    /// The mean of the pitches that the sources sound in this voice, in semitones.
    fn glide(&self, step: usize, voice: usize) -> f32 {
        self.blend.mean(self.palette, |source| {
            let sounding = source.strikes_back_from(step).next();
            sounding.and_then(|strike| strike.pitches().iter().take(voice + 1).last()).map_or(0.0, f32::from)
        })
    }
}

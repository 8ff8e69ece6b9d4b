//! The four parts, from the change that lands to the notes that are sent.

use super::backing::{BarChart, Position};
use super::hold::Hold;
use super::phrase::PartPhrase;
use super::sequencer::Sequencer;
use super::{Pass, Phrase, Tuning};
use crate::controls::{Control, Controls, PartState};
use crate::engine::output::{Outlet, Port};
use crate::engine::panel::Panel;
use crate::engine::time::{Clock, Step, Time};
use crate::engine::{Course, Program};
use crate::music::{Role, STEP_BEATS};
use crate::preset::{HOLDING, Held, Holds, Preset, Spot};
use crate::tonal::Harmony;

pub(crate) struct Ensemble {
    /// The last change that landed.
    landed: Option<Phrase>,
    /// What lands in place of every change.
    pub pinned: Option<Phrase>,
    /// That change as Variation has it on this beat, or the node that is auditioned.
    pub phrase: Phrase,
    /// The key and chord of the last step.
    pub harmony: Option<Harmony>,
    settled: Option<BarChart>,
    holds: [Hold; HOLDING.len()],
    sequencers: [Sequencer; Role::ALL.len()],
    /// Variation strays another way under another seed.
    pub seed: u64,
}

impl Default for Ensemble {
    fn default() -> Self {
        Self {
            landed: None,
            pinned: None,
            phrase: Phrase::default(),
            harmony: None,
            settled: None,
            holds: Default::default(),
            sequencers: Role::ALL.map(Sequencer::new),
            seed: 0,
        }
    }
}

impl Ensemble {
    /// Takes up a change. Whatever begins to hold keeps what was playing, if the band was `sounding`.
    pub fn land(&mut self, panel: &Panel, course: &Course, tuning: Tuning, sounding: bool, preset: &Preset) {
        let controls = &panel.controls;
        let steered = Held { spot: course.spot, added_density: course.added_density };
        let last = self.landed.filter(|_| sounding);
        let last = last.map(|phrase| Held { spot: phrase.spot, added_density: phrase.added_density });
        let (mut holds, mut playing) = (Holds::default(), last.unwrap_or(steered));
        for (index, (hold, holding)) in self.holds.iter_mut().zip(HOLDING).enumerate() {
            holds[index] = match panel.held_by_scene(index, preset) {
                Some(held) => hold.take(held),
                None => hold.land(holding.is_on(controls), playing, sounding),
            };
            // Freeze comes first, and the rest hold what it plays.
            playing = last.or(holds[0]).unwrap_or(steered);
        }
        let [frozen, rhythm_lock, pitch_lock, parts @ .., harmony] = holds;
        let part = |role: Role| PartPhrase {
            held: parts[role as usize],
            is_muted: controls.part_state(role) == PartState::Mute,
            semitones: Control::octave_of(role).map_or(0, |octave| 12 * controls[octave] as i16),
        };
        let Held { spot, added_density } = frozen.unwrap_or(steered);
        self.landed = self.pinned.or(Some(Phrase {
            spot,
            home: spot,
            rhythm_lock: rhythm_lock.map(|held| held.spot),
            pitch_lock: pitch_lock.map(|held| held.spot),
            density: controls[Control::Density],
            added_density,
            variation: if frozen.is_some() { 0.0 } else { controls[Control::Variation] },
            velocity_gain: course.velocity_gain,
            swing: controls[Control::Swing],
            tuning,
            parts: Role::ALL.map(part),
            held_harmony: harmony.map(|held| held.spot),
            chords_scene: panel.overrides.chords_scene(),
            first_bar: panel.cue.first_bar(),
        }));
    }

    /// Forgets the phrase, and goes back to the holds that last.
    pub fn rewind(&mut self, controls: &Controls, start_beat: Option<f64>) {
        self.landed = None;
        for (hold, holding) in self.holds.iter_mut().zip(HOLDING) {
            hold.rewind(holding.is_on(controls), start_beat);
        }
    }

    /// The musician, and not the song, has moved `control`.
    pub fn note_touch(&mut self, control: Control) {
        let touched = self.holds.iter_mut().zip(HOLDING).filter(|(_, holding)| holding.0.contains(&control));
        touched.for_each(|(hold, _)| hold.unpin());
    }

    pub fn holds(&self) -> Holds {
        self.holds.each_ref().map(|hold| hold.lasting)
    }

    pub fn restore(&mut self, holds: Holds, controls: &Controls) {
        self.holds = holds.map(Hold::restored);
        self.rewind(controls, None);
    }

    /// The pass of the loop that began on `start_beat`, which is the song's `first_bar`.
    pub fn pass(&self, start_beat: f64, first_bar: f64) -> Pass {
        Pass { phrase: self.landed.unwrap_or(self.phrase), start_beat, first_bar, seed: self.seed }
    }

    /// The next step takes up a change of key or progression without waiting for the bar line.
    pub fn unsettle(&mut self) {
        self.settled = None;
    }

    /// Takes up the phrase of `step`, or the band at `audition` as it is written. Says whether that brings
    /// a chord that the notes which are held were not written for.
    pub fn step(&mut self, step: Step, audition: Option<Spot>, program: &Program, clock: &Clock) -> bool {
        let landed = self.landed.unwrap_or_default();
        self.phrase = match audition {
            Some(spot) => {
                let parts = landed.parts.map(|part| PartPhrase { held: None, ..part });
                Phrase { tuning: landed.tuning, parts, ..Phrase::at(spot) }
            }
            None => landed.varied(step.pulse, self.seed),
        };
        let metre = self.phrase.map(program).map(|map| map.metre()).unwrap_or_default();
        let into_song = step.beat - clock.origin_for(metre);
        let bar = into_song / metre.beats_per_bar();
        if self.settled.is_none_or(|settled| settled.at(bar).is_none()) {
            self.settled = self.phrase.chart(program, true).map(|chart| BarChart::new(chart, bar, metre));
        }
        let position = Position { settled: self.settled.as_ref(), ..Position::at(0.0) };
        let chord = |harmony: Option<Harmony>| harmony?.chord;
        let before = std::mem::replace(&mut self.harmony, self.phrase.harmony(into_song, program, position));
        let backing = |beat: f64| Some(self.phrase.backing(beat, program, position)?.over.chord);
        let follows_held = self.phrase.held_harmony.is_some_and(|held| held != self.phrase.home)
            && backing(into_song) != backing(into_song - STEP_BEATS);
        follows_held || chord(self.harmony).is_some() && chord(self.harmony) != chord(before)
    }

    /// Plans the notes of the step that begins at `time`, and moves those that are held if `chord_changed`.
    pub fn play(
        &mut self,
        time: Time,
        chord_changed: bool,
        program: &Program,
        clock: &Clock,
        outlet: &mut Outlet,
    ) {
        for sequencer in &mut self.sequencers {
            let line =
                self.phrase.line(sequencer.role, program).filter(|_| !self.phrase.is_muted(sequencer.role));
            let Some(line) = line else {
                sequencer.hush(time, outlet);
                continue;
            };
            sequencer.plan(time.beat, &line, self.settled.as_ref(), clock);
            if chord_changed {
                sequencer.follow_chord(time, &line, self.settled.as_ref(), clock, outlet);
            }
        }
    }

    /// Lets a step pass in silence.
    pub fn rest(&mut self) {
        self.phrase = self.landed.unwrap_or_default();
    }

    pub fn enter_at(&mut self, beat: f64) {
        self.sequencers.iter_mut().for_each(|sequencer| sequencer.enter_at(beat));
    }

    /// The part whose planned note comes first, and its beat.
    pub fn next_note(&self) -> Option<(Role, f64)> {
        let planned = self.sequencers.iter().filter_map(|own| Some((own.role, own.next_note_beat()?)));
        planned.min_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// Every part is played whatever Send says, so that instances which send one each add up to one band.
    pub fn send_next(
        &mut self,
        role: Role,
        time: Time,
        controls: &Controls,
        program: &Program,
        outlet: &mut Outlet,
    ) {
        let map = self.phrase.map(program);
        let is_alone = map.is_some_and(|map| map.lone_role() == Some(role));
        let reaches_host = is_alone || controls.sent_part().is_none_or(|sent| sent == role);
        let channel = controls.channel(role).unwrap_or(map.map_or(0, |map| map.channel(role)));
        let port = Port { part: Some(role), reaches_host };
        self.sequencers[role as usize].send_next(time, (port, channel), controls.microtones(), outlet);
    }

    pub fn hush(&mut self, time: Time, outlet: &mut Outlet) {
        self.sequencers.iter_mut().for_each(|sequencer| sequencer.hush(time, outlet));
    }
}

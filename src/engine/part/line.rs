//! A part, from the change that lands to the notes that are sent.

use super::Pass;
use super::backing::BarChart;
use super::hold::Hold;
use super::phrase::Position;
use super::sequencer::Sequencer;
use super::{Phrase, Tuning};
use crate::controls::{Control, Controls};
use crate::engine::output::Outlet;
use crate::engine::time::{Clock, Step, Time};
use crate::engine::{Course, Program};
use crate::music::{DRUM_CHANNEL, Kind};
use crate::preset::{HOLDING, Held, Holds, Spot};
use crate::tonal::Harmony;

#[derive(Default)]
pub(crate) struct Part {
    /// The last change that landed.
    landed: Option<Phrase>,
    /// That change as Variation has it on this beat, or the motif that is auditioned.
    pub phrase: Phrase,
    /// The key and chord of the last step.
    pub harmony: Option<Harmony>,
    settled: Option<BarChart>,
    holds: [Hold; HOLDING.len()],
    sequencer: Sequencer,
    /// Variation strays another way under another seed.
    pub seed: u64,
}

impl Part {
    /// Takes up a change. Freeze and the locks keep what was playing, if the part was `sounding`.
    pub fn land(&mut self, controls: &Controls, course: &Course, tuning: Tuning, sounding: bool) {
        let steered = Held { spot: course.spot, added_density: course.added_density };
        let last = self.landed.filter(|_| sounding);
        let last = last.map(|phrase| Held { spot: phrase.spot, added_density: phrase.added_density });
        let [freeze, rhythm_lock, pitch_lock] = &mut self.holds;
        let frozen = freeze.land(controls.is_on(Control::Freeze), last.unwrap_or(steered), sounding);
        let playing = last.or(frozen).unwrap_or(steered);
        let lock =
            |hold: &mut Hold, control| Some(hold.land(controls.is_on(control), playing, sounding)?.spot);
        let Held { spot, added_density } = frozen.unwrap_or(steered);
        self.landed = Some(Phrase {
            spot,
            home: spot,
            rhythm_lock: lock(rhythm_lock, Control::RhythmLock),
            pitch_lock: lock(pitch_lock, Control::PitchLock),
            density: controls[Control::Density],
            added_density,
            variation: if frozen.is_some() { 0.0 } else { controls[Control::Variation] },
            velocity_gain: course.velocity_gain,
            swing: controls[Control::Swing],
            tuning,
        });
    }

    /// Forgets the phrase, and goes back to the holds that last.
    pub fn rewind(&mut self, controls: &Controls, start_beat: Option<f64>) {
        self.landed = None;
        for (hold, control) in self.holds.iter_mut().zip(HOLDING) {
            hold.rewind(controls.is_on(control), start_beat);
        }
    }

    /// The musician, and not the song, has moved `control`.
    pub fn note_touch(&mut self, control: Control) {
        self.holds
            .iter_mut()
            .zip(HOLDING)
            .filter(|&(_, own)| own == control)
            .for_each(|(hold, _)| hold.unpin());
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

    /// Takes up the phrase of `step`, or the motif at `audition` as it is written. Says whether that brings
    /// another of the musician's chords.
    pub fn step(&mut self, step: Step, audition: Option<Spot>, program: &Program, clock: &Clock) -> bool {
        let landed = self.landed.unwrap_or_default();
        self.phrase = match audition {
            Some(spot) => Phrase { tuning: landed.tuning, ..Phrase::at(spot) },
            None => landed.varied(step.pulse, self.seed),
        };
        let metre = self.phrase.map(program).map(|map| map.metre()).unwrap_or_default();
        let into_song = step.beat - clock.origin_for(metre);
        let bar = into_song / metre.beats_per_bar();
        if self.settled.is_none_or(|settled| settled.at(bar).is_none()) {
            let chart = self.phrase.chart(program, true);
            self.settled = chart.map(|(chart, is_typed)| BarChart::new(chart, is_typed, bar, metre));
        }
        let position = Position { first_bar: 0.0, settled: self.settled.as_ref(), takes_typed: true };
        let chord = |harmony: Option<Harmony>| harmony?.chord;
        let before = std::mem::replace(&mut self.harmony, self.phrase.harmony(into_song, program, position));
        chord(self.harmony).is_some() && chord(self.harmony) != chord(before)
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
        self.sequencer.plan(time.beat, &self.phrase, self.settled.as_ref(), program, clock);
        if chord_changed {
            self.sequencer.follow_chord(time, &self.phrase, self.settled.as_ref(), program, clock, outlet);
        }
    }

    /// Lets a step pass in silence.
    pub fn rest(&mut self) {
        self.phrase = self.landed.unwrap_or_default();
    }

    pub fn enter_at(&mut self, beat: f64) {
        self.sequencer.enter_at(beat);
    }

    pub fn next_note_beat(&self) -> Option<f64> {
        self.sequencer.next_note_beat()
    }

    pub fn send_next(&mut self, time: Time, controls: &Controls, program: &Program, outlet: &mut Outlet) {
        let kind = self.phrase.map(program).map_or(Kind::Pitched, |map| map.kind());
        let channel = (controls[Control::Channel] as u8).checked_sub(1).unwrap_or(kind.channel());
        outlet.outputs.synth.drum_channel = if kind == Kind::Drums { channel } else { DRUM_CHANNEL };
        self.sequencer.send_next(time, channel, controls.microtones(), outlet);
    }

    /// Ends its notes, and leaves no synth bent.
    pub fn hush(&mut self, time: Time, outlet: &mut Outlet) {
        self.sequencer.hush(time, outlet);
    }
}

//! Clock: Player. Hears the player's beat, and says when the band comes in, how fast it goes and when it stops.

use super::followed::{Followed, Pace};
use super::{Clock, Motion};
use crate::controls::{Control, Controls};
use crate::hearing::{Accent, Accents, BeatTracker, FilterBank, Hints};
use crate::music::{DRUM_CHANNEL, Message, Metre};

/// How often a band that waits looks for its bar line.
const LOOK_SECONDS: f64 = 0.005;

/// The player's time, as the editor shows it.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Count {
    /// None until a beat is heard.
    pub bpm: Option<f64>,
    /// Counted from 0.
    pub beat: usize,
    pub beats_per_bar: usize,
    /// From 0 to 1, in tenths.
    pub sureness: f32,
}

pub(crate) struct PlayerClock {
    /// Whether the clock is left to the player.
    pub leads: bool,
    tracker: BeatTracker,
    followed: Followed,
    /// The sample of the last accent.
    heard: u64,
    next_look: u64,
    /// The sample at which the band comes in, and its tempo.
    entry: Option<(u64, f64)>,
}

fn hints(metre: Metre, controls: &Controls) -> Hints {
    let pulse_beats = metre.counted_beats();
    Hints {
        bpm: Some(f64::from(controls[Control::Tempo]) / pulse_beats).filter(|&bpm| bpm > 0.0),
        pulses_per_bar: (metre.beats_per_bar() / pulse_beats) as usize,
        is_compound: pulse_beats > 1.0,
    }
}

impl PlayerClock {
    pub fn new(sample_rate: f32) -> Self {
        let tracker = BeatTracker::new(Accents::FRAMES as f64 * FilterBank::frame_seconds(sample_rate));
        Self { leads: false, tracker, followed: Followed::default(), heard: 0, next_look: 0, entry: None }
    }

    pub fn forget(&mut self) {
        self.tracker.reset();
        self.next_look = 0;
        self.entry = None;
    }

    pub fn hear(&mut self, now: u64, accent: &Accent, metre: Metre, controls: &Controls) {
        self.tracker.hear(accent, &hints(metre, controls));
        self.heard = now;
    }

    pub fn receive(&mut self, message: Message) {
        if let Message::NoteOn { channel, pitch, velocity } = message
            && self.leads
        {
            self.tracker.note(pitch, velocity, channel == DRUM_CHANNEL);
        }
    }

    pub fn press(&mut self, button: Control) {
        match button {
            Control::Tap if self.leads => self.tracker.tap(),
            Control::One if self.leads => self.tracker.mark_one(),
            _ => {}
        }
    }

    fn age_seconds(&self, now: u64, clock: &Clock) -> f64 {
        clock.seconds_of(now.saturating_sub(self.heard))
    }

    fn waits(&self, clock: &Clock) -> bool {
        self.leads && clock.motion == Motion::Stopped
    }

    /// The tempo, if the band comes in `now`.
    pub fn entry(&mut self, now: u64, clock: &Clock) -> Option<f64> {
        if self.waits(clock) && self.entry.is_none() && now >= self.next_look {
            self.next_look = now + clock.samples_in(LOOK_SECONDS).max(1);
            let entry = self.followed.entry(&self.tracker.belief(), self.age_seconds(now, clock));
            self.entry = entry.map(|(seconds, bpm)| (now + clock.samples_in(seconds), bpm));
        }
        self.entry.take_if(|(sample, _)| *sample <= now).map(|(_, bpm)| bpm * clock.metre.counted_beats())
    }

    /// The next sample at which [`Self::entry`] must be called.
    pub fn next_due(&self, clock: &Clock) -> u64 {
        if self.waits(clock) { self.entry.map_or(self.next_look, |(sample, _)| sample) } else { u64::MAX }
    }

    /// Sets the clock's tempo for the step that begins on `beat`, or stops it. Says whether the bar was recounted.
    pub fn pace(&mut self, now: u64, beat: f64, clock: &mut Clock, controls: &Controls) -> bool {
        if clock.motion == Motion::WithPlayer {
            let (pulse_beats, age_seconds) = (clock.metre.counted_beats(), self.age_seconds(now, clock));
            let (into_bar, hints) = (clock.beats_into_bar(beat) / pulse_beats, hints(clock.metre, controls));
            match self.followed.step(
                &self.tracker.belief(),
                age_seconds,
                into_bar,
                controls[Control::Tightness],
                &hints,
            ) {
                Pace::Play { bpm, shift_pulses } => {
                    clock.set_bpm(now, bpm * pulse_beats);
                    clock.recount(f64::from(shift_pulses) * pulse_beats);
                    return shift_pulses != 0;
                }
                Pace::Stop => clock.motion = Motion::Stopped,
            }
        }
        false
    }

    /// The band's count while it plays, and the player's while it waits.
    pub fn count(&self, now: u64, clock: &Clock) -> Count {
        let (belief, pulse_beats) = (self.tracker.belief(), clock.metre.counted_beats());
        let into_bar = match clock.motion {
            Motion::WithPlayer => clock.beats_into_bar(clock.beat_at(now)) / pulse_beats,
            _ => belief.into_bar,
        };
        let sureness = (belief.sureness * 10.0).round() / 10.0;
        let is_heard = belief.bpm > 0.0 && (sureness > 0.0 || clock.motion == Motion::WithPlayer);
        Count {
            bpm: is_heard.then(|| (belief.bpm * pulse_beats).round()),
            beat: if is_heard { into_bar as usize } else { 0 },
            beats_per_bar: (clock.metre.beats_per_bar() / pulse_beats) as usize,
            sureness,
        }
    }
}

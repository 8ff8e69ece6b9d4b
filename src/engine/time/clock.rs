//! Turns samples into beats and back, on the host's transport, on its own, or as a player paces it.
//!
//! The clock runs even while the transport is stopped, so that labels are captured in bars and the
//! editor sees the puck's motif.

use super::Transport;
use crate::music::{DEFAULT_BPM, Metre, STEP_BEATS};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Motion {
    #[default]
    Stopped,
    FreeRunning,
    WithHost,
    WithPlayer,
}

/// What the clock does where the host does not lead.
pub(crate) struct FreeRun {
    pub runs: bool,
    /// 0 takes the host's tempo.
    pub bpm: f64,
    pub metre: Metre,
}

/// A sample since the engine was made, and the beat of what happens on it.
#[derive(Clone, Copy)]
pub(crate) struct Time {
    pub sample: u64,
    pub beat: f64,
}

/// A sixteenth of the song, and its place in the bar.
#[derive(Clone, Copy)]
pub(crate) struct Step {
    pub beat: f64,
    pub on_bar: bool,
    /// On the bar line, or in the middle of a bar that has one.
    pub is_strong: bool,
    /// On the beat that is felt, which in 6/8 is a dotted quarter.
    pub on_pulse: bool,
    /// The number of the step on which that beat began.
    pub pulse: i64,
}

/// A break in the flow of beats.
#[derive(Clone, Copy)]
pub(crate) enum Break {
    Start {
        beat: f64,
    },
    Seek {
        beat: f64,
    },
    /// From the end of the loop to its start.
    Wrap {
        beat: f64,
    },
    Stop,
}

/// Beats that are nearer than this differ only by rounding.
pub(crate) const SAME_BEAT: f64 = 1e-6;
/// Hosts round their positions; a smaller jump than this is no seek.
pub(crate) const SLACK_BEATS: f64 = 1.0 / 32.0;
const SLOWEST_FREE_BPM: f64 = 20.0;
/// Beyond these the host is not making sense, and the work per block would have no bound.
const BPM_BOUNDS: (f64, f64) = (1.0, 1000.0);
const FURTHEST_BEAT: f64 = 1e9;

fn on_grid(beat: f64) -> f64 {
    (beat / SLACK_BEATS).round() * SLACK_BEATS
}

pub(crate) struct Clock {
    sample_rate: f64,
    /// Beats are measured from here and never summed, so they cannot drift.
    anchor: (u64, f64),
    last_sync: u64,
    bar_line: f64,
    looped: Option<(f64, f64)>,
    pub bpm: f64,
    pub metre: Metre,
    pub motion: Motion,
}

impl Clock {
    pub fn new(sample_rate: f64) -> Self {
        let (metre, motion) = (Metre::default(), Motion::Stopped);
        let bpm = DEFAULT_BPM;
        Self { sample_rate, anchor: (0, 0.0), last_sync: 0, bar_line: 0.0, looped: None, bpm, metre, motion }
    }

    pub fn set_sample_rate(&mut self, now: u64, sample_rate: f64) {
        self.move_to(now, self.beat_at(now));
        self.sample_rate = sample_rate;
    }

    pub fn samples_in(&self, seconds: f64) -> u64 {
        (seconds * self.sample_rate) as u64
    }

    pub fn seconds_of(&self, samples: u64) -> f64 {
        samples as f64 / self.sample_rate
    }

    pub fn samples_per_beat(&self) -> f64 {
        self.sample_rate * 60.0 / self.bpm
    }

    pub fn beat_at(&self, sample: u64) -> f64 {
        self.anchor.1 + (sample as f64 - self.anchor.0 as f64) / self.samples_per_beat()
    }

    pub fn time_at(&self, sample: u64) -> Time {
        Time { sample, beat: self.beat_at(sample) }
    }

    /// The first sample at or after `beat`, so that automation on a beat comes no later than its note.
    pub fn sample_at(&self, beat: f64) -> u64 {
        const ROUNDING_SAMPLES: f64 = 1e-3;
        let samples = (beat - self.anchor.1) * self.samples_per_beat() - ROUNDING_SAMPLES;
        self.anchor.0.saturating_add(samples.ceil() as u64)
    }

    /// The time of an event that was `due` and goes out `now`: on the beat `due`, unless it is late.
    pub fn exact_time(&self, now: u64, due: f64) -> Time {
        let beat = self.beat_at(now);
        Time { sample: now, beat: if (beat - due) * self.samples_per_beat() < 1.0 { due } else { beat } }
    }

    pub fn beats_into_bar(&self, beat: f64) -> f64 {
        (beat - self.bar_line + SLACK_BEATS).rem_euclid(self.metre.beats_per_bar()) - SLACK_BEATS
    }

    pub fn step_at(&self, beat: f64) -> Step {
        let into_bar = self.beats_into_bar(beat) + SLACK_BEATS;
        let into_pulse = into_bar % self.metre.pulse_beats();
        let pulse = ((beat + SLACK_BEATS - into_pulse) / STEP_BEATS).round() as i64;
        let is_strong = into_bar % self.metre.strong_beats_apart() < STEP_BEATS;
        Step { beat, is_strong, on_bar: into_bar < STEP_BEATS, on_pulse: into_pulse < STEP_BEATS, pulse }
    }

    /// Where a motif in `metre` begins: on the song's bar lines if their bars are as long.
    pub fn origin_for(&self, metre: Metre) -> f64 {
        let bar = metre.beats_per_bar();
        match self.motion {
            _ if bar != self.metre.beats_per_bar() => 0.0,
            // A bar that is recounted stays the same bar of the motif.
            Motion::WithPlayer => self.bar_line,
            _ => self.bar_line.rem_euclid(bar),
        }
    }

    /// The loop that the song is in or heading for. Some hosts let it wrap inside a block.
    pub fn looped(&self) -> Option<(f64, f64)> {
        self.looped
    }

    pub fn move_to(&mut self, now: u64, beat: f64) {
        self.anchor = (now, beat);
    }

    pub fn set_bpm(&mut self, now: u64, bpm: f64) {
        if bpm != self.bpm {
            self.move_to(now, self.beat_at(now));
            self.bpm = bpm.clamp(BPM_BOUNDS.0, BPM_BOUNDS.1);
        }
    }

    /// Takes the place of [`Self::sync`] while a player leads. It stops until they are heard.
    pub fn leave_to_player(&mut self, now: u64, metre: Metre) {
        if self.motion != Motion::WithPlayer || metre != self.metre {
            self.motion = Motion::Stopped;
        }
        self.last_sync = now;
        self.looped = None;
        self.metre = metre;
    }

    /// The bar lines count from beat 0, to which the caller then jumps.
    pub fn start_with_player(&mut self, now: u64, bpm: f64) {
        self.set_bpm(now, bpm);
        self.motion = Motion::WithPlayer;
        self.bar_line = 0.0;
    }

    /// From now on every beat counts as so many `beats` later in its bar.
    pub fn recount(&mut self, beats: f64) {
        self.bar_line -= beats;
    }

    /// Follows the host at the start of a block.
    pub fn sync(&mut self, now: u64, host: &Transport, own: FreeRun) -> Option<Break> {
        let sane = |beat: &f64| beat.abs() < FURTHEST_BEAT;
        let host_beat = host.beat.filter(sane).filter(|_| host.playing);
        let no_transport = host.beat.is_none() && host.bpm.is_none();
        let was = self.motion;
        self.motion = match host_beat {
            Some(_) => Motion::WithHost,
            None if host.playing || no_transport || own.runs => Motion::FreeRunning,
            None => Motion::Stopped,
        };

        let own_beat = self.beat_at(now);
        let free_bpm = Some(own.bpm).filter(|&bpm| bpm > 0.0 && !host.playing);
        let bpm = free_bpm.map(|bpm| bpm.max(SLOWEST_FREE_BPM)).or(host.bpm.filter(|&bpm| bpm > 0.0));
        let bpm = bpm.unwrap_or(DEFAULT_BPM).clamp(BPM_BOUNDS.0, BPM_BOUNDS.1);
        // The tempo may have changed anywhere in the last block.
        let unseen_beats = (bpm - self.bpm).abs() / 60.0 * (now - self.last_sync) as f64 / self.sample_rate;
        self.set_bpm(now, bpm);
        let block_beats = (now - self.last_sync) as f64 / self.samples_per_beat();
        self.last_sync = now;
        let metre =
            host.metre.filter(|metre| metre.numerator > 0 && metre.denominator > 0).unwrap_or(own.metre);
        if metre != self.metre && was != Motion::Stopped {
            // Unless the host says where, the new metre began at the last bar line.
            self.bar_line = on_grid(own_beat - self.beats_into_bar(own_beat));
        }
        self.metre = metre;

        let Some(beat) = host_beat else {
            self.looped = None;
            return match (was, self.motion) {
                (Motion::Stopped, Motion::FreeRunning) => {
                    self.bar_line = 0.0;
                    Some(Break::Start { beat: 0.0 })
                }
                (Motion::WithHost | Motion::FreeRunning | Motion::WithPlayer, Motion::Stopped) => {
                    Some(Break::Stop)
                }
                _ => None,
            };
        };
        if let Some(bar_line) = host.bar_line.filter(sane) {
            self.bar_line = on_grid(bar_line);
        }
        let last_loop = self.looped;
        self.looped =
            host.looped.filter(|&(start, end)| sane(&start) && end - start >= STEP_BEATS && beat < end);
        if was != Motion::WithHost {
            self.bar_line = if host.bar_line.is_some() { self.bar_line } else { 0.0 };
            return Some(Break::Start { beat });
        }
        // Some hosts wrap only between blocks, a little before or after the loop's end.
        let near = |a: f64, b: f64| (a - b).abs() <= SLACK_BEATS + unseen_beats + block_beats;
        let wraps = last_loop
            .is_some_and(|(start, end)| near(beat, start) && (near(own_beat, end) || near(own_beat, start)));
        let beat = self.follow(now, own_beat, beat, SLACK_BEATS + unseen_beats)?;
        Some(if wraps { Break::Wrap { beat } } else { Break::Seek { beat } })
    }

    /// Takes up the host's `beat` if it is near enough, and returns it if the host has jumped.
    fn follow(&mut self, now: u64, own_beat: f64, mut beat: f64, slack_beats: f64) -> Option<f64> {
        // This clock may have wrapped round the loop a moment before the host does.
        if let Some((start, end)) = self.looped
            && (beat - (end - start) - own_beat).abs() <= slack_beats
        {
            beat -= end - start;
        }
        let ahead = beat - own_beat;
        if ahead.abs() > slack_beats {
            return Some(beat);
        }
        if (ahead * self.samples_per_beat()).abs() > 0.5 {
            self.move_to(now, beat);
        }
        None
    }
}

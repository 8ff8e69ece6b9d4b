//! The examples in a stream of audio, whether it is played live or read from a file.

use std::collections::VecDeque;

use super::strokes::{self, EDGE_SECONDS, Found};
use crate::files::audio::Audio;
use crate::hearing::{Bands, FilterBank, Hit, Onset, Onsets, Response};
use crate::sounds::flow::{FlowExample, FlowTracker};
use crate::sounds::hits::HitExample;
use crate::sounds::{Example, Excerpt, Features, Listen, Listening};

/// Flow frames, of 12.5 ms, between examples. Closer ones would be copies of each other.
const FLOW_GAP_FRAMES: usize = 6;
/// A flow this far below the loudest of its own take is a dying note.
const DYING_DB: f32 = 30.0;
/// More audio than any excerpt still waits for.
const KEPT_SECONDS: f64 = 0.25;
/// Audio begins abruptly if, over the first of these times, it moves by this share of what it does over the second.
const ABRUPT_SECONDS: [f64; 2] = [0.0005, 0.0065];
const ABRUPT_SHARE: f32 = 0.2;

pub struct ExampleFinder {
    listen: Listen,
    sample_rate: f64,
    bank: FilterBank,
    onsets: Onsets,
    flow: FlowTracker,
    flow_frames: usize,
    waiting: VecDeque<Onset>,
    found: Vec<Found>,
    /// The newest audio, and the number of samples that came before it.
    recent: Vec<f32>,
    forgotten: usize,
    /// How many of `found` have been offered their audio.
    excerpted: usize,
    /// Only every so many examples are kept, so that there are at most twice `enough`.
    stride: usize,
    enough: usize,
}

impl ExampleFinder {
    /// As many examples as training takes from one source.
    pub const ENOUGH: usize = 1000;

    /// A take with over twice `enough` examples is thinned evenly.
    pub fn new(listen: Listen, sample_rate: f32, enough: usize) -> Self {
        let sample_rate = FilterBank::usable_rate(sample_rate);
        Self {
            listen,
            sample_rate: sample_rate.into(),
            bank: FilterBank::new(sample_rate),
            onsets: Onsets::default(),
            flow: FlowTracker::new(sample_rate),
            flow_frames: 0,
            waiting: VecDeque::new(),
            found: Vec::new(),
            recent: Vec::new(),
            forgotten: 0,
            excerpted: 0,
            stride: 1,
            enough: enough.max(1),
        }
    }

    pub fn hear(&mut self, samples: &[f32], listening: &Listening) {
        let (kept, opening) = (self.samples_in(KEPT_SECONDS), self.samples_in(ABRUPT_SECONDS[1]));
        for samples in samples.chunks(kept) {
            let is_opening = self.recent.len() <= opening;
            self.recent.extend(samples);
            if is_opening && self.begins_abruptly() {
                self.onsets.begin_in_tail();
            }
            self.find(samples, listening.sensitivity());
            self.cut_excerpts();
            if self.recent.len() > 2 * kept {
                self.forgotten += self.recent.drain(..self.recent.len() - kept).len();
            }
        }
    }

    /// Hears out the last example, once the audio has ended.
    pub fn finish(&mut self) {
        let end_s = (self.forgotten + self.recent.len()) as f64 / self.sample_rate;
        let still = vec![self.recent.last().copied().unwrap_or(0.0); self.samples_in(Excerpt::SECONDS) + 1];
        self.hear(&still, &Listening::default());
        self.found.retain(|found| found.seconds + EDGE_SECONDS < end_s);
        self.excerpted = self.excerpted.min(self.found.len());
    }

    /// Everything that triggered, in order.
    pub fn found(&self) -> &[Found] {
        &self.found
    }

    /// Every hit that was heard out, however soft or soon, or every moment of a flow.
    pub fn played(&self) -> impl Iterator<Item = &Example> {
        self.found.iter().filter(|found| !found.is_opening && !found.is_overtaken).map(|found| &found.example)
    }

    /// One example for each stroke that was meant, or for each moment of a flow. Audio that `was_cut` may
    /// begin on the hit, but a live take begins in whatever was sounding.
    pub fn examples(&self, was_cut: bool) -> Vec<Example> {
        let example = |(found, rebound_frames): (&Found, _)| {
            let mut example = found.example.clone();
            if let Features::Hit(hit) = &mut example.features {
                hit.rebound_frames = rebound_frames;
            }
            example
        };
        self.meant(was_cut).map(example).collect()
    }

    /// How many of a live take's examples stand out from the `bleed`, if there is any.
    pub fn count(&self, bleed: Option<&Bands>) -> usize {
        self.meant(false)
            .filter(|(found, _)| bleed.is_none_or(|bleed| found.example.stands_out_from(bleed)))
            .count()
    }

    fn meant(&self, was_cut: bool) -> impl Iterator<Item = (&Found, Option<u8>)> {
        let meant = match self.listen {
            Listen::Hits => strokes::meant(&self.found, was_cut),
            Listen::Flow => {
                strokes::loud(&self.found, DYING_DB).into_iter().map(|found| (found, None)).collect()
            }
        };
        meant.into_iter().filter(|(found, _)| self.stride == 1 || found.example.audio.is_some())
    }

    /// A tail moves as much in its first moment as later on. A hit begins from nothing.
    fn begins_abruptly(&self) -> bool {
        let motion = |seconds: f64| {
            let steps = self.recent.get(..=self.samples_in(seconds))?.array_windows();
            Some(steps.map(|[last, sample]| (sample - last).powi(2)).sum::<f32>() / seconds as f32)
        };
        let [first, later] = ABRUPT_SECONDS.map(motion);
        first.zip(later).is_some_and(|(first, later)| first > ABRUPT_SHARE * later)
    }

    fn find(&mut self, mut samples: &[f32], sensitivity: f32) {
        let flow_gate_db = FlowTracker::gate_db(None, Onsets::gate_db(sensitivity));
        while !samples.is_empty() {
            let (taken, frame_is_complete) = self.bank.take(samples);
            if self.listen == Listen::Flow {
                self.flow.hear(&samples[..taken], flow_gate_db);
            }
            samples = &samples[taken..];
            if frame_is_complete {
                let onset = self.onsets.follow(&self.bank, sensitivity);
                let found = if self.listen == Listen::Flow {
                    self.follow_flow(onset)
                } else {
                    self.follow_hits(onset)
                };
                self.found.extend(found);
            }
        }
    }

    fn follow_hits(&mut self, onset: Option<Onset>) -> Option<Found> {
        self.waiting.extend(onset);
        let now = self.bank.powers().frames();
        let onset = self.waiting.pop_front_if(|onset| now >= onset.frame + Response::Ms25.frames() as u64)?;
        let hit = Hit::at(onset, self.bank.powers());
        let found = self.found_at(onset.frame, Features::Hit(HitExample::of(&hit)));
        Some(Found {
            rise_db: hit.rise_db(Response::Ms25),
            is_opening: onset.is_opening,
            is_overtaken: self.onsets.is_overtaken(&onset),
            ..found
        })
    }

    fn follow_flow(&mut self, onset: Option<Onset>) -> Option<Found> {
        onset.inspect(|&onset| self.flow.begin(onset));
        let example = FlowExample::of(self.flow.new_texture()?);
        self.flow_frames += 1;
        (self.flow_frames % FLOW_GAP_FRAMES == 1)
            .then(|| self.found_at(self.bank.powers().frames(), Features::Flow(example)))
    }

    fn found_at(&self, frame: u64, features: Features) -> Found {
        let (seconds, example) = (
            frame as f64 * self.bank.frame_length() as f64 / self.sample_rate,
            Example { features, audio: None },
        );
        Found {
            seconds,
            level_db: example.level_db(),
            example,
            rise_db: 0.0,
            is_opening: false,
            is_overtaken: false,
        }
    }

    fn cut_excerpts(&mut self) {
        let (lead, length) = (self.samples_in(Excerpt::LEAD_SECONDS), self.samples_in(Excerpt::SECONDS));
        while let Some(found) = self.found.get(self.excerpted) {
            let end = self.samples_in(found.seconds) + length - lead;
            let Some(heard) = self.recent.get(..end.saturating_sub(self.forgotten)) else { return };
            if self.excerpted == 2 * self.enough * self.stride {
                self.found
                    .iter_mut()
                    .skip(self.stride)
                    .step_by(2 * self.stride)
                    .for_each(|found| found.example.audio = None);
                self.stride *= 2;
            }
            if self.excerpted.is_multiple_of(self.stride) {
                // All was silent before the first sample.
                let samples = [
                    &vec![0.0; length.saturating_sub(heard.len())],
                    &heard[heard.len().saturating_sub(length)..],
                ]
                .concat();
                self.found[self.excerpted].example.audio =
                    Some(Excerpt::of(Audio { samples, sample_rate: self.sample_rate as u32 }));
            }
            self.excerpted += 1;
        }
    }

    fn samples_in(&self, seconds: f64) -> usize {
        (seconds * self.sample_rate).round() as usize
    }
}

//! Recordings with known hits, and matching what was heard against them.

use std::f32::consts::TAU;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use fastrand::Rng;
use tonotope::files::audio::{self, Audio};
use tonotope::sounds::{Heard, Listener, Listening, Response, SoundMap};

use super::baseline::{self, Neighbours};
use crate::soundfont::SAMPLE_RATE;

/// A trigger this near a hit has found it.
pub const TOLERANCE_S: f64 = 0.05;

#[derive(Clone)]
pub struct Played {
    pub onset_s: f64,
    pub name: String,
}

pub struct Take {
    pub audio: Audio,
    pub played: Vec<Played>,
}

/// A stretch of a recording, and a map that was taught without it.
pub struct Trial<'a> {
    pub map: Arc<SoundMap>,
    pub path: &'a Path,
    pub take: &'a Take,
    pub span: Range<f64>,
}

#[derive(Clone)]
pub struct Trigger {
    pub onset_s: f64,
    pub sent_s: f64,
    /// The name of the sound whose note was sent, if one was.
    pub name: Option<String>,
}

pub fn triggers(audio: &Audio, map: Option<&SoundMap>, response: Response) -> Vec<Trigger> {
    let (rate, mut triggers) = (f64::from(audio.sample_rate), Vec::new());
    let listening = Listening { response, ..Listening::default() };
    Listener::new(rate as f32).hear(&audio.samples, map, &listening, |offset, heard| {
        if let Heard::Hit { label, samples_since_onset, .. } = heard {
            let sound = map.zip(label.sound).map(|(map, sound)| &map.sounds()[sound]);
            let name = sound.filter(|sound| !sound.ignore).map(|sound| sound.name.clone());
            let sent_s = offset as f64 / rate;
            triggers.push(Trigger { onset_s: sent_s - f64::from(samples_since_onset) / rate, sent_s, name });
        }
    });
    triggers
}

/// What a listener made of a take.
pub struct Outcome<'a> {
    pub found: Vec<(&'a Played, Trigger)>,
    /// Triggers that match no hit, among them drums that were not struck.
    pub false_triggers: Vec<Trigger>,
}

impl Take {
    pub fn read(path: &Path) -> anyhow::Result<Self> {
        let played = crate::marked::onsets(path)?.into_iter().map(|(onset_s, name)| Played { onset_s, name });
        Ok(Self { audio: audio::read(path)?, played: played.collect() })
    }

    /// Pairs hits and triggers one to one, nearest first, and of one stroke's drums the right one.
    pub fn hear(&self, map: Option<&SoundMap>, response: Response) -> Outcome<'_> {
        let triggers = triggers(&self.audio, map, response);
        let mut pairs = Vec::new();
        for (hit, played) in self.played.iter().enumerate() {
            let apart = triggers.iter().map(|trigger| (trigger.onset_s - played.onset_s).abs());
            pairs.extend(
                apart.enumerate().filter(|pair| pair.1 <= TOLERANCE_S).map(|(t, apart)| (apart, hit, t)),
            );
        }
        let is_wrong =
            |hit: usize, trigger: usize| triggers[trigger].name.as_ref() != Some(&self.played[hit].name);
        pairs.sort_by(|a, b| a.0.total_cmp(&b.0).then(is_wrong(a.1, a.2).cmp(&is_wrong(b.1, b.2))));
        let mut free: Vec<_> = triggers.into_iter().map(Some).collect();
        let mut matched = vec![None; self.played.len()];
        for (_, hit, trigger) in pairs {
            matched[hit] = matched[hit].take().or_else(|| free[trigger].take());
        }
        Outcome {
            found: self.played.iter().zip(matched).filter_map(|(played, t)| Some((played, t?))).collect(),
            false_triggers: free.into_iter().flatten().collect(),
        }
    }
}

/// The baseline, taught the hits of these takes from Tonotope's own onsets.
pub fn teach_baseline(takes: &[Take], response: Response) -> Neighbours {
    let mut rows = Vec::new();
    for take in takes {
        for (played, trigger) in take.hear(None, response).found {
            rows.push((baseline::of_hit(&take.audio, trigger.onset_s, response), played.name.clone()));
        }
    }
    Neighbours::new(rows)
}

/// Five seconds each of hiss, rumble, 50 Hz hum and 60 Hz buzz, at two levels, from the first sample on.
pub fn steady_sounds(rng: &mut Rng) -> Vec<Audio> {
    let hum = |hz: f32, harmonics: u8, index: u32| -> f32 {
        let phase = TAU * (index % SAMPLE_RATE) as f32 * hz / SAMPLE_RATE as f32;
        (1..=harmonics).map(f32::from).map(|harmonic| (harmonic * phase).sin() / harmonic).sum()
    };
    let mut sounds = Vec::new();
    for gain in [0.003, 0.05] {
        let mut rumble = 0.0;
        let mut sample = |kind: u8, index: u32| match (kind, 2.0 * rng.f32() - 1.0) {
            (0, hiss) => hiss,
            (1, hiss) => {
                rumble = 0.99 * rumble + 0.14 * hiss;
                rumble
            }
            (2, _) => hum(50.0, 1, index),
            _ => hum(60.0, 7, index),
        };
        for kind in 0..4 {
            let samples = (0..5 * SAMPLE_RATE).map(|index| gain * sample(kind, index)).collect();
            sounds.push(Audio { samples, sample_rate: SAMPLE_RATE });
        }
    }
    sounds
}

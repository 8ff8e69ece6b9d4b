//! Drummers with their songs' backing 20 dB below them, with and without a sound check.

use std::path::Path;

use tonotope::files;
use tonotope::files::audio::{self, Audio};
use tonotope::sounds::{Listen, Response, Room, SoundMap};

use super::marks::{Count, MAIN_DRUMS, halves};
use super::print;
use super::takes::{TOLERANCE_S, Trial, triggers};
use crate::soundfont::finder_of;

const BACKING_GAIN: f32 = 0.1;
/// The sound check hears these seconds of the backing, and then the first twenty of the playing.
const CHECKED_S: [usize; 2] = [5, 10];

#[derive(Clone, Copy, Default)]
struct Figures {
    /// Without and with the check: in the backing alone, and in the backing that follows the song.
    strays: [[usize; 2]; 2],
    /// Clean, with the backing, and with the backing after the check.
    counts: [Count; 3],
    minutes: f64,
}

pub fn run(data: &Path, trials: &[Vec<Trial>; 2]) -> anyhow::Result<()> {
    let mut both = [Figures::default(); 2];
    for (figures, trials) in both.iter_mut().zip(trials) {
        for trial in trials {
            if let Some(backing) = backing(data, trial)? {
                figures.add(trial, &backing)?;
            }
        }
    }
    for (check, what) in ["by default", "after a sound check"].into_iter().enumerate() {
        let measured = both.iter().filter(|own| own.minutes > 0.0);
        let rates = measured
            .map(|own| own.strays[check].map(|notes| format!("{:.1}", notes as f64 / own.minutes)).join("/"));
        print(&format!("    notes a minute of rest {what}, cold/after playing"), rates);
    }
    for (index, what) in
        ["clean", "with backing", "with backing, after a sound check"].into_iter().enumerate()
    {
        print(&format!("    songs at 10 ms, {what}"), halves(both.map(|own| own.counts[index])));
    }
    Ok(())
}

impl Figures {
    fn add(&mut self, Trial { map, take, span, .. }: &Trial, backing: &Audio) -> anyhow::Result<()> {
        let (sample_rate, end_s) = (backing.sample_rate, take.audio.seconds());
        let song = take.audio.samples.iter().zip(&backing.samples).map(|(drums, band)| drums + band);
        let song = Audio { samples: song.chain(backing.samples.iter().copied()).collect(), sample_rate };
        let [start, end] = CHECKED_S.map(|second| second * sample_rate as usize);
        let mut room = Room::new(sample_rate as f32);
        room.hear(&backing.samples[start..end]);
        let playing = finder_of(
            &Audio { samples: song.samples[..take.audio.samples.len().min(2 * end)].to_vec(), sample_rate },
            Listen::Hits,
        );
        let checked = map.checked(room.bleed()?, playing.played())?;
        let notes = |audio: &Audio, map: &SoundMap| {
            let mut notes = triggers(audio, Some(map), Response::Ms10);
            notes.retain(|trigger| trigger.name.is_some());
            notes
        };
        self.counts[0].add(
            &take.played,
            &notes(&take.audio, map),
            MAIN_DRUMS,
            span.start..end_s,
            TOLERANCE_S,
        );
        for (index, map) in [&**map, &checked].into_iter().enumerate() {
            let heard = notes(&song, map);
            self.counts[1 + index].add(&take.played, &heard, MAIN_DRUMS, span.start..end_s, TOLERANCE_S);
            self.strays[index][0] += notes(backing, map).len();
            self.strays[index][1] += heard.iter().filter(|note| note.onset_s > end_s + TOLERANCE_S).count();
        }
        self.minutes += end_s / 60.0;
        Ok(())
    }
}

/// The sum of the song's other tracks, as long as the drums, if it has any.
fn backing(data: &Path, Trial { path, take, .. }: &Trial) -> anyhow::Result<Option<Audio>> {
    let (song, sample_rate) = (files::stem(path), take.audio.sample_rate);
    let mut samples = vec![0.0; take.audio.samples.len()];
    for folder in ["drum-kits", "beats/mdb"] {
        for track in files::find(&data.join(folder), &["ogg"])?.files {
            if files::stem(&track).split_once('.').is_some_and(|(own, part)| own == song && part != "mix") {
                let track = audio::read(&track)?.resampled(sample_rate).samples;
                samples.iter_mut().zip(track).for_each(|(sum, sample)| *sum += sample);
            }
        }
    }
    let energy = |samples: &[f32]| samples.iter().map(|&sample| f64::from(sample).powi(2)).sum::<f64>();
    let gain = BACKING_GAIN * (energy(&take.audio.samples) / energy(&samples)).sqrt() as f32;
    Ok(gain
        .is_finite()
        .then(|| Audio { samples: samples.iter().map(|sample| gain * sample).collect(), sample_rate }))
}

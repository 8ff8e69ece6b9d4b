//! Real drummers, drum by drum: ENST-Drums and MDB Drums.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tonotope::files::{self, audio::Audio};
use tonotope::preset::factory;
use tonotope::som::Progress;
use tonotope::sounds::{Draft, Listen, Response, SoundMap, train};

use super::bleed;
use super::marks::{Count, MAIN_DRUMS, drum_of, halves};
use super::print;
use super::takes::{Played, TOLERANCE_S, Take, Trial, triggers};
use crate::soundfont::examples_of;

const TAUGHT_HITS: usize = 20;
/// A drum that is alone less often than this is also taught by strokes in which it comes first in `RANKS`.
const FEWEST_HITS: usize = 5;
const RANKS: [&str; 6] = ["kick", "snare", "tom", "cymbal", "hat", "other"];
/// A cut starts this long before its mark, and ends as long before the next.
const LEAD_S: f64 = 0.02;
const LONGEST_CUT_S: f64 = 0.25;
const WHOLE: Range<f64> = 0.0..f64::MAX;

type Recording = (PathBuf, Take);

pub fn run(data: &Path) -> anyhow::Result<()> {
    let (kits, performances) = (read(&data.join("drum-kits"))?, read(&data.join("drum-performances"))?);
    let by = |drummer: &str| {
        kits.iter().filter(|(path, _)| files::stem(path).starts_with(drummer)).collect::<Vec<_>>()
    };
    let kits = [by_takes(&by("d2"))?, by_takes(&by("d1"))?];
    let every_other =
        |first| performances.iter().skip(first).step_by(2).map(by_halves).collect::<anyhow::Result<_>>();
    let performances = [every_other(0)?, every_other(1)?];
    let factory = factory::SOUNDS[0].preset().sounds.expect("a sound map");
    print("Drummers: F of kick, snare and hat", ["tuned", "held out", "both"]);
    for (name, trials) in [("drum-kits", kits), ("drum-performances", performances)] {
        let untaught = trials.each_ref().map(|own: &Vec<Trial>| {
            own.iter().map(|trial| Trial { map: factory.clone(), span: WHOLE, ..*trial }).collect()
        });
        for (map, trials) in [("taught", &trials), ("factory map", &untaught)] {
            for response in Response::ALL {
                let counts = trials.each_ref().map(|own| count(own, response));
                print(
                    &format!("  {name}, {map}, {} ms", response.milliseconds()),
                    halves(counts.map(|both| both[0])),
                );
                if response == Response::Ms25 {
                    print("    toms and cymbals", halves(counts.map(|both| both[1])));
                }
            }
            bleed::run(data, trials)?;
        }
    }
    Ok(())
}

fn read(folder: &Path) -> anyhow::Result<Vec<Recording>> {
    let paths = files::find(folder, &["flac"])?.files;
    paths.into_iter().map(|path| Take::read(&path).map(|take| (path, take))).collect()
}

/// Of the main drums, and of toms and cymbals.
fn count(trials: &[Trial], response: Response) -> [Count; 2] {
    let mut counts = [Count::default(); 2];
    for Trial { map, take, span, .. } in trials {
        let triggers = triggers(&take.audio, Some(map), response);
        for (count, drums) in counts.iter_mut().zip([MAIN_DRUMS, &["tom", "cymbal"]]) {
            count.add(&take.played, &triggers, drums, span.clone(), TOLERANCE_S);
        }
    }
    counts
}

/// Every other take teaches the map that the rest are tried on, and then the other way round.
fn by_takes<'a>(recordings: &[&'a Recording]) -> anyhow::Result<Vec<Trial<'a>>> {
    let mut trials = Vec::new();
    for first in [0, 1] {
        let map = teach(recordings.iter().skip(first).step_by(2).map(|(_, take)| take), WHOLE, false)?;
        let tried = recordings.iter().skip(1 - first).step_by(2);
        trials.extend(tried.map(|(path, take)| Trial { map: map.clone(), path, take, span: WHOLE }));
    }
    Ok(trials)
}

fn by_halves((path, take): &Recording) -> anyhow::Result<Trial<'_>> {
    let half_s = take.audio.seconds() / 2.0;
    Ok(Trial { map: teach([take].into_iter(), 0.0..half_s, true)?, path, take, span: half_s..f64::MAX })
}

/// From cuts of lone hits, as `tonotope train sounds` would from files.
fn teach<'a>(
    takes: impl Iterator<Item = &'a Take>,
    span: Range<f64>,
    tops_up: bool,
) -> anyhow::Result<Arc<SoundMap>> {
    let mut hits = BTreeMap::<&str, [Vec<(&Take, &Played)>; 2]>::new();
    let rank = |played: &Played| RANKS.iter().position(|&drum| drum == drum_of(&played.name));
    for take in takes {
        for played in take.played.iter().filter(|played| span.contains(&played.onset_s)) {
            let stroke =
                take.played.iter().filter(|other| (other.onset_s - played.onset_s).abs() <= TOLERANCE_S);
            let is_alone = stroke.clone().count() == 1;
            if is_alone || tops_up && stroke.map(rank).min() == Some(rank(played)) {
                hits.entry(&played.name).or_default()[usize::from(!is_alone)].push((take, played));
            }
        }
    }
    let mut draft = Draft::new(Listen::Hits);
    for (label, [alone, joined]) in hits.into_iter().filter(|(_, [alone, _])| tops_up || alone.len() >= 3) {
        let lacking = FEWEST_HITS.saturating_sub(alone.len());
        for (take, played) in evenly(&alone, TAUGHT_HITS).chain(evenly(&joined, lacking)) {
            let name = format!("{} {label}", drum_of(label));
            draft.teach(Some(&name), &examples_of(&cut(take, played), Listen::Hits));
        }
    }
    draft.sounds.retain(|sound| !sound.examples.is_empty());
    Ok(Arc::new(train(&draft, None, 0, &Progress::default())?))
}

fn evenly<T>(all: &[T], most: usize) -> impl Iterator<Item = &T> {
    let count = all.len().min(most);
    (0..count).map(move |index| &all[index * all.len() / count])
}

fn cut(take: &Take, played: &Played) -> Audio {
    let next = take.played.iter().find(|next| next.onset_s > played.onset_s + TOLERANCE_S);
    let end_s = next.map_or(f64::MAX, |next| next.onset_s).min(played.onset_s + LONGEST_CUT_S);
    let Audio { samples, sample_rate } = &take.audio;
    let [start, end] = [played.onset_s, end_s]
        .map(|seconds| (((seconds - LEAD_S) * f64::from(*sample_rate)) as usize).min(samples.len()));
    Audio { samples: samples[start..end].to_vec(), sample_rate: *sample_rate }
}

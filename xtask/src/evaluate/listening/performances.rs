//! Real drummers: MDB Drums.

use std::path::Path;

use tonotope::files::{self, audio, audio::Audio};
use tonotope::preset::factory;
use tonotope::som::Progress;
use tonotope::sounds::{Draft, Listen, Response, SoundMap, train};

use super::takes::{Played, TOLERANCE_S, Take, teach_baseline, triggers};
use super::{Tally, baseline, print};
use crate::soundfont::examples_of;

/// A merged event is named by the first of these that it holds.
const PRECEDENCE: [&str; 6] = ["KD", "SD", "TT", "CY", "HH", "OT"];
const FEWEST_HITS: usize = 5;
/// A cut starts this long before its annotation, and ends as long before the next.
const LEAD_S: f64 = 0.02;
const LONGEST_CUT_S: f64 = 0.25;

pub fn run(data: &Path) -> anyhow::Result<()> {
    let paths = files::find(&data.join("drum-performances"), audio::EXTENSIONS)?.files;
    let takes: Vec<Take> = paths.iter().map(|path| read(path)).collect::<Result<_, _>>()?;
    print("Drum performances", ["6 ms", "10 ms", "25 ms"]);
    print("  onset F", Response::ALL.map(|response| format!("{:.3}", onset_f(&takes, response))));
    let [mut live, mut cut, mut mfccs] = [[Tally::default(); 3]; 3];
    for take in &takes {
        let half_s = take.audio.seconds() / 2.0;
        let first_half = || take.played.iter().filter(|played| played.onset_s < half_s);
        let known =
            |played: &Played| first_half().filter(|other| other.name == played.name).count() >= FEWEST_HITS;
        let taught = |played: &Played| played.onset_s < half_s && known(played);
        let (live_map, cut_map) = (teach_live(take, taught)?, teach_cuts(take, taught)?);
        for (column, response) in Response::ALL.into_iter().enumerate() {
            let tried = |map| {
                let found = take.hear(Some(map), response).found.into_iter();
                found.filter(|(played, _)| played.onset_s >= half_s && known(played))
            };
            let neighbours = teach_baseline(std::slice::from_ref(take), response, taught);
            for (played, trigger) in tried(&live_map) {
                live[column].add(trigger.name.as_ref() == Some(&played.name));
                let heard = baseline::of_hit(&take.audio, trigger.onset_s, response);
                mfccs[column].add(neighbours.name(heard) == played.name);
            }
            tried(&cut_map)
                .for_each(|(played, trigger)| cut[column].add(trigger.name.as_ref() == Some(&played.name)));
        }
    }
    print(&format!("  found hits named right ({}), taught live", live[1].tried), live);
    print("    taught from short cuts", cut);
    print("    MFCC baseline", mfccs);
    factory_map(data, &takes)
}

fn read(path: &Path) -> anyhow::Result<Take> {
    let mut table = csv::Reader::from_path(path.with_extension("onsets.csv"))?;
    let mut annotations: Vec<(f64, String)> = table.deserialize().collect::<Result<_, _>>()?;
    annotations.sort_by(|a, b| a.0.total_cmp(&b.0));
    let rank = |name: &str| PRECEDENCE.iter().position(|&known| known == name);
    let mut played: Vec<Played> = Vec::new();
    for (onset_s, name) in annotations {
        match played.last_mut().filter(|last| onset_s - last.onset_s <= TOLERANCE_S) {
            Some(last) => {
                last.merged_s.push(onset_s);
                last.name = std::cmp::min_by_key(name, last.name.clone(), |name| rank(name));
            }
            None => played.push(Played { onset_s, name, merged_s: Vec::new() }),
        }
    }
    Ok(Take { audio: audio::read(path)?, played })
}

fn onset_f(takes: &[Take], response: Response) -> f64 {
    let (mut found, mut sum) = (0, 0);
    for take in takes {
        let outcome = take.hear(None, response);
        found += outcome.found.len();
        sum += take.played.len() + outcome.found.len() + outcome.false_triggers.len();
    }
    2.0 * found as f64 / sum as f64
}

fn teach_live(take: &Take, taught: impl Fn(&Played) -> bool) -> anyhow::Result<SoundMap> {
    let mut draft = Draft::new(Listen::Hits);
    for (played, trigger) in take.hear(None, Response::Ms25).found.iter().filter(|(played, _)| taught(played))
    {
        draft.teach(Some(&played.name), trigger.example.as_slice());
    }
    Ok(train(&draft, None, 0, &Progress::default())?)
}

fn teach_cuts(take: &Take, taught: impl Fn(&Played) -> bool) -> anyhow::Result<SoundMap> {
    let (mut draft, sample_rate) = (Draft::new(Listen::Hits), take.audio.sample_rate);
    let sample_at = |seconds: f64| ((seconds - LEAD_S) * f64::from(sample_rate)) as usize;
    for pair in take.played.windows(2).filter(|pair| taught(&pair[0])) {
        let end_s = pair[1].onset_s.min(pair[0].onset_s + LONGEST_CUT_S);
        let samples = take.audio.samples[sample_at(pair[0].onset_s)..sample_at(end_s)].to_vec();
        draft.teach(Some(&pair[0].name), &examples_of(&Audio { samples, sample_rate }, Listen::Hits)?);
    }
    Ok(train(&draft, None, 0, &Progress::default())?)
}

/// The factory map has heard none of these kits.
fn factory_map(data: &Path, takes: &[Take]) -> anyhow::Result<()> {
    let map = factory::default_preset().sounds;
    let found_at =
        |response| takes.iter().flat_map(|take| take.hear(map.as_deref(), response).found).collect();
    let found: [Vec<_>; 3] = Response::ALL.map(found_at);
    for (name, annotation, folder) in
        [("kick", "KD", "kick"), ("snare", "SD", "snare"), ("hat", "HH", "hat-closed")]
    {
        let [mut performed, mut alone] = [[Tally::default(); 3]; 2];
        for (column, response) in Response::ALL.into_iter().enumerate() {
            for (_, trigger) in found[column].iter().filter(|(played, _)| played.name == annotation) {
                performed[column].add(trigger.name.as_deref() == Some(name));
            }
            for path in files::find(&data.join("drum-one-shots").join(folder), audio::EXTENSIONS)?.files {
                let heard = triggers(&audio::read(&path)?, map.as_deref(), response);
                let first = heard.into_iter().find_map(|trigger| trigger.name);
                alone[column].add(first.as_deref() == Some(name));
            }
        }
        print(&format!("  factory map, {name}: in the performances"), performed);
        print("    in the one-shots", alone);
    }
    Ok(())
}

//! Kits rendered from SoundFonts: accuracy, delay, changed conditions and false names.

use std::path::Path;

use fastrand::Rng;
use tonotope::files::{self, audio, audio::Audio};
use tonotope::som::Progress;
use tonotope::sounds::{Draft, Listen, Response, SoundMap, train};

use super::takes::{Played, Take, steady_sounds, teach_baseline, triggers};
use super::{Tally, baseline, blend, print};
use crate::soundfont::{Bank, Note, Patch, SAMPLE_RATE, examples_of};

/// Kick, snare, closed and half-open hat, two toms and ride; with a side stick, or with a crash.
const KITS: [[u8; 8]; 2] = [[36, 38, 42, 46, 45, 41, 51, 37], [36, 38, 42, 46, 45, 41, 51, 49]];
/// Closed to half-open hat, and one tom to the other.
const BLENDS: [[u8; 2]; 2] = [[42, 46], [45, 41]];
/// Hand clap, tambourine, cowbell and maracas.
const STRANGERS: [u8; 4] = [39, 54, 56, 64];
/// The synthesiser's gain is the square of the velocity, so each set spans 15 dB.
const TAUGHT: [u8; 5] = [50, 66, 86, 106, 124];
const TRIED: [u8; 6] = [54, 60, 74, 96, 116, 127];
const SIXTEENTH_S: f64 = 0.125;
const ROLL_S: f64 = 0.04;
const APART_S: f64 = 0.5;
/// A hit begins where it first reaches this share of its peak.
const BEGUN: f32 = 0.02;

type Change = (&'static str, fn(&Audio) -> Audio);
const CHANGES: [Change; 6] = [
    ("as taught", |audio| remade(audio, |sample| sample)),
    ("at 48 kHz", |audio| remade(audio, |sample| sample).resampled(48_000)),
    ("at 96 kHz", |audio| remade(audio, |sample| sample).resampled(96_000)),
    ("12 dB quieter", |audio| remade(audio, |sample| sample / 4.0)),
    ("on one channel of two", |audio| remade(audio, |sample| sample / 2.0)),
    ("with a DC offset of 0.1", |audio| remade(audio, |sample| sample + 0.1)),
];

fn remade(audio: &Audio, change: impl Fn(f32) -> f32) -> Audio {
    Audio {
        samples: audio.samples.iter().map(|&sample| change(sample)).collect(),
        sample_rate: audio.sample_rate,
    }
}

#[derive(Default)]
struct Figures {
    named: [Tally; CHANGES.len()],
    found: Tally,
    alone: Tally,
    rolled: Tally,
    false_triggers: Tally,
    mfccs: Tally,
    delays_ms: Vec<f64>,
    stranger_is_mute: Tally,
    tabla_is_mute: Tally,
    ignored_is_mute: Tally,
    steady_notes: usize,
    blends: Vec<f64>,
}

pub fn run(data: &Path) -> anyhow::Result<()> {
    let tabla = files::find(&data.join("drum-one-shots/tabla"), audio::EXTENSIONS)?.files;
    let mut tabla: Vec<Audio> = tabla.iter().map(|path| audio::read(path)).collect::<Result<_, _>>()?;
    // A sound that opens a file is named more warily than one that is played live.
    tabla.iter_mut().for_each(|stroke| _ = stroke.samples.splice(..0, [0.0; 5000]));
    let avl = |name| Ok((Bank::open(name, "avldrums.lv2-soundfont")?, vec![Patch::Program(0)]));
    let tuned =
        ["Black_Pearl_4_LV2", "Red_Zeppelin_4_LV2"].map(avl).into_iter().collect::<anyhow::Result<_>>()?;
    let held_out = vec![(Bank::general_midi()?, [0, 8, 16, 32].map(Patch::Kit).into())];
    for (title, banks) in [("AVL kits", tuned), ("FluidR3 kits, held out", held_out)] {
        let (rng, mut figures) = (&mut Rng::with_seed(0), <[Figures; 3]>::default());
        for (bank, patches) in &banks {
            for (&patch, keys) in patches.iter().flat_map(|patch| KITS.map(|keys| (patch, keys))) {
                try_kit((bank, patch), keys, &tabla, rng, &mut figures)?;
            }
        }
        report(title, &figures);
    }
    Ok(())
}

fn report(title: &str, figures: &[Figures]) {
    let row = |what: &str, figure: &dyn Fn(&Figures) -> String| print(what, figures.iter().map(figure));
    print(title, ["6 ms", "10 ms", "25 ms"]);
    row("  hits found", &|f| f.found.to_string());
    for (index, (change, _)) in CHANGES.iter().enumerate() {
        row(&format!("  found and named right, {change}"), &|f| f.named[index].to_string());
    }
    row("    MFCC baseline, as taught", &|f| f.mfccs.to_string());
    row("  named right alone, in a file that starts on the hit", &|f| f.alone.to_string());
    row("  hits found in rolls, 40 ms apart", &|f| f.rolled.to_string());
    row("  false triggers", &|f| f.false_triggers.to_string());
    row("  median delay of clean hits, ms", &|f| format!("{:.2}", median(&f.delays_ms)));
    row("    within 1 ms of it", &|f| {
        let median_ms = median(&f.delays_ms);
        let right = f.delays_ms.iter().filter(|&delay| (delay - median_ms).abs() <= 1.0).count();
        Tally { right, tried: f.delays_ms.len() }.to_string()
    });
    row("  no note for untaught clap, tambourine, cowbell and maracas", &|f| f.stranger_is_mute.to_string());
    row("  no note for untaught tabla", &|f| f.tabla_is_mute.to_string());
    row("  no note for the first four, taught as one Ignore sound", &|f| f.ignored_is_mute.to_string());
    row("  notes sent for steady noises and hums", &|f| f.steady_notes.to_string());
    row("  crossfades: the least rank correlation of the blend", &|f| {
        format!("{:.3}", f.blends.iter().copied().fold(1.0, f64::min))
    });
    row("    the mean", &|f| format!("{:.3}", f.blends.iter().sum::<f64>() / f.blends.len() as f64));
}

fn median(values: &[f64]) -> f64 {
    *values.to_vec().select_nth_unstable_by(values.len() / 2, f64::total_cmp).1
}

fn try_kit(
    kit: (&Bank, Patch),
    keys: [u8; 8],
    tabla: &[Audio],
    rng: &mut Rng,
    figures: &mut [Figures],
) -> anyhow::Result<()> {
    let mut take =
        |keys: &[u8], velocities: &[u8], count, gap_s| render(kit, keys, velocities, count, gap_s, rng);
    let lessons: Vec<Take> =
        keys.iter().map(|&key| take(&[key], &TAUGHT, 20, APART_S)).collect::<Result<_, _>>()?;
    let mut draft = Draft::new(Listen::Hits);
    for lesson in &lessons {
        draft.teach(Some(&lesson.played[0].name), &examples_of(&lesson.audio, Listen::Hits));
    }
    let map = train(&draft, None, 0, &Progress::default())?;
    draft.teach(Some("ignore"), &examples_of(&take(&STRANGERS, &TAUGHT, 40, APART_S)?.audio, Listen::Hits));
    let ignoring = train(&draft, None, 0, &Progress::default())?;
    let (groove, clean) = (take(&keys, &TRIED, 400, SIXTEENTH_S)?, take(&keys, &TRIED, 48, 2.0)?);
    let strangers = take(&STRANGERS, &TRIED, 60, APART_S)?;
    let rolls: Vec<Take> =
        keys.iter().map(|&key| take(&[key], &[88, 96, 104], 12, ROLL_S)).collect::<Result<_, _>>()?;
    let changed =
        CHANGES.map(|(_, change)| Take { audio: change(&groove.audio), played: groove.played.clone() });
    for (figures, response) in figures.iter_mut().zip(Response::ALL) {
        let is_right = |played: &Played, name: Option<&str>| name == Some(&played.name);
        for (take, named) in changed.iter().zip(&mut figures.named) {
            let found = take.hear(Some(&map), response).found;
            named.right +=
                found.iter().filter(|(played, trigger)| is_right(played, trigger.name.as_deref())).count();
            named.tried += take.played.len();
        }
        let (outcome, neighbours) = (groove.hear(Some(&map), response), teach_baseline(&lessons, response));
        let guess = |onset_s| Some(neighbours.name(baseline::of_hit(&groove.audio, onset_s, response)));
        let guessed =
            outcome.found.iter().filter(|(played, trigger)| is_right(played, guess(trigger.onset_s)));
        for (tally, count) in [
            (&mut figures.found, outcome.found.len()),
            (&mut figures.mfccs, guessed.count()),
            (&mut figures.false_triggers, outcome.false_triggers.len()),
        ] {
            *tally = Tally { right: tally.right + count, tried: tally.tried + groove.played.len() };
        }
        for roll in &rolls {
            figures.rolled.right += roll.hear(Some(&map), response).found.len();
            figures.rolled.tried += roll.played.len();
        }
        for played in &clean.played {
            let start = (played.onset_s * f64::from(SAMPLE_RATE)) as usize;
            let file =
                Audio { samples: clean.audio.samples[start..][..4000].to_vec(), sample_rate: SAMPLE_RATE };
            let heard = triggers(&file, Some(&map), response);
            figures.alone.add(matches!(&heard[..], [only] if is_right(played, only.name.as_deref())));
        }
        let found = clean.hear(Some(&map), response).found;
        figures
            .delays_ms
            .extend(found.iter().map(|(played, trigger)| 1e3 * (trigger.sent_s - played.onset_s)));
        for (map, mute) in [(&map, &mut figures.stranger_is_mute), (&ignoring, &mut figures.ignored_is_mute)]
        {
            strangers
                .hear(Some(map), response)
                .found
                .iter()
                .for_each(|(_, trigger)| mute.add(trigger.name.is_none()));
        }
        tabla.iter().for_each(|stroke| figures.tabla_is_mute.add(notes(stroke, &map, response) == 0));
        for pair in BLENDS {
            let names = pair.map(name_of);
            let hit = |key| {
                Ok(kit
                    .0
                    .render(kit.1, &[Note { start_s: 0.1, length_s: 1e3, key, velocity: 96 }], 1.5)?
                    .samples)
            };
            let hits: [anyhow::Result<_>; 2] = pair.map(hit);
            let [from, to] = hits;
            figures.blends.push(blend::rank_correlation(&map, names, [&from?, &to?], response));
        }
        figures.steady_notes +=
            steady_sounds(rng).iter().map(|audio| notes(audio, &map, response)).sum::<usize>();
    }
    Ok(())
}

fn notes(audio: &Audio, map: &SoundMap, response: Response) -> usize {
    triggers(audio, Some(map), response).iter().filter(|trigger| trigger.name.is_some()).count()
}

/// Its name says which part of the kit it is.
fn name_of(key: u8) -> String {
    let drum = match key {
        36 => "kick",
        37 | 38 => "snare",
        42 | 46 => "hat",
        41 | 45 => "tom",
        49 | 51 => "cymbal",
        _ => "other",
    };
    format!("{drum} {key}")
}

/// Random keys at random velocities, each left to ring.
fn render(
    (bank, patch): (&Bank, Patch),
    keys: &[u8],
    velocities: &[u8],
    count: usize,
    gap_s: f64,
    rng: &mut Rng,
) -> anyhow::Result<Take> {
    let (mut notes, mut played) = (Vec::new(), Vec::new());
    for index in 0..count {
        let (key, velocity) = (keys[rng.usize(..keys.len())], velocities[rng.usize(..velocities.len())]);
        let note = Note { start_s: 0.0, length_s: 1e3, key, velocity };
        let alone = bank.render(patch, &[note], 0.05)?.samples;
        let peak = alone.iter().fold(0.0, |peak: f32, sample| peak.max(sample.abs()));
        let begun = alone.iter().position(|sample| sample.abs() >= BEGUN * peak).unwrap_or(0);
        let start_s = Bank::start_near(0.2 + index as f64 * gap_s + 0.004 * rng.f64());
        notes.push(Note { start_s, ..note });
        let onset_s = start_s + begun as f64 / f64::from(SAMPLE_RATE);
        played.push(Played { onset_s, name: name_of(key) });
    }
    Ok(Take { audio: bank.render(patch, &notes, 0.5 + count as f64 * gap_s)?, played })
}

//! Flow: recorded and rendered notes, taught on every other pitch.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Context;
use fastrand::Rng;
use tonotope::files::{self, audio, audio::Audio};
use tonotope::som::Progress;
use tonotope::sounds::{Draft, Heard, Listen, Listener, Listening, SoundMap, train};

use super::baseline::{self, Neighbours};
use super::takes::steady_sounds;
use super::{Tally, print};
use crate::soundfont::{Bank, Note, Patch, examples_of};

const FEWEST_NOTES: usize = 15;
/// Piano, vibraphone, organ, nylon and driven guitar, bass, violin, choir, trumpet, saxophone,
/// clarinet and flute.
const PROGRAMS: [u8; 12] = [0, 11, 19, 24, 30, 33, 40, 52, 56, 65, 71, 73];

/// Each instrument's notes, lowest first.
type Instruments = BTreeMap<String, Vec<Audio>>;

pub fn run(data: &Path) -> anyhow::Result<()> {
    print(
        "Notes named right; steady noises and hums left mute",
        ["as is", "48 kHz", "-12 dB", "DC", "MFCCs", "mute"],
    );
    print("  recorded instruments", try_notes(&recorded(data)?)?);
    print("  rendered instruments", try_notes(&rendered()?)?);
    Ok(())
}

fn recorded(data: &Path) -> anyhow::Result<Instruments> {
    let mut notes = Vec::new();
    for path in files::find(&data.join("instrument-notes"), audio::EXTENSIONS)?.files {
        let stem = files::stem(&path);
        let (letter, octave) = stem.split_at(stem.len() - 1);
        let step = "C Cs D Ds E F Fs G Gs A As B".split(' ').position(|known| known == letter);
        notes.push((octave.to_owned(), step.context("a note's name")?, path));
    }
    notes.sort();
    let mut instruments = Instruments::new();
    for (.., path) in notes {
        let name = files::stem(path.parent().context("an instrument's folder")?);
        instruments.entry(name).or_default().push(audio::read(&path)?);
    }
    instruments.retain(|_, notes| notes.len() >= FEWEST_NOTES);
    Ok(instruments)
}

/// Two octaves from C3, at velocities that span 15 dB.
fn rendered() -> anyhow::Result<Instruments> {
    let (bank, mut rng, mut instruments) = (Bank::general_midi()?, Rng::with_seed(0), Instruments::new());
    for program in PROGRAMS {
        for key in 48..=72 {
            let note = Note { start_s: 0.05, length_s: 1.0, key, velocity: rng.u8(54..128) };
            let audio = bank.render(Patch::Program(program), &[note], 1.3)?;
            instruments.entry(program.to_string()).or_default().push(audio);
        }
    }
    Ok(instruments)
}

fn try_notes(instruments: &Instruments) -> anyhow::Result<[Tally; 6]> {
    let every_other = |first: usize| {
        let notes = instruments.iter();
        notes.flat_map(move |(name, notes)| notes.iter().skip(first).step_by(2).map(move |note| (name, note)))
    };
    let mut draft = Draft::new(Listen::Flow);
    for (name, note) in every_other(0) {
        draft.teach(Some(name), &examples_of(note, Listen::Flow));
    }
    let map = train(&draft, None, 0, &Progress::default())?;
    let neighbours =
        Neighbours::new(every_other(0).map(|(name, note)| (baseline::of_note(note), name.clone())));
    let mut tallies = [Tally::default(); 6];
    for (name, note) in every_other(1) {
        let changed = |gain: f32, offset: f32| {
            let samples = note.samples.iter().map(|sample| gain * sample + offset).collect();
            Audio { samples, sample_rate: note.sample_rate }
        };
        let notes =
            [changed(1.0, 0.0), changed(1.0, 0.0).resampled(48_000), changed(0.25, 0.0), changed(1.0, 0.1)];
        for (tally, note) in tallies.iter_mut().zip(notes) {
            tally.add(held_longest(&note, &map).is_some_and(|sound| map.sounds()[sound].name == *name));
        }
        tallies[4].add(neighbours.name(baseline::of_note(note)) == name);
    }
    for noise in steady_sounds(&mut Rng::with_seed(0)) {
        tallies[5].add(frames_named(&noise, &map).keys().all(Option::is_none));
    }
    Ok(tallies)
}

fn frames_named(audio: &Audio, map: &SoundMap) -> BTreeMap<Option<usize>, usize> {
    let mut frames = BTreeMap::<_, usize>::new();
    Listener::new(audio.sample_rate as f32).hear(
        &audio.samples,
        Some(map),
        &Listening::default(),
        |_, heard| {
            if let Heard::Flow(label) = heard {
                *frames.entry(label.sound).or_default() += 1;
            }
        },
    );
    frames
}

fn held_longest(audio: &Audio, map: &SoundMap) -> Option<usize> {
    frames_named(audio, map).into_iter().max_by_key(|&(_, count)| count)?.0
}

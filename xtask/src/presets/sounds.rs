//! The factory sound maps, taught from FluidR3 and from synthesised drums.

use std::f32::consts::TAU;
use std::sync::Arc;

use fastrand::Rng;
use tonotope::files::audio::Audio;
use tonotope::preset::Preset;
use tonotope::som::Progress;
use tonotope::sounds::{Draft, Listen, train};

use crate::soundfont::{Bank, Note, Patch, SAMPLE_RATE, examples_of};

const RATE: f32 = SAMPLE_RATE as f32;
/// Standard, room, power, electronic, 808, jazz and brush.
const KITS: [u8; 7] = [0, 8, 16, 24, 25, 32, 40];
/// Each drum's General MIDI keys, and how many hits teach it.
const DRUMS: [(&str, &[u8], usize); 8] = [
    ("kick", &[35, 36], 250),
    ("snare", &[38, 40], 250),
    ("hat", &[42, 42, 44, 46], 200),
    ("tom", &[41, 43, 45, 47], 30),
    ("cymbal", &[49, 51, 57, 59], 24),
    ("clap", &[39], 16),
    ("conga", &[60, 61, 63, 64], 16),
    ("woodblock", &[75, 76, 77], 16),
];
const HIT_SECONDS: f32 = 0.2;
/// Each instrument's General MIDI programs, and its range of keys.
const INSTRUMENTS: [(&str, &[u8], [u8; 2]); 10] = [
    ("bass", &[32, 33, 34], [28, 52]),
    ("guitar", &[24, 25, 27], [40, 76]),
    ("driven guitar", &[29, 30], [40, 76]),
    ("piano", &[0, 1], [36, 84]),
    ("organ", &[16, 19, 20], [43, 84]),
    ("strings", &[40, 42, 48], [48, 84]),
    ("voice", &[52, 53], [48, 76]),
    ("brass", &[56, 57, 61], [48, 77]),
    ("reed", &[65, 68, 71], [52, 80]),
    ("flute", &[73, 74], [60, 91]),
];

pub fn write() -> anyhow::Result<()> {
    let (bank, rng) = (&Bank::general_midi()?, &mut Rng::with_seed(0));
    save("drums", "Drums and percussion", &drums(bank, rng)?)?;
    save("instruments", "Instruments", &instruments(bank, rng)?)?;
    save("timbre", "Timbre", &timbres(bank, rng)?)
}

fn save(id: &str, name: &str, draft: &Draft) -> anyhow::Result<()> {
    let map = train(draft, None, 0, &Progress::default())?;
    let preset = Preset { name: name.to_owned(), ..Preset::default() }.with_sounds(Some(Arc::new(map)));
    Ok(preset.save(&crate::root().join(format!("presets/{id}.tonotope")))?)
}

/// One bank's few drums must stand for every kit, so each hit has its own tuning, tone and room.
fn drums(bank: &Bank, rng: &mut Rng) -> anyhow::Result<Draft> {
    let sampled = |keys: &[u8], rng: &mut Rng| -> anyhow::Result<Vec<f32>> {
        let note = Note {
            start_s: 0.0,
            length_s: 1.0,
            key: keys[rng.usize(..keys.len())],
            velocity: rng.u8(70..128),
        };
        Ok(bank.render(Patch::Kit(KITS[rng.usize(..KITS.len())]), &[note], 0.3)?.samples)
    };
    let mut draft = Draft::new(Listen::Hits);
    for (name, keys, hits) in DRUMS {
        for _ in 0..hits {
            let synthesised = synthesise(name, rng).filter(|_| rng.f32() < 0.6);
            let mut hit = synthesised.map_or_else(|| sampled(keys, rng), Ok)?;
            // A drum machine's hat has no body at all, and one across the room little else.
            match (name, rng.u8(..20)) {
                ("hat", 0..5) => {
                    hit = hit.windows(3).map(|three| three[0] - 2.0 * three[1] + three[2]).collect()
                }
                ("hat", 5..8) => shelve(&mut hit, between(1500.0, 6000.0, rng), 0.0),
                _ => {}
            }
            let mut hit = vary(&hit, rng);
            // Drummers keep time on the hat while they play the kick and snare.
            if matches!(name, "kick" | "snare") && rng.bool() {
                let (hat, gain) = (vary(&sampled(&[42], rng)?, rng), between(0.05, 0.4, rng));
                hit.iter_mut().zip(hat).for_each(|(sample, hat)| *sample += gain * hat);
            }
            let gain = between(0.03, 0.6, rng) * if matches!(name, "hat" | "cymbal") { 0.4 } else { 1.0 };
            let samples = hit.iter().map(|sample| gain * sample).collect();
            let examples = examples_of(&Audio { samples, sample_rate: SAMPLE_RATE }, Listen::Hits)?;
            draft.teach(Some(name), &examples[..1]);
        }
    }
    Ok(draft)
}

/// Evenly on a logarithmic scale.
fn between(low: f32, high: f32, rng: &mut Rng) -> f32 {
    low * (high / low).powf(rng.f32())
}

/// A falling sine for the skin, and a band of noise for the beater, wires or metal.
fn synthesise(name: &str, rng: &mut Rng) -> Option<Vec<f32>> {
    let ranges = match name {
        // Skin Hz, its sweep, noise gain, the noise's lower edge in Hz, and its decay in seconds.
        "kick" => [(42.0, 75.0), (0.3, 12.0), (0.01, 0.5), (200.0, 2000.0), (0.002, 0.012)],
        "snare" => [(150.0, 340.0), (0.05, 0.8), (0.02, 1.2), (200.0, 1500.0), (0.03, 0.12)],
        "hat" => [(80.0, 600.0), (0.01, 0.02), (3.0, 60.0), (300.0, 7000.0), (0.015, 0.15)],
        _ => return None,
    };
    let [skin_hz, sweep, noise_gain, edge_hz, noise_s] = ranges.map(|(low, high)| between(low, high, rng));
    let (mut phase, mut low, sweep_s) = (0.0, 0.0, between(0.003, 0.03, rng));
    let sample = |index: usize| {
        let seconds = index as f32 / RATE;
        phase += TAU * skin_hz * (1.0 + sweep * (-seconds / sweep_s).exp()) / RATE;
        let noise = 2.0 * rng.f32() - 1.0;
        low += (noise - low) * (1.0 - (-TAU * edge_hz / RATE).exp());
        f32::sin(phase) * (-seconds * skin_hz / 8.0).exp()
            + noise_gain * (noise - low) * (-seconds / noise_s).exp()
    };
    Some((0..(0.3 * RATE) as usize).map(sample).collect())
}

/// Scales what lies above the corner by `treble`.
fn shelve(samples: &mut [f32], corner_hz: f32, treble: f32) {
    let mut low = 0.0;
    for sample in samples {
        low += (*sample - low) * (1.0 - (-TAU * corner_hz / RATE).exp());
        *sample = low + treble * (*sample - low);
    }
}

/// The hit retuned, through two random shelves and a few reflections, at a peak of 1.
fn vary(hit: &[f32], rng: &mut Rng) -> Vec<f32> {
    let (speed, length) = (between(0.8, 1.25, rng), (HIT_SECONDS * RATE) as usize);
    let at = |time: f32| hit[time as usize] * (1.0 - time.fract()) + hit[time as usize + 1] * time.fract();
    let mut varied: Vec<f32> = (0..length).map(|index| at(index as f32 * speed)).collect();
    for (corner_hz, treble) in [(between(100.0, 800.0, rng), 2.5), (between(1500.0, 6000.0, rng), 1.5)] {
        shelve(&mut varied, corner_hz, between(0.25, treble, rng));
    }
    for _ in 0..4 {
        let (delay, gain) = ((between(0.001, 0.02, rng) * RATE) as usize, rng.f32() - 0.5);
        (delay..length).rev().for_each(|index| varied[index] += gain * varied[index - delay]);
    }
    let peak = varied.iter().fold(0.0, |peak: f32, sample| peak.max(sample.abs()));
    varied.iter().map(|sample| sample / peak).collect()
}

/// Detached notes, evenly over a range of keys.
fn notes(count: u8, [low, high]: [u8; 2], rng: &mut Rng) -> Vec<Note> {
    let key = |index: u8| low + (f32::from(high - low) * (f32::from(index) + 0.5) / f32::from(count)) as u8;
    let note =
        |index| Note { start_s: f64::from(index), length_s: 0.7, key: key(index), velocity: rng.u8(60..128) };
    (0..count).map(note).collect()
}

fn instruments(bank: &Bank, rng: &mut Rng) -> anyhow::Result<Draft> {
    let mut draft = Draft::new(Listen::Flow);
    for (name, programs, range) in INSTRUMENTS {
        for &program in programs {
            let audio = bank.render(Patch::Program(program), &notes(12, range, rng), 12.0)?;
            draft.teach(Some(name), &examples_of(&audio, Listen::Flow)?);
        }
    }
    Ok(draft)
}

/// Every General MIDI program, unlabelled.
fn timbres(bank: &Bank, rng: &mut Rng) -> anyhow::Result<Draft> {
    let mut draft = Draft { clusters: Some(8), ..Draft::new(Listen::Flow) };
    for program in 0..128 {
        let audio = bank.render(Patch::Program(program), &notes(3, [33, 93], rng), 3.0)?;
        draft.teach(None, &examples_of(&audio, Listen::Flow)?);
    }
    Ok(draft)
}

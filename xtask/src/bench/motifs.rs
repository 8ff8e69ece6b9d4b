//! Training, morphing and restoring motif maps, on random clips that have nothing in common.

use anyhow::Result;
use tonotope::motifs::{self, Clip, Options};
use tonotope::music::{ClipNote, Metre, Role};
use tonotope::preset::Preset;
use tonotope::som::Progress;

use super::{best_seconds, print};

const SCALE: [u8; 15] = [48, 50, 52, 53, 55, 57, 59, 60, 62, 64, 65, 67, 69, 71, 72];
/// Each drum, and how often it plays on a sixteenth.
const KIT: [(u8, f32); 6] = [(36, 0.3), (38, 0.25), (42, 0.6), (45, 0.05), (46, 0.1), (51, 0.2)];

pub fn run() -> Result<()> {
    for (count, bars, side) in [(12, 2, 16), (30, 2, 24), (30, 8, 24), (256, 2, 64)] {
        for (material, role, voices) in
            [("lines", Role::Lead, 1), ("chords", Role::Chords, 3), ("drums", Role::Drums, 0)]
        {
            let clips: Vec<Clip> = (0..count).map(|seed| clip(seed, role, voices, bars)).collect();
            let options = Options { size: Some([side; 2]), ..Options::default() };
            let train = || motifs::train(&clips, &options, None, &Progress::default());
            let map = train()?.map;
            let job = format!("{count} clips of {material}, {bars} bars, {side}x{side}");
            print(&format!("train {job}"), 1e3 * best_seconds(if side > 24 { 1 } else { 3 }, train), "ms");
            if count == 30 {
                let saved = Preset::default().with_motifs(Some(map.clone().into())).to_bytes();
                print("  morph in 16 motifs", 1e3 * best_seconds(3, || motifs::morph(&map, 0, 1, 16)), "ms");
                print("  restore", 1e3 * best_seconds(3, || Preset::from_bytes(&saved)), "ms");
                print("  saved", saved.len() as f64 / 1e6, "MB");
            }
        }
    }
    Ok(())
}

fn clip(seed: u64, role: Role, voices: usize, bars: usize) -> Clip {
    let mut random = fastrand::Rng::with_seed(seed);
    let (mut notes, mut step, mut degree) = (Vec::new(), 0, 5_usize);
    while step < 16 * bars {
        let steps = if role == Role::Drums { 1 } else { random.usize(1..=2 + voices) };
        degree = degree.saturating_add_signed(random.isize(-2..=2)).min(SCALE.len() - 5);
        let pitches: Vec<u8> = match role {
            Role::Drums => {
                KIT.iter().filter(|(_, often)| random.f32() < *often).map(|&(drum, _)| drum).collect()
            }
            _ => SCALE[degree..].iter().step_by(2).take(voices).copied().collect(),
        };
        let (beat, length) = (step as f64 / 4.0 + f64::from(random.u8(..12)) / 480.0, 0.225 * steps as f64);
        notes.extend(pitches.into_iter().map(|pitch| ClipNote {
            beat,
            length,
            pitch,
            velocity: random.u8(60..120),
        }));
        step += steps;
    }
    Clip::new(&seed.to_string(), role, Metre::COMMON, bars, notes)
}

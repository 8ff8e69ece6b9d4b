//! Training, morphing and restoring motif maps: on random clips that have nothing in common, and on real ones.

use anyhow::Result;
use tonotope::motifs::{self, Clip, Options, Reading, Section};
use tonotope::music::{ClipNote, Metre, Role};
use tonotope::preset::Preset;
use tonotope::som::Progress;

use crate::bench::{best_seconds, print};

const SCALE: [u8; 15] = [48, 50, 52, 53, 55, 57, 59, 60, 62, 64, 65, 67, 69, 71, 72];
/// Each drum, and how often it plays on a sixteenth.
const KIT: [(u8, f32); 6] = [(36, 0.3), (38, 0.25), (42, 0.6), (45, 0.05), (46, 0.1), (51, 0.2)];

pub fn on_random_clips() -> Result<()> {
    for (count, bars, side) in [(12, 2, 16), (30, 2, 24), (30, 8, 24), (256, 2, 64)] {
        for (material, role) in [("lines", Role::Lead), ("chords", Role::Chords), ("drums", Role::Drums)] {
            let clips: Vec<Section> = (0..count).map(|seed| clip(seed, role, bars).into()).collect();
            time(&format!("{count} clips of {material}, {bars} bars"), &clips, side, count == 30)?;
        }
    }
    for (count, side) in [(12, 16), (64, 32)] {
        let parts = |seed: u64| Role::ALL.map(|role| clip(4 * seed + role as u64, role, 4)).into();
        let sections: Vec<Section> =
            (0..count).map(|seed| Section::new(&seed.to_string(), parts(seed))).collect();
        time(&format!("{count} sections of four parts, 4 bars"), &sections, side, count == 12)?;
    }
    Ok(())
}

/// Each song gives the eight bars of its middle, if the part plays there.
pub fn on_clips_of(songs: &[Reading]) -> Result<()> {
    let sections: Vec<Section> = songs.iter().flat_map(Reading::sections).collect();
    for role in Role::ALL {
        let middle = |song: &Section| {
            let clip = song.clip(role).filter(|_| song.metre() == Metre::COMMON)?;
            let first_beat = 4.0 * (clip.bars() / 2) as f64;
            let moved = clip.notes().iter().map(|note| ClipNote { beat: note.beat - first_beat, ..*note });
            let notes: Vec<ClipNote> = moved.filter(|note| (0.0..32.0).contains(&note.beat)).collect();
            (notes.len() >= 8).then(|| Clip::new(&song.name, role, Metre::COMMON, 8, notes).into())
        };
        let clips: Vec<Section> = sections.iter().filter_map(middle).collect();
        for clips in clips.chunks_exact(30) {
            time(&format!("30 real clips of {role}, 8 bars"), clips, 24, false)?;
        }
    }
    Ok(())
}

fn time(job: &str, sections: &[Section], side: usize, in_full: bool) -> Result<()> {
    let options = Options { size: Some([side; 2]), ..Options::default() };
    let train = || motifs::train(sections, &options, None, &Progress::default());
    let map = train()?.map;
    print(
        &format!("train {job}, {side}x{side}"),
        1e3 * best_seconds(if side > 24 { 1 } else { 3 }, train),
        "ms",
    );
    if in_full {
        let saved = Preset::default().with_motifs(Some(map.clone().into())).to_bytes();
        print("  morph in 16 motifs", 1e3 * best_seconds(3, || motifs::morph(&map, 0, 1, 16)), "ms");
        print("  restore", 1e3 * best_seconds(3, || Preset::from_bytes(&saved)), "ms");
        print("  saved", saved.len() as f64 / 1e6, "MB");
    }
    Ok(())
}

pub fn clip(seed: u64, role: Role, bars: usize) -> Clip {
    let (voices, octaves_down) = (if role == Role::Chords { 3 } else { 1 }, u8::from(role == Role::Bass) * 2);
    let mut random = fastrand::Rng::with_seed(seed);
    let (mut notes, mut step, mut degree) = (Vec::new(), 0, 5_usize);
    while step < 16 * bars {
        let steps = if role == Role::Drums { 1 } else { random.usize(1..=2 + voices) };
        degree = degree.saturating_add_signed(random.isize(-2..=2)).min(SCALE.len() - 5);
        let pitches: Vec<u8> = match role {
            Role::Drums => {
                KIT.iter().filter(|(_, often)| random.f32() < *often).map(|&(drum, _)| drum).collect()
            }
            _ => SCALE[degree..]
                .iter()
                .step_by(2)
                .take(voices)
                .map(|pitch| pitch - 12 * octaves_down)
                .collect(),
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

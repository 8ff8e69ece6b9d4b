//! Clips to test with, and plain ways to compare motifs.

use serde_json::Value;
use tonotope::motifs::{self, Clip, ClipNote, Kind, Motif, MotifMap, Options};
use tonotope::music::{Metre, MidiNote, Take};
use tonotope::preset::Preset;
use tonotope::som::Progress;

pub const C_MAJOR: [u8; 12] = [55, 57, 59, 60, 62, 64, 65, 67, 69, 71, 72, 74];

pub fn note(beat: f64, length: f64, pitch: u8) -> ClipNote {
    ClipNote { beat, length, pitch, velocity: 90 }
}

/// Two bars of eighths and quarters that wander through C major.
pub fn melody(seed: u64) -> Vec<ClipNote> {
    let mut random = fastrand::Rng::with_seed(seed);
    let (mut notes, mut beat, mut degree) = (Vec::new(), 0.0, random.usize(..C_MAJOR.len()));
    while beat < 8.0 {
        let length = f64::min(if random.u8(..3) == 0 { 1.0 } else { 0.5 }, 8.0 - beat);
        degree = degree.saturating_add_signed(random.isize(-2..=2)).min(C_MAJOR.len() - 1);
        notes.push(ClipNote { velocity: random.u8(60..120), ..note(beat, length, C_MAJOR[degree]) });
        beat += length;
    }
    notes
}

/// Two bars of kick, snare and hat, off the grid as a drummer is.
pub fn groove(seed: u64) -> Vec<ClipNote> {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut notes = Vec::new();
    for step in 0..32 {
        for (pitch, every) in [(36, 8), (38, 12), (42, 2)] {
            if step % every == 0 || random.u8(..5) == 0 {
                let beat = (f64::from(step * 120 + random.i32(-20..20)) / 480.0).rem_euclid(8.0);
                notes.push(ClipNote { velocity: random.u8(30..128), ..note(beat, 0.125, pitch) });
            }
        }
    }
    sorted(notes)
}

/// Four triads of C major.
pub fn progression(seed: u64) -> Vec<ClipNote> {
    let mut random = fastrand::Rng::with_seed(seed);
    let chord = |half_bar| {
        let root = random.usize(..7);
        [0, 2, 4].map(|third| note(2.0 * f64::from(half_bar), 2.0, C_MAJOR[root + third]))
    };
    (0..4).flat_map(chord).collect()
}

pub fn sorted(mut notes: Vec<ClipNote>) -> Vec<ClipNote> {
    notes.sort_by(|a, b| a.beat.total_cmp(&b.beat).then(a.pitch.cmp(&b.pitch)));
    notes
}

pub fn moved(notes: &[ClipNote], beats: f64, semitones: i8) -> Vec<ClipNote> {
    let moved = |note: &ClipNote| ClipNote {
        beat: note.beat + beats,
        pitch: note.pitch.saturating_add_signed(semitones),
        ..*note
    };
    notes.iter().map(moved).collect()
}

/// Two bars each, named by their index.
pub fn clips(kind: Kind, sources: impl IntoIterator<Item = Vec<ClipNote>>) -> Vec<Clip> {
    let clip = |(index, notes): (usize, _)| Clip::new(&index.to_string(), kind, Metre::COMMON, 2, notes);
    sources.into_iter().enumerate().map(clip).collect()
}

pub fn trained(clips: &[Clip], options: Options) -> MotifMap {
    motifs::train(clips, &options, None, &Progress::default()).unwrap().map
}

pub fn pitched_map(sources: impl IntoIterator<Item = Vec<ClipNote>>) -> MotifMap {
    trained(&clips(Kind::Pitched, sources), Options::default())
}

pub fn take(notes: &[ClipNote], channel: u8) -> Take {
    let note =
        |&ClipNote { beat, length, pitch, velocity }| MidiNote { beat, length, pitch, velocity, channel };
    Take { notes: notes.iter().map(note).collect(), ..Take::default() }
}

pub fn written(motif: &Motif) -> Vec<ClipNote> {
    motif.midi_notes(0.0, 0).map(|note| ClipNote::from(&note)).collect()
}

pub fn source_notes(map: &MotifMap, source: usize) -> Vec<ClipNote> {
    written(map.motif(map.sources()[source].node))
}

pub fn between_sources(map: &MotifMap) -> Vec<Vec<ClipNote>> {
    let free = (0..map.lattice().node_count()).filter(|&node| map.source_at(node).is_none());
    free.map(|node| written(map.motif(node))).collect()
}

/// One token a sixteenth of a two-bar line: 0 for a rest, 1 for a hold, or the pitch.
pub fn tokens(notes: &[ClipNote]) -> [u8; 32] {
    let mut tokens = [0; 32];
    for note in notes {
        let [start, end] = [note.beat, note.beat + note.length].map(|beat| (4.0 * beat).round() as usize);
        tokens[start..end].fill(1);
        tokens[start] = note.pitch;
    }
    tokens
}

pub fn edits(a: &[ClipNote], b: &[ClipNote]) -> f64 {
    tokens(a).into_iter().zip(tokens(b)).filter(|(a, b)| a != b).count() as f64
}

pub fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let values: Vec<f64> = values.into_iter().collect();
    values.iter().sum::<f64>() / values.len() as f64
}

/// A preset that holds the map, as JSON.
pub fn saved(map: &MotifMap) -> Value {
    crate::json::unpacked(&Preset::default().with_motifs(Some(map.clone().into())).to_bytes())
}

pub fn reopened(saved: &Value) -> Option<MotifMap> {
    crate::json::opened(saved).ok()?.motifs.as_deref().cloned()
}

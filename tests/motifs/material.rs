//! Clips to test with, and plain ways to compare motifs.

use std::collections::BTreeSet;

use serde_json::Value;
use tonotope::motifs::{self, Band, Clip, Motif, MotifMap, Options, Reading, Section};
use tonotope::music::{ClipNote, Metre, MidiNote, Role, Take};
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
pub fn clips(role: Role, sources: impl IntoIterator<Item = Vec<ClipNote>>) -> Vec<Clip> {
    let clip = |(index, notes): (usize, _)| Clip::new(&index.to_string(), role, Metre::COMMON, 2, notes);
    sources.into_iter().enumerate().map(clip).collect()
}

pub fn loose(clips: &[impl Clone + Into<Section>]) -> Vec<Section> {
    clips.iter().cloned().map(Into::into).collect()
}

pub fn trained(clips: &[impl Clone + Into<Section>], options: Options) -> MotifMap {
    motifs::train(&loose(clips), &options, None, &Progress::default()).unwrap().map
}

/// Of all its sections.
pub fn clips_of(reading: &Reading) -> Vec<Clip> {
    reading.sections().iter().flat_map(|section| section.clips().to_vec()).collect()
}

pub fn lead_map(sources: impl IntoIterator<Item = Vec<ClipNote>>) -> MotifMap {
    trained(&clips(Role::Lead, sources), Options::default())
}

pub fn take(notes: &[ClipNote], channel: u8) -> Take {
    let note =
        |&ClipNote { beat, length, pitch, velocity }| MidiNote { beat, length, pitch, velocity, channel };
    Take { notes: notes.iter().map(note).collect(), ..Take::default() }
}

/// One part after another.
pub fn written(band: &Band) -> Vec<ClipNote> {
    band.motifs().flat_map(Motif::written).map(ClipNote::from).collect()
}

pub fn source_notes(map: &MotifMap, source: usize) -> Vec<ClipNote> {
    written(map.band(map.sources()[source].node))
}

pub fn between_sources(map: &MotifMap) -> Vec<Vec<ClipNote>> {
    let free = (0..map.lattice().node_count()).filter(|&node| map.source_at(node).is_none());
    free.map(|node| written(map.band(node))).collect()
}

/// The sixteenths on which notes begin.
pub fn onsets(notes: &[ClipNote]) -> BTreeSet<usize> {
    notes.iter().map(|note| (4.0 * note.beat).round() as usize).collect()
}

pub fn edits(a: &[ClipNote], b: &[ClipNote]) -> f64 {
    onsets(a).symmetric_difference(&onsets(b)).count() as f64
}

/// The steps and pitches, which tell one motif from another.
pub fn outline(notes: &[ClipNote]) -> Vec<(usize, u8)> {
    notes.iter().map(|note| ((4.0 * note.beat).round() as usize, note.pitch)).collect()
}

/// A bar for each word, and a sixteenth for each letter: a dot rests, and a digit plays that many semitones
/// above the bar's root, with `t` for ten and `o` for the octave.
pub fn riff(bars: &str, roots: &[u8]) -> Vec<ClipNote> {
    let bar = |(bar, (letters, root)): (usize, (&str, &u8))| {
        let note = move |(step, letter): (usize, char)| {
            let above = "0123456789t_o".find(letter)? as u8;
            Some(note(4.0 * bar as f64 + step as f64 / 4.0, 0.1875, root + above))
        };
        letters.chars().enumerate().filter_map(note).collect::<Vec<_>>()
    };
    bars.split(' ').zip(roots.iter().cycle()).enumerate().flat_map(bar).collect()
}

/// Each chord for a bar, struck where the `rhythm` has an `x`.
pub fn comping(rhythm: &str, chords: &[&[u8]]) -> Vec<ClipNote> {
    let steps: Vec<usize> = rhythm.match_indices('x').map(|(step, _)| step).collect();
    let mut notes = Vec::new();
    for (bar, chord) in chords.iter().enumerate() {
        for (&step, &next) in steps.iter().zip(steps[1..].iter().chain(&[16])) {
            let (beat, length) = (4.0 * bar as f64 + step as f64 / 4.0, (next - step) as f64 / 4.0 - 0.0625);
            notes.extend(chord.iter().map(|&pitch| note(beat, length, pitch)));
        }
    }
    notes
}

/// Four bars each, named by their index.
pub fn four_bar_map(role: Role, sources: impl IntoIterator<Item = Vec<ClipNote>>) -> MotifMap {
    let clip = |(index, notes): (usize, _)| Clip::new(&index.to_string(), role, Metre::COMMON, 4, notes);
    trained(&sources.into_iter().enumerate().map(clip).collect::<Vec<_>>(), Options::default())
}

/// Four bass lines with bars that repeat, each in its own key and over its own chords.
pub fn bass_lines() -> [Vec<ClipNote>; 4] {
    let four_times = |bar: &str| [bar; 4].join(" ");
    [
        riff(&four_times("0.o.0.o.0.o.0.o."), &[33, 29, 36, 31]),
        riff("0..0..7.0..0..7. 0..0..7.0..0..7. 0..0..7.0..0..7. 0..0..7.0.0.7.7.", &[38, 34, 31, 33]),
        riff(&four_times("0.....3.0...7.t."), &[30]),
        riff("0.......7...0... 0...0.0.7....... 0.......7...0... 0...0.0.7.......", &[39, 32, 39, 34]),
    ]
}

pub fn chord_parts() -> [Vec<ClipNote>; 3] {
    [
        comping("x...............", &[&[57, 60, 64], &[57, 60, 65], &[55, 60, 64], &[55, 59, 62]]),
        comping(
            "x..x..x...x.x...",
            &[&[50, 60, 64, 65, 69], &[50, 60, 64, 65, 69], &[55, 65, 69, 70, 74], &[55, 65, 69, 70, 74]],
        ),
        comping("..x...x...x...x.", &[&[64, 68, 71], &[66, 71, 75], &[64, 68, 73], &[64, 69, 73]]),
    ]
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

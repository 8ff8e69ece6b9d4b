//! How smooth, varied and faithful motif maps are, judged from their notes alone.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use anyhow::Result;
use tonotope::files::{find, midi, stem};
use tonotope::motifs::{self, Clip, ClipNote, Kind, Motif, MotifMap, Options};
use tonotope::music::{Metre, Song};
use tonotope::som::Progress;

const DRAWS: u64 = 20;
const SOURCES: usize = 12;
const BEATS: f64 = 8.0;
const STEPS: usize = 32;
const MORPH_MOTIFS: usize = 9;

type Notes = Vec<ClipNote>;
type Figures = Vec<(&'static str, f64)>;

pub fn run(data: &Path) -> Result<()> {
    let [melodies, chords, grooves] =
        ["midi-melodies", "midi-chords", "midi-grooves"].map(|set| motifs_by_file(&data.join(set)));
    let (melodies, chords, grooves) = (melodies?, chords?, grooves?);
    draws("melodies, a token a sixteenth", &melodies, Kind::Pitched, Edits::Tokens, &[0])?;
    draws("melodies moved over four octaves", &melodies, Kind::Pitched, Edits::Tokens, &[-24, -12, 0, 12])?;
    for (title, edits) in [("a moved note one edit", Edits::Notes), ("a moved note two edits", Edits::Onsets)]
    {
        draws(&format!("chords, {title}"), &chords, Kind::Pitched, edits, &[0])?;
        draws(&format!("grooves, {title}"), &grooves, Kind::Drums, edits, &[0])?;
    }
    songs(&data.join("midi-pop"))?;
    let files = find(&data.join("midi-conformance"), midi::EXTENSIONS)?.files;
    let songs: Vec<Song> = files.iter().filter_map(|file| midi::read(file).ok()).collect();
    let with_notes = songs.iter().filter(|song| !song.tracks.is_empty()).count();
    println!("conformance: {} of {} files read, {with_notes} with notes", songs.len(), files.len());
    Ok(())
}

/// Every two bars with three notes or more, from the files that are in 4/4 throughout.
fn motifs_by_file(folder: &Path) -> Result<Vec<Vec<Notes>>> {
    let mut files = Vec::new();
    for file in find(folder, midi::EXTENSIONS)?.files {
        let song = midi::read(&file)?;
        let notes: Notes = song.notes().map(ClipNote::from).collect();
        let windows = notes.chunk_by(|a, b| (a.beat / BEATS).floor() == (b.beat / BEATS).floor());
        let moved = |note: &ClipNote| ClipNote { beat: note.beat % BEATS, ..*note };
        let motifs: Vec<Notes> =
            windows.filter(|notes| notes.len() >= 3).map(|notes| notes.iter().map(moved).collect()).collect();
        if song.metres == [(0.0, Metre::COMMON)] && !motifs.is_empty() {
            files.push(motifs);
        }
    }
    Ok(files)
}

fn draws(title: &str, files: &[Vec<Notes>], kind: Kind, edits: Edits, shifts: &[i8]) -> Result<()> {
    let mut all: Vec<Figures> = Vec::new();
    for seed in 0..DRAWS {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut sources = Vec::new();
        for (file, &shift) in random.choose_multiple(files, SOURCES).into_iter().zip(shifts.iter().cycle()) {
            let shifted =
                |note: &ClipNote| ClipNote { pitch: note.pitch.saturating_add_signed(shift), ..*note };
            sources.push(file[random.usize(..file.len())].iter().map(shifted).collect::<Notes>());
        }
        let clip = |(index, notes): (usize, &Notes)| {
            Clip::new(&index.to_string(), kind, Metre::COMMON, 2, notes.clone())
        };
        let clips: Vec<Clip> = sources.iter().enumerate().map(clip).collect();
        let options = Options { size: Some([16, 16]), ..Options::default() };
        let map = motifs::train(&clips, &options, None, &Progress::default())?.map;
        let nodes: Vec<Notes> =
            (0..map.lattice().node_count()).map(|node| written(map.motif(node))).collect();
        let between: Vec<Notes> = (0..nodes.len())
            .filter(|&node| map.source_at(node).is_none())
            .map(|node| nodes[node].clone())
            .collect();
        let exact =
            map.sources().iter().zip(&sources).map(|(source, notes)| f64::from(nodes[source.node] == *notes));
        let figures = [
            vec![("sources exact, %", 100.0 * mean(exact))],
            smoothness(&map, &nodes, edits),
            style(&sources, &between, edits),
            morphs(&map, edits),
        ];
        all.push(figures.concat());
    }
    println!("{title:<56} {:>8} {:>8} {:>8}", "mean", "least", "most");
    for (row, (name, _)) in all[0].iter().enumerate() {
        let values = || all.iter().map(|figures| figures[row].1);
        let (least, most) = (values().fold(f64::MAX, f64::min), values().fold(f64::MIN, f64::max));
        println!("  {name:<54} {:>8.3} {least:>8.3} {most:>8.3}", mean(values()));
    }
    Ok(())
}

fn smoothness(map: &MotifMap, nodes: &[Notes], edits: Edits) -> Figures {
    let spelt: Vec<Spelling> = nodes.iter().map(|notes| edits.spell(notes)).collect();
    let sources: Vec<usize> = map.sources().iter().map(|source| source.node).collect();
    let distance = |(a, b): (usize, usize)| edits.between(&spelt[a], &spelt[b]);
    let apart = mean(
        sources
            .iter()
            .flat_map(|&a| sources.iter().filter(move |&&b| b < a).map(move |&b| (a, b)))
            .map(distance),
    );
    let steps =
        || (0..nodes.len()).flat_map(|a| map.lattice().neighbours(a).map(move |b| (a, b))).map(distance);
    vec![
        ("edits between sources", apart),
        ("mean step between neighbours, as a share of that", mean(steps()) / apart),
        ("largest step, as a share of that", steps().fold(0.0, f64::max) / apart),
        ("distinct nodes, %", 100.0 * spelt.iter().collect::<HashSet<_>>().len() as f64 / nodes.len() as f64),
    ]
}

fn style(sources: &[Notes], between: &[Notes], edits: Edits) -> Figures {
    let density = |motifs: &[Notes]| mean(motifs.iter().map(|notes| notes.len() as f64));
    let leaps = |motifs: &[Notes]| {
        let intervals = motifs.iter().flat_map(|notes| notes.windows(2));
        100.0 * mean(intervals.map(|pair| f64::from(pair[0].pitch.abs_diff(pair[1].pitch) > 7)))
    };
    let classes: HashSet<u8> = sources.iter().flatten().map(|note| note.pitch % 12).collect();
    let shortest = sources.iter().flatten().map(|note| note.length).fold(f64::MAX, f64::min);
    let count = |wrong: &dyn Fn(&ClipNote) -> bool| {
        between.iter().flatten().filter(|note| wrong(note)).count() as f64
    };
    let mut figures = vec![
        ("notes between the sources, % of theirs", 100.0 * density(between) / density(sources)),
        ("notes of other pitch classes", count(&|note| !classes.contains(&(note.pitch % 12)))),
        ("notes shorter than their shortest", count(&|note| note.length < shortest)),
    ];
    figures.extend(
        (edits == Edits::Tokens)
            .then(|| ("leaps over a fifth, points more than theirs", leaps(between) - leaps(sources))),
    );
    figures
}

/// Each source morphed into the next.
fn morphs(map: &MotifMap, edits: Edits) -> Figures {
    let (mut wrong_ends, mut retreats, mut unevenness) = (0.0, 0.0, Vec::new());
    for from in 0..SOURCES {
        let ends = [from, (from + 1) % SOURCES];
        let stages = motifs::morph(map, ends[0], ends[1], MORPH_MOTIFS);
        let [first, last] = ends.map(|source| map.motif(map.sources()[source].node));
        wrong_ends += f64::from(stages.first() != Some(first) || stages.last() != Some(last));
        let target = edits.spell(&written(last));
        let left: Vec<f64> =
            stages.iter().map(|motif| edits.between(&edits.spell(&written(motif)), &target)).collect();
        retreats += left.windows(2).filter(|pair| pair[1] > pair[0]).count() as f64;
        let even = left[0] / (MORPH_MOTIFS - 1) as f64;
        unevenness.push(left.windows(2).map(|pair| (pair[0] - pair[1] - even).abs()).fold(0.0, f64::max));
    }
    vec![
        ("morphs with a wrong end", wrong_ends),
        ("morph steps away from the target", retreats),
        ("a morph's least even step, edits off the mean", mean(unevenness.into_iter())),
    ]
}

/// A source plays as written if each of its notes is in the part that it is named for, in the same rhythm.
fn songs(folder: &Path) -> Result<()> {
    let (files, mut sources, mut as_written, mut wrapped) = (find(folder, midi::EXTENSIONS)?.files, 0, 0, 0);
    for file in &files {
        let song = midi::read(file)?;
        let clips = Clip::of_song(&stem(file), &song, None);
        let map = motifs::train(&clips, &Options::default(), None, &Progress::default())?.map;
        for source in map.sources() {
            let notes = written(map.motif(source.node));
            let part: Vec<_> = song
                .tracks
                .iter()
                .filter(|part| source.name.contains(&part.name))
                .flat_map(|part| &part.notes)
                .collect();
            let matches = |start: f64, turns: &[f64]| {
                notes.iter().all(|own| {
                    part.iter().any(|note| {
                        (note.pitch, note.velocity, note.length) == (own.pitch, own.velocity, own.length)
                            && turns.iter().any(|turn| (note.beat + turn - start - own.beat).abs() < 1e-9)
                    })
                })
            };
            let starts = || {
                part.iter().filter(|note| note.pitch == notes[0].pitch).map(|note| note.beat - notes[0].beat)
            };
            let straight = starts().any(|start| matches(start, &[0.0]));
            let turned = !straight && starts().any(|start| matches(start, &[0.0, map.beats()]));
            sources += 1;
            as_written += usize::from(straight || turned);
            wrapped += usize::from(turned);
        }
    }
    println!(
        "pop: {} songs train; {as_written} of {sources} sources play as written, {wrapped} with an early downbeat at the loop's end",
        files.len()
    );
    Ok(())
}

#[derive(Clone, Copy, PartialEq)]
enum Edits {
    /// Sixteenths that differ, each a rest, a hold or a pitch.
    Tokens,
    /// Notes added, removed, or moved to another pitch on their sixteenth.
    Notes,
    /// Notes added or removed.
    Onsets,
}

/// The pitches that start on each sixteenth; in tokens, also [`HOLD`].
type Spelling = [BTreeSet<u8>; STEPS];
const HOLD: u8 = u8::MAX;

impl Edits {
    fn spell(self, notes: &[ClipNote]) -> Spelling {
        let step = |beat: f64| (beat * 4.0).round() as usize;
        let mut steps = Spelling::default();
        for note in notes {
            if self == Self::Tokens {
                steps
                    .iter_mut()
                    .take(step(note.beat + note.length))
                    .skip(step(note.beat))
                    .for_each(|held| *held = [HOLD].into());
                steps[step(note.beat) % STEPS].clear();
            }
            steps[step(note.beat) % STEPS].insert(note.pitch);
        }
        steps
    }

    fn between(self, a: &Spelling, b: &Spelling) -> f64 {
        let edits = |(a, b): (&BTreeSet<u8>, &BTreeSet<u8>)| match self {
            Self::Onsets => a.symmetric_difference(b).count(),
            _ => a.difference(b).count().max(b.difference(a).count()),
        };
        a.iter().zip(b).map(edits).sum::<usize>() as f64
    }
}

fn written(motif: &Motif) -> Notes {
    motif.midi_notes(0.0, 0).map(|note| ClipNote::from(&note)).collect()
}

fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / count
}

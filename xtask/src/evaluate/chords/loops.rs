//! A player goes round four chords, a little off the beat, and then goes elsewhere.

use anyhow::Result;
use fastrand::Rng;
use rayon::prelude::*;
use tonotope::music::{Metre, MidiNote, Song, Track};
use tonotope::tonal::{Chord, Performance, Triad};

use super::{hear, triad_at};
use crate::soundfont::{Bank, Note, Patch};

const ROUNDS: usize = 5;
/// Each loop, and where the player goes after it.
const LOOPS: [[&str; 2]; 5] = [
    ["C G Am F", "Dm Em Bb G"],
    ["C G C F", "Am Dm E Am"],
    ["Am F C G", "Em Dm G C"],
    ["Dm G C A", "F Fm Em Am"],
    ["Em Am D Bm", "C G F Em"],
];
const BEATS_A_CHORD: [usize; 3] = [2, 4, 8];
/// A bar of eighths: down and up strokes, and `x` for a short chop.
const STRUMS: [&str; 5] = ["d.d.d.d.", "d.du.udu", "dudududu", "d...d...", "x.xx.xx."];
/// General MIDI's piano, electric piano and organ, and its nylon, steel, jazz, clean and overdriven guitars.
const PROGRAMS: [u8; 8] = [0, 4, 16, 24, 25, 26, 27, 29];
const FIRST_GUITAR: u8 = 24;
/// The player is up to this early or late throughout, and each stroke strays by up to half as much.
const OFF_BEAT_S: f64 = 0.03;
const STRING_S: f64 = 0.008;

struct Take {
    song: Song,
    program: u8,
    /// The beat and chord of each change.
    chords: Vec<(f64, Triad)>,
}

pub fn run(banks: &[(&str, Bank)]) -> Result<()> {
    let takes =
        (0..LOOPS.len() * BEATS_A_CHORD.len() * PROGRAMS.len()).map(Take::new).collect::<Result<Vec<_>>>()?;
    println!("{} strummed loops, from the third round:", takes.len());
    report("MIDI", &takes, &takes.iter().map(|take| Performance::of_song(&take.song)).collect::<Vec<_>>());
    for (name, bank) in banks {
        report(name, &takes, &takes.par_iter().map(|take| take.heard(bank)).collect::<Result<Vec<_>>>()?);
    }
    Ok(())
}

fn report(source: &str, takes: &[Take], performances: &[Performance]) {
    let (mut on_time, mut heard_on_time, mut changes, mut misled) = (0, 0, 0, 0);
    let (mut naming_s, mut giving_way_s) = (Vec::new(), Vec::new());
    for (take, Performance { chords: heard, played, .. }) in takes.iter().zip(performances) {
        for (index, &(beat, triad)) in take.chords.iter().enumerate().skip(2 * 4) {
            let beat_s = take.song.seconds_at(beat);
            let delay_s = |chords| {
                (0..100)
                    .take_while(|&tick| triad_at(chords, beat_s + 0.01 * f64::from(tick)) != Some(triad))
                    .count()
            };
            let [was_heard, was_played] = [heard, played].map(|chords| triad_at(chords, beat_s));
            if index < 4 * ROUNDS {
                changes += 1;
                on_time += usize::from(was_played == Some(triad));
                heard_on_time += usize::from(was_heard == Some(triad));
                naming_s.push(delay_s(heard));
            } else if index == 4 * ROUNDS {
                giving_way_s.push(delay_s(played));
            } else {
                misled += usize::from(was_played != was_heard && was_played != Some(triad));
            }
        }
    }
    let spread = |mut ticks: Vec<usize>| {
        ticks.sort_unstable();
        format!("{} ms (95% within {} ms)", 10 * ticks[ticks.len() / 2], 10 * ticks[ticks.len() * 95 / 100])
    };
    let [on_time, heard_on_time] =
        [on_time, heard_on_time].map(|count| 100.0 * count as f64 / f64::from(changes));
    println!(
        "    {source}: {on_time:.1}% of changes played on their beat, and {heard_on_time:.1}% heard by then"
    );
    println!("        named in {}; gives way in {}", spread(naming_s), spread(giving_way_s));
    println!("        wrong chords played ahead after that: {misled} in {} changes", 3 * takes.len());
}

impl Take {
    fn new(index: usize) -> Result<Self> {
        let mut random = Rng::with_seed(index as u64);
        let [round, elsewhere] = LOOPS[index % LOOPS.len()].map(|names| names.split(' '));
        let (beats, program) = (BEATS_A_CHORD[index % BEATS_A_CHORD.len()], PROGRAMS[index % PROGRAMS.len()]);
        let (strum, bpm, key) =
            (STRUMS[random.usize(..STRUMS.len())], random.u8(70..160).into(), random.i32(0..12));
        let (late_s, beats_a_second) = (OFF_BEAT_S * f64::from(random.i8(-1..=1)), bpm / 60.0);
        let (mut chords, mut notes) = (Vec::new(), Vec::new());
        for (count, name) in round.cycle().take(4 * ROUNDS).chain(elsewhere).enumerate() {
            let (start, triad) = (4 + count * beats, name.parse::<Chord>()?.transposed(key).triad());
            chords.push((start as f64, triad));
            let stroke_at = |eighth: usize| strum.as_bytes()[eighth % 8];
            let struck = (2 * start..2 * (start + beats))
                .filter(|&eighth| eighth == 2 * start || stroke_at(eighth) != b'.');
            let eighths: Vec<_> = struck.chain([2 * (start + beats)]).collect();
            for pair in eighths.windows(2) {
                let (stroke, gap) = (stroke_at(pair[0]), (pair[1] - pair[0]) as f64 / 2.0);
                let stroke_s = late_s + OFF_BEAT_S * (random.f64() - 0.5);
                for (string, pitch) in voiced(triad, program, stroke == b'u').into_iter().enumerate() {
                    let string_s = if program < FIRST_GUITAR { 0.0 } else { STRING_S * string as f64 };
                    let beat = pair[0] as f64 / 2.0 + (stroke_s + string_s) * beats_a_second;
                    let length = if stroke == b'x' {
                        0.1 * beats_a_second
                    } else {
                        gap - (OFF_BEAT_S + string_s) * beats_a_second
                    };
                    notes.push(MidiNote { beat, length, pitch, velocity: random.u8(70..105), channel: 0 });
                }
            }
        }
        let beats = 0.0..(4 + chords.len() * beats) as f64;
        let track =
            Track { name: String::new(), drums: false, program: Some(program), number: 0, beats, notes };
        let song = Song::new(vec![track], vec![(0.0, bpm)], vec![(0.0, Metre::COMMON)], Vec::new());
        Ok(Self { song, program, chords })
    }

    fn heard(&self, bank: &Bank) -> Result<Performance> {
        let seconds = |beat| self.song.seconds_at(beat);
        let note = |&MidiNote { beat, length, pitch, velocity, .. }| Note {
            start_s: seconds(beat),
            length_s: seconds(length),
            key: pitch,
            velocity,
        };
        let notes: Vec<_> = self.song.notes().map(note).collect();
        let audio = bank.render(Patch::Program(self.program), &notes, seconds(self.song.end_beat()))?;
        Ok(hear(&audio, &self.song, self.song.strong_beats()))
    }
}

/// A barre chord in the order of its strings, or on keys whichever inversion lies around middle C.
fn voiced(triad: Triad, program: u8, is_up: bool) -> Vec<u8> {
    let (low, third) = (40 + (triad.root + 8) % 12, if triad.minor { 3 } else { 4 });
    let shape: &[u8] = if low < 45 { &[0, 7, 12, 12 + third, 19, 24] } else { &[0, 7, 12, 12 + third, 19] };
    let strings = shape.iter().map(|above| low + above);
    match (program < FIRST_GUITAR, is_up) {
        (true, _) => (55..67).filter(|&pitch| triad.contains(pitch)).collect(),
        (false, true) => strings.rev().take(4).collect(),
        (false, false) => strings.collect(),
    }
}

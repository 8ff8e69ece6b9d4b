//! Parts over progressions that no source has, as the engine plays them.

use std::sync::Arc;

use tonotope::engine::{Phrase, Program};
use tonotope::motifs::{MotifMap, Note};
use tonotope::music::{Pitches, Role, nearest_step};
use tonotope::preset::{Preset, Spot};
use tonotope::tonal::{Chord, Progression};

use super::draws::{Figures, mean, percent};

const PROGRESSIONS: [&str; 6] = [
    "Am F C G",
    "Dm7 G7 Cmaj7 A7",
    "Ebmaj9 Cm9 Fm9 Bb13",
    "E B/D# C#m A",
    "F#m . D . | A Esus4 | Bm7 | C#7",
    "Gm Eb Adim D7",
];
/// Every so many nodes are tried.
const NODES_APART: usize = 7;

/// A motif's notes as written and as played, with the progression that they were played over.
struct Pass {
    written: Vec<Note>,
    played: Vec<Note>,
    progression: Progression,
}

pub fn figures(map: &MotifMap, role: Role) -> Figures {
    let (map, mut passes) = (Arc::new(map.clone()), Vec::new());
    for progression in PROGRESSIONS.iter().filter_map(|text| text.parse::<Progression>().ok()) {
        let preset = Preset {
            progression: Some(progression.clone()),
            ..Preset::default().with_motifs(Some(map.clone()))
        };
        let program = Program::new(preset);
        for node in (0..map.lattice().node_count()).step_by(NODES_APART) {
            let played = Phrase::at(Spot::at(map.lattice().flat_place(node))).notes(role, &program, 0.0);
            passes.push(Pass {
                written: map.band(node)[role].written().copied().collect(),
                played,
                progression: progression.clone(),
            });
        }
    }
    let notes = || passes.iter().flat_map(|pass| pass.played.iter().map(|note| (note, pass.chord_of(note))));
    let on_chord =
        percent(notes().map(|(note, chord)| chord.contains(note.pitch) || note.pitch % 12 == chord.bass));
    match role {
        Role::Drums => {
            vec![("drums that move", passes.iter().filter(|pass| pass.played != pass.written).count() as f64)]
        }
        Role::Bass => {
            let downbeats = notes().filter(|(note, _)| nearest_step(note.beat).is_multiple_of(16));
            let on_root = percent(downbeats.map(|(note, chord)| note.pitch % 12 == chord.bass));
            vec![("struck downbeats on the root or slash bass, %", on_root), ("chord tones, %", on_chord)]
        }
        Role::Chords => {
            vec![
                ("chord tones, %", on_chord),
                (
                    "semitones that a voice moves at a change",
                    mean(passes.iter().flat_map(|pass| pass.voice_moves(false))),
                ),
                (
                    "    with each added voice counted as moving from the nearest",
                    mean(passes.iter().flat_map(|pass| pass.voice_moves(true))),
                ),
            ]
        }
        Role::Lead => vec![("ups and downs kept, %", percent(passes.iter().flat_map(Pass::kept_directions)))],
    }
}

impl Pass {
    fn chord_of(&self, note: &Note) -> Chord {
        self.progression.at(nearest_step(note.beat) as f64 / 16.0)
    }

    fn kept_directions(&self) -> impl Iterator<Item = bool> {
        let pairs = self
            .written
            .windows(2)
            .zip(self.played.windows(2))
            .filter(|(written, _)| written[0].pitch != written[1].pitch);
        pairs.map(|(written, played)| {
            written[0].pitch.cmp(&written[1].pitch) == played[0].pitch.cmp(&played[1].pitch)
        })
    }

    /// From the last whole chord before each change to the first after it. Voices are paired from the bass
    /// up, or where their number changes, each of the thinner chord with the nearest of the other.
    fn voice_moves(&self, counts_added: bool) -> Vec<f64> {
        let strikes = self
            .played
            .chunk_by(|a, b| nearest_step(a.beat) == nearest_step(b.beat))
            .filter(|strike| strike.len() > 2);
        let strikes: Vec<(Chord, Pitches)> = strikes
            .map(|strike| (self.chord_of(&strike[0]), strike.iter().map(|note| note.pitch).collect()))
            .collect();
        let moved = |(from, to): (Pitches, Pitches)| {
            let (from, to) = if counts_added || to.len() <= from.len() { (from, to) } else { (to, from) };
            let nearest = |pitch: u8| from.iter().map(|other| other.abs_diff(pitch)).min().unwrap_or(0);
            if from.len() == to.len() {
                mean(from.iter().zip(to.iter()).map(|(a, b)| a.abs_diff(b).into()))
            } else {
                mean(to.iter().map(|pitch| nearest(pitch).into()))
            }
        };
        strikes
            .windows(2)
            .filter(|pair| pair[0].0 != pair[1].0)
            .map(|pair| moved((pair[0].1, pair[1].1)))
            .collect()
    }
}

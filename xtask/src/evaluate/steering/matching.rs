//! Bands of eight sections from eight songs, and a player who goes through their grooves.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use fastrand::Rng;
use tonotope::controls::{Control, Controls, PartState};
use tonotope::motifs::{self, Clip, Options, Section};
use tonotope::music::{ClipNote, Metre, MidiNote, Role, SNARES, TOMS, Take};
use tonotope::preset::{Preset, factory};
use tonotope::som::Progress;

use crate::evaluate::band_songs::{Half, Songs};
use crate::evaluate::motifs::draws::{self, BEATS, percent};
use crate::evaluate::stage::{self, Input};
use crate::soundfont::{Bank, Note, Patch};

const BANDS: u64 = 12;
const SECTIONS: usize = 8;
const JITTER_S: f64 = 0.01;
/// The share of their notes that a loose player leaves out.
const LEFT_OUT: f64 = 0.15;

#[derive(Clone, Copy, PartialEq)]
enum Playing {
    AsWritten,
    Loosely,
    /// The second bar ends in a fill of one to four beats.
    WithFills,
}

struct Duet {
    preset: Preset,
    role: Role,
    grooves: Vec<Take>,
    bpm: f64,
}

pub fn run(data: &Path) -> Result<()> {
    let bank = Bank::general_midi()?;
    println!("Match: bars on the right section from its second, %: as written, loosely, with fills");
    for half in Half::BOTH {
        let (songs, grooves) = (Songs::read(data, half)?, Songs::grooves(data, half)?);
        for (name, songs, role, by_ear) in [
            ("band-songs, drums by ear", &songs, Role::Drums, true),
            ("midi-grooves by ear", &grooves, Role::Drums, true),
            ("band-songs, drums from MIDI", &songs, Role::Drums, false),
            ("midi-grooves from MIDI", &grooves, Role::Drums, false),
            ("band-songs, bass from MIDI", &songs, Role::Bass, false),
            ("band-songs, chords from MIDI", &songs, Role::Chords, false),
        ] {
            let duets = Duet::draw(songs, role)?;
            print!("  {:<62}", format!("{name}, {half}"));
            for playing in [Playing::AsWritten, Playing::Loosely, Playing::WithFills] {
                let mut answers = Vec::new();
                for duet in &duets {
                    let notes = duet.notes(playing);
                    answers.extend(duet.matched(&match by_ear {
                        true => Input::Audio(bank.render(Patch::Kit(0), &notes, duet.seconds())?),
                        false => Input::Midi { notes, is_drum: role == Role::Drums },
                    }));
                }
                print!(" {:>6.1}", percent(answers));
            }
            println!();
        }
    }
    Ok(())
}

impl Duet {
    fn draw(songs: &Songs, role: Role) -> Result<Vec<Self>> {
        let by_song = songs.0.iter().map(|(_, song)| draws::clips(song, role));
        // A few notes in four bars are no groove.
        let by_song =
            by_song.map(|clips| clips.into_iter().filter(|clip| clip.notes.len() >= 16).collect::<Vec<_>>());
        let by_song: Vec<_> = by_song.filter(|clips| !clips.is_empty()).collect();
        let duet = |seed: u64| {
            let mut random = Rng::with_seed(seed);
            let songs = random.choose_multiple(&by_song, SECTIONS);
            let grooves: Vec<Take> =
                songs.iter().map(|clips| clips[random.usize(..clips.len())].clone()).collect();
            let section = |(pitch, groove): (u8, &Take)| {
                let name = format!("section {pitch}");
                let clip = |role, notes| Clip::new(&name, role, Metre::COMMON, 4, notes);
                let lead = ClipNote { beat: 0.0, length: BEATS, pitch, velocity: 100 };
                Section::new(
                    &name,
                    vec![
                        clip(role, groove.notes.iter().map(ClipNote::from).collect()),
                        clip(Role::Lead, vec![lead]),
                    ],
                )
            };
            let sections: Vec<Section> = (60..).zip(&grooves).map(section).collect();
            let map = motifs::train(&sections, &Options::default(), None, &Progress::default())?.map;
            let preset = Preset { sounds: factory::default_preset().sounds, ..Preset::default() };
            Ok(Self {
                preset: preset.with_motifs(Some(Arc::new(map))),
                role,
                grooves,
                bpm: 90.0 + 40.0 * random.f64(),
            })
        };
        (0..BANDS).map(duet).collect()
    }

    fn seconds(&self) -> f64 {
        SECTIONS as f64 * BEATS * 60.0 / self.bpm
    }

    fn notes(&self, playing: Playing) -> Vec<Note> {
        let (mut random, mut played) = (Rng::with_seed(self.bpm.to_bits()), Vec::new());
        for (section, groove) in self.grooves.iter().enumerate() {
            let mut notes = groove.notes.clone();
            match playing {
                Playing::AsWritten => {}
                Playing::Loosely => notes.retain(|_| random.f64() > LEFT_OUT),
                Playing::WithFills => self.fill(&mut notes, &mut random),
            }
            played.extend(notes.iter().map(|note| {
                Note {
                    start_s: ((section as f64 * BEATS + note.beat) * 60.0 / self.bpm
                        + JITTER_S * normal(&mut random))
                    .max(0.0),
                    length_s: 0.05,
                    // The edge of a Roland hat has no sound in General MIDI.
                    key: if self.role == Role::Drums && [22, 26].contains(&note.pitch) {
                        note.pitch + 20
                    } else {
                        note.pitch
                    },
                    velocity: (f64::from(note.velocity) * (1.0 + 0.1 * normal(&mut random))).clamp(1.0, 127.0)
                        as u8,
                }
            }));
        }
        played
    }

    fn fill(&self, notes: &mut Vec<MidiNote>, random: &mut Rng) {
        let (model, first_step) = (notes[0], 4 * random.usize(4..8));
        notes.retain(|note| !(first_step as f64 / 4.0..8.0).contains(&(note.beat + 0.1)));
        for step in first_step..32 {
            let pitch = match self.role {
                Role::Drums => *random.choice([&SNARES[1..2], TOMS].concat().iter()).unwrap_or(&0),
                _ => model.pitch + random.u8(..12),
            };
            if random.f64() < 0.8 {
                notes.push(MidiNote { beat: step as f64 / 4.0, pitch, velocity: 100, ..model });
            }
        }
    }

    /// For each bar of a section but its first, whether the puck was on that section throughout.
    fn matched(&self, input: &Input) -> Vec<bool> {
        let controls = Controls::default()
            .with(Control::Match, true)
            .with(Control::state_of(self.role), PartState::Mute);
        let map = self.preset.motifs.as_ref().expect("it was trained");
        let mut is_right = [true; 4 * SECTIONS];
        stage::perform(&self.preset, &controls, self.bpm, input, |seconds, status| {
            let (bars, node) = (seconds * self.bpm / 240.0, map.lattice().node_at(status.course.spot.place));
            // A status is up to a block old.
            if let Some(is_right) = is_right.get_mut(bars as usize).filter(|_| bars.fract() > 0.02) {
                *is_right &= map
                    .source_at(node)
                    .is_some_and(|source| source.name == format!("section {}", 60 + bars as usize / 4));
            }
        });
        is_right.chunks(4).flat_map(|bars| bars[1..].to_vec()).collect()
    }
}

fn normal(random: &mut Rng) -> f64 {
    (0..12).map(|_| random.f64()).sum::<f64>() - 6.0
}

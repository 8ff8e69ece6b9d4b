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
    if std::env::var("TUNE").is_ok() {
        return tuning(data, &bank);
    }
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
        let mut is_right = vec![true; 4 * SECTIONS];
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

//TUNING
pub fn tuning(data: &Path, bank: &Bank) -> Result<()> {
    use tonotope::motifs::{BarIndex, Matcher, Profile, Strike, matching::TUNED};
    use tonotope::music::Message;
    let mut halves = Vec::new();
    for half in Half::BOTH {
        let (songs, grooves) = (Songs::read(data, half)?, Songs::grooves(data, half)?);
        let mut sets = Vec::new();
        for (songs, role) in
            [(&songs, Role::Drums), (&grooves, Role::Drums), (&songs, Role::Bass), (&songs, Role::Chords)]
        {
            let mut set = Vec::new();
            for duet in Duet::draw(songs, role)? {
                let mut takes = Vec::new();
                for by_ear in [false, true].into_iter().take(if role == Role::Drums { 2 } else { 1 }) {
                    for playing in [Playing::AsWritten, Playing::Loosely, Playing::WithFills] {
                        let notes = duet.notes(playing);
                        let mut s: Vec<(f64, u8, u8)> =
                            notes.iter().map(|n| (n.start_s, n.key, n.velocity)).collect();
                        if by_ear {
                            let input = Input::Audio(bank.render(Patch::Kit(0), &notes, duet.seconds())?);
                            s = stage::perform(
                                &duet.preset,
                                &Controls::default().with(Control::Output, 1.0),
                                duet.bpm,
                                &input,
                                |_, _| {},
                            )
                            .iter()
                            .filter_map(|(_, m)| match m.message {
                                Message::NoteOn { pitch, velocity, .. } => {
                                    Some((m.beat * 60.0 / duet.bpm, pitch, velocity))
                                }
                                _ => None,
                            })
                            .collect();
                        }
                        s.sort_by(|a, b| a.0.total_cmp(&b.0));
                        let mut bars = vec![Vec::new(); 40];
                        for (t, pitch, velocity) in s {
                            let b = t * duet.bpm / 60.0;
                            let bar = ((b + 0.125) / 4.0).floor();
                            bars[bar as usize].push(Strike { beat: b - 4.0 * bar, pitch, velocity });
                        }
                        takes.push(bars);
                    }
                }
                set.push((duet, takes));
            }
            sets.push(set);
        }
        halves.push(sets);
    }
    let score = |half: usize| -> Vec<Vec<f64>> {
        halves[half]
            .iter()
            .map(|set| {
                let mut right = vec![0.0; set[0].1.len()];
                for (duet, takes) in set {
                    let map = duet.preset.motifs.as_ref().unwrap();
                    let index = BarIndex::of(map);
                    for (k, bars) in takes.iter().enumerate() {
                        let mut m = Matcher::default();
                        for bar in 0..32 {
                            let node = m.hear(
                                Profile::of(duet.role.kind(), 16, &bars[bar]),
                                [duet.role].into_iter(),
                                &index,
                            );
                            if bar % 4 < 3
                                && node
                                    .and_then(|n| map.source_at(n))
                                    .is_some_and(|s| s.name == format!("section {}", 60 + bar / 4))
                            {
                                right[k] += 100.0 / 24.0 / set.len() as f64;
                            }
                        }
                    }
                }
                right.iter().map(|r| (r * 10.0f64).round() / 10.0).collect()
            })
            .collect()
    };
    println!("ready");
    loop {
        let Ok(text) = std::fs::read_to_string("/tmp/m.in") else {
            std::thread::sleep(std::time::Duration::from_millis(20));
            continue;
        };
        std::fs::remove_file("/tmp/m.in")?;
        let mut words = text.split_whitespace();
        let half: usize = words.next().unwrap().parse()?;
        *TUNED.write().unwrap() = words
            .map(|w| {
                let (a, b) = w.split_once('=').unwrap();
                (a.to_owned(), b.parse().unwrap())
            })
            .collect();
        std::fs::write("/tmp/m.tmp", format!("{:?}", score(half)))?;
        std::fs::rename("/tmp/m.tmp", "/tmp/m.out")?;
    }
}

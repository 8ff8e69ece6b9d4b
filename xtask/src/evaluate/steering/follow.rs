//! Real guitars and drummers steering factory maps, with Follow at its full.

use std::path::Path;

use anyhow::Result;
use tonotope::controls::{Control, Controls};
use tonotope::files::{audio, find};
use tonotope::music::{EARLY_BEATS, MidiNote, Role, Take};
use tonotope::preset::{Preset, factory};

use crate::evaluate::band_songs::{Half, Songs};
use crate::evaluate::motifs::draws::{self, mean};
use crate::evaluate::stage::{self, Input};
use crate::soundfont::{Bank, Note, Patch};

/// The time that it takes to get to know a player.
const SETTLING_S: f64 = 4.0;
const LOOP_S: f64 = 24.0;

pub fn run(data: &Path) -> Result<()> {
    let named = |folder: &str, ending: &str| -> Result<Vec<Input>> {
        let files = find(&data.join(folder), audio::EXTENSIONS)?.files;
        let files = files.iter().filter(|file| file.to_string_lossy().ends_with(ending));
        files.map(|file| Ok(Input::Audio(audio::read(file)?))).collect()
    };
    let (guitars, drummers) = (named("beats/mdb", "guitar.ogg")?, named("drum-performances", "flac")?);
    let bank = Bank::general_midi()?;
    let songs = Songs::read(data, Half::Tuning)?.0.into_iter().chain(Songs::read(data, Half::HeldOut)?.0);
    let loops = songs.filter_map(|(_, song)| steady(&draws::clips(&song, Role::Drums))).step_by(2);
    let loops: Vec<Input> = loops
        .map(|notes| Ok(Input::Audio(bank.render(Patch::Kit(0), &notes, LOOP_S)?)))
        .collect::<Result<_>>()?;
    let line = factory::find("lead").expect("it is a factory preset").preset();
    println!("Follow: the width and height that the puck covers, and its changes of node a second");
    for (map, preset) in [("the lead", line), ("the default band", factory::default_preset())] {
        for (players, inputs) in
            [("guitars", &guitars), ("drummers", &drummers), ("one bar of drums, looped", &loops)]
        {
            for half in Half::BOTH {
                let figures: Vec<_> =
                    inputs.iter().skip(half as usize).step_by(2).map(|input| steer(&preset, input)).collect();
                let [width, height, moves] =
                    [0, 1, 2].map(|which| mean(figures.iter().map(|own| own[which])));
                println!(
                    "  {:<62} {width:>6.2} {height:>6.2} {moves:>6.2}",
                    format!("{players} on {map}, {half}")
                );
            }
        }
    }
    Ok(())
}

/// The first bar of the middle clip, again and again at 100 BPM.
fn steady(clips: &[Take]) -> Option<Vec<Note>> {
    let bar = clips.get(clips.len() / 2)?.notes.iter().filter(|note| note.beat < 4.0 - EARLY_BEATS);
    let played = |(pass, note): (u8, &MidiNote)| Note {
        start_s: 0.6 * (4.0 * f64::from(pass) + note.beat),
        length_s: 0.05,
        key: note.pitch,
        velocity: note.velocity,
    };
    Some((0..10).flat_map(|pass| bar.clone().map(move |note| (pass, note))).map(played).collect())
}

fn steer(preset: &Preset, input: &Input) -> [f64; 3] {
    let map = preset.motifs.as_ref().expect("it has motifs");
    let mut places = Vec::new();
    stage::perform(
        preset,
        &Controls::default().with(Control::Follow, 1.0),
        120.0,
        input,
        |seconds, status| {
            places.push((seconds, status.course.spot.place));
        },
    );
    let extent = |axis: usize| {
        let sides = places.iter().map(|(_, place)| f64::from(place[axis]));
        sides.clone().fold(0.0, f64::max) - sides.fold(1.0, f64::min)
    };
    let settled = &places[places.partition_point(|&(seconds, _)| seconds < SETTLING_S)..];
    let moves = settled
        .windows(2)
        .filter(|pair| map.lattice().node_at(pair[0].1) != map.lattice().node_at(pair[1].1));
    [extent(0), extent(1), moves.count() as f64 / (settled.last().map_or(0.0, |last| last.0) - SETTLING_S)]
}

//! Each song as a band: whether its sections are as written, and how well the parts fit between them.

use anyhow::Result;
use tonotope::files;
use tonotope::motifs::{self, Band, Corrections, MotifMap, Note, Options, Reading, Source};
use tonotope::music::{EARLY_BEATS, KICKS, Role, nearest_step};
use tonotope::som::Progress;

use super::draws::{Figures, percent, print};
use super::nodes;
use crate::evaluate::band_songs::{Half, Songs};

/// Notes that overlap by less are not heard together.
const HEARD_BEATS: f64 = 0.05;

/// The songs that have all four roles, each with its map.
pub fn maps(songs: &Songs) -> Result<Vec<(Reading, MotifMap)>> {
    let mut maps = Vec::new();
    for (file, song) in &songs.0 {
        let reading = Reading::new(&files::stem(file), song, &Corrections::default());
        if Role::ALL.iter().all(|role| reading.decision().roles.contains(role)) {
            let map =
                motifs::train(&reading.sections(), &Options::default(), None, &Progress::default())?.map;
            maps.push((reading, map));
        }
    }
    Ok(maps)
}

pub fn run(songs: &Songs, half: Half) -> Result<()> {
    let maps = maps(songs)?;
    let figures: Vec<Figures> = maps.iter().map(|(reading, map)| figures(reading, map)).collect();
    print(&format!("{} bands, {half}", maps.len()), &figures);
    for role in Role::ALL {
        let playing = maps.iter().filter(|(_, map)| map.roles().contains(&role));
        print(
            &format!("their {role}"),
            &playing.map(|(_, map)| nodes::figures(map, role)).collect::<Vec<_>>(),
        );
    }
    Ok(())
}

pub fn figures(reading: &Reading, map: &MotifMap) -> Figures {
    let (sources, between): (Vec<usize>, Vec<usize>) =
        (0..map.lattice().node_count()).partition(|&node| map.source_at(node).is_some());
    let mut figures = vec![
        ("parts", map.roles().len() as f64),
        ("sections", sources.len() as f64),
        (
            "    that play as written, %",
            percent(map.sources().iter().map(|own| is_as_written(own, map, reading))),
        ),
    ];
    let mut compare = |name: &'static str, answers: &dyn Fn(&Band) -> Vec<bool>| {
        let share = |nodes: &Vec<usize>| percent(nodes.iter().flat_map(|&node| answers(map.band(node))));
        figures.extend([(name, share(&sources)), ("    in nodes", share(&between))]);
    };
    compare("bass notes a minor second or ninth from a chord, % in sections", &|band| rubs(band, Role::Bass));
    compare("lead notes likewise, % in sections", &|band| rubs(band, Role::Lead));
    compare("kicks that the bass strikes with, % in sections", &kicks_with_bass);
    figures
}

/// Whether each part has just the notes that one of the song's tracks begins in those bars.
fn is_as_written(source: &Source, map: &MotifMap, reading: &Reading) -> bool {
    let bar = source.name.rsplit(' ').next().and_then(|bar| bar.parse::<usize>().ok()).unwrap_or(1);
    let lines = reading.song().strong_beats().filter(|&(_, on_bar)| on_bar);
    let start = { lines }.nth(bar - 1).map_or(0.0, |(beat, _)| beat);
    let sorted = |start: f64, notes: &mut dyn Iterator<Item = (f64, u8, u8)>| {
        let tick = |beat: f64| ((beat - start).rem_euclid(map.beats()) * 960.0).round() as i64;
        let mut notes: Vec<_> = notes.map(|(beat, pitch, velocity)| (tick(beat), pitch, velocity)).collect();
        notes.sort_unstable();
        notes
    };
    map.band(source.node).motifs().all(|motif| {
        let played = sorted(0.0, &mut motif.written().map(|note| (note.beat, note.pitch, note.velocity)));
        reading.song().tracks.iter().any(|track| {
            let notes = track.notes.iter().map(|note| (note.beat, note.pitch, note.velocity));
            let is_inside =
                |note: &(f64, u8, u8)| (start..start + map.beats()).contains(&(note.0 + EARLY_BEATS));
            sorted(start, &mut notes.filter(is_inside)) == played
        })
    })
}

/// For each note of a line that sounds with the chords, whether one of them is a semitone from it, in any octave.
fn rubs(band: &Band, line: Role) -> Vec<bool> {
    let rubs = |note: &Note| {
        let shared = |other: &&Note| {
            (note.beat + note.length).min(other.beat + other.length) - note.beat.max(other.beat)
        };
        let sounding = band[Role::Chords].played().filter(|other| shared(other) > HEARD_BEATS);
        sounding.map(|other| other.pitch.abs_diff(note.pitch) % 12 == 1).max()
    };
    band[line].played().filter_map(rubs).collect()
}

fn kicks_with_bass(band: &Band) -> Vec<bool> {
    let bass = &band[Role::Bass];
    let kicks = band[Role::Drums].played().filter(|note| KICKS.contains(&note.pitch) && !bass.rests());
    kicks.map(|kick| bass.played().any(|note| nearest_step(note.beat) == nearest_step(kick.beat))).collect()
}

//! Each role over chords that it was not written for, through `play`.

use std::path::Path;

use tonotope::files::midi;
use tonotope::music::{ClipNote, Pitches, Role};
use tonotope::preset::Preset;
use tonotope::tonal::{Key, Progression};

use crate::command::run;
use crate::material::*;

/// Four bars of a factory preset or a file in `folder`, with more arguments.
fn play(folder: &Path, preset: &str, arguments: &[&str]) -> Vec<ClipNote> {
    let output =
        run(folder, [&["play", "--preset", preset, "--bars", "4", "-o", "out.mid"], arguments].concat());
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    midi::read(&folder.join("out.mid")).unwrap().notes().map(ClipNote::from).collect()
}

/// One source, played over `chords`.
fn over(role: Role, notes: &[ClipNote], chords: &str) -> Vec<ClipNote> {
    let (folder, map) = (tempfile::tempdir().unwrap(), four_bar_map(role, [notes.to_vec()]));
    let [x, y] = map.lattice().flat_place(map.sources()[0].node);
    Preset::default().with_motifs(Some(map.into())).save(&folder.path().join("map")).unwrap();
    play(folder.path(), "map", &["--chords", chords, "--set", &format!("x={x}"), "--set", &format!("y={y}")])
}

fn strikes(notes: &[ClipNote]) -> Vec<Vec<u8>> {
    notes
        .chunk_by(|a, b| a.beat == b.beat)
        .map(|strike| strike.iter().map(|note| note.pitch).collect())
        .collect()
}

#[test]
fn a_bass_keeps_its_figure_on_each_root_or_slash_bass() {
    let figure = riff(&["0.0.3.7.0...o..."; 4].join(" "), &[33]);
    let expected = "0.0.4.7.0...o... 0.0.3.7.0...o... 0.0.3.8.0...o... 0.0.3.6.0...o...";
    assert_eq!(
        outline(&over(Role::Bass, &figure, "F Dm9 C/E Bdim")),
        outline(&riff(expected, &[29, 38, 28, 35]))
    );
}

#[test]
fn the_house_bass_has_each_root_on_its_downbeat() {
    let notes = play(tempfile::tempdir().unwrap().path(), "house-bass", &["--chords", "Am F C G"]);
    let downbeats = notes.iter().filter(|note| note.beat % 4.0 == 0.0);
    assert_eq!(downbeats.map(|note| note.pitch % 12).collect::<Vec<_>>(), [9, 5, 0, 7]);
    // Its second bar ends on a note that leads into the third.
    let third_bar = notes.partition_point(|note| note.beat < 8.0);
    assert!((1..=2).contains(&notes[third_bar - 1].pitch.abs_diff(notes[third_bar].pitch)));
}

#[test]
fn chords_move_by_the_shortest_way_and_have_their_sevenths_and_ninths() {
    let parallel =
        comping("x", &[&[60, 64, 67, 72], &[65, 69, 72, 77], &[55, 59, 62, 67], &[60, 64, 67, 72]]);
    let chords: Progression = "Dm9 G13 Cmaj9 A7b9".parse().unwrap();
    let voicings = strikes(&over(Role::Chords, &parallel, &chords.to_string()));
    for (voicing, (&(_, chord), colours)) in
        voicings.iter().zip(chords.changes().iter().zip([[5, 0, 4], [11, 5, 4], [4, 11, 2], [1, 7, 10]]))
    {
        let tones = voicing.iter().copied().collect::<Pitches>().classes();
        assert!(
            tones.iter().all(|tone| chord.contains(tone)) && colours.into_iter().all(|tone| tones.has(tone)),
            "{chord}: {voicing:?}"
        );
    }
    let moves = voicings
        .windows(2)
        .flat_map(|pair| pair[0].iter().zip(&pair[1]).map(|(from, to)| from.abs_diff(*to).into()));
    assert!(mean(moves) <= 2.5, "{voicings:?}");
}

#[test]
fn a_held_chord_moves_with_each_change_and_its_common_tones_ring_on() {
    let played = over(Role::Chords, &[57, 60, 64].map(|pitch| note(0.0, 16.0, pitch)), "Am F . Dm");
    let expected = [(0.0, 16.0, 57), (0.0, 12.0, 60), (0.0, 4.0, 64), (4.0, 12.0, 65), (12.0, 4.0, 62)];
    assert_eq!(played, expected.map(|(beat, length, pitch)| note(beat, length, pitch)));
}

#[test]
fn a_lead_keeps_its_tune_and_bends_only_where_it_would_clash() {
    let bar = [note(0.0, 1.0, 72), note(1.0, 0.5, 71), note(1.5, 0.5, 67), note(2.0, 2.0, 69)];
    let tune = [0.0, 4.0, 8.0, 12.0].map(|beats| moved(&bar, beats, 0)).concat();
    let pitches: Vec<u8> = over(Role::Lead, &tune, "Am F E Am").iter().map(|note| note.pitch).collect();
    assert_eq!(pitches, [[72, 71, 67, 69], [72, 71, 67, 69], [71, 71, 68, 68], [72, 71, 67, 69]].concat());
}

#[test]
fn over_its_own_chords_a_part_plays_as_written_and_drums_always_do() {
    assert_eq!(over(Role::Bass, &bass_lines()[0], "Am F C G"), bass_lines()[0]);
    assert_eq!(over(Role::Chords, &chord_parts()[0], "Am F C G"), chord_parts()[0]);
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(
        play(folder.path(), "club-drums", &["--chords", "F#7 Bb", "--set", "key=E"]),
        play(folder.path(), "club-drums", &[])
    );
}

#[test]
fn one_key_and_scale_put_every_source_and_preset_in_the_same_key() {
    let (folder, f_minor) = (tempfile::tempdir().unwrap(), "Fm".parse::<Key>().unwrap());
    for preset in ["house-bass", "chords", "lead", "arpeggios", "minimal"] {
        assert!(
            play(folder.path(), preset, &["--set", "key=F"]).iter().all(|note| f_minor.contains(note.pitch)),
            "{preset}"
        );
    }
    let map = four_bar_map(Role::Chords, chord_parts());
    Preset::default().with_motifs(Some(map.into())).save(&folder.path().join("map")).unwrap();
    for [x, y] in [["x=0", "y=0"], ["x=1", "y=0"], ["x=0", "y=1"], ["x=1", "y=1"], ["x=0.5", "y=0.5"]] {
        let notes =
            play(folder.path(), "map", &["--set", "key=F", "--set", "scale=minor", "--set", x, "--set", y]);
        assert!(notes.iter().all(|note| f_minor.contains(note.pitch)), "{x} {y}");
    }
}

#[test]
fn chords_that_are_typed_imported_or_followed_from_a_file_give_the_same_bass_roots() {
    let folder = tempfile::tempdir().unwrap();
    let jazz = comping(
        "x.......x",
        &[&[38, 53, 57, 60, 64], &[43, 53, 59, 64], &[36, 52, 55, 59, 62], &[40, 55, 60, 64]],
    );
    take(&jazz, 0).save(&folder.path().join("keys.mid")).unwrap();
    let roots = |arguments: &[&str]| -> Vec<u8> {
        play(folder.path(), "house-bass", arguments)
            .iter()
            .filter(|note| note.beat % 4.0 == 0.0)
            .map(|note| note.pitch % 12)
            .collect()
    };
    assert_eq!(roots(&["--chords", "Dm9 G13 Cmaj9 C/E"]), [2, 7, 0, 4]);
    assert_eq!(roots(&["--chords", "keys.mid"]), [2, 7, 0, 4]);
    for block in ["1", "512", "100000"] {
        assert_eq!(
            roots(&["--midi", "keys.mid", "--set", "key_mode=follow_midi", "--block", block]),
            [2, 7, 0, 4]
        );
    }
}

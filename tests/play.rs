//! `tonotope play`.

#[path = "common/command.rs"]
mod command;

use std::path::Path;

use tonotope::files::audio::{self, Audio};
use tonotope::files::midi;
use tonotope::music::{MidiNote, Take};
use tonotope::preset::factory;

fn play(folder: &Path, words: &str) -> Result<serde_json::Value, String> {
    command::tonotope(folder, &format!("play -o take.mid {words}"))
}

fn notes(folder: &Path, words: &str) -> Vec<MidiNote> {
    play(folder, words).unwrap();
    midi::read(&folder.join("take.mid")).unwrap().tracks.into_iter().flat_map(|part| part.notes).collect()
}

/// Four seconds, with a burst of noise every quarter of a second.
fn folder_with_hats() -> tempfile::TempDir {
    let (folder, mut dice) = (tempfile::tempdir().unwrap(), fastrand::Rng::with_seed(1));
    let noise: Vec<f32> =
        (0..=176_400).map(|n| (dice.f32() - 0.5) * (-(n % 11_025) as f32 / 900.0).exp()).collect();
    let samples = noise.windows(2).map(|pair| 0.3 * (pair[1] - pair[0])).collect();
    audio::write_wav(&folder.path().join("hats.wav"), &Audio { samples, sample_rate: 44_100 }).unwrap();
    folder
}

#[test]
fn a_source_comes_back_on_its_exact_ticks_at_any_tempo() {
    let folder = tempfile::tempdir().unwrap();
    let map = factory::find("arpeggios").unwrap().preset().motifs.unwrap();
    let node = map.sources()[1].node;
    let [x, y, _] = map.lattice().place(node);
    let bars = map.beats() / map.metre().beats_per_bar();
    let played = notes(
        folder.path(),
        &format!("--preset arpeggios --bpm 133.3 --bars {bars} --set x={x} --set y={y}"),
    );
    let tick = |beats: f64| (beats * 15_360.0).round();
    let played = played.iter().map(|note| (tick(note.beat), tick(note.length), note.pitch, note.velocity));
    let written = map
        .band(node)
        .played()
        .map(|(_, note)| (tick(note.beat), tick(note.length), note.pitch, note.velocity));
    assert_eq!(played.collect::<Vec<_>>(), written.collect::<Vec<_>>());
}

#[test]
fn the_take_is_as_long_as_the_audio_unless_bars_says_otherwise() {
    let folder = folder_with_hats();
    let seconds = |words: &str| {
        notes(folder.path(), &format!("{words} --wav take.wav"));
        audio::read(&folder.path().join("take.wav")).unwrap().seconds()
    };
    assert_eq!(
        ["hats.wav", "hats.wav --bars 1", "hats.wav --bars 3", "--bpm 240"].map(seconds),
        [4.0, 2.0, 6.0, 8.0]
    );
}

#[test]
fn follow_lets_the_audio_change_the_take() {
    let folder = folder_with_hats();
    assert_eq!(notes(folder.path(), "hats.wav"), notes(folder.path(), "--bars 2"));
    assert_ne!(notes(folder.path(), "hats.wav --set follow=1"), notes(folder.path(), "hats.wav"));
}

#[test]
fn presets_combine_and_a_sound_map_alone_sends_labels() {
    let folder = folder_with_hats();
    let motifs = factory::MOTIFS[1].id;
    let labels = notes(folder.path(), "hats.wav --preset drums").len();
    let line = notes(folder.path(), &format!("hats.wav --preset {motifs}")).len();
    let both =
        notes(folder.path(), &format!("hats.wav --preset drums --preset {motifs} --set output=both")).len();
    assert_eq!((labels, both), (16, 16 + line));
}

#[test]
fn a_failure_names_its_cause_and_leaves_the_old_take() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name| std::fs::write(folder.path().join(name), "old").unwrap();
    ["text.wav", "text.tonotope"].into_iter().for_each(write);
    std::fs::write(folder.path().join("take.mid"), "MThd old").unwrap();
    for (words, cause) in [
        ("text.wav", "text.wav"),
        ("--preset text.tonotope", "text.tonotope: not a Tonotope preset"),
        ("--preset polka", "no factory preset"),
        ("--set x=2", "from 0 to 1"),
        ("--set loudness=1", "the controls are x, y"),
        ("--chords H7", "\"H7\" is no chord"),
        ("--midi text.wav", "text.wav: not a standard MIDI file"),
        ("--chain coda:4", "no scene is stored as \"coda\""),
        ("--preset funk --set chain=on", "the preset has no chain"),
        ("--bpm nan", "--bpm"),
    ] {
        assert!(play(folder.path(), words).unwrap_err().contains(cause), "{words}");
        assert_eq!(std::fs::read(folder.path().join("take.mid")).unwrap(), b"MThd old");
    }
}

#[test]
fn one_command_writes_the_default_bands_song_with_a_track_for_each_part() {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(play(folder.path(), "--set chain=on").unwrap()["bars"], 64.0);
    let song = midi::read(&folder.path().join("take.mid")).unwrap();
    let tracks: Vec<_> =
        song.tracks.iter().map(|track| (track.name.as_str(), track.notes[0].channel + 1)).collect();
    assert_eq!(tracks, [("Drums", 10), ("Bass", 2), ("Chords", 3), ("Lead", 1)]);
    assert_eq!(notes(folder.path(), "--set chain=on --set send=bass"), song.tracks[1].notes);
    assert_eq!(play(folder.path(), "--chain hook:2,1:3").unwrap()["bars"], 5.0);
}

#[test]
fn under_the_players_clock_the_take_has_their_tempo_map_and_lies_on_its_grid() {
    let folder = tempfile::tempdir().unwrap();
    let hit = |eighth: u8| {
        let pitch = [36, 42, 38, 42, 36, 36, 38, 42][usize::from(eighth % 8)];
        MidiNote { beat: f64::from(eighth) / 2.0, length: 0.1, pitch, velocity: 100, channel: 9 }
    };
    let tempos = (0..48).map(|beat| (f64::from(beat), 97.0 + 0.2 * f64::from(beat))).collect();
    let drummer = Take { notes: (0..96).map(hit).collect(), tempos, beats: 48.0, ..Take::default() };
    drummer.save(&folder.path().join("drummer.mid")).unwrap();
    let report = play(folder.path(), "--midi drummer.mid --preset arpeggios --set clock=player").unwrap();
    assert!((100.0..106.0).contains(&report["bpm"].as_f64().unwrap()));
    let [drummer, take] =
        ["drummer.mid", "take.mid"].map(|file| midi::read(&folder.path().join(file)).unwrap());
    assert!(take.notes().count() > 50);
    let bars_apart = ((drummer.beat_at(take.seconds_at(16.0)) - 16.0) / 4.0).round();
    for note in take.notes() {
        let drummers_beat = drummer.beat_at(take.seconds_at(note.beat));
        assert!(
            note.beat % 0.25 == 0.0 && (drummers_beat - note.beat - 4.0 * bars_apart).abs() < 0.05,
            "{note:?} at {drummers_beat}"
        );
    }
}

#[test]
fn a_count_in_on_a_track_of_its_own_brings_the_band_in_with_the_player() {
    let folder = tempfile::tempdir().unwrap();
    let note =
        |beat: u8, pitch, channel| MidiNote { beat: beat.into(), length: 0.5, pitch, velocity: 100, channel };
    let clicks = (0..4).map(|beat| note(beat, 37, 9));
    let chords = (4..20).flat_map(|beat| [57, 60, 64].map(|pitch| note(beat, pitch, 0)));
    let tempos = vec![(0.0, 100.0)];
    let player = Take { notes: clicks.chain(chords).collect(), tempos, beats: 20.0, ..Take::default() };
    player.save(&folder.path().join("player.mid")).unwrap();
    play(folder.path(), "--midi player.mid --preset arpeggios --set clock=player").unwrap();
    let take = midi::read(&folder.path().join("take.mid")).unwrap();
    let entry_s = take.notes().map(|note| take.seconds_at(note.beat)).fold(f64::INFINITY, f64::min);
    assert!((entry_s - 2.4).abs() < 0.02, "{entry_s}");
}

use std::path::Path;
use std::process::{Command, Output};

use serde_json::Value;
use tonotope::files::audio::{Audio, write_wav};
use tonotope::music::{DRUM_CHANNEL, MidiNote, Take};

use crate::{chords, strum, voiced};

fn run(arguments: &[&str]) -> Output {
    Command::new(env!("CARGO_BIN_EXE_tonotope")).arg("harmony").args(arguments).output().unwrap()
}

fn json(arguments: &[&str]) -> Value {
    serde_json::from_slice(&run(&[arguments, &["--json"]].concat()).stdout).unwrap()
}

fn most_active(units: &Value) -> &str {
    let level = |unit: &(&String, &Value)| unit.1.as_f64().unwrap();
    units.as_object().unwrap().iter().max_by(|a, b| level(a).total_cmp(&level(b))).unwrap().0
}

fn played(report: &Value) -> String {
    let changes = report["progression"].as_array().unwrap().iter();
    changes.map(|change| change["chord"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

/// A chord a bar, over drums whose notes spell a foreign chord.
fn save_song(path: &Path, progression: &str) -> String {
    let bar = |(bar, chord)| {
        let note = move |pitch, channel| MidiNote {
            beat: 4.0 * bar as f64,
            length: 4.0,
            pitch,
            velocity: 90,
            channel,
        };
        voiced(chord)
            .map(|pitch| note(pitch as u8, 0))
            .into_iter()
            .chain([42, 46, 49].map(|pitch| note(pitch, DRUM_CHANNEL)))
    };
    Take { notes: chords(progression).enumerate().flat_map(bar).collect(), ..Take::default() }
        .save(path)
        .unwrap();
    path.display().to_string()
}

#[test]
fn chords_give_a_key_activations_and_an_expectation() {
    let report = json(&["--chords", "F G"]);
    assert_eq!(report["key"], "C major");
    assert_eq!([most_active(&report["keys"]), most_active(&report["next"])], ["C", "C"]);
    assert_eq!(json(&["--chords", "Bbm, E♭m | F7 Bbm"])["key"], "A# minor");
    let first_cycle = json(&["--chords", "Am", "--cycles", "1"]);
    assert_eq!((most_active(&first_cycle["chords"]), first_cycle["keys"]["C"].as_f64()), ("Am", Some(0.0)));
    assert!(String::from_utf8(run(&["--chords", "F G"]).stdout).unwrap().starts_with("Key     C major"));
}

#[test]
fn tones_are_completed_by_either_tradition() {
    let western = json(&["--tones", "C D E F G B"]);
    assert!(western["tones"]["A"].as_f64() > Some(0.99) && western["tones"]["G#"].as_f64() < Some(0.01));
    assert_eq!(json(&["--tones", "C Db Eb F#", "--scales", "ragas"])["scale"], "C Todi");
}

#[test]
fn midi_and_audio_files_give_their_key_and_chords() {
    let folder = tempfile::tempdir().unwrap();
    let (progression, wav) = ("Dm Gm A Dm", folder.path().join("take.wav"));
    let samples = chords(progression).flat_map(|chord| strum(&voiced(chord), 0.7, 22_050.0)).collect();
    write_wav(&wav, &Audio { samples, sample_rate: 22_050 }).unwrap();
    for file in [save_song(&folder.path().join("SONG.MID"), progression), wav.display().to_string()] {
        let report = json(&[&file]);
        assert_eq!((report["key"].as_str(), played(&report).as_str()), (Some("D minor"), progression));
    }
    write_wav(&wav, &Audio { samples: vec![0.0; 22_050], sample_rate: 22_050 }).unwrap();
    assert!(json(&[wav.to_str().unwrap()])["key"].is_null());
}

#[test]
fn the_musicians_songs_change_what_is_expected_in_any_key() {
    let folder = tempfile::tempdir().unwrap();
    for song in 0..6 {
        save_song(&folder.path().join(format!("{song}.mid")), "G A D#");
    }
    assert_eq!(
        most_active(&json(&["--chords", "F G", "--learn", folder.path().to_str().unwrap()])["next"]),
        "C#"
    );
}

#[test]
fn bad_input_is_named() {
    let empty = tempfile::tempdir().unwrap();
    let failures: [(&[&str], _); 5] = [
        (&["--chords", "C H7"], "\"H7\" is no chord"),
        (&["--tones", "C é"], "\"é\" is no tone"),
        (&["--chords", " "], "is empty"),
        (&["absent.mid"], "absent.mid"),
        (&["--chords", "C", "--learn", empty.path().to_str().unwrap()], "holds no MIDI files"),
    ];
    for (arguments, cause) in failures {
        let output = run(arguments);
        assert!(
            !output.status.success() && String::from_utf8_lossy(&output.stderr).contains(cause),
            "{cause}"
        );
    }
}

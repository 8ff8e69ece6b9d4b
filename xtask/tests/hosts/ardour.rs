//! A real DAW records the VST3's MIDI to a track.

use std::fs;
use std::process::Command;
use std::time::Duration;

use tonotope::controls::Control;
use tonotope::files::midi;
use tonotope::music::{DRUM_CHANNEL, MidiNote, Role};
use xtask::host::Setup;
use xtask::layout::copy_tree;

use crate::{DRUMS, bundle, load, onsets};

/// The notes of the first two bars, in order.
fn record(plugin: &str) -> Vec<MidiNote> {
    let folder = tempfile::tempdir().unwrap();
    let home = folder.path();
    let installed = home.join(".vst3/Tonotope.vst3");
    copy_tree(&bundle("vst3"), &installed).unwrap();
    let scripts = home.join(".config/ardour7/scripts");
    fs::create_dir_all(&scripts).unwrap();
    fs::write(scripts.join("drummer.lua"), include_str!("ardour_drummer.lua")).unwrap();
    fs::write(home.join("record.lua"), include_str!("ardour_record.lua")).unwrap();
    // Ardour trusts a scan only if it is at least a second newer than the library.
    std::thread::sleep(Duration::from_millis(1100));

    let ardour = |program: &str| {
        let mut command = Command::new("timeout");
        command.args(["-k2", "120", program]).env_clear().env("PATH", "/usr/bin:/bin").env("HOME", home);
        command.env("LD_LIBRARY_PATH", "/usr/lib/ardour7");
        command
    };
    xtask::run(ardour("/usr/lib/ardour7/ardour-vst3-scanner").args(["-q", "-f"]).arg(&installed)).unwrap();
    xtask::run(ardour("ardour7-lua").arg(home.join("record.lua")).arg(home.join("take")).arg(plugin))
        .unwrap();

    let files = tonotope::files::find(&home.join("take/interchange"), midi::EXTENSIONS).unwrap().files;
    let songs = files.iter().filter_map(|file| midi::read(file).ok());
    let mut notes: Vec<_> = songs.flat_map(|song| song.tracks).flat_map(|part| part.notes).collect();
    notes.retain(|note| note.beat < 7.9);
    notes.sort_by(|a, b| a.beat.total_cmp(&b.beat).then(a.pitch.cmp(&b.pitch)));
    notes
}

fn assert_motifs_are_on_their_beats(recorded: &[MidiNote], role: Role) {
    let channel = role.channel(false);
    let sent = load("vst3", Setup::effect(48_000))
        .perform(&DRUMS, 120.0, 512, &[(Control::Send, 0.0)])
        .unwrap()
        .midi;
    let beats = onsets(&sent, channel).into_iter().map(|(sample, pitch)| (sample as f64 / 24_000.0, pitch));
    let expected: Vec<_> = beats.filter(|&(beat, _)| beat < 7.9).collect();
    let recorded: Vec<_> =
        recorded.iter().filter(|note| note.channel == channel).map(|note| (note.beat, note.pitch)).collect();
    assert_eq!(
        expected[0].0, 0.0,
        "the default motif must begin on the first beat for this to show anything"
    );
    // Ardour keeps time in 1920ths of a beat.
    let same = |(a, b): (&(f64, u8), &(f64, u8))| a.1 == b.1 && (a.0 - b.0).abs() < 3.0 / 1920.0;
    assert!(
        recorded.len() == expected.len() && recorded.iter().zip(&expected).all(same),
        "{recorded:?}\n{expected:?}"
    );
}

#[test]
#[ignore = "needs Ardour"]
fn ardour_records_the_effects_motifs_and_the_labels_of_its_track() {
    let recorded = record("Tonotope");
    assert_motifs_are_on_their_beats(&recorded, Role::Chords);
    let labels: Vec<_> = recorded.iter().filter(|note| note.channel == DRUM_CHANNEL).collect();
    assert_eq!(labels.iter().map(|note| note.pitch).collect::<Vec<_>>(), [36, 42].repeat(4));
    for (beat, note) in (0..).zip(labels) {
        let late_ms = (note.beat - f64::from(beat) - 0.5) * 500.0;
        assert!((5.0..12.0).contains(&late_ms), "{late_ms} ms late");
    }
}

#[test]
#[ignore = "needs Ardour"]
fn ardour_records_the_instruments_four_channels_from_the_first_beat() {
    let recorded = record("Tonotope Instrument");
    Role::ALL.into_iter().for_each(|role| assert_motifs_are_on_their_beats(&recorded, role));
}

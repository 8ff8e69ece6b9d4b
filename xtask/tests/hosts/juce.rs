//! The VST3 in a JUCE host.

use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::json;
use tonotope::controls::{Control, Output};
use tonotope::files::audio::Audio;
use tonotope::music::Message;
use xtask::host::{Setup, message_of};

use crate::{DRUMS, bundle, load, onsets};

#[test]
#[ignore = "needs a python3 that has minihost and NumPy"]
fn juce_gets_the_midi_that_clap_does_also_on_a_silent_track_and_after_a_restore() {
    let settings = [(Control::Output, Output::Both.into()), (Control::X, 0.25), (Control::Send, 0.0)];
    let track = Audio { samples: [&DRUMS.samples[..], &[0.0; 480_000]].concat(), ..*DRUMS };
    let expected =
        load("clap", Setup::effect(track.sample_rate)).perform(&track, 133.0, 441, &settings).unwrap().midi;
    assert!(onsets(&expected, 2).last().unwrap().0 > track.samples.len() - 96_000);

    let job = json!({
        "bundle": bundle("vst3"),
        "audio": track.samples,
        "rate": track.sample_rate,
        "block": 441,
        "bpm": 133.0,
        "settings": settings.map(|(control, value)| (control.spec().name, control.spec().range.share_of(value))),
    });
    let mut python = Command::new("python3");
    python.arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/hosts/juce_host.py"));
    let mut host = python.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    serde_json::to_writer(std::io::BufWriter::new(host.stdin.take().unwrap()), &job).unwrap();
    let output = host.wait_with_output().unwrap();
    assert!(output.status.success(), "{}", output.status);

    for sent in serde_json::from_slice::<[Vec<(usize, [u8; 3])>; 2]>(&output.stdout).unwrap() {
        let sent: Vec<(usize, Message)> =
            sent.into_iter().map(|(sample, bytes)| (sample, message_of(bytes).unwrap())).collect();
        assert_eq!(sent, expected);
    }
}

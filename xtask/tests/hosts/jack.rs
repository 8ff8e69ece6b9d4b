//! The standalone on a JACK server of its own.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::Running;

#[test]
#[ignore = "needs JACK, Xvfb and the standalone"]
fn the_standalone_starts_playing_and_keeps_the_microphone_from_the_speakers() {
    // JACK has room for eight servers, and frees the place of one that died only for another of its name.
    let (folder, server) = (tempfile::tempdir().unwrap(), "tonotope-test");
    // A JACK client can hang as it is asked to end, so each is killed two seconds later.
    let command = |words: &str| {
        let mut command = Command::new("timeout");
        command.args(["-k2", "90"]).args(words.split(' ')).current_dir(folder.path()).stdout(Stdio::null());
        command.env("JACK_DEFAULT_SERVER", server).env("JACK_NO_START_SERVER", "1");
        command
    };
    let connect = |ports: &str| {
        let mut tries = (0..300).inspect(|_| std::thread::sleep(Duration::from_millis(100)));
        let mut connect = command(&format!("jack_connect {ports}"));
        assert!(tries.any(|_| connect.stderr(Stdio::null()).status().unwrap().success()), "{ports}");
    };
    let _server = Running::start(&mut command(&format!("jackd -r -n {server} -d dummy -r 48000 -p 1024")));
    xtask::run(&mut command("jack_wait -w -t 30")).unwrap();
    let (_screen, display) = crate::xvfb("2600x1700");
    let mut live = command("env");
    live.arg(xtask::target().join("release/tonotope-live"))
        .args(["--backend", "jack"])
        .env("DISPLAY", display);
    let _live = Running::start(&mut live);

    let mut dump = Running::start(command("stdbuf -oL jack_midi_dump").stdout(Stdio::piped()));
    connect("tonotope:midi_output midi-monitor:input");
    let lines = BufReader::new(dump.0.stdout.take().unwrap()).lines().map_while(Result::ok);
    assert_eq!(lines.filter(|line| line.contains("note on")).take(8).count(), 8);

    // A steady 9 kHz tone, far above the preview's notes, stands for the microphone.
    let _microphone = Running::start(&mut command("jack_metro -n mic -b 60 -f 9000 -D 990 -A 0.9"));
    connect("mic:60_bpm tonotope:input_1");
    xtask::run(&mut command("jack_rec -f out.wav -d 2 tonotope:output_1")).unwrap();
    let out = tonotope::files::audio::read(&folder.path().join("out.wav")).unwrap().samples;
    let treble = out.windows(2).map(|pair| (pair[1] - pair[0]).powi(2)).sum::<f32>() / out.len() as f32;
    assert!(out.iter().any(|&sample| sample > 0.02) && treble < 0.01, "{treble}");
}

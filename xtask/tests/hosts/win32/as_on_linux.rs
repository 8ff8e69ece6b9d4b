//! The plugins send what the command line wrote on Linux. `.ci/wine` makes those takes, with these settings.

use std::path::PathBuf;

use tonotope::controls::{ChainMode, Control, Output};
use tonotope::files::audio::{self, Audio};
use tonotope::files::midi;
use tonotope::music::{Song, take_of};
use xtask::host::Setup;

use crate::{FORMATS, load};

const BPM: f64 = 133.0;

fn path_in(variable: &str) -> PathBuf {
    std::env::var_os(variable).expect(variable).into()
}

/// In an order that does not depend on how a file divides them into tracks.
fn messages(song: &Song) -> Vec<String> {
    let mut messages = Vec::from_iter(song.messages().into_iter().map(|timed| format!("{timed:010.5?}")));
    messages.sort();
    messages
}

fn assert_plays(take: &str, audio: &Audio, beats: Option<f64>, settings: &[(Control, f32)]) {
    let on_linux = messages(&midi::read(&path_in("TONOTOPE_LINUX_TAKES").join(take)).unwrap());
    assert!(on_linux.len() > 100);
    let beat_of = |sample: usize| sample as f64 / f64::from(audio.sample_rate) * BPM / 60.0;
    let settings = [settings, &[(Control::Variation, 0.5), (Control::Send, 0.0)]].concat();
    for format in FORMATS {
        let mut plugin = load(format, Setup::effect(audio.sample_rate));
        let sent = plugin.perform(audio, BPM, 441, &settings).unwrap().midi;
        let timed = sent.iter().map(|&(sample, message)| (beat_of(sample), message));
        let file = take_of(timed, beats.unwrap_or(beat_of(audio.samples.len()))).to_bytes();
        let here = messages(&Song::parse(&file).unwrap());
        let first_difference = here.iter().zip(&on_linux).find(|(a, b)| a != b);
        assert!(here == on_linux, "{format} differs: {first_difference:?}");
    }
}

#[test]
#[ignore = "needs the takes of .ci/wine"]
fn a_band_plays_its_song() {
    let (beats, sample_rate) = (64.0 * 4.0, 48_000);
    let samples = vec![0.0; (beats * 60.0 / BPM * f64::from(sample_rate)).ceil() as usize];
    let chain = [(Control::Chain, ChainMode::On.into())];
    assert_plays("band.mid", &Audio { samples, sample_rate }, Some(beats), &chain);
}

#[test]
#[ignore = "needs the takes of .ci/wine"]
fn drums_are_named_and_followed() {
    let recording = audio::read(&path_in("TONOTOPE_RECORDING")).unwrap();
    assert_plays(
        "drums.mid",
        &recording,
        None,
        &[(Control::Output, Output::Both.into()), (Control::Follow, 1.0)],
    );
}

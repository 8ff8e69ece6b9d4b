//! The plugins send what the command line wrote on Linux. `.ci/wine` makes those takes, with these settings.

use tonotope::controls::{ChainMode, Control, Output};
use tonotope::files::audio::{self, Audio};
use tonotope::files::midi;
use xtask::host::Setup;

use super::path_in;
use crate::{FORMATS, assert_same_midi, load};

const BPM: f64 = 133.0;

fn assert_plays(take: &str, audio: &Audio, settings: &[(Control, f32)]) {
    let on_linux = midi::read(&path_in("TONOTOPE_LINUX_TAKES").join(take)).unwrap();
    let settings = [settings, &[(Control::Variation, 0.5), (Control::Send, 0.0)]].concat();
    for format in FORMATS {
        let mut plugin = load(format, Setup::effect(audio.sample_rate));
        let sent = plugin.perform(audio, BPM, 441, &settings).unwrap().midi;
        assert!(sent.len() > 100);
        assert_same_midi(&on_linux, &sent, audio, BPM);
    }
}

#[test]
#[ignore = "needs .ci/wine"]
fn a_band_plays_its_song() {
    let (beats, sample_rate) = (64.0 * 4.0, 48_000);
    let samples = vec![0.0; (beats * 60.0 / BPM * f64::from(sample_rate)).ceil() as usize];
    let chain = [(Control::Chain, ChainMode::On.into())];
    assert_plays("band.mid", &Audio { samples, sample_rate }, &chain);
}

#[test]
#[ignore = "needs .ci/wine"]
fn drums_are_named_and_followed() {
    let recording = audio::read(&path_in("TONOTOPE_RECORDING")).unwrap();
    assert_plays("drums.mid", &recording, &[(Control::Output, Output::Both.into()), (Control::Follow, 1.0)]);
}

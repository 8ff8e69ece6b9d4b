//! Both formats and both plugins do what the command line does.

use tonotope::controls::{Control, Output};
use tonotope::engine::Transport;
use tonotope::files::audio;
use tonotope::files::midi;
use tonotope::music::DRUM_CHANNEL;
use xtask::host::{Cycle, Setup};

use crate::{DRUMS, FORMATS, assert_same_midi, load, onsets};

/// Set `TONOTOPE_RECORDING` to hold this on a recording of your own.
#[test]
fn clap_vst3_and_play_send_the_same_midi_at_any_block_size() {
    let folder = tempfile::tempdir().unwrap();
    let wav = std::env::var_os("TONOTOPE_RECORDING").map_or(folder.path().join("drums.wav"), Into::into);
    if !wav.exists() {
        audio::write_wav(&wav, &DRUMS).unwrap();
    }
    let recording = audio::read(&wav).unwrap();
    let settings = [
        (Control::Output, Output::Both.into()),
        (Control::Follow, 1.0),
        (Control::Variation, 0.5),
        (Control::Send, 0.0),
    ];
    let perform = |format, block| {
        load(format, Setup::effect(recording.sample_rate))
            .perform(&recording, 133.0, block, &settings)
            .unwrap()
            .midi
    };
    let reference = perform("clap", 64);
    assert!(onsets(&reference, 2).len() > 8 && onsets(&reference, DRUM_CHANNEL).len() > 8);

    for block in [1, 64, 441, 4096] {
        for format in FORMATS {
            assert!(perform(format, block) == reference, "{format} differs in blocks of {block}");
        }
        let take = folder.path().join("take.mid");
        let words =
            format!("play --bpm 133 --block {block} --set output=both --set follow=1 --set variation=0.5");
        xtask::tonotope(&words, &[("", &wav), ("-o", &take)]).unwrap();
        assert_same_midi(&midi::read(&take).unwrap(), &reference, &recording, 133.0);
    }
}

#[test]
fn the_effect_passes_audio_bit_for_bit_unless_preview_is_on() {
    let bits = |samples: &[f32]| samples.iter().map(|sample| sample.to_bits()).collect::<Vec<_>>();
    let mut odd = DRUMS.clone();
    odd.samples[..4].copy_from_slice(&[-0.0, f32::NAN, f32::INFINITY, 1e-42]);
    for (format, channels) in FORMATS.into_iter().zip([1, 2]).chain(FORMATS.into_iter().zip([2, 1])) {
        let mut plugin = load(format, Setup { channels, ..Setup::effect(48_000) });
        assert!(bits(&plugin.perform(&odd, 120.0, 500, &[]).unwrap().audio) == bits(&odd.samples));
        assert!(
            plugin.perform(&DRUMS, 120.0, 500, &[(Control::Preview, 1.0)]).unwrap().audio != DRUMS.samples
        );
        let faded = plugin.perform(&DRUMS, 120.0, 500, &[(Control::Preview, 0.0)]).unwrap().audio;
        assert!(bits(&faded[4800..]) == bits(&DRUMS.samples[4800..]));
    }
}

#[test]
fn the_instrument_hears_its_sidechain_and_plays_only_the_preview() {
    for format in FORMATS {
        let mut plugin = load(format, Setup { instrument: true, ..Setup::effect(48_000) });
        let stopped = Transport { playing: false, ..Transport::steady(120.0, 0, 48_000.0) };
        let quiet =
            plugin.process(&Cycle { audio: &DRUMS.samples[..4096], transport: stopped, ..Cycle::default() });
        assert!(quiet.unwrap().audio.iter().all(|&sample| sample == 0.0));

        let output = plugin.perform(&DRUMS, 120.0, 512, &[(Control::Output, Output::Both.into())]).unwrap();
        assert!(onsets(&output.midi, DRUM_CHANNEL).len() > 8);
        assert!(
            output.audio.iter().all(|sample| sample.abs() <= 1.0) && output.audio.iter().any(|&s| s > 0.05)
        );
    }
}

#[test]
fn a_loop_point_inside_a_clap_block_repeats_the_bar_on_the_sample() {
    const BAR: usize = 96_000;
    let mut plugin = load("clap", Setup::effect(48_000));
    let at = |sample: usize| Transport {
        looped: Some((0.0, 4.0)),
        ..Transport::steady(120.0, (sample % BAR) as u64, 48e3)
    };
    let mut midi = Vec::new();
    for start in (0..3 * BAR).step_by(7001) {
        let jump = Some(BAR - start % BAR).filter(|&offset| offset < 7001).map(|offset| (offset, at(0)));
        let automation = &[(7000, Control::PreviewLevel, (start % 10) as f32 / 10.0)];
        let cycle = Cycle { audio: &[0.0; 7001], transport: at(start), jump, automation, ..Cycle::default() };
        midi.extend(
            plugin
                .process(&cycle)
                .unwrap()
                .midi
                .into_iter()
                .map(|(offset, message)| (start + offset, message)),
        );
    }
    let bar = |index: usize| -> Vec<_> {
        onsets(&midi, 2)
            .into_iter()
            .filter(|(at, _)| at / BAR == index)
            .map(|(at, pitch)| (at % BAR, pitch))
            .collect()
    };
    assert!(!bar(0).is_empty());
    assert_eq!([bar(1), bar(2)], [bar(0), bar(0)]);
}

//! What a DAW saves comes back whole, and what cannot be read is not lost.

use serde_json::Value;
use tonotope::controls::Control;
use tonotope::files::audio::Audio;
use tonotope::files::midi;
use tonotope::music::{Song, take_of};
use tonotope::preset::{Link, Preset, factory};
use xtask::host::{Host, Setup};

use crate::material::{Tap, taps};
use crate::{DRUMS, FORMATS, load, with_preset, with_preset_bytes};

/// What a new instance sends, counted from 0.
const CHORDS_CHANNEL: u8 = 2;

fn json(state: &[u8]) -> Value {
    serde_json::from_slice(state).unwrap()
}

fn playing(plugin: &mut dyn Host) -> Vec<(usize, u8)> {
    crate::onsets(&plugin.perform(&DRUMS, 120.0, 512, &[]).unwrap().midi, CHORDS_CHANNEL)
}

fn own_preset() -> Preset {
    let mut preset = factory::default_preset().combined_with(factory::MOTIFS[1].preset());
    let sound = preset.sounds.as_ref().unwrap().sounds()[0].name.clone();
    preset.links.push(Link { sound, place: [0.1, 0.9] });
    preset.learnt.insert(74, Control::Density);
    preset
}

#[test]
fn a_session_restores_whole_in_either_plugin_and_format() {
    let mut first = load("clap", Setup::effect(48_000));
    let default_notes = playing(&mut *first);
    let state = with_preset(&first.save().unwrap(), &own_preset());
    first.load(&state).unwrap();
    let notes = crate::onsets(
        &first.perform(&DRUMS, 120.0, 512, &[(Control::X, 0.25)]).unwrap().midi,
        CHORDS_CHANNEL,
    );
    assert_ne!(notes, default_notes);

    let saved = first.save().unwrap();
    assert_eq!(json(&saved)["fields"]["preset"], json(&state)["fields"]["preset"]);
    for (format, instrument) in
        FORMATS.into_iter().zip([true, false]).chain(FORMATS.into_iter().zip([false, true]))
    {
        let mut second = load(format, Setup { instrument, ..Setup::effect(48_000) });
        second.load(&saved).unwrap();
        assert_eq!(playing(&mut *second), notes);
        assert_eq!(json(&second.save().unwrap()), json(&saved));
    }
}

#[test]
fn a_damaged_state_changes_nothing_and_is_handed_back() {
    let mut damaged = own_preset().to_bytes();
    let middle = damaged.len() / 2;
    damaged[middle] ^= 1;
    for format in FORMATS {
        let mut plugin = load(format, Setup::effect(48_000));
        let (good, notes) = (plugin.save().unwrap(), playing(&mut *plugin));
        assert!(plugin.load(&good[..good.len() / 2]).is_err());

        let refused = with_preset_bytes(&good, &damaged);
        plugin.load(&refused).unwrap();
        assert_eq!(playing(&mut *plugin), notes);
        assert_eq!(json(&plugin.save().unwrap()), json(&refused));
    }
}

#[test]
fn the_controls_of_a_refused_state_wait_for_a_release_that_can_read_it() {
    let mut plugin = load("clap", Setup::effect(48_000));
    let (mut state, notes) = (json(&plugin.save().unwrap()), playing(&mut *plugin));
    state["params"]["octave"]["i32"] = 2.into();
    plugin.load(&with_preset_bytes(&serde_json::to_vec(&state).unwrap(), b"from the future")).unwrap();
    assert_eq!(playing(&mut *plugin), notes);

    let readable = with_preset(&plugin.save().unwrap(), &factory::default_preset());
    plugin.load(&readable).unwrap();
    assert_eq!(json(&plugin.save().unwrap())["params"], state["params"]);
}

#[test]
fn a_session_of_format_1_plays_what_it_played_in_its_release() {
    let saved = xtask::root().join("tests/saved/format-1");
    let samples = taps([Tap::Thump, Tap::Tick, Tap::Knock, Tap::Ring].repeat(8), 9);
    let audio = Audio { samples, sample_rate: 48_000 };
    let released = midi::read(&saved.join("session.mid")).unwrap();
    for format in FORMATS {
        let mut plugin = load(format, Setup::effect(48_000));
        plugin.load(&std::fs::read(saved.join("session.json")).unwrap()).unwrap();
        let sent = plugin.perform(&audio, 120.0, 512, &[]).unwrap().midi;
        let take = take_of(sent.iter().map(|&(sample, message)| (sample as f64 / 24_000.0, message)), 16.0);
        assert_eq!(Song::parse(&take.to_bytes()).unwrap().tracks, released.tracks);
    }
}

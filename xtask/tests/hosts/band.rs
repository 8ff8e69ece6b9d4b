//! Four parts in the built plugins.

use fastrand::Rng;
use tonotope::controls::Control;
use tonotope::engine::Transport;
use tonotope::music::{Message, Role};
use tonotope::preset::factory;
use xtask::host::{Cycle, Setup};

use crate::{FORMATS, Sounding, load, onsets, with_preset};

const RATE: u32 = 16_000;
/// Something is moved after each stretch of so many samples, which is no whole step.
const STRETCH: usize = 4410;
const STRETCHES: usize = 120;

/// What is sent while parts are muted and held, the puck and the scenes move, and one band is swapped for another.
fn perform(format: &str, block: usize, send: f32) -> Vec<(usize, Message)> {
    use Control::*;
    let (mut plugin, mut dice, mut sent) = (load(format, Setup::effect(RATE)), Rng::with_seed(3), Vec::new());
    for stretch in 0..=STRETCHES {
        if stretch % 40 == 39 {
            let state = with_preset(&plugin.save().unwrap(), &factory::MOTIFS[1 + stretch / 40].preset());
            plugin.load(&state).unwrap();
        }
        let control =
            dice.choice([X, Y, Scene, Drums, Bass, Chords, Lead, Drums, Bass, Chords, Lead]).unwrap();
        let moves = [(0, control, control.spec().range.at(dice.f32().powi(2))), (0, Send, send)];
        for start in (0..STRETCH).step_by(block) {
            let sample = stretch * STRETCH + start;
            let transport = Transport {
                playing: stretch < STRETCHES,
                ..Transport::steady(120.0, sample as u64, RATE.into())
            };
            let (audio, automation) = (
                &[0.0; STRETCH][start..STRETCH.min(start + block)],
                &moves[..if start == 0 { 2 } else { 0 }],
            );
            let output = plugin.process(&Cycle { audio, transport, automation, ..Cycle::default() }).unwrap();
            sent.extend(output.midi.into_iter().map(|(offset, message)| (sample + offset, message)));
        }
    }
    let mut sounding = Sounding::default();
    sounding.follow(&sent);
    assert!(sounding.0.is_empty(), "stuck: {:?}", sounding.0);
    // A VST3 host resets the plugin as it opens a project, which ends the parts' notes in another order.
    sent.sort_by_key(|&(sample, message)| (sample, message.channel()));
    sent
}

#[test]
fn parts_that_are_muted_held_and_swapped_send_the_same_at_any_block_size_whole_or_one_by_one() {
    let whole = perform("clap", 64, 0.0);
    for format in FORMATS {
        for block in [7, 441, 4096] {
            let sent = perform(format, block, 0.0);
            let first_difference = sent.iter().zip(&whole).find(|(a, b)| a != b);
            assert!(sent == whole, "{format} differs in blocks of {block}: {first_difference:?}");
        }
        for (send, role) in (1_u8..).zip(Role::ALL) {
            let own: Vec<_> = whole
                .iter()
                .filter(|(_, message)| message.channel() == role.channel(false))
                .copied()
                .collect();
            assert!(
                own.len() > 40 && perform(format, 512, send.into()) == own,
                "{format} differs in its {role}"
            );
        }
    }
}

#[test]
fn a_new_instance_sends_the_chords_alone_and_an_older_project_is_not_left_muted() {
    for format in FORMATS {
        let mut plugin = load(format, Setup::effect(48_000));
        let mut older: serde_json::Value = serde_json::from_slice(&plugin.save().unwrap()).unwrap();
        older["params"].as_object_mut().unwrap().retain(|id, _| !["chords", "send"].contains(&id.as_str()));
        let first = plugin.perform(&crate::DRUMS, 120.0, 512, &[]).unwrap().midi;
        assert!(first.len() > 8 && first.iter().all(|(_, message)| message.channel() == 2));
        plugin.perform(&crate::DRUMS, 120.0, 512, &[(Control::Chords, 2.0), (Control::Send, 1.0)]).unwrap();
        plugin.load(&serde_json::to_vec(&older).unwrap()).unwrap();
        assert_eq!(
            onsets(&plugin.perform(&crate::DRUMS, 120.0, 512, &[]).unwrap().midi, 2),
            onsets(&first, 2)
        );
    }
}

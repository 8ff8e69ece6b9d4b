use tonotope::controls::{Control, Output};
use tonotope::music::Message;
use tonotope::preset::{Preset, factory};
use tonotope::sounds::{BlendEnd, Listen};

use crate::rig::*;

fn ccs(rig: &Rig, wanted: u8) -> Vec<(usize, u8)> {
    let value = |&(sample, message): &(usize, Message)| match message {
        Message::Cc { number, value, .. } if number == wanted => Some((sample, value)),
        _ => None,
    };
    rig.sent.iter().filter_map(value).collect()
}

#[test]
fn labels_are_sent_only_when_asked_for_or_when_there_is_nothing_else() {
    let mut both = Rig::new(&factory::default_preset());
    both.transport.playing = false;
    assert_eq!(both.hear(&drums("khkh")), []);
    assert_eq!(pitches(&both.set(Control::Output, Output::Both).hear(&drums("khkh"))), [36, 42, 36, 42]);
    assert_eq!(pitches(&Rig::new(&factory::SOUNDS[0].preset()).hear(&drums("khkh"))), [36, 42, 36, 42]);
}

#[test]
fn a_hit_is_named_within_the_response() {
    for (choice, ms) in [(0.0, 6.0), (1.0, 10.0), (2.0, 25.0)] {
        let hit = Rig::new(&factory::SOUNDS[0].preset()).set(Control::Response, choice).hear(&drums(".h"))[0];
        assert!((ms - 2.5..=ms + 0.1).contains(&((hit.0 - 0.5) * 500.0)), "{hit:?}");
    }
}

#[test]
fn the_place_goes_out_on_assignable_ccs() {
    let mut rig = Rig::new(&factory::SOUNDS[0].preset());
    rig.set(Control::XCc, 70.0).set(Control::ConfidenceCc, 0.0).hear(&drums("khkh"));
    let mut unassigned = Rig::new(&factory::SOUNDS[0].preset());
    unassigned.hear(&drums("khkh"));
    assert_eq!(ccs(&rig, 70), ccs(&unassigned, 16));
    assert!(ccs(&rig, 70).len() > 1 && !ccs(&unassigned, 19).is_empty());
    assert!([16, 18, 19].iter().all(|&number| ccs(&rig, number).is_empty()));
}

#[test]
fn a_flow_holds_one_note_and_sends_ccs_only_on_change_and_not_too_often() {
    let mut presets = factory::SOUNDS.iter().map(factory::Factory::preset);
    let mut rig =
        Rig::new(&presets.rfind(|preset| preset.sounds.as_ref().unwrap().listen() == Listen::Flow).unwrap());
    let opening_saw = |index: usize| {
        let (turns, reach) = (index as f32 * 220.0 / RATE as f32, index as f32 / BEAT as f32 * 4.0 + 1.0);
        (1..40)
            .map(|h| (std::f32::consts::TAU * turns * h as f32).sin() * 0.2 * (-h as f32 / reach).exp())
            .sum::<f32>()
    };
    let notes = rig.hear(&(0..4 * BEAT).map(opening_saw).collect::<Vec<_>>());
    let one_at_a_time = notes.windows(2).all(|pair| pair[0].0 + pair[0].1 <= pair[1].0 + 1e-9);
    let held_beats: f64 = notes.iter().map(|note| note.1).sum();
    assert!(one_at_a_time && held_beats > 2.0 && notes.len() < 8, "{notes:?}");
    let x = ccs(&rig, 16);
    assert!(x.len() > 3 && x.windows(2).all(|pair| pair[1].0 - pair[0].0 >= 960 && pair[0].1 != pair[1].1));
    rig.play(1.0);
    assert!(rig.sounding.is_empty());
}

#[test]
fn a_blend_goes_out_ahead_of_each_of_its_notes() {
    let map = factory::SOUNDS[0].preset().sounds.unwrap();
    let mut draft = map.draft();
    draft.set_blend_end("kick", BlendEnd::Low);
    draft.set_blend_end("hat", BlendEnd::High);
    let mut rig = Rig::new(&Preset::default().with_sounds(map.renamed(&draft).map(Into::into)));
    rig.hear(&drums("khkh"));
    let order = rig.sent.iter().filter_map(|(_, message)| match *message {
        Message::Cc { number: 80, value, .. } => Some(value / 64),
        Message::NoteOn { pitch, .. } => Some(pitch),
        _ => None,
    });
    assert_eq!(order.collect::<Vec<_>>(), [0, 36, 1, 42, 0, 36, 1, 42]);
}

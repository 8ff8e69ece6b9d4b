//! The parts, Send, and scenes in a chain.

use std::collections::BTreeSet;

use egui::PointerButton;
use tonotope::controls::Control;
use tonotope::preset::factory;

use super::rig::{BAR, Rig};

/// The next whole pass of the loop, as sample, channel and pitch.
fn pass(rig: &mut Rig) -> Vec<(usize, u8, u8)> {
    rig.wait_for_multiple(4 * BAR);
    rig.wait(4 * BAR)
}

fn channels(notes: &[(usize, u8, u8)]) -> Vec<u8> {
    notes.iter().map(|note| note.1 + 1).collect::<BTreeSet<_>>().into_iter().collect()
}

fn on_channel(notes: &[(usize, u8, u8)], channel: u8) -> Vec<(usize, u8, u8)> {
    notes.iter().filter(|note| note.1 + 1 == channel).copied().collect()
}

#[test]
fn a_part_is_muted_given_a_channel_and_sent_alone() {
    let mut rig = Rig::new(factory::default_preset());
    ["Mute lead", "Bass part", "Raise Bass channel", "Bass part"]
        .into_iter()
        .for_each(|name| rig.click(name));
    assert_eq!(channels(&pass(&mut rig)), [1, 3, 10]);
    ["Send", "Drums"].into_iter().for_each(|name| rig.click(name));
    assert_eq!(channels(&pass(&mut rig)), [10]);
    rig.click("Next preset");
    assert_eq!(channels(&pass(&mut rig)), [10], "Send belongs to the track");
}

#[test]
fn a_scene_with_held_drums_and_typed_chords_plays_what_it_did_and_can_be_left_without_a_jump() {
    let mut rig = Rig::new(factory::default_preset());
    let groove = pass(&mut rig);
    rig.click("Hold drums");
    rig.wait(BAR / 4);
    ["Peak on the map", "Chords"].into_iter().for_each(|name| rig.click(name));
    rig.enter("Progression", "Em C G D");
    let stored = pass(&mut rig);
    assert!(
        on_channel(&stored, 10) == on_channel(&groove, 10)
            && on_channel(&stored, 2) != on_channel(&groove, 2)
    );
    rig.click_with(PointerButton::Secondary, "Scene 8");
    ["Store here", "Hold drums", "Deep on the map", "Chords"].into_iter().for_each(|name| rig.click(name));
    rig.enter("Progression", "F");
    rig.wait(BAR);
    rig.click("Scene 8");
    assert_eq!(pass(&mut rig), stored);
    rig.click("Mute lead");
    assert_eq!(pass(&mut rig), stored.into_iter().filter(|note| note.1 != 0).collect::<Vec<_>>());
}

#[test]
fn a_chain_is_typed_played_and_loses_a_scene_that_is_cleared() {
    let mut rig = Rig::new(factory::default_preset());
    rig.click("Edit the chain");
    rig.enter("Chain of scenes", "Out 8, Coda 4");
    assert!(rig.shows("no scene is stored as \"Coda\""));
    rig.enter("Chain of scenes", "Peak 4, Out 4, Break 4");
    rig.click("Chain");
    assert_eq!(rig.controls()[Control::Chain], 1.0);
    rig.wait(3 * BAR + BAR / 2);
    rig.click("Mute drums");
    assert_eq!([(); 3].map(|()| channels(&pass(&mut rig))), [vec![2], vec![1, 3], vec![]]);
    rig.click_with(PointerButton::Secondary, "Scene 8");
    rig.click("Clear");
    assert_eq!(rig.session.preset().chain.text(&rig.session.preset().scenes), "Peak 4, Break 4");
}

#[test]
fn keep_makes_a_section_of_a_held_part_with_the_others_elsewhere() {
    let mut rig = Rig::new(factory::default_preset());
    rig.wait(BAR);
    rig.click("Hold bass");
    rig.wait(BAR / 4);
    rig.click("Float on the map");
    let heard = pass(&mut rig);
    rig.click("Keep");
    assert_eq!((pass(&mut rig), rig.controls()[Control::Bass]), (heard, 0.0));
    assert!(rig.shows("Kept 1 on the map"));
}

//! The duet's buttons, on the real engine.

use std::collections::BTreeSet;

use tonotope::controls::{Control, KeyMode};
use tonotope::music::{Message, Role};
use tonotope::preset::factory;

use super::rig::{BAR, FLOOR, Rig};

fn channels(notes: &[(usize, u8, u8)]) -> BTreeSet<u8> {
    notes.iter().map(|note| note.1).collect()
}

#[test]
fn a_drummer_gets_the_rest_of_any_band_in_their_time_until_they_stop() {
    let mut rig = Rig::new(factory::default_preset());
    ["Duet", "I play the drums", "Next preset"].into_iter().for_each(|name| rig.click(name));
    assert!(rig.wait(2 * BAR).is_empty() && rig.shows("Waiting for you"));
    let played = channels(&rig.drum(&FLOOR.repeat(6)));
    assert!(!played.is_empty() && !played.contains(&9) && rig.shows("100 BPM"), "{played:?}");
    rig.wait(3 * BAR);
    assert!(rig.wait(2 * BAR).is_empty());
    ["Duet", "End the duet"].into_iter().for_each(|name| rig.click(name));
    assert!(channels(&rig.wait(2 * BAR)).contains(&9));
}

#[test]
fn a_chord_player_taps_the_band_in_and_is_sent_its_bass() {
    let mut rig = Rig::new(factory::default_preset());
    rig.automate(Control::Send, rig.controls().sending(Role::Chords)[Control::Send]);
    ["Duet", "I play the chords by MIDI"].into_iter().for_each(|name| rig.click(name));
    assert_eq!(rig.controls().key_mode(), KeyMode::FollowMidi);
    rig.midi.extend([62, 66, 69].map(|pitch| Message::NoteOn { channel: 0, pitch, velocity: 90 }));
    rig.wait(3 * BAR);
    for _ in 0..4 {
        let start = rig.sample;
        rig.click("Tap");
        rig.wait(BAR / 4 - (rig.sample - start));
    }
    let notes = rig.wait(BAR);
    assert_eq!(channels(&notes), [Role::Bass.channel(false)].into());
    assert_eq!(notes[0].2 % 12, 2);
}

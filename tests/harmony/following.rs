use tonotope::tonal::{Accent, ChordNet, Follower, Harmony, Key, Scale, ScaleNet, Triad};

use crate::{chord, chords, classes};

fn wait(follower: &mut Follower, seconds: f32) {
    (0..(seconds * 100.0).round() as usize).for_each(|_| follower.elapse(0.01));
}

fn play(follower: &mut Follower, pitches: &[u8], seconds: f32) {
    pitches.iter().for_each(|&pitch| follower.note_on(pitch));
    wait(follower, seconds);
    pitches.iter().for_each(|&pitch| follower.note_off(pitch));
}

fn comp(follower: &mut Follower, names: &str) {
    chords(names).for_each(|chord| play(follower, &chord.tones().map(|tone| 48 + tone as u8), 2.0));
}

fn key(follower: &Follower) -> String {
    follower.key().unwrap().to_string()
}

#[test]
fn a_lone_triad_names_itself_and_its_key_in_30_ms() {
    for chord in Triad::all() {
        let mut follower = Follower::default();
        play(&mut follower, &chord.tones().map(|tone| 60 + tone as u8), 0.03);
        assert_eq!(follower.chord(), Some(chord));
        let scale = if chord.minor { Scale::MINOR } else { Scale::MAJOR };
        assert_eq!(follower.key(), Some(Key { tonic: chord.root, scale }));
    }
}

#[test]
fn sevenths_and_bare_fifths_are_named_by_their_bass_and_the_key() {
    let mut follower = Follower::default();
    comp(&mut follower, "C F G C");
    let voicings: [(&[u8], _); 5] = [
        (&[45, 60, 64, 67], "Am"),
        (&[48, 57, 64, 67], "C"),
        (&[43, 59, 62, 65], "G"),
        (&[50, 57], "Dm"),
        (&[41, 48, 53], "F"),
    ];
    for (pitches, name) in voicings {
        play(&mut follower, pitches, 0.5);
        assert_eq!(follower.chord(), Some(chord(name)));
    }
}

#[test]
fn an_arpeggio_is_a_chord_and_a_run_or_a_cluster_is_not() {
    let mut follower = Follower::default();
    [57, 60, 64].iter().for_each(|&pitch| play(&mut follower, &[pitch], 0.2));
    assert_eq!(follower.chord(), Some(chord("Am")));
    [65, 67, 69, 71, 72, 74, 76].iter().for_each(|&pitch| play(&mut follower, &[pitch], 0.2));
    play(&mut follower, &[60, 61, 62, 63, 64, 65, 66], 0.5);
    assert_eq!(follower.chord(), Some(chord("Am")));
}

#[test]
fn legato_reaches_the_new_chord_and_lifting_the_hand_keeps_it() {
    let mut follower = Follower::default();
    [48, 52, 55].iter().for_each(|&pitch| follower.note_on(pitch));
    wait(&mut follower, 1.0);
    [50, 53, 57, 60].iter().for_each(|&pitch| follower.note_on(pitch));
    wait(&mut follower, 0.08);
    for pitch in [48, 52, 55, 50, 53, 57, 60] {
        follower.note_off(pitch);
        wait(&mut follower, 0.03);
    }
    assert_eq!(follower.chord(), Some(chord("Dm")));
}

#[test]
fn neither_a_long_held_chord_nor_silence_changes_the_key() {
    let (mut follower, net) = (Follower::default(), ChordNet::pretrained());
    comp(&mut follower, "C F");
    play(&mut follower, &[55, 59, 62], 120.0);
    let held = follower.harmony(&net);
    assert_eq!(
        held,
        Some(Harmony { key: Key::default(), chord: Some(chord("G")), expected: Some(chord("C")) })
    );
    wait(&mut follower, 600.0);
    assert_eq!(follower.harmony(&net), held);
}

#[test]
fn the_key_holds_through_a_loop_and_follows_a_modulation() {
    for (progression, home) in [("C G Am F", "C major"), ("Am F C G", "A minor"), ("Am Dm E Am", "A minor")] {
        let mut follower = Follower::default();
        for name in progression.split(' ').cycle().take(16) {
            comp(&mut follower, name);
            assert_eq!(key(&follower), home, "at {name} of {progression}");
        }
        comp(&mut follower, "D# G# A# D# G# A# D#");
        assert_eq!(key(&follower), "D# major");
    }
}

#[test]
fn f_then_g_is_followed_as_c_major() {
    let mut follower = Follower::default();
    comp(&mut follower, "F G");
    assert_eq!(key(&follower), "C major");
}

#[test]
fn a_few_notes_fill_in_a_scale() {
    for (net, notes, scale) in [
        (ScaleNet::Western, "D F A A# C#", "D harmonic minor"),
        (ScaleNet::Ragas, "D D# F# G A# C# D", "D Bhairav"),
    ] {
        let mut follower = Follower::default();
        assert_eq!(follower.completed(net, Some(2)), None);
        classes(notes).for_each(|tone| play(&mut follower, &[60 + tone as u8], 0.5));
        assert_eq!(follower.completed(net, Some(2)).unwrap().to_string(), scale);
        assert_eq!(follower.completed(net, None).unwrap().to_string(), scale);
    }
}

#[test]
fn carrying_keeps_contour_and_scale_tones_and_is_still_between_equal_keys() {
    for (&(_, from), &(_, to)) in Scale::NAMED.iter().flat_map(|a| Scale::NAMED.iter().map(move |b| (a, b))) {
        let from = Key { tonic: 9, scale: from };
        assert!((0..128).all(|pitch| from.carry(pitch, from) == pitch));
        for to in (0..12).map(|tonic| Key { tonic, scale: to }) {
            assert!((12..116).map(|pitch| from.carry(pitch, to)).is_sorted(), "{from} to {to}");
            let carried = (0..128).filter(|&pitch| from.contains(pitch)).map(|pitch| from.carry(pitch, to));
            assert!({ carried }.all(|pitch| pitch < 128 && to.contains(pitch)), "{from} to {to}");
        }
    }
}

#[test]
fn strong_notes_land_on_the_chord_and_pickups_a_step_from_the_next_root() {
    let from = Key { tonic: 2, scale: Scale::MINOR };
    for (now, next) in [("F", "G"), ("G", "C"), ("C", "Am"), ("Em", "F")] {
        let harmony = Harmony { key: Key::default(), chord: Some(chord(now)), expected: Some(chord(next)) };
        for pitch in (40..90).filter(|&pitch| from.contains(pitch)) {
            let [strong, weak, pickup] =
                [Accent::Strong, Accent::Weak, Accent::Pickup].map(|accent| harmony.fit(pitch, from, accent));
            assert_eq!(weak, from.carry(pitch, harmony.key));
            assert!(chord(now).contains(strong) && strong.abs_diff(weak) <= 2);
            assert!(
                [1, 2, 10, 11].contains(&((pickup - chord(next).root) % 12)) && harmony.key.contains(pickup)
            );
        }
    }
}

#[test]
fn a_borrowed_chord_bends_the_degree_that_it_alters() {
    let key = Key::default();
    for (name, written, bent) in [("E", 67, 68), ("D", 65, 66), ("Fm", 69, 68), ("A#", 71, 70), ("D", 67, 67)]
    {
        let harmony = Harmony { key, chord: Some(chord(name)), expected: None };
        assert_eq!(harmony.fit(written, key, Accent::Weak), bent, "over {name}");
    }
}

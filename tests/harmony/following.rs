use tonotope::tonal::{
    Chord, ChordNet, ChordScale, Follower, Harmony, Key, Progression, Scale, ScaleNet, Triad,
};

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
        assert_eq!(follower.chord(), Some(chord.into()));
        let scale = if chord.minor { Scale::MINOR } else { Scale::MAJOR };
        assert_eq!(follower.key(), Some(Key { tonic: chord.root, scale }));
    }
}

#[test]
fn chords_are_named_in_full_by_their_tones_their_bass_and_the_key() {
    let mut follower = Follower::default();
    comp(&mut follower, "C F G C");
    let voicings: [(&[u8], _); 15] = [
        (&[45, 60, 64, 67], "Am7"),
        (&[48, 57, 64, 67], "C6"),
        (&[43, 59, 62, 65], "G7"),
        (&[50, 57], "Dm"),
        (&[38, 53, 57, 60, 64], "Dm9"),
        (&[43, 53, 59, 64], "G13"),
        (&[36, 52, 55, 59, 62], "Cmaj9"),
        (&[55, 60, 62], "Gsus4"),
        (&[59, 62, 65], "Bdim"),
        (&[47, 57, 62, 65], "Bm7b5"),
        (&[40, 55, 60, 64], "C/E"),
        (&[42, 57, 62, 66], "D/F#"),
        (&[57, 60, 65], "F"),
        (&[50, 53, 57, 60, 64], "Dm9"),
        (&[41, 48, 53], "F"),
    ];
    for (pitches, name) in voicings {
        play(&mut follower, pitches, 0.5);
        assert_eq!(follower.chord().unwrap().to_string(), name);
    }
}

#[test]
fn a_walking_bass_and_a_melody_over_a_held_chord_do_not_change_it() {
    let mut follower = Follower::default();
    follower.mark_strong_beat(true);
    [60, 64, 67].into_iter().for_each(|pitch| follower.note_on(pitch));
    for line in [[36, 72], [38, 74], [40, 77], [43, 81]] {
        play(&mut follower, &line, 0.25);
        assert_eq!(follower.chord().unwrap().triad(), chord("C"), "{line:?}");
    }
}

#[test]
fn chords_and_progressions_are_written_as_they_are_typed() {
    for text in ["Am7 F C/E G7", "C G | Am", "Bb . . F7sus4 | Ebmaj9", "F#m7b5 B7b9 Em Em", "Dm G C |"] {
        assert_eq!(text.parse::<Progression>().unwrap().to_string(), text);
    }
    assert_eq!("C . G . | Am".parse(), "Cmaj, G | A-".parse::<Progression>());
    for (text, cause) in [
        ("Am H", "\"H\" is no chord"),
        (". C", "begins with a chord"),
        ("", "begins with a chord"),
        ("C/", "no chord"),
    ] {
        assert!(text.parse::<Progression>().unwrap_err().to_string().contains(cause), "{text}");
    }
}

#[test]
fn an_arpeggio_is_a_chord_and_a_run_or_a_cluster_is_not() {
    let mut follower = Follower::default();
    [57, 60, 64].iter().for_each(|&pitch| play(&mut follower, &[pitch], 0.2));
    assert_eq!(follower.chord(), Some(chord("Am").into()));
    [65, 67, 69, 71, 72, 74, 76].iter().for_each(|&pitch| play(&mut follower, &[pitch], 0.2));
    play(&mut follower, &[60, 61, 62, 63, 64, 65, 66], 0.5);
    assert_eq!(follower.chord(), Some(chord("Am").into()));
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
    assert_eq!(follower.chord(), "Dm7".parse().ok());
}

#[test]
fn neither_a_long_held_chord_nor_silence_changes_the_key() {
    let (mut follower, net) = (Follower::default(), ChordNet::pretrained());
    comp(&mut follower, "C F");
    play(&mut follower, &[55, 59, 62], 120.0);
    let held = follower.harmony(&net);
    assert_eq!(
        held,
        Some(Harmony { key: Key::default(), chord: Some(chord("G").into()), expected: Some(chord("C")) })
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

/// Plays each chord 30 ms late for so many half bars. Returns the chords that were ready on their beats.
fn comp_late(follower: &mut Follower, names: &str, half_bars: usize) -> String {
    let mut ready = Vec::new();
    for (index, chord) in chords(names).flat_map(|chord| vec![chord; half_bars]).enumerate() {
        follower.mark_strong_beat(index % 2 == 0);
        ready.extend(
            follower.chord_to_play().filter(|_| index % half_bars == 0).map(|chord| chord.to_string()),
        );
        wait(follower, 0.03);
        play(follower, &chord.tones().map(|tone| 60 + tone as u8), 0.97);
    }
    ready.join(" ")
}

#[test]
fn from_its_third_round_a_loop_has_each_chord_ready_on_the_beat() {
    for (round, half_bars) in
        [("C G Am F", 2), ("C G C F", 2), ("C G C F", 1), ("Am F C G", 4), ("Dm G C", 2)]
    {
        let mut follower = Follower::default();
        (0..2).for_each(|_| drop(comp_late(&mut follower, round, half_bars)));
        for _ in 0..3 {
            assert_eq!(comp_late(&mut follower, round, half_bars), round);
        }
    }
}

fn in_a_loop() -> Follower {
    let mut follower = Follower::default();
    (0..6).for_each(|_| drop(comp_late(&mut follower, "C G Am F", 2)));
    follower
}

#[test]
fn a_loop_that_is_left_misleads_once_and_the_next_is_learnt() {
    let mut follower = in_a_loop();
    assert_eq!(comp_late(&mut follower, "Dm Em A# E", 2), "C Dm Em A#");
    comp_late(&mut follower, "Dm Em A# E", 2);
    assert_eq!(comp_late(&mut follower, "Dm Em A# E", 2), "Dm Em A# E");
}

#[test]
fn one_slip_neither_ends_a_loop_nor_joins_it() {
    let mut follower = in_a_loop();
    comp_late(&mut follower, "C Em Am F", 2);
    for _ in 0..4 {
        assert_eq!(comp_late(&mut follower, "C G Am F", 2), "C G Am F");
    }
}

#[test]
fn a_chord_that_was_played_ahead_gives_way_to_another_to_the_old_one_and_to_silence() {
    for (pitches, seconds, name) in
        [(&[62, 65, 69][..], 0.03, "Dm"), (&[60, 65, 69], 0.03, "F"), (&[], 0.12, "F")]
    {
        let mut follower = in_a_loop();
        follower.mark_strong_beat(true);
        assert_eq!((follower.chord_to_play(), follower.chord()), ("C".parse().ok(), "F".parse().ok()));
        play(&mut follower, pitches, seconds);
        assert_eq!(follower.chord_to_play(), name.parse().ok());
    }
}

#[test]
fn a_chord_that_comes_early_is_not_overruled_by_the_loop() {
    let mut follower = in_a_loop();
    play(&mut follower, &[62, 65, 69], 0.1);
    follower.mark_strong_beat(true);
    assert_eq!(follower.chord_to_play(), "Dm".parse().ok());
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
fn a_borrowed_chord_bends_the_degree_that_it_alters() {
    let key = Key::default();
    for (name, written, bent) in [("E", 67, 68), ("D", 65, 66), ("Fm", 69, 68), ("A#", 71, 70), ("D", 67, 67)]
    {
        assert_eq!(
            ChordScale { key, chord: Chord::from(chord(name)) }.bend(written, false),
            bent,
            "over {name}"
        );
    }
}

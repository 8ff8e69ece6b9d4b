use tonotope::tonal::{ChordNet, History, Key, Musact, Scale, ScaleNet, TONE_NAMES, Triad, tones_of};

use crate::{chord, chords, classes};

#[path = "../../examples/competitive_learning.rs"]
#[expect(dead_code, reason = "its main")]
mod competitive_learning;

/// MUSACT after major chords on these roots.
fn after(roots: &[u8], cycles: usize) -> Musact {
    let mut net = Musact::default();
    roots.iter().for_each(|&root| net.hear(&tones_of(Triad { root, minor: false }.tones()), cycles));
    net
}

fn most_active(units: &[f32]) -> usize {
    (0..units.len()).max_by(|&a, &b| units[a].total_cmp(&units[b])).unwrap()
}

#[test]
fn f_then_g_makes_the_key_of_c_most_active_but_not_its_chord() {
    for tonic in 0..12 {
        let net = after(&[tonic + 5, tonic + 7], Musact::EQUILIBRIUM);
        assert_eq!(most_active(&net.keys), usize::from(tonic));
        assert_eq!(most_active(&net.chords), usize::from(tonic + 5) % 12);
    }
}

#[test]
fn after_c_major_a_leads_d_until_cycle_13() {
    for tonic in 0..12 {
        let a_leads = |cycles| {
            let chords = after(&[tonic], cycles).chords;
            chords[usize::from(tonic + 9) % 12] > chords[usize::from(tonic + 2) % 12]
        };
        assert!((1..13).all(a_leads));
        assert!(!a_leads(13) && !a_leads(Musact::EQUILIBRIUM));
    }
}

#[test]
fn activation_falls_both_ways_round_the_circle_of_fifths() {
    for (tonic, step) in (0..12).flat_map(|tonic| [(tonic, 7), (tonic, 5)]) {
        let net = after(&[tonic], Musact::EQUILIBRIUM);
        for layer in [&net.chords[..12], &net.keys] {
            let round: Vec<f32> = (0..=6).map(|far| layer[(usize::from(tonic) + far * step) % 12]).collect();
            assert!(round.is_sorted_by(|near, far| near > far), "{round:?}");
        }
    }
}

#[test]
fn the_glow_spans_each_layer_and_is_dark_in_silence() {
    let glow = Musact::settled(&tones_of(chord("C").tones())).glow();
    assert_eq!((glow.keys[0], glow.keys[6], glow.chords[0]), (1.0, 0.0, 1.0));
    assert_eq!(Musact::settled(&[0.0; 12]).glow(), Musact::default());
}

#[test]
fn competitive_learning_finds_every_triad_and_key_from_nine_seeds_in_ten() {
    let found: Vec<_> = (0..10)
        .map(competitive_learning::discover)
        .map(|(chords, keys)| (chords.len(), keys.len()))
        .collect();
    assert!(found.iter().filter(|&&counts| counts == (24, 12)).count() >= 9, "{found:?}");
}

#[test]
fn every_subset_that_fits_only_one_trained_scale_is_completed() {
    let bits = |key: Key| (0..12).filter(|&tone| key.contains(tone)).map(|tone| 1 << tone).sum::<u16>();
    for (net, tonics, expected) in [(ScaleNet::Western, 12, 372), (ScaleNet::Ragas, 1, 324)] {
        let on_tonics = |&(_, scale)| (0..tonics).map(move |tonic| bits(Key { tonic, scale }));
        let trained: std::collections::BTreeSet<u16> = net.scales().iter().flat_map(on_tonics).collect();
        let mut tried = 0;
        for subset in 1..1_u16 << 12 {
            let fitting: Vec<_> = trained.iter().filter(|&scale| subset & !scale == 0).collect();
            let [&only] = fitting[..] else { continue };
            let completion = net.complete(&tones_of((0..12).filter(|tone| subset >> tone & 1 == 1)), 0);
            assert_eq!(bits(completion.key), only);
            assert!((0..12).all(|tone| (completion.tones[tone] - f32::from(only >> tone & 1)).abs() < 0.01));
            tried += 1;
        }
        assert_eq!(tried, expected);
    }
}

#[test]
fn a_western_network_assimilates_the_thaats() {
    let heard_as = |&(_, scale): &(&str, Scale)| {
        let completion = ScaleNet::Western.complete(&tones_of(scale.tones().map(|tone| tone as usize)), 0);
        format!("{} {}", TONE_NAMES[usize::from(completion.key.tonic)], completion.name)
    };
    let heard: Vec<_> = ScaleNet::Ragas.scales().iter().map(heard_as).collect();
    assert_eq!(heard[..5], ["C major", "G major", "F major", "A# major", "C minor"]);
    assert_eq!(heard[5..], ["G# major", "F harmonic minor", "D major", "D major", "C# major"]);
}

#[test]
fn a_completed_scale_becomes_a_mode_on_the_players_tonic() {
    let completion = ScaleNet::Western.complete(&tones_of(classes("C D# A A#")), 0);
    assert_eq!(completion.on(0).to_string(), "C dorian");
}

fn expected_after(net: &ChordNet, played: impl Iterator<Item = Triad>) -> Option<Triad> {
    let mut history = History::default();
    played.for_each(|chord| history.push(chord));
    net.expected(&history)
}

#[test]
fn cadences_are_expected_to_resolve_in_every_key() {
    let net = ChordNet::pretrained();
    for (played, next) in [("F G", "C"), ("Dm G", "C"), ("C F G", "C"), ("Am Dm E", "Am"), ("C G Am", "F")] {
        for shift in 0..12 {
            let moved = |chord: Triad| Triad { root: (chord.root + shift) % 12, ..chord };
            assert_eq!(expected_after(&net, chords(played).map(moved)), Some(moved(chord(next))), "{played}");
        }
    }
    assert_eq!(net.expected(&History::default()), None);
}

#[test]
fn an_unusual_loop_is_expected_once_it_has_come_round() {
    assert_eq!(
        expected_after(&ChordNet::pretrained(), chords("C G# Em B C G# Em B C G# Em")),
        Some(chord("B"))
    );
}

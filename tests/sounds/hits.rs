use std::f32::consts::TAU;

use tonotope::sounds::{Heard, Label, Listen, Listener, Listening, Response};

use crate::synth::{Drum, LEAD_S, RATE, mix, silence, take};
use crate::{KIT, allocations, draft_of, events, examples, kit, lesson, names, trained};

fn at(response: Response) -> Listening {
    Listening { response, ..Listening::default() }
}

/// Sixteenths in which every drum follows every other.
fn groove(rate: f32) -> (Vec<f32>, Vec<&'static str>) {
    let drums = [0, 0, 1, 0, 2, 0, 3, 1, 1, 2, 1, 3, 2, 2, 3, 3, 0].map(|drum| KIT[drum]);
    let hits = drums.into_iter().zip([-2.0, -9.0, -5.0].into_iter().cycle());
    (take(hits, 0.125, rate), drums.map(Drum::name).to_vec())
}

/// Each hit's sending time and onset in seconds, and its velocity.
fn hits(samples: &[f32], listening: Listening) -> Vec<(f32, f32, u8)> {
    let hit = |(sent, heard)| match heard {
        Heard::Hit { samples_since_onset, label: Label { velocity, .. }, .. } => {
            Some((sent as f32 / RATE, (sent - samples_since_onset as usize) as f32 / RATE, velocity))
        }
        _ => None,
    };
    events(samples, RATE, 64, Some(kit()), listening).into_iter().filter_map(hit).collect()
}

#[test]
fn one_map_names_a_ringing_groove_at_every_response() {
    let (samples, played) = groove(RATE);
    for response in Response::ALL {
        assert_eq!(names(&samples, RATE, kit(), at(response)), played, "{response:?}");
    }
}

#[test]
fn a_map_works_at_other_rates_and_levels_and_under_dc() {
    for (rate, gain, offset) in [(48_000.0, 0.25, 0.0), (96_000.0, 1.0, 0.2), (192_000.0, 0.5, 0.0)] {
        let (samples, played) = groove(rate);
        let samples: Vec<f32> = samples.iter().map(|sample| gain * sample + offset).collect();
        assert_eq!(names(&samples, rate, kit(), Listening::default()), played, "{rate} Hz");
    }
    let low = take([Drum::Kick, Drum::Tom].map(|drum| (drum, 0.0)), 0.5, 8000.0);
    assert_eq!(names(&low, 8000.0, kit(), Listening::default())[..2], ["kick", "tom"]);
}

#[test]
fn a_hit_goes_out_within_the_response_and_says_when_it_began() {
    let samples = take(KIT.repeat(3).into_iter().map(|drum| (drum, -6.0)), 0.5003, RATE);
    for response in Response::ALL {
        let hits = hits(&samples, at(response));
        assert_eq!(hits.len(), 12);
        for (index, (sent_s, onset_s, _)) in hits.into_iter().enumerate() {
            let played_s = LEAD_S + 0.5003 * index as f32;
            let early_ms = response.milliseconds() as f32 - 1e3 * (sent_s - played_s);
            assert!((0.0..1.7).contains(&early_ms), "hit {index} is {early_ms} ms ahead of {response:?}");
            assert!((onset_s - played_s).abs() < 0.001);
        }
    }
}

#[test]
fn rolls_and_flams_forty_milliseconds_apart_trigger_once_each() {
    for response in Response::ALL {
        for drum in KIT {
            let roll = take([(drum, -3.0); 12], 0.04, RATE);
            assert_eq!(hits(&roll, at(response)).len(), 12, "{drum:?} at {response:?}");
        }
        let flam = take([(Drum::Snare, -14.0), (Drum::Snare, 0.0)], 0.04, RATE);
        assert_eq!(names(&flam, RATE, kit(), at(response)), ["snare", "snare"]);
    }
}

#[test]
fn a_roll_is_followed_although_each_stroke_hardly_fades() {
    let roll = take([(Drum::Brush, -3.0); 12], 0.04, RATE);
    let events = events(&roll, RATE, 64, None, Listening::default());
    assert_eq!(events.iter().filter(|(_, heard)| matches!(heard, Heard::Hit { .. })).count(), 12);
}

#[test]
fn a_loud_drum_just_behind_a_hat_is_not_lost() {
    for drum in [Drum::Kick, Drum::Snare, Drum::Tom] {
        for gap_ms in [12.0, 16.0, 20.0, 30.0] {
            let samples = take([(Drum::Hat, -3.0), (drum, 0.0)], gap_ms / 1e3, RATE);
            for response in Response::ALL {
                let mut heard = names(&samples, RATE, kit(), at(response));
                // The hat is sure to go out only if it was due before the drum came.
                if gap_ms < response.milliseconds() as f32 {
                    heard.retain(|&name| name != "hat");
                    heard.insert(0, "hat");
                }
                assert_eq!(heard, ["hat", drum.name()], "{gap_ms} ms, {response:?}");
            }
        }
    }
}

#[test]
fn a_drum_that_sounds_twice_within_one_stroke_is_sent_once() {
    let samples = take([(Drum::Snare, -14.0), (Drum::Snare, 0.0)], 0.014, RATE);
    for response in Response::ALL {
        assert_eq!(names(&samples, RATE, kit(), at(response)), ["snare"], "{response:?}");
    }
}

#[test]
fn a_hit_that_another_drum_joins_still_gets_a_name() {
    let samples = take([(Drum::Kick, -4.0), (Drum::Bell, -2.0)], 0.012, RATE);
    assert_eq!(names(&samples, RATE, kit(), at(Response::Ms25)), ["kick"]);
}

#[test]
fn a_recording_keeps_a_first_hit_that_comes_just_after_its_noise() {
    let mut rng = fastrand::Rng::with_seed(1);
    let hiss: Vec<f32> = (0..20_000).map(|_| 0.002 * (rng.f32() - 0.5)).collect();
    let together = mix(&take([(Drum::Kick, -3.0)], 0.5, RATE), &take([(Drum::Hat, -14.0)], 0.5, RATE));
    let samples = mix(&hiss, &together[((LEAD_S - 0.015) * RATE) as usize..]);
    assert_eq!(names(&samples, RATE, kit(), at(Response::Ms25)), ["kick", "hat"]);
}

#[test]
fn ghost_notes_are_found_under_a_ringing_cymbal() {
    let samples = take([(Drum::Cymbal, 0.0), (Drum::Snare, -18.0), (Drum::Kick, -18.0)], 0.2, RATE);
    assert_eq!(names(&samples, RATE, kit(), Listening::default())[1..], ["snare", "kick"]);
}

#[test]
fn velocity_spans_the_levels_that_were_taught() {
    let samples = take([-15.0, -10.0, -5.0, 0.0].map(|level_db| (Drum::Snare, level_db)), 0.5, RATE);
    let velocities: Vec<u8> = hits(&samples, Listening::default()).iter().map(|hit| hit.2).collect();
    assert!(velocities.is_sorted() && velocities[0] < 45 && velocities[3] > 110, "{velocities:?}");
}

#[test]
fn sensitivity_sets_the_softest_hit_that_is_heard() {
    let faint = take([(Drum::Snare, -50.0)], 0.5, RATE);
    let found = |sensitivity| hits(&faint, Listening { sensitivity, ..Listening::default() }).len();
    assert_eq!([found(0.0), found(0.5), found(1.0)], [0, 1, 1]);
}

#[test]
fn an_untaught_sound_is_unknown_until_it_is_taught() {
    let bells = take([(Drum::Bell, -5.0); 3], 0.7, RATE);
    assert_eq!(names(&bells, RATE, kit(), Listening::default()), ["?"; 3]);
    let mut draft = draft_of(&KIT);
    draft.teach(Some("Ignore"), &examples(&lesson(Drum::Bell), Listen::Hits));
    let map = trained(&draft);
    assert!(map.sounds()[4].ignore);
    assert_eq!(names(&bells, RATE, &map, Listening::default()), ["Ignore"; 3]);
}

#[test]
fn steady_noise_and_hum_are_given_no_name() {
    let mut rng = fastrand::Rng::with_seed(1);
    let hiss: Vec<f32> = (0..10 * 44_100).map(|_| 0.1 * (rng.f32() - 0.5)).collect();
    let hum: Vec<f32> =
        (0..10 * 44_100).map(|index| 0.02 * f32::sin(TAU * (index % 882) as f32 / 882.0)).collect();
    for samples in [hiss, hum] {
        let names = names(&samples, RATE, kit(), Listening::default());
        assert!(names.len() <= 1 && names.iter().all(|&name| name == "?"), "{names:?}");
    }
}

#[test]
fn a_sample_that_stops_dead_is_one_hit() {
    for drum in [Drum::Kick, Drum::Tom, Drum::Bell, Drum::Cymbal] {
        let whole = take([(drum, 0.0)], 0.5, RATE);
        for step in 0..20 {
            let end_s = 0.16 + 0.0057 * step as f32;
            let cut = [&whole[..(end_s * RATE) as usize], &silence(0.2)].concat();
            assert_eq!(hits(&cut, Listening::default()).len(), 1, "{drum:?} cut at {end_s} s");
        }
    }
}

#[test]
fn a_soft_hit_that_chokes_a_loud_one_is_heard() {
    let (tom, hat) = (take([(Drum::Tom, 0.0)], 0.5, RATE), take([(Drum::Hat, -12.0)], 0.5, RATE));
    let samples = [&tom[..(0.2019 * RATE) as usize], &hat[(LEAD_S * RATE) as usize..]].concat();
    assert_eq!(hits(&samples, Listening::default()).len(), 2);
}

#[test]
fn neither_block_size_nor_later_audio_changes_an_event() {
    let (samples, _) = groove(RATE);
    let hear = |samples, block| events(samples, RATE, block, Some(kit()), Listening::default());
    let whole = hear(&samples, samples.len());
    for block in [1, 64, 441] {
        assert_eq!(hear(&samples, block), whole);
    }
    let (index, (sent, _)) =
        whole.iter().enumerate().rfind(|(_, e)| matches!(e.1, Heard::Hit { .. })).unwrap();
    assert_eq!(hear(&samples[..=*sent], 64)[..=index], whole[..=index]);
}

#[test]
fn damaged_input_allocates_nothing_and_leaves_no_trace() {
    let (good, played) = groove(RATE);
    let damage = [f32::NAN, f32::INFINITY, -f32::MAX, 1e-42, f32::NEG_INFINITY].repeat(2000);
    let samples = [damage, good].concat();
    assert_eq!(names(&samples, RATE, kit(), Listening::default()), played);
    let (mut listener, map) = (Listener::new(RATE), kit());
    let listening = Listening { sensitivity: f32::NAN, ..Listening::default() };
    let calls = allocations::count(|| {
        for block in samples.chunks(512) {
            listener.hear(block, Some(map), &listening, |_, _| {});
            listener.played(block.iter().copied());
        }
        listener.reset();
    });
    assert_eq!(calls, 0);
    assert_eq!(examples(&samples, Listen::Hits).len(), played.len());
}

#[test]
fn character_follows_brightness_pace_and_level_and_holds_brightness_in_silence() {
    let after = |drum, level_db, gap_s: f32, rest_s: f32| {
        let mut samples = take(vec![(drum, level_db); (3.0 / gap_s) as usize], gap_s, RATE);
        samples.resize(((3.0 + rest_s) * RATE) as usize, 0.0);
        let figures = |(_, heard)| match heard {
            Heard::Character { brightness, busyness, loudness, .. } => Some([brightness, busyness, loudness]),
            _ => None,
        };
        events(&samples, RATE, 512, None, Listening::default()).into_iter().rev().find_map(figures).unwrap()
    };
    let (kicks, hats) = (after(Drum::Kick, 0.0, 0.5, 0.0), after(Drum::Hat, -12.0, 0.125, 0.0));
    assert!(hats[0] > kicks[0] + 0.5 && hats[1] > kicks[1] + 0.4 && hats[2] < kicks[2], "{kicks:?} {hats:?}");
    let rested = after(Drum::Hat, -12.0, 0.125, 5.0);
    assert!((rested[0] - hats[0]).abs() < 0.02 && rested[1] < 0.02 && rested[2] < 0.02, "{rested:?}");
}

#[test]
fn forgetting_the_character_starts_it_afresh_and_loses_no_hit() {
    let (loud, mut listener) = (take([(Drum::Snare, 0.0); 8], 0.1, RATE), Listener::new(RATE));
    // Between the last hit's onset and its name.
    let (before, after) = loud.split_at(((LEAD_S + 0.707) * RATE) as usize);
    let (mut hits, mut busyness_heard) = (0, Vec::new());
    for samples in [before, after] {
        listener.hear(samples, None, &Listening::default(), |_, heard| match heard {
            Heard::Hit { .. } => hits += 1,
            Heard::Character { busyness, .. } => busyness_heard.push(busyness),
            _ => {}
        });
        listener.forget_character();
    }
    assert_eq!(hits, 8);
    assert!(busyness_heard.iter().any(|&busyness| busyness > 0.2) && busyness_heard.last() < Some(&0.1));
}

//! A whole kit on a stage: drums struck together, voices, bleed, the sound check, gain and the blend.

use tonotope::preset::Preset;
use tonotope::sounds::{
    BlendEnd, CheckError, Draft, Excerpt, Heard, Label, Listen, Listener, Listening, Response, Room, SoundMap,
};

use crate::synth::{Drum, LEAD_S, RATE, mix, silence, take};
use crate::{KIT, draft_of, events, examples, finder, kit, lesson, names, trained};

/// Each label of a sound, with the seconds after its onset at which it was sent.
fn labels(samples: &[f32], map: &SoundMap, response: Response) -> Vec<(Label, f32)> {
    let label = |(_, heard)| match heard {
        Heard::Hit { label, samples_since_onset, .. } if label.sound.is_some() => {
            Some((label, samples_since_onset as f32 / RATE))
        }
        _ => None,
    };
    events(samples, RATE, 256, Some(map), Listening { response, ..Listening::default() })
        .into_iter()
        .filter_map(label)
        .collect()
}

fn together(drums: &[(Drum, f32)]) -> Vec<f32> {
    drums.iter().fold(Vec::new(), |sum, &drum| mix(&sum, &take([drum], 0.5, RATE)))
}

fn reopened(map: SoundMap) -> SoundMap {
    let bytes = Preset::default().with_sounds(Some(map.into())).to_bytes();
    Preset::from_bytes(&bytes).unwrap().sounds.as_deref().cloned().unwrap()
}

#[test]
fn drums_struck_together_are_all_sent_by_25_ms_each_with_its_own_velocity() {
    let map = reopened(kit().clone());
    for response in Response::ALL {
        for drum in [Drum::Kick, Drum::Tom] {
            for (drum_db, hat_db) in [(0.0, -12.0), (-12.0, 0.0)] {
                let mut sent = labels(&together(&[(drum, drum_db), (Drum::Hat, hat_db)]), &map, response);
                assert!(sent.iter().all(|sent| sent.1 <= 0.025), "{drum:?} {response:?} {sent:?}");
                sent.sort_by_key(|(label, _)| label.sound == Some(2));
                let [(low, _), (hat, _)] = sent[..] else { panic!("{drum:?} at {response:?}: {sent:?}") };
                assert_eq!(
                    [low.sound, hat.sound].map(|sound| map.sounds()[sound.unwrap()].name.as_str()),
                    [drum.name(), "hat"]
                );
                let lead = (f32::from(low.velocity) - f32::from(hat.velocity)) * (drum_db - hat_db).signum();
                assert!(lead > 30.0, "{response:?}: {sent:?}");
            }
        }
    }
}

#[test]
fn a_stroke_with_a_faint_front_is_one_example_and_is_taught_from_both_of_its_onsets() {
    let mut stroke = take([(Drum::Hat, -6.0), (Drum::Tom, 0.0)], 0.008, RATE);
    stroke.resize((1.2 * RATE) as usize, 0.0);
    let finder = finder(&stroke.repeat(4), Listen::Hits);
    let found = [1, 2, 5, 6].map(|index| finder.found()[index].example.audio.clone());
    assert_eq!(Vec::from_iter(finder.examples(true).into_iter().map(|example| example.audio)), found);
}

#[test]
fn sounds_that_are_no_drums_come_one_at_a_time_until_they_are_named_as_drums() {
    let mut draft = Draft::new(Listen::Hits);
    draft.teach(Some("low"), &examples(&lesson(Drum::Kick), Listen::Hits));
    draft.teach(Some("high"), &examples(&lesson(Drum::Hat), Listen::Hits));
    let (map, stroke) = (trained(&draft), together(&[(Drum::Kick, -3.0), (Drum::Hat, -9.0)]));
    assert!(labels(&stroke, &map, Response::Ms25).len() <= 1);
    [draft.sounds[0].name, draft.sounds[1].name] = ["kick", "hat"].map(String::from);
    assert!(map.renamed(&draft).is_none());
    assert_eq!(labels(&stroke, &trained(&draft), Response::Ms25).len(), 2);
}

/// Strokes that sound again 55 ms later.
fn doubled(drum: Drum, count: usize) -> Vec<f32> {
    let mut stroke = take([(drum, -4.0), (drum, -5.0)], 0.055, RATE);
    stroke.resize((0.6 * RATE) as usize, 0.0);
    stroke.repeat(count)
}

#[test]
fn a_voice_sends_one_note_a_sound_and_a_kit_with_one_such_sound_is_no_voice() {
    let mut draft = draft_of(&[Drum::Kick, Drum::Snare]);
    draft.teach(Some("hat"), &examples(&doubled(Drum::Hat, 20), Listen::Hits));
    assert_eq!(draft.sounds[2].examples.len(), 20);
    assert!(trained(&draft).is_kit());
    draft.sound("snare").examples = examples(&doubled(Drum::Snare, 20), Listen::Hits).into();
    let voice = reopened(trained(&draft));
    assert!(voice.is_voice() && !voice.is_kit());
    let slur = take([(Drum::Snare, -4.0), (Drum::Hat, 0.0)], 0.06, RATE);
    assert_eq!(
        names(&[slur, doubled(Drum::Hat, 2)].concat(), RATE, &voice, Listening::default()),
        ["snare", "hat", "hat"]
    );
}

#[test]
fn a_cut_that_begins_in_a_tail_teaches_its_hit() {
    let playing = take([(Drum::Cymbal, 0.0), (Drum::Snare, -16.0)], 0.2, RATE);
    let cut = &playing[((LEAD_S + 0.18) * RATE) as usize..][..5000];
    let finder = finder(cut, Listen::Hits);
    let hit = finder.found().iter().find(|found| (found.seconds - 0.02).abs() < 0.003).unwrap();
    assert_eq!(finder.examples(true), std::slice::from_ref(&hit.example));
}

/// Soft drums in a wash, as of a band some way off.
fn band() -> Vec<f32> {
    let mut rng = fastrand::Rng::with_seed(2);
    let wash: Vec<f32> = (0..6 * 44_100).map(|_| 0.004 * (rng.f32() - 0.5)).collect();
    let drums = take((0..20).map(|hit| ([Drum::Snare, Drum::Tom][hit % 2], -32.0)), 0.27, RATE);
    mix(&wash, &drums[..wash.len().min(drums.len())])
}

fn checked(map: &SoundMap, room_audio: &[f32], playing: &[f32]) -> Result<SoundMap, CheckError> {
    let mut room = Room::new(RATE);
    room.hear(room_audio);
    map.checked(room.bleed()?, finder(playing, Listen::Hits).played())
}

#[test]
fn bleed_that_was_shut_out_stays_out_when_the_band_thins_and_a_drummer_still_gets_in() {
    let bare = |level_db| take([(Drum::Snare, level_db); 4], 0.4, RATE);
    let after_band = |level_db| labels(&[band(), bare(level_db)].concat(), kit(), Response::Ms10).len();
    assert_eq!(labels(&bare(-32.0), kit(), Response::Ms10).len(), 4);
    assert_eq!([after_band(-32.0), after_band(-20.0)], [0, 4]);
}

#[test]
fn bleed_is_shut_out_by_default_and_louder_bleed_after_a_sound_check() {
    let onsets = events(&band(), RATE, 256, None, Listening::default());
    assert!(onsets.iter().filter(|event| matches!(event.1, Heard::Hit { .. })).count() > 15);
    assert_eq!(labels(&band(), kit(), Response::Ms10), []);

    let loud: Vec<f32> = band().iter().map(|sample| 10.0 * sample).collect();
    let playing = mix(
        &loud,
        &take((0..10).map(|hit| ([Drum::Kick, Drum::Hat][hit % 2], 0.0)), 0.54, RATE)
            .iter()
            .map(|sample| 2.0 * sample)
            .collect::<Vec<_>>(),
    );
    assert!(labels(&loud, kit(), Response::Ms10).len() > 10);
    let map = reopened(trained(&checked(kit(), &loud, &playing).unwrap().draft()));
    assert_eq!(labels(&loud, &map, Response::Ms10), []);
    assert_eq!(
        labels(&playing, &map, Response::Ms10)
            .iter()
            .filter(|(label, _)| matches!(label.sound, Some(0 | 2)))
            .count(),
        10
    );
    assert_eq!(checked(kit(), &loud, &loud).err(), Some(CheckError::NothingPlayed));
    assert_eq!(checked(kit(), &loud[..9000], &playing).err(), Some(CheckError::ShortRoom));
}

#[test]
fn a_change_of_gain_pins_few_velocities_and_after_a_sound_check_none() {
    for gain in [0.18, 5.0] {
        let playing: Vec<f32> = lesson(Drum::Snare).repeat(2).iter().map(|sample| gain * sample).collect();
        let velocities = |map| {
            labels(&playing, map, Response::Ms10).iter().map(|(label, _)| label.velocity).collect::<Vec<_>>()
        };
        let (adapted, map) = (velocities(kit()), checked(kit(), &silence(2.0), &playing).unwrap());
        for own in adapted[20..].chunks(5).chain(velocities(&map).chunks(5)) {
            assert!(own.len() == 5 && own.is_sorted_by(|louder, softer| louder > softer), "{gain}: {own:?}");
        }
    }
}

#[test]
fn a_blend_runs_steadily_from_one_sound_to_the_other() {
    let mut draft = draft_of(&[Drum::Kick, Drum::Snare, Drum::Bell]);
    draft.sounds[2].name = "snare rim".to_owned();
    draft.set_blend_end("snare", BlendEnd::Low);
    draft.set_blend_end("snare rim", BlendEnd::High);
    let map = reopened(trained(&draft));
    let blend = |share: f32| {
        let stroke = together(&[
            (Drum::Snare, 20.0 * (1.001 - share).log10()),
            (Drum::Bell, 20.0 * (share + 0.001).log10()),
        ]);
        let mut heard = events(&stroke, RATE, 256, Some(&map), Listening::default()).into_iter();
        heard.find_map(|event| event.1.main_label()?.blend).unwrap()
    };
    let blends = [0.0, 0.2, 0.4, 0.6, 0.8, 1.0].map(blend);
    assert!(blends.is_sorted() && blends[0] < 0.1 && blends[5] > 0.9, "{blends:?}");
    assert_eq!(labels(&together(&[(Drum::Kick, 0.0)]), &map, Response::Ms10)[0].0.blend, None);
}

fn blending(ends: [Drum; 2]) -> SoundMap {
    let mut draft = draft_of(&[Drum::Kick, ends[0], ends[1]]);
    draft.set_blend_end(ends[0].name(), BlendEnd::Low);
    draft.set_blend_end(ends[1].name(), BlendEnd::High);
    trained(&draft)
}

#[test]
fn a_stroke_that_holds_both_ends_of_the_blend_lies_between_them() {
    let ends = [Drum::Tom, Drum::Hat];
    let sent = labels(&together(&ends.map(|drum| (drum, -4.0))), &blending(ends), Response::Ms25);
    let blends: Vec<f32> = sent.iter().filter_map(|(label, _)| label.blend).collect();
    assert!(blends.len() == 2 && blends[0] == blends[1] && (0.2..0.8).contains(&blends[0]), "{blends:?}");
}

#[test]
fn a_hit_that_is_both_faint_and_buried_in_ringing_leaves_the_blend_where_it_is() {
    let map = blending([Drum::Hat, Drum::Cymbal]);
    let moves = |(earlier, hat_db)| {
        let playing = take([(earlier, 0.0), (Drum::Hat, hat_db)], 0.2, RATE);
        let (label, _) = *labels(&playing, &map, Response::Ms10).last().unwrap();
        assert_eq!(label.sound, Some(1));
        label.blend.is_some()
    };
    // A snare rings in the hat's bands, and a kick does not.
    let hits = [(Drum::Snare, -21.0), (Drum::Snare, -9.0), (Drum::Kick, -21.0)];
    assert_eq!(hits.map(moves), [false, true, true]);
}

#[test]
fn a_preset_keeps_the_audio_around_each_taught_hit() {
    let (map, played) = (reopened(kit().clone()), lesson(KIT[1]));
    assert_eq!(map.sounds(), kit().sounds());
    let excerpt = map.sounds()[1].examples[0].audio.as_ref().unwrap();
    assert_eq!(
        (excerpt.sample_rate, excerpt.steps.len()),
        (44_100, (Excerpt::SECONDS * 44_100.0).round() as usize)
    );
    let kept = excerpt.samples();
    let is_copy = |window: &[f32]| window.iter().zip(&kept).all(|(a, b)| (a - b).abs() < 0.02 * excerpt.peak);
    let start = played.windows(kept.len()).position(is_copy).unwrap();
    assert!((start as f32 / RATE + Excerpt::LEAD_SECONDS as f32 - LEAD_S).abs() < 0.001);
}

#[test]
fn its_own_preview_in_the_microphone_is_not_heard_but_a_player_in_time_with_it_is() {
    let groove = |gap_s| take((0..48).map(|hit| (KIT[hit % 3], -3.0)), gap_s, RATE);
    let preview = groove(0.125);
    let late_hits = |input: &[f32]| {
        let (mut listener, mut hits) = (Listener::new(RATE), 0);
        for (block, (input, preview)) in input.chunks(256).zip(preview.chunks(256)).enumerate() {
            listener.hear(input, Some(kit()), &Listening::default(), |_, heard| {
                hits += usize::from(block * 256 > 3 * 44_100 + 2000 && heard.main_label().is_some());
            });
            listener.played(preview.iter().copied());
        }
        hits
    };
    let echo: Vec<f32> = silence(0.02).into_iter().chain(preview.iter().map(|sample| 0.5 * sample)).collect();
    assert_eq!(late_hits(&echo), 0);
    // Another seed makes other waveforms.
    assert_eq!(late_hits(&[silence(0.02), groove(0.125_01)].concat()), 24);
}

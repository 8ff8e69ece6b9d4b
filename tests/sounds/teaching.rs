use serde_json::Value;
use tonotope::preset::Preset;
use tonotope::som::{Lattice, Progress};
use tonotope::sounds::{
    Draft, Listen, Listening, Response, Sound, SoundMap, TrainError, train, train_in_stages,
};

use crate::synth::{Drum, RATE, take};
use crate::{KIT, draft_of, examples, kit, lesson, names, trained};

/// A preset that holds the map, as JSON.
fn saved(map: SoundMap) -> Value {
    crate::json::unpacked(&Preset::default().with_sounds(Some(map.into())).to_bytes())
}

fn reopened(saved: &Value) -> Option<SoundMap> {
    crate::json::opened(saved).ok()?.sounds.as_deref().cloned()
}

fn each_drum() -> Vec<f32> {
    take(KIT.map(|drum| (drum, -4.0)), 0.5, RATE)
}

#[test]
fn drum_names_get_their_general_midi_notes_and_no_two_sounds_share_one() {
    let mut sounds = Vec::new();
    let given = ["Bass Drum", "snares", "Hi-Hat (open)", "hh_closed", "tom 1", "tom 2", "chat", "table"];
    given.iter().for_each(|name| sounds.push(Sound::named(name, &sounds)));
    let notes: Vec<_> = sounds.iter().map(|sound| (sound.note, sound.channel)).collect();
    assert_eq!(notes, [(36, 9), (38, 9), (46, 9), (42, 9), (45, 9), (47, 9), (60, 0), (61, 0)]);
}

#[test]
fn cross_validation_tells_which_sounds_are_confused() {
    let mut draft = draft_of(&[Drum::Kick, Drum::Hat]);
    draft.teach(Some("twin"), &examples(&take([(Drum::Hat, -6.0); 20], 0.3, RATE), Listen::Hits));
    let map = trained(&draft);
    let [kick, _, twin] = map.scores(Response::Ms10) else { panic!("three scores") };
    assert_eq!((kick.tried, kick.accuracy()), (20, Some(1.0)));
    assert!(twin.accuracy() < Some(0.85) && twin.taken_for[0].0 == 1, "{twin:?}");
}

#[test]
fn a_new_sound_is_named_before_its_map_is_scored_and_on_the_same_nodes() {
    let mut early = None;
    let previous = trained(&draft_of(&KIT[..3]));
    let whole =
        train_in_stages(&draft_of(&KIT), Some(&previous), 0, &Progress::default(), |map| early = Some(map));
    let (early, whole) = (early.unwrap(), whole.unwrap());
    assert_eq!(names(&each_drum(), RATE, &early, Listening::default()), KIT.map(Drum::name));
    assert_eq!(early.som().weights(), whole.som().weights());
    assert_eq!(
        [&early, &whole].map(|map| (map.scores(Response::Ms10)[3].tried, map.is_kit())),
        [(0, false), (20, true)]
    );
}

#[test]
fn stray_hits_in_another_sounds_lesson_do_not_take_their_drums_name() {
    let mut draft = draft_of(&KIT);
    draft.teach(Some("snare"), &examples(&take([(Drum::Kick, -3.0); 4], 0.77, RATE), Listen::Hits));
    let (map, kicks) = (trained(&draft), take([(Drum::Kick, -5.0); 30], 0.31, RATE));
    for response in Response::ALL {
        assert_eq!(names(&kicks, RATE, &map, Listening { response, ..Listening::default() }), ["kick"; 30]);
    }
}

#[test]
fn a_sound_that_rebounded_in_its_lesson_is_sent_once_and_others_still_roll() {
    let clash = take([(Drum::Hat, -3.0), (Drum::Hat, -5.0)], 0.05, RATE);
    let roll = take([(Drum::Snare, -3.0); 20], 0.05, RATE);
    let mut draft = draft_of(&[Drum::Kick]);
    draft.teach(Some("clash"), &examples(&clash.repeat(20), Listen::Hits));
    draft.teach(Some("snare"), &examples(&roll, Listen::Hits));
    let map = trained(&reopened(&saved(trained(&draft))).unwrap().draft());
    assert_eq!(names(&clash.repeat(3), RATE, &map, Listening::default()), ["clash"; 3]);
    assert_eq!(names(&roll, RATE, &map, Listening::default()), ["snare"; 20]);
}

#[test]
fn retraining_a_saved_map_keeps_its_orientation_names_and_notes() {
    let mut draft = kit().draft();
    draft.sounds[0] = Sound { name: "boom".into(), note: 12, ..draft.sounds[0].clone() };
    let previous = reopened(&saved(kit().renamed(&draft).unwrap())).unwrap();
    let mut draft = previous.draft();
    draft.sounds.reverse();
    draft.teach(Some("bell"), &examples(&lesson(Drum::Bell), Listen::Hits));
    assert!(previous.renamed(&draft).is_none());
    let map = train(&draft, Some(&previous), 7, &Progress::default()).unwrap();
    assert_eq!(names(&each_drum(), RATE, &map, Listening::default()), ["boom", "snare", "hat", "tom"]);
    assert_eq!(map.sounds()[3].note, 12);
    for sound in 0..4 {
        let ([x, y, _], [new_x, new_y, _]) = (previous.centre_of(sound), map.centre_of(3 - sound));
        assert!((x - new_x).hypot(y - new_y) < 0.4, "sound {sound} went from {x}, {y} to {new_x}, {new_y}");
    }
}

#[test]
fn unlabelled_playing_is_cut_into_its_timbres_from_dark_to_bright() {
    let drums = [Drum::Kick, Drum::Snare, Drum::Hat];
    let playing = take((0..90).map(|hit| (drums[hit % 3], -((hit % 7) as f32))), 0.25, RATE);
    let mut draft = Draft::new(Listen::Hits);
    draft.teach(None, &examples(&playing, Listen::Hits));
    let map = trained(&draft);
    let found: Vec<&str> = map.sounds().iter().map(|sound| sound.name.as_str()).collect();
    assert!(found.len() == 3 && found[0] == "dark" && found[2].starts_with("bright"), "{found:?}");
    assert_eq!(names(&playing, RATE, &map, Listening::default()), found.repeat(30));

    let mut renamed = map.draft();
    renamed.sounds[0].name = "boom".into();
    let again = train(&draft, map.renamed(&renamed).as_ref(), 1, &Progress::default()).unwrap();
    assert_eq!(again.sounds()[0].name, "boom");
    assert_eq!(trained(&Draft { clusters: Some(5), ..draft }).sounds().len(), 5);
}

#[test]
fn sounds_lie_where_they_are_placed_on_a_deep_lattice() {
    let places = [[0.0, 0.0, 0.0], [1.0, 0.0, 1.0], [0.0, 1.0, 1.0], [1.0, 1.0, 0.0]];
    let mut draft = Draft { lattice: Lattice::rectangular(5, 5).with_depth(5), ..kit().draft() };
    draft.sounds.iter_mut().zip(places).for_each(|(sound, place)| sound.place = Some(place));
    let map = trained(&draft);
    for (sound, place) in places.into_iter().enumerate() {
        assert_eq!(map.label_of(draft.lattice.node(place.map(|axis| 4 * axis as usize))), Some(sound));
    }
    assert_eq!(names(&each_drum(), RATE, &map, Listening::default()), KIT.map(Drum::name));
}

#[test]
fn one_hit_a_sound_and_one_node_a_sound_are_enough() {
    let mut draft = Draft { lattice: Lattice::hexagonal(2, 2), ..Draft::new(Listen::Hits) };
    KIT.iter().for_each(|&drum| draft.teach(Some(drum.name()), &examples(&lesson(drum), Listen::Hits)[..1]));
    let map = trained(&draft);
    assert_eq!(names(&each_drum(), RATE, &map, Listening::default()), KIT.map(Drum::name));
    assert_eq!(map.scores(Response::Ms10)[0].accuracy(), None);
}

#[test]
fn training_says_what_is_missing_shows_pictures_and_can_be_cancelled() {
    let error = |draft: &Draft, progress: &Progress| train(draft, None, 0, progress).err();
    let (watched, mut draft) = (Progress::with_pictures(), kit().draft());
    assert_eq!(error(&draft, &watched), None);
    assert!(watched.take_picture().is_some() && watched.done() == 1.0);
    watched.cancel();
    assert!(matches!(error(&draft, &watched), Some(TrainError::Cancelled(_))));
    let small = Draft { lattice: Lattice::hexagonal(3, 1), ..draft.clone() };
    assert!(matches!(error(&small, &watched), Some(TrainError::Size { .. })));
    draft.sound("clap");
    assert_eq!(error(&draft, &watched), Some(TrainError::Untaught("clap".into())));
    assert_eq!(error(&Draft::new(Listen::Flow), &watched), Some(TrainError::Empty));
}

/// The pointer to every value, but only to the first and last of an array's.
fn pointers(value: &Value, pointer: String) -> Vec<String> {
    let inner: Vec<(String, &Value)> = match value {
        Value::Object(fields) => fields.iter().map(|(key, value)| (key.clone(), value)).collect(),
        Value::Array(items) => [0, items.len().max(1) - 1]
            .iter()
            .filter_map(|&at| Some((at.to_string(), items.get(at)?)))
            .collect(),
        _ => Vec::new(),
    };
    let inner = inner.into_iter().flat_map(|(key, value)| pointers(value, format!("{pointer}/{key}")));
    inner.chain([pointer.clone()]).collect()
}

#[test]
fn a_damaged_map_is_refused_or_harmless() {
    let saved = saved(trained(&Draft { lattice: Lattice::hexagonal(3, 2), ..kit().draft() }));
    let (samples, mut refused) = (take([(Drum::Snare, 0.0)], 0.5, RATE), 0);
    for pointer in pointers(&saved["preset"]["sounds"], "/preset/sounds".into()) {
        for damage in ["0", "999999", "-3e38", "[]", "\"flow\""] {
            let mut damaged = saved.clone();
            *damaged.pointer_mut(&pointer).unwrap() = serde_json::from_str(damage).unwrap();
            match reopened(&damaged) {
                Some(map) => assert_eq!(names(&samples[..6000], RATE, &map, Listening::default()).len(), 1),
                None => refused += 1,
            }
        }
    }
    assert!(refused > 100);
}

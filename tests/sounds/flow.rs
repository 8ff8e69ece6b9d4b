use std::sync::LazyLock;

use tonotope::sounds::{Draft, Heard, Label, Listen, Listener, Listening, SoundMap};

use crate::synth::{RATE, silence, tone};
use crate::{allocations, events, examples, trained};

const SOFT: f32 = 3.0;
const BUZZY: f32 = 0.7;

pub fn phrase(slope: f32) -> Vec<f32> {
    [165.0, 196.0, 247.0, 294.0]
        .iter()
        .flat_map(|&hz| [tone(hz, 1.5, |_| slope), silence(0.1)])
        .flatten()
        .collect()
}

static MAP: LazyLock<SoundMap> = LazyLock::new(|| {
    let mut draft = Draft::new(Listen::Flow);
    draft.teach(Some("soft"), &examples(&phrase(SOFT), Listen::Flow));
    draft.teach(Some("buzzy"), &examples(&phrase(BUZZY), Listen::Flow));
    trained(&draft)
});

/// The names in turn, with "-" for silence, and every place.
fn hear(samples: &[f32]) -> (Vec<&'static str>, Vec<[f32; 3]>) {
    let (mut names, mut places) = (Vec::new(), Vec::new());
    for (_, heard) in events(samples, RATE, 64, Some(&MAP), Listening::default()) {
        match heard {
            Heard::Flow(Label { sound, place, .. }) => {
                names.push(sound.map_or("?", |sound| MAP.sounds()[sound].name.as_str()));
                places.push(place);
            }
            Heard::Silence => names.push("-"),
            _ => {}
        }
    }
    names.dedup();
    (names, places)
}

#[test]
fn untaught_pitches_hold_one_name_each_until_silence() {
    let quiet: Vec<f32> = tone(220.0, 1.0, |_| BUZZY).iter().map(|sample| sample / 4.0 + 0.1).collect();
    let notes =
        [tone(220.0, 1.0, |_| SOFT), silence(0.3), tone(185.0, 1.0, |_| BUZZY), silence(1.0)].concat();
    assert_eq!(hear(&notes).0, ["soft", "-", "buzzy", "-"]);
    assert_eq!(hear(&quiet).0, ["buzzy"]);
}

#[test]
fn a_changing_timbre_glides_across_the_map_and_changes_name_once() {
    let (mut names, places) = hear(&tone(196.0, 6.0, |s| SOFT + (BUZZY - SOFT) * (s - 2.0).clamp(0.0, 1.0)));
    names.retain(|&name| name != "?");
    assert_eq!(names, ["soft", "buzzy"]);
    let apart = |a: [f32; 3], b: [f32; 3]| (a[0] - b[0]).hypot(a[1] - b[1]);
    assert!(places.windows(2).all(|pair| apart(pair[0], pair[1]) < 0.25));
    assert!(apart(places[20], places[places.len() - 20]) > 0.3);
}

#[test]
fn noise_and_hum_are_given_no_name() {
    let mut rng = fastrand::Rng::with_seed(1);
    let hiss: Vec<f32> = (0..88_200).map(|_| 0.1 * (rng.f32() - 0.5)).collect();
    assert_eq!(hear(&hiss).0, ["?"]);
    assert_eq!(hear(&tone(50.0, 2.0, |_| 4.0)).0, ["?"]);
}

#[test]
fn a_map_of_low_notes_tells_them_from_the_mains() {
    let (mut draft, note) = (Draft::new(Listen::Flow), |hz| tone(hz, 1.5, |_| 1.0));
    let scale = [46.25, 49.0, 51.91, 55.0, 58.27, 61.74, 349.23];
    scale.iter().for_each(|&hz| draft.teach(Some("bass"), &examples(&note(hz), Listen::Flow)));
    let map = trained(&draft);
    let is_named = |hz| {
        let events = events(&note(hz), RATE, 64, Some(&map), Listening::default());
        events.iter().any(|(_, heard)| matches!(heard, Heard::Flow(Label { sound: Some(_), .. })))
    };
    assert!(scale.into_iter().all(is_named));
    assert_eq!([49.97, 50.0, 60.0, 60.03, 100.0, 120.0].map(is_named), [false; 6]);
}

#[test]
fn flow_is_the_same_at_any_block_size_and_allocates_nothing() {
    let samples = [tone(220.0, 0.5, |_| SOFT), vec![f32::NAN; 9000], tone(185.0, 0.5, |_| BUZZY)].concat();
    let at = |block| events(&samples, RATE, block, Some(&MAP), Listening::default());
    assert!([1, 441].into_iter().all(|block| at(block) == at(samples.len())));
    assert_eq!(hear(&samples).0.last(), Some(&"buzzy"));
    let mut listener = Listener::new(RATE);
    assert_eq!(
        allocations::count(|| listener.hear(&samples, Some(&MAP), &Listening::default(), |_, _| {})),
        0
    );
}

#[test]
fn taking_the_map_away_ends_the_flow() {
    let (samples, mut listener, mut silences) = (tone(220.0, 1.0, |_| SOFT), Listener::new(RATE), 0);
    listener.hear(&samples[..20_000], Some(&MAP), &Listening::default(), |_, _| {});
    listener.hear(&samples[20_000..], None, &Listening::default(), |_, heard| {
        silences += usize::from(heard == Heard::Silence);
    });
    assert_eq!(silences, 1);
}

//! Scenes in a row.

use tonotope::controls::{ChainMode, Control, PartState};
use tonotope::preset::{Chain, ChainError, Held, Preset, Scene, Spot};

use crate::rig::*;

/// Passages that are no whole loops, and a scene with chords of its own and its drums held elsewhere.
fn song() -> Preset {
    let mut preset = BAND.clone();
    let controls = Rig::in_band("Peak").controls.with(Control::Drums, PartState::Hold);
    let mut scene = Scene::of("Own", &controls, "Em C D".parse().ok().as_ref());
    scene.holds[3] = Some(Held { spot: Spot::at(place_of(&preset, "Deep")), added_density: 0.0 });
    preset.scenes[7] = Some(scene);
    Preset { chain: Chain::parse("Intro 1, Hook 6, Own 4, 3 2", &preset.scenes).unwrap(), ..preset }
}

fn chained(mode: ChainMode) -> Rig {
    let mut rig = Rig::new(&song());
    rig.set(Control::Chain, mode);
    rig
}

fn onsets(parts: [Line; 4]) -> [Vec<(f64, u8)>; 4] {
    parts.map(|line| line.iter().map(|note| (note.0, note.2)).collect())
}

#[test]
fn each_scene_plays_from_the_top_of_its_loop_and_the_song_ends_in_silence() {
    let mut rig = chained(ChainMode::On);
    for (scene, bars) in [(1.0, 1.0), (4.0, 6.0), (8.0, 4.0), (3.0, 2.0)] {
        let alone = Rig::new(&song()).set(Control::Scene, scene).play_parts(4.0 * bars);
        assert_eq!(onsets(rig.play_parts(4.0 * bars)), onsets(alone), "scene {scene}");
    }
    assert!(rig.play(8.0).is_empty() && rig.sounding.is_empty());
    let held = Rig::new(&song()).set(Control::Scene, 8.0).play_parts(PASS_BEATS);
    assert_eq!(held[0], Rig::in_band("Deep").play_parts(PASS_BEATS)[0]);
}

#[test]
fn a_seek_to_any_bar_or_beat_plays_what_a_bounce_does_there() {
    let mut bounce = chained(ChainMode::Loop);
    let by_beat: Vec<_> = (0..2 * 52).map(|_| onsets(bounce.play_parts(1.0))).collect();
    assert_eq!(by_beat[..52], by_beat[52..]);
    let (mut rig, mut dice) = (chained(ChainMode::Loop), fastrand::Rng::with_seed(4));
    for _ in 0..40 {
        let beat = dice.usize(..by_beat.len() - 3);
        rig.transport.beat = Some(beat as f64);
        for expected in &by_beat[beat..beat + 3] {
            assert_eq!(&onsets(rig.play_parts(1.0)), expected, "from beat {beat}");
        }
    }
}

#[test]
fn a_touch_outranks_the_chain_until_its_next_scene_and_switching_it_off_gives_the_puck_back() {
    let mut rig = chained(ChainMode::On);
    rig.play(8.0);
    let [_, bass, _, lead] = rig.go_to("Pulse").play_parts(20.0);
    assert!(lead.is_empty() && !bass.is_empty());
    assert!(!rig.play_parts(4.0)[3].is_empty());
    rig.set(Control::Chain, ChainMode::Off);
    assert_eq!(rig.play_parts(PASS_BEATS), Rig::in_band("Pulse").play_parts(PASS_BEATS));
}

#[test]
fn a_chain_is_read_as_it_is_written_and_a_mistake_is_named() {
    let mut scenes = song().scenes;
    let chain = Chain::parse(" intro 1,4:6, 8 4,", &scenes).unwrap();
    assert_eq!(chain.text(&scenes), "Intro 1, Hook 6, Own 4");
    scenes[3].as_mut().unwrap().name = "intro".to_owned();
    scenes[7].as_mut().unwrap().name = "Slow, then 2".to_owned();
    assert_eq!(Chain::parse(&chain.text(&scenes), &scenes), Ok(chain));
    assert_eq!(Chain::parse("Coda 4", &scenes), Err(ChainError::NoScene("Coda".to_owned())));
    assert_eq!(Chain::parse("Intro", &scenes), Err(ChainError::Unreadable("Intro".to_owned())));
    assert_eq!(Chain::parse("Intro 0", &scenes), Err(ChainError::OutOfRange));
}

use tonotope::controls::{Control, PathMode};
use tonotope::preset::{Link, Preset, Route, factory};

use crate::rig::*;

fn with_path(route: Route, mode: PathMode, bars: f32) -> Rig {
    let mut rig = Rig::new(&Preset { path: Some(route), ..MOTIFS.clone() });
    rig.set(Control::Path, mode).set(Control::PathBars, bars).set(Control::Quantise, 2.0);
    rig
}

fn two_stops() -> [Route; 2] {
    [
        Route::Sources(vec!["walk".into(), "run".into()]),
        Route::Drawn(["walk", "run"].map(|s| place_of(&MOTIFS, s)).into()),
    ]
}

#[test]
fn a_path_that_plays_once_goes_from_source_to_source_and_stays() {
    for route in two_stops() {
        let mut rig = with_path(route, PathMode::Once, 4.0);
        let bars = [(); 6].map(|()| rig.play(4.0));
        assert_eq!([&bars[0], &bars[4], &bars[5]], [&written("walk"), &written("run"), &written("run")]);
        assert!(bars[2] != bars[0] && bars[2] != bars[4]);
    }
}

#[test]
fn repeating_paths_come_back() {
    for route in two_stops() {
        for (mode, bars) in [(PathMode::Loop, 4.0), (PathMode::BackAndForth, 2.0)] {
            let mut rig = with_path(route.clone(), mode, bars);
            let bars = [(); 5].map(|()| rig.play(4.0));
            assert_eq!([&bars[0], &bars[2], &bars[4]], [&written("walk"), &written("run"), &written("walk")]);
        }
    }
}

#[test]
fn a_hand_takes_the_puck_off_the_path() {
    let mut rig = with_path(two_stops()[0].clone(), PathMode::Loop, 2.0);
    rig.play(4.0);
    assert_eq!([rig.go_to("long").play(4.0), rig.play(4.0)], [written("long"), written("long")]);
    rig.remote.touch(Control::Path, rig.controls[Control::Path]);
    assert_eq!(rig.play(4.0), written("run"));
}

#[test]
fn glide_passes_through_the_motifs_between() {
    let mut rig = Rig::on("walk");
    rig.set(Control::Glide, 8.0).play(4.0);
    let bars = [rig.go_to("run").play(4.0), rig.play(4.0), rig.play(4.0)];
    assert!(bars[..2].iter().any(|bar| sources().iter().all(|(_, source)| bar != source)));
    assert_eq!(bars[2], written("run"));
}

fn followed(preset: &Preset, follow: f32, pattern: &str) -> Line {
    let mut rig = Rig::new(preset);
    rig.set(Control::Follow, follow).hear(&drums(&pattern.repeat(8)));
    rig.hear(&drums(&pattern.repeat(8)))
}

#[test]
fn brighter_goes_higher_and_silence_moves_nothing() {
    let height = |line: Line| line.iter().map(|note| f32::from(note.2)).sum::<f32>() / line.len() as f32;
    assert!(height(followed(&MOTIFS, 1.0, "h")) > height(followed(&MOTIFS, 1.0, "k")) + 3.0);
    assert_eq!(followed(&MOTIFS, 0.0, "h"), followed(&MOTIFS, 0.0, "."));
    assert_eq!(followed(&MOTIFS, 1.0, "."), followed(&MOTIFS, 0.0, "."));
}

/// Plucked tones, four a second, whose harmonics fall off as `tilt` says.
fn plucks(tilt: f32, seconds: usize) -> Vec<f32> {
    let sample = |index: usize| {
        let time = index as f32 / RATE as f32;
        let harmonic = |number: u8| {
            (std::f32::consts::TAU * 196.0 * f32::from(number) * time).sin() * f32::from(number).powf(-tilt)
        };
        0.1 * (1..=16).map(harmonic).sum::<f32>() * (-3.0 * time).exp()
    };
    (0..BEAT / 2).map(sample).collect::<Vec<_>>().repeat(4 * seconds)
}

#[test]
fn a_narrow_range_of_tones_reaches_the_highest_and_lowest_motifs_and_opposed_the_reverse() {
    for preset in [&*MOTIFS, &*BAND] {
        let map = preset.motifs.as_ref().unwrap();
        let heights: Vec<f32> =
            (0..map.lattice().node_count()).map(|node| map.band(node).mean_pitch()).collect();
        for follow in [1.0, -1.0] {
            let mut rig = Rig::new(preset);
            rig.set(Control::Follow, follow);
            let [_, bright, dark] = [1.6, 0.8, 1.6].map(|tilt| {
                rig.hear(&plucks(tilt, 8));
                let own = heights[map.lattice().node_at(rig.remote.status().unwrap().course.spot.place)];
                heights.iter().filter(|&&height| height < own).count() as f32 / heights.len() as f32
            });
            assert!(follow * (bright - dark) > 0.6, "{follow}: {bright} {dark}");
        }
    }
}

#[test]
fn a_steady_groove_keeps_the_puck_still() {
    for preset in [&*MOTIFS, &*BAND] {
        let mut rig = Rig::new(preset);
        rig.set(Control::Follow, 1.0).hear(&drums(&"kh.hkkhh".repeat(4)));
        let spot_after = |eighth: &[f32]| {
            rig.hear(eighth);
            rig.remote.status().unwrap().course.spot
        };
        let mut spots: Vec<_> = drums(&"kh.hkkhh".repeat(16)).chunks(BEAT / 2).map(spot_after).collect();
        spots.dedup();
        // The averages may still be settling.
        assert!(spots.len() <= 2, "{spots:?}");
    }
}

#[test]
fn an_opposing_line_thins_out_as_the_player_gets_busy() {
    let preset = preset_of(&[("run", written("run"))]);
    assert!(followed(&preset, -1.0, "kh").len() + 4 < followed(&preset, -1.0, "..").len());
}

#[test]
fn links_take_each_sound_to_its_place() {
    let sounds = factory::default_preset().sounds;
    let link = |note, source| {
        let sound = sounds.as_ref().unwrap().sounds().iter().find(|sound| sound.note == note).unwrap();
        Link { sound: sound.name.clone(), place: place_of(&MOTIFS, source) }
    };
    let preset =
        Preset { links: vec![link(36, "run"), link(42, "walk")], sounds: sounds.clone(), ..MOTIFS.clone() };
    assert_eq!([followed(&preset, 1.0, "k"), followed(&preset, 1.0, "h")], [written("run"), written("walk")]);
}

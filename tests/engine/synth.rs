use tonotope::controls::Control;
use tonotope::hearing::Spectrum;
use tonotope::music::Role;
use tonotope::preset::factory;

use crate::rig::*;

fn left(rig: &Rig) -> Vec<f32> {
    rig.preview.iter().map(|frame| frame[0]).collect()
}

fn previewed(line: Line) -> Rig {
    let mut rig = Rig::new(&preset_of(&[("only", line)]));
    rig.set(Control::Preview, true);
    rig
}

#[test]
fn a_high_note_has_its_harmonics_and_no_audible_aliases() {
    const FRAME: usize = 8192;
    let mut rig = previewed(vec![(0.0, 4.0, 93)]);
    rig.play(2.0);
    let (mut harmonics, mut aliases) = (0.0_f32, 0.0_f32);
    Spectrum::new(FRAME, FRAME).hear(&left(&rig)[BEAT..][..FRAME], |_, frame| {
        for (bin, &magnitude) in frame.magnitudes.iter().enumerate().take(FRAME / 4) {
            let harmonic = bin as f32 * RATE as f32 / FRAME as f32 / 1760.0;
            let peak = if (harmonic - harmonic.round()).abs() < 0.1 { &mut harmonics } else { &mut aliases };
            *peak = peak.max(magnitude);
        }
    });
    assert!(harmonics > 500.0 * aliases, "{harmonics} {aliases}");
}

#[test]
fn notes_panic_and_the_switch_itself_do_not_click() {
    let steepest =
        |samples: &[f32]| samples.windows(2).map(|pair| (pair[1] - pair[0]).abs()).fold(0.0, f32::max);
    let mut rig = previewed(vec![(0.0, 1.0, 36), (1.0, 3.0, 36)]);
    rig.play(1.0);
    let one_note = steepest(&left(&rig));
    rig.play(0.3);
    rig.set(Control::Panic, true).play(2.7);
    assert!(rig.preview.last().unwrap().iter().all(|sample| sample.abs() < 1e-5));
    rig.set(Control::Panic, false).play(0.3);
    rig.set(Control::Preview, false).play(1.0);
    assert!(one_note > 0.0 && steepest(&left(&rig)) < 1.6 * one_note);
    assert!(rig.preview.len() < rig.now - BEAT / 2, "a synth that is off must leave the audio alone");
}

#[test]
fn a_band_sounds_the_same_at_any_block_size() {
    let [short, long] = [37, 1000].map(|block| {
        let mut rig = Rig { block, ..Rig::new(&BAND) };
        rig.set(Control::Preview, true).set(Control::Density, 1.0).play(8.0);
        rig.preview
    });
    assert!(short == long && short.iter().any(|frame| frame[0].abs() > 0.1));
}

#[test]
fn every_factory_preset_previews_at_a_healthy_level() {
    for preset in factory::MOTIFS.iter().map(factory::Factory::preset) {
        let mut rig = Rig::new(&preset);
        rig.set(Control::Preview, true).play(8.0);
        let peak = rig.preview.as_flattened().iter().fold(0.0_f32, |peak, sample| peak.max(sample.abs()));
        assert!((0.1..0.8).contains(&peak), "{}: {peak}", preset.name);
    }
}

#[test]
fn a_band_is_in_stereo_and_never_clips_at_full_level_and_density() {
    for preset in factory::MOTIFS.iter().map(factory::Factory::preset).filter(|own| own.chain.bars() > 0) {
        let mut rig = Rig::new(&preset);
        rig.set(Control::Preview, true).set(Control::PreviewLevel, 1.0).set(Control::Density, 1.0).play(16.0);
        assert!(rig.preview.as_flattened().iter().all(|sample| sample.abs() < 1.0), "{}", preset.name);
        let power =
            |side: f32| rig.preview.iter().map(|[left, right]| (left + side * right).powi(2)).sum::<f32>();
        assert!(
            (0.003..0.3).contains(&(power(-1.0) / power(1.0))),
            "{}: {}",
            preset.name,
            power(-1.0) / power(1.0)
        );
    }
}

/// The power in each octave from 40 Hz, early and late, as shares of the whole.
fn sound_of(role: Role, pitch: u8) -> Vec<f32> {
    const FRAME: usize = 2048;
    let mut rig = Rig::new(&preset_in_role(role, &[("only", vec![(0.25, 1.0, pitch)])]));
    rig.set(Control::Preview, true).play(1.0);
    let (mut powers, mut frames) = (vec![0.0; 20], 0);
    Spectrum::new(FRAME, FRAME / 2).hear(&left(&rig)[BEAT / 4..], |_, frame| {
        for (bin, magnitude) in frame.magnitudes.iter().enumerate().skip(1) {
            let octave = (bin as f32 * RATE as f32 / FRAME as f32 / 40.0).log2().clamp(0.0, 9.0) as usize;
            powers[octave + 10 * usize::from(frames > 2)] += magnitude * magnitude;
        }
        frames += 1;
    });
    powers.iter().map(|power| (power / powers.iter().sum::<f32>()).sqrt()).collect()
}

#[test]
fn each_role_and_each_drum_has_a_sound_of_its_own() {
    let roles = [Role::Bass, Role::Chords, Role::Lead].map(|role| ((role, 57), 0.15));
    let drums = [36, 37, 38, 39, 42, 46, 41, 48, 49, 51, 56].map(|pitch| ((Role::Drums, pitch), 0.3));
    for group in [&roles[..], &drums] {
        let sounds: Vec<_> = group.iter().map(|&((role, pitch), _)| sound_of(role, pitch)).collect();
        for (a, b) in (0..group.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
            let apart = sounds[a].iter().zip(&sounds[b]).map(|(a, b)| (a - b).powi(2)).sum::<f32>().sqrt();
            assert!(apart > group[a].1, "{:?} and {:?}: {apart}", group[a].0, group[b].0);
        }
    }
}

use tonotope::controls::Control;
use tonotope::hearing::Spectrum;
use tonotope::preset::factory;

use crate::rig::*;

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
    Spectrum::new(FRAME, FRAME).hear(&rig.preview[BEAT..][..FRAME], |_, frame| {
        for (bin, &magnitude) in frame.magnitudes.iter().enumerate().take(FRAME / 4) {
            let harmonic = bin as f32 * RATE as f32 / FRAME as f32 / 1760.0;
            let peak = if (harmonic - harmonic.round()).abs() < 0.05 { &mut harmonics } else { &mut aliases };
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
    let one_note = steepest(&rig.preview);
    rig.play(0.3);
    rig.set(Control::Panic, true).play(2.7);
    assert_eq!(rig.preview.last(), Some(&0.0));
    rig.set(Control::Panic, false).play(0.3);
    rig.set(Control::Preview, false).play(1.0);
    assert!(one_note > 0.0 && steepest(&rig.preview) < 1.6 * one_note);
    assert!(rig.preview.len() < rig.now - BEAT / 2, "a synth that is off must leave the audio alone");
}

#[test]
fn every_factory_preset_previews_at_a_healthy_level() {
    for preset in factory::MOTIFS.iter().map(factory::Factory::preset) {
        let mut rig = Rig::new(&preset);
        rig.set(Control::Preview, true).play(8.0);
        let peak = rig.preview.iter().fold(0.0_f32, |peak, sample| peak.max(sample.abs()));
        assert!((0.1..0.8).contains(&peak), "{}: {peak}", preset.name);
    }
}

//! The beat tracker on synthetic playing.

use std::f32::consts::TAU;

use fastrand::Rng;
use tonotope::engine::{Followed, Pace};
use tonotope::hearing::{Accent, Accents, BANDS, Bands, BeatTracker, Belief, FilterBank, Hints, Onsets};

const KICK: u8 = 36;
const STICK: u8 = 37;
const SNARE: u8 = 38;
const HAT: u8 = 42;

/// A tracker that is played over MIDI, in frames of 10 ms.
struct Rehearsal {
    tracker: BeatTracker,
    hints: Hints,
    frames: u64,
    now_s: f64,
}

impl Rehearsal {
    fn new(hints: Hints) -> Self {
        Self { tracker: BeatTracker::new(0.01), hints, frames: 0, now_s: 0.0 }
    }

    fn wait(&mut self, seconds: f64) {
        self.now_s += seconds;
        while (self.frames + 1) as f64 * 0.01 <= self.now_s {
            self.tracker.hear(&Accent::default(), &self.hints);
            self.frames += 1;
        }
    }

    /// Plays these drums, one set after another.
    fn play(&mut self, steps: &[&[u8]], step_s: f64) {
        for drums in steps {
            drums.iter().for_each(|&drum| self.tracker.note(drum, 100, true));
            self.wait(step_s);
        }
    }

    fn rock(&mut self, bars: usize, bpm: f64) {
        (0..bars).for_each(|_| self.play(&ROCK, 30.0 / bpm));
    }

    fn assert_at(&self, bpm: f64, into_bar: f64) {
        assert_at(&self.tracker.belief(), bpm, into_bar);
    }
}

/// A bar of eighths.
const ROCK: [&[u8]; 8] =
    [&[KICK, HAT], &[HAT], &[SNARE, HAT], &[HAT], &[KICK, HAT], &[KICK, HAT], &[SNARE, HAT], &[HAT]];

#[track_caller]
fn assert_at(belief: &Belief, bpm: f64, into_bar: f64) {
    let pulses = belief.pulses_per_bar as f64;
    let off = (belief.into_bar - into_bar + pulses / 2.0).rem_euclid(pulses) - pulses / 2.0;
    assert!(
        belief.sureness >= 0.5 && (belief.bpm / bpm - 1.0).abs() < 0.03 && off.abs() < 0.08,
        "{belief:?}"
    );
}

/// Four bars of rock at 100 BPM.
fn drums(sample_rate: f32, gain: f32) -> Vec<f32> {
    let mut random = Rng::with_seed(1);
    let sample = |index: usize| {
        let seconds = index as f32 / sample_rate;
        let (age_s, noise) = (seconds % 0.3, random.f32() - 0.5);
        let sound = |&drum: &u8| match drum {
            KICK => (TAU * 60.0 * age_s).sin() * (-25.0 * age_s).exp(),
            SNARE => (noise + 0.4 * (TAU * 200.0 * age_s).sin()) * (-30.0 * age_s).exp(),
            _ => 0.2 * noise * (TAU * 8000.0 * age_s).sin() * (-80.0 * age_s).exp(),
        };
        gain * ROCK[(seconds / 0.3) as usize % 8].iter().map(sound).sum::<f32>()
    };
    (0..(9.6 * sample_rate) as usize).map(sample).collect()
}

fn hear(samples: &[f32], sample_rate: f32, bleed: Option<&Bands>) -> Vec<Belief> {
    let (mut bank, mut accents) = (FilterBank::new(sample_rate), Accents::default());
    let mut tracker =
        BeatTracker::new((Accents::FRAMES * bank.frame_length()) as f64 / f64::from(sample_rate));
    let beliefs = samples.chunks_exact(bank.frame_length()).filter_map(|frame| {
        bank.take(frame);
        tracker.hear(&accents.follow(bank.powers(), Onsets::gate_db(0.5), bleed)?, &Hints::default());
        Some(tracker.belief())
    });
    beliefs.collect()
}

#[test]
fn drums_are_followed_at_any_sample_rate_and_gain() {
    for (sample_rate, gain) in [(22_050.0, 0.5), (44_100.0, 0.01), (96_000.0, 4.0)] {
        assert_at(hear(&drums(sample_rate, gain), sample_rate, None).last().unwrap(), 100.0, 0.0);
    }
}

#[test]
fn silence_noise_hum_and_bleed_have_no_beat() {
    let mut random = Rng::with_seed(2);
    let noise: Vec<_> = (0..480_000).map(|_| random.f32() - 0.5).collect();
    let hum: Vec<_> = (0..480_000).map(|index| (index % 480) as f32 / 480.0 - 0.5).collect();
    let quiet = [vec![0.0; 48_000], noise, hum].map(|samples| hear(&samples, 24_000.0, None));
    let bleed = hear(&drums(24_000.0, 0.1), 24_000.0, Some(&[0.1; BANDS]));
    assert!(quiet.iter().flatten().chain(&bleed).all(|belief| belief.sureness < 0.5));
}

#[test]
fn random_bursts_of_noise_have_no_beat() {
    for seed in 0..4 {
        let (mut random, mut level) = (Rng::with_seed(seed), 0.0);
        let bursts = (0..480_000).map(|_| {
            level = if random.u32(..8000) == 0 { 0.3 + 0.7 * random.f32() } else { 0.999 * level };
            (level + 0.001) * (random.f32() - 0.5)
        });
        assert!(!hear(&bursts.collect::<Vec<_>>(), 24_000.0, None).iter().any(Belief::is_sure));
    }
}

#[test]
fn a_chord_in_each_bar_is_followed_from_the_third_with_a_hint() {
    let mut band = Rehearsal::new(Hints { bpm: Some(103.0), ..Hints::default() });
    for chord in [[48, 64, 67], [53, 65, 69], [55, 62, 71]] {
        chord.into_iter().for_each(|pitch| band.tracker.note(pitch, 90, false));
        band.wait(2.4);
    }
    band.assert_at(100.0, 0.0);
}

#[test]
fn the_band_ends_within_two_bars_of_the_last_bar_played() {
    for usual_rest_pulses in [0.5, 4.0] {
        for last_sixteenth in 0..16 {
            let stops_after = |bars: u32| {
                let quiet_pulses = f64::from(16 * (1 + bars) - last_sixteenth) / 4.0;
                let sure = Belief { bpm: 120.0, sureness: 1.0, pulses_per_bar: 4, ..Belief::default() };
                let belief = Belief { quiet_pulses, usual_rest_pulses, ..sure };
                Followed::default().step(&belief, 0.0, 0.0, 0.5, &Hints::default()) == Pace::Stop
            };
            assert!(!stops_after(0) && stops_after(2), "{usual_rest_pulses} {last_sixteenth}");
        }
    }
}

#[test]
fn a_drummer_who_speeds_up_is_followed() {
    let mut band = Rehearsal::new(Hints::default());
    for bpm in 100..=120 {
        band.rock(1, f64::from(bpm));
    }
    band.assert_at(120.0, 0.0);
}

#[test]
fn a_hint_settles_half_and_double_time() {
    for bpm in [80.0, 160.0] {
        let mut band = Rehearsal::new(Hints { bpm: Some(1.04 * bpm), ..Hints::default() });
        band.rock(4, 80.0);
        band.assert_at(bpm, 0.0);
    }
}

#[test]
fn other_metres_are_counted_in_their_own_pulses() {
    let mut waltz = Rehearsal::new(Hints { pulses_per_bar: 3, ..Hints::default() });
    (0..6).for_each(|_| waltz.play(&[&[KICK, HAT], &[SNARE], &[SNARE]], 0.5));
    waltz.assert_at(120.0, 0.0);
    let mut jig = Rehearsal::new(Hints { bpm: None, pulses_per_bar: 2, is_compound: true });
    (0..8).for_each(|_| jig.play(&[&[KICK, HAT], &[HAT], &[HAT], &[SNARE, HAT], &[HAT], &[HAT]], 0.25));
    jig.assert_at(80.0, 0.0);
}

#[test]
fn four_clicks_count_in() {
    let mut band = Rehearsal::new(Hints::default());
    band.play(&[&[STICK][..]; 4], 0.7);
    band.assert_at(60.0 / 0.7, 0.0);
    assert_eq!(band.tracker.belief().sureness, 1.0);
}

#[test]
fn a_bar_of_taps_counts_in() {
    let mut band = Rehearsal::new(Hints::default());
    for _ in 0..4 {
        assert_eq!(band.tracker.belief().sureness, 0.0);
        band.tracker.tap();
        band.wait(0.4);
    }
    band.assert_at(150.0, 0.0);
    band.rock(4, 150.0);
    band.assert_at(150.0, 0.0);
}

#[test]
fn taps_move_the_beat_for_good() {
    let mut band = Rehearsal::new(Hints::default());
    band.rock(4, 100.0);
    for (eighth, drums) in ROCK.into_iter().enumerate() {
        if eighth % 2 == 1 {
            band.tracker.tap();
        }
        band.play(&[drums], 0.3);
    }
    band.rock(16, 100.0);
    let belief = band.tracker.belief();
    assert_at(&belief, 100.0, belief.into_bar.floor() + 0.5);
}

#[test]
fn the_marked_one_sticks() {
    let mut band = Rehearsal::new(Hints::default());
    band.rock(4, 100.0);
    band.play(&ROCK[..2], 0.3);
    band.tracker.mark_one();
    band.play(&ROCK[2..], 0.3);
    band.rock(16, 100.0);
    band.assert_at(100.0, 3.0);
}

#[test]
fn a_bars_break_keeps_the_beat_and_a_long_one_forgets_it() {
    let mut band = Rehearsal::new(Hints::default());
    band.rock(6, 120.0);
    band.wait(2.0);
    band.assert_at(120.0, 0.0);
    band.rock(2, 120.0);
    band.wait(6.3);
    assert_eq!(band.tracker.belief().sureness, 0.0);
    band.rock(2, 90.0);
    band.assert_at(90.0, 0.0);
}

#[test]
fn senseless_hints_and_notes_leave_the_belief_finite() {
    let mut random = Rng::with_seed(3);
    let mut band = Rehearsal::new(Hints::default());
    for _ in 0..5000 {
        match random.u8(..40) {
            0 => band.hints.bpm = random.choice([f64::NAN, f64::INFINITY, -1.0, 1.0, 120.0]),
            1 => (band.hints.pulses_per_bar, band.hints.is_compound) = (random.usize(..20), random.bool()),
            2 => band.tracker.mark_one(),
            3..12 => band.tracker.tap(),
            _ => band.tracker.note(random.u8(..), random.u8(..), random.bool()),
        }
        band.wait(0.4 * random.f64().powi(2));
        let belief = band.tracker.belief();
        assert!((0.0..500.0).contains(&belief.bpm) && (0.0..=12.0).contains(&belief.into_bar), "{belief:?}");
        assert!((0.0..=1.0).contains(&belief.sureness), "{belief:?}");
    }
}

#[test]
fn chords_on_the_off_beats_keep_the_beat_that_was_counted_in() {
    for (bpm, is_tapped) in [70.0, 85.0, 100.0, 140.0].into_iter().flat_map(|bpm| [(bpm, false), (bpm, true)])
    {
        let (mut band, beat_s) = (Rehearsal::new(Hints::default()), 60.0 / bpm);
        for _ in 0..4 {
            if is_tapped {
                band.tracker.tap()
            } else {
                band.tracker.note(STICK, 100, true)
            }
            band.wait(beat_s);
        }
        for chord in [[57, 60, 64], [57, 62, 65], [55, 59, 62], [57, 60, 64]].repeat(4) {
            for _ in 0..4 {
                band.wait(beat_s / 2.0);
                chord.into_iter().for_each(|pitch| band.tracker.note(pitch, 90, false));
                band.wait(beat_s / 2.0);
            }
            band.assert_at(bpm, 0.0);
        }
    }
}

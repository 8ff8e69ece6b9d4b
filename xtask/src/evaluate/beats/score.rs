//! How near the band's beats are to the true ones.

use std::fmt;

/// The band has this long to come in.
const GRACE_S: f64 = 5.0;
const TOLERANCE_S: f64 = 0.07;

#[derive(Default)]
pub struct Score {
    /// The F-measures of each case.
    pub beats: Vec<f64>,
    pub bar_lines: Vec<f64>,
    /// From each of the band's beats to the nearest true one.
    pub errors_s: Vec<f64>,
}

impl Score {
    pub fn add(&mut self, played: &[(f64, bool)], truth: &[(f64, bool)]) {
        let end_s = truth.last().map_or(0.0, |&(seconds, _)| seconds + TOLERANCE_S);
        let times = |beats: &[(f64, bool)], only_bar_lines: bool| -> Vec<f64> {
            let wanted = beats.iter().filter(|&&(_, is_bar_line)| is_bar_line || !only_bar_lines);
            wanted.map(|&(seconds, _)| seconds).filter(|seconds| (GRACE_S..end_s).contains(seconds)).collect()
        };
        for (only_bar_lines, measures) in [(false, &mut self.beats), (true, &mut self.bar_lines)] {
            let (played, truth) = (times(played, only_bar_lines), times(truth, only_bar_lines));
            let hits = truth.iter().filter(|&&beat| error_s(beat, &played) <= TOLERANCE_S).count();
            if !truth.is_empty() {
                measures.push(2.0 * hits as f64 / (played.len() + truth.len()) as f64);
            }
        }
        let truth: Vec<_> = truth.iter().map(|&(seconds, _)| seconds).collect();
        self.errors_s.extend(times(played, false).into_iter().map(|beat| error_s(beat, &truth)));
    }
}

fn error_s(beat: f64, others: &[f64]) -> f64 {
    others.iter().map(|other| (other - beat).abs()).fold(f64::INFINITY, f64::min)
}

impl fmt::Display for Score {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mean = |measures: &[f64]| measures.iter().sum::<f64>() / measures.len() as f64;
        let mut errors_s = self.errors_s.clone();
        errors_s.sort_by(f64::total_cmp);
        let median_ms = 1000.0 * errors_s.get(errors_s.len() / 2).unwrap_or(&f64::NAN);
        let (beats, bar_lines) = (mean(&self.beats), mean(&self.bar_lines));
        write!(out, "beats {beats:.3}, bar lines {bar_lines:.3}, median error {median_ms:.0} ms")
    }
}

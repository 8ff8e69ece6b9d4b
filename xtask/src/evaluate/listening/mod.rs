//! Onsets, naming, delay and robustness, beside MFCCs with nearest neighbours.

mod baseline;
mod bleed;
mod blend;
mod drummers;
mod instruments;
mod kits;
mod marks;
mod takes;
mod voices;

use std::path::Path;

pub fn run(data: &Path) -> anyhow::Result<()> {
    drummers::run(data)?;
    voices::run(data)?;
    kits::run(data)?;
    instruments::run(data)
}

/// A count of successes among tries.
#[derive(Clone, Copy, Default)]
struct Tally {
    right: usize,
    tried: usize,
}

impl Tally {
    fn add(&mut self, right: bool) {
        self.right += usize::from(right);
        self.tried += 1;
    }
}

impl std::fmt::Display for Tally {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{:5.1}%", 100.0 * self.right as f64 / self.tried as f64)
    }
}

/// One line of the report: a figure for each response.
fn print(what: &str, figures: impl IntoIterator<Item = impl ToString>) {
    let figures: String = figures.into_iter().map(|figure| format!(" {:>8}", figure.to_string())).collect();
    println!("{what:<66}{figures}");
}

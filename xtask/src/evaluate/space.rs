//! Timbre spaces against listeners' ratings, and De Poli and Tonella's experiments on Grey's tones.

use std::path::Path;

use anyhow::{Context, Result};
use clap::ValueEnum;
use ndarray::{Array1, Array2, ArrayView1, Axis};
use tonotope::files::audio::Audio;
use tonotope::files::{find, stem};
use tonotope::som::{Progress, Ruler};
use tonotope::stats::Tree;
use tonotope::timbre::{Averaging, FrontEnd, Space, Timbre, feature_distances, read_sound};

/// The paper's training tones, with the listeners' first branch first; then its test tones.
const GREY: [&str; 16] =
    ["BN", "FH", "TP", "FL", "S1", "S2", "S3", "C1", "EH", "O2", "TM", "X3", "C2", "O1", "X1", "X2"];
const FIRST_BRANCH: usize = 7;
const TRAINED: usize = 12;

struct Study {
    name: String,
    names: Vec<String>,
    sounds: Vec<Audio>,
    ratings: Array2<f32>,
}

pub fn run(data: &Path) -> Result<()> {
    let studies: Vec<Study> =
        find(&data.join("timbre"), &["csv"])?.files.iter().map(|table| read(table)).collect::<Result<_>>()?;
    listeners(&studies)?;
    left_out(&studies);
    grey(studies.iter().find(|study| study.name == "Grey1977").context("timbre/Grey1977 is missing")?)
}

fn read(table: &Path) -> Result<Study> {
    let mut reader = csv::Reader::from_path(table)?;
    let names: Vec<String> = reader.headers()?.iter().skip(1).map(str::to_owned).collect();
    let mut ratings = Vec::new();
    for record in reader.records() {
        ratings.extend(record?.iter().skip(1).map(str::parse::<f32>).collect::<Result<Vec<_>, _>>()?);
    }
    let sounds = names.iter().map(|name| read_sound(&table.with_file_name(format!("{name}.flac"))));
    Ok(Study {
        name: stem(table.parent().context("a study's folder")?),
        sounds: sounds.collect::<Result<_, _>>()?,
        ratings: Array2::from_shape_vec((names.len(), names.len()), ratings)?,
        names,
    })
}

fn describe<'a>(front_end: FrontEnd, sounds: impl IntoIterator<Item = &'a Audio>) -> Result<Vec<Vec<f32>>> {
    Ok(sounds.into_iter().map(|sound| front_end.describe(sound)).collect::<Result<_, _>>()?)
}

/// The sum over the sounds of Spearman's correlation between their rows, without the diagonal.
fn agreement(distances: &Array2<f32>, ratings: &Array2<f32>) -> f32 {
    let ranks = |row: ArrayView1<f32>, own: usize| {
        let others = || row.iter().enumerate().filter(|&(other, _)| other != own).map(|(_, &value)| value);
        // Those below less those above: a centred rank, which ties share.
        let ranks: Array1<f32> =
            others().map(|a| others().map(|b| f32::from(b < a) - f32::from(b > a)).sum()).collect();
        &ranks / ranks.dot(&ranks).sqrt()
    };
    (0..ratings.nrows()).map(|own| ranks(distances.row(own), own).dot(&ranks(ratings.row(own), own))).sum()
}

fn listeners(studies: &[Study]) -> Result<()> {
    println!("{:<28} {:>6} {:>6} {:>6} {:>15}", "Spearman by row", "ear", "map", "torus", "standard errors");
    let (mut totals, mut count) = ([0.0; 3], 0.0);
    for study in studies {
        let features = describe(FrontEnd::Ear, &study.sounds)?;
        let train =
            |lattice| Space::train(&features, features.len(), &Averaging::on(lattice), &Progress::default());
        let (flat, torus) = (train(FrontEnd::Ear.lattice())?, train(FrontEnd::Ear.lattice().toroidal())?);
        let sums = [&feature_distances(&features), &flat.distances, &torus.distances]
            .map(|d| agreement(d, &study.ratings));
        let [ear, map, ring] = sums.map(|sum| sum / features.len() as f32);
        let [error, ring_error] = [flat, torus].map(|space| 100.0 * space.relative_error.unwrap_or(f32::NAN));
        println!("{:<28} {ear:>6.3} {map:>6.3} {ring:>6.3} {error:>7.1}% {ring_error:>5.1}%", study.name);
        totals = [0, 1, 2].map(|column| totals[column] + sums[column]);
        count += features.len() as f32;
    }
    let [ear, map, ring] = totals.map(|total| total / count);
    println!("{:<28} {ear:>6.3} {map:>6.3} {ring:>6.3}", "all sounds");
    Ok(())
}

/// Scores each study with the weights, out of a grid of powers of two, that suit the other ten best.
fn left_out(studies: &[Study]) {
    let weights =
        |choice: i32| [choice % 7 - 6, 0, choice / 7 % 7 - 2, choice / 49 - 3].map(|n| 2.0_f32.powi(n));
    let mut sums = Array2::zeros((studies.len(), 7 * 7 * 7));
    for (study, mut sums) in studies.iter().zip(sums.rows_mut()) {
        let timbres: Vec<_> =
            study.sounds.iter().map(|sound| Timbre::of(&sound.samples, sound.sample_rate as f32)).collect();
        for (choice, sum) in (0..).zip(&mut sums) {
            let features: Vec<_> = timbres.iter().map(|timbre| timbre.weighted(weights(choice))).collect();
            *sum = agreement(&feature_distances(&features), &study.ratings);
        }
    }
    let held_out = |own: ArrayView1<f32>| {
        let others = sums.sum_axis(Axis(0)) - own;
        (0..own.len()).max_by(|&a, &b| others[a].total_cmp(&others[b])).map_or(0.0, |best| own[best])
    };
    let count: usize = studies.iter().map(|study| study.sounds.len()).sum();
    let score = sums.rows().into_iter().map(held_out).sum::<f32>() / count as f32;
    println!("{:<28} {score:>6.3}\n", "each study left out");
}

fn grey(study: &Study) -> Result<()> {
    let index =
        |name: &&str| study.names.iter().position(|known| known == name).context("one of Grey's tones");
    let order: Vec<usize> = GREY.iter().map(index).collect::<Result<_>>()?;
    let ratings = study.ratings.select(Axis(0), &order[..TRAINED]).select(Axis(1), &order[..TRAINED]);
    println!("Listeners    {}", Tree::of(ratings.view()).brackets(&GREY));
    for &front_end in FrontEnd::value_variants() {
        let features = describe(front_end, order.iter().map(|&tone| &study.sounds[tone]))?;
        let paper = Averaging::on(front_end.lattice());
        let train = |averaging| Space::train(&features, TRAINED, &averaging, &Progress::default());
        let space = train(paper)?;
        println!("{:<12} {}", format!("{front_end:?}"), space.tree.brackets(&GREY));
        let placed =
            (TRAINED..GREY.len()).map(|tone| format!("{} by {}", GREY[tone], GREY[space.nearest(tone)[0]]));
        println!("    test tones: {}", placed.collect::<Vec<_>>().join(", "));
        let mut agreeing = 0;
        for seed in 0..20 {
            let branch = train(Averaging { seed, ..paper })?.tree.cut(2).remove(0);
            agreeing +=
                usize::from(branch.len() == FIRST_BRANCH && branch.iter().all(|&tone| tone < FIRST_BRANCH));
        }
        let error = |space: Space| 100.0 * space.relative_error.unwrap_or(f32::NAN);
        let by_path = error(train(Averaging { ruler: Ruler::PathLength, ..paper })?);
        println!(
            "    the listeners' split from {agreeing} of 20 seeds; standard error {:.1}%, by path length {by_path:.1}%",
            error(space)
        );
    }
    Ok(())
}

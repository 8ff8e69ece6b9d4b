//! How well clusters and neighbours agree with the folders of labelled collections, and how often
//! the tempo is right.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use anyhow::Context;
use tonotope::files::stem;
use tonotope::library::{Clusters, FeatureSet, FeatureSpace, Library, Method};
use tonotope::som::{GrowingMap, Growth, Progress};

const SETS: [&str; 4] = ["genres-gtzan", "genres-8k", "drum-one-shots", "instrument-notes"];
const SEEDS: u64 = 5;
const NEIGHBOURS: usize = 5;
const TEMPO_TOLERANCE: f32 = 0.04;

pub fn run(data: &Path) -> anyhow::Result<()> {
    clusters(data)?;
    tempos(data)
}

/// Alternate clips make the two halves. A clip that is given no tempo counts as wrong.
fn tempos(data: &Path) -> anyhow::Result<()> {
    let table = fs::read_to_string(data.join("beats/gtzan/tempo.tsv"))?;
    let truths: HashMap<_, _> = table.lines().filter_map(|line| line.split_once('\t')).collect();
    let library = Library::scan(&[data.join("genres-gtzan")], None, &Progress::default())?;
    anyhow::ensure!(library.skipped.is_empty(), "{}", library.skipped[0]);
    let mut ratios = Vec::new();
    for track in &library.tracks {
        let name = stem(&track.path);
        let truth: f32 = truths.get(&*name).with_context(|| format!("{name} has no tempo"))?.parse()?;
        ratios.push(track.analysis.tempo_bpm().map(|bpm| bpm / truth));
    }
    println!("\n{:<18} {:>8} {:>22} {:>9}", "tempo, GTZAN", "right", "or x2, x3, 1/2, 1/3", "no tempo");
    for (name, first, step) in [("tuning half", 0, 2), ("other half", 1, 2), ("all", 0, 1)] {
        let clips = || ratios.iter().skip(first).step_by(step);
        let percent = |count: usize| 100.0 * count as f32 / clips().count() as f32;
        let [right, related] = [&[1.0][..], &[1.0, 2.0, 3.0, 0.5, 1.0 / 3.0]].map(|multiples| {
            let is_near =
                |ratio: f32| multiples.iter().any(|times| (ratio / times - 1.0).abs() <= TEMPO_TOLERANCE);
            percent(clips().filter(|ratio| ratio.is_some_and(is_near)).count())
        });
        let none = percent(clips().filter(|ratio| ratio.is_none()).count());
        println!("{name:<18} {right:>7.0}% {related:>21.0}% {none:>8.0}%");
    }
    Ok(())
}

fn clusters(data: &Path) -> anyhow::Result<()> {
    let progress = &Progress::default();
    println!(
        "{:<18} {:<8} {:>12} {:>8} {:>10}",
        "library", "features", "five nearest", "ARI gmm", "ARI ghsom"
    );
    for set in SETS {
        let library = Library::scan(&[data.join(set)], None, progress)?;
        anyhow::ensure!(library.skipped.is_empty(), "{}", library.skipped[0]);
        let folders: Vec<_> = library.tracks.iter().map(|track| &track.folder).collect();
        let classes = folders.iter().collect::<std::collections::BTreeSet<_>>().len();
        for features in [FeatureSet::Full, FeatureSet::Thesis] {
            let space = FeatureSpace::new(&library.tracks, features);
            let alike = |track| {
                space.nearest(track)[..NEIGHBOURS]
                    .iter()
                    .filter(|(other, _)| folders[*other] == folders[track])
                    .count()
            };
            let share =
                (0..folders.len()).map(alike).sum::<usize>() as f64 / (NEIGHBOURS * folders.len()) as f64;
            let mut agreements = [0.0; 2];
            for seed in 0..SEEDS {
                let map = GrowingMap::grow(space.rows(), Growth { seed, ..Growth::default() }, progress)?;
                for (mean, method) in
                    agreements.iter_mut().zip([Method::Mixture { seed }, Method::Units(&map)])
                {
                    let labels = Clusters::find(space.rows(), method, Some(classes), progress)?.labels;
                    *mean += library.agreement_with_folders(&labels).unwrap_or(f64::NAN) / SEEDS as f64;
                }
            }
            let (features, [gmm, ghsom]) = (format!("{features:?}"), agreements);
            println!("{set:<18} {features:<8} {:>11.1}% {gmm:>8.3} {ghsom:>10.3}", 100.0 * share);
        }
    }
    Ok(())
}

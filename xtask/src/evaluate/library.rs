//! How well clusters and neighbours agree with the folders of labelled collections.

use std::path::Path;

use tonotope::library::{Clusters, FeatureSet, Library, Method, Space};
use tonotope::som::{GrowingMap, Growth, Progress};

const SETS: [&str; 4] = ["genres-gtzan", "genres-8k", "drum-one-shots", "instrument-notes"];
const SEEDS: u64 = 5;
const NEIGHBOURS: usize = 5;

pub fn run(data: &Path) -> anyhow::Result<()> {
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
            let space = Space::new(&library.tracks, features);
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

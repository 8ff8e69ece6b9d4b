//! Analysing a folder, sorting it, and choosing among mixtures.

use std::path::Path;

use ndarray::Array2;
use tonotope::files::audio::{self, Audio};
use tonotope::files::table;
use tonotope::library::{Cache, Clusters, FeatureSet, FeatureSpace, Library, Method};
use tonotope::som::{GrowingMap, Growth, Progress};
use tonotope::stats::{Fitting, Mixture, silhouettes};

use super::{best_seconds, print};

/// `input` is a folder to analyse or a table to sweep; without it, both are made up.
pub fn run(input: Option<&Path>) -> anyhow::Result<()> {
    match input {
        Some(folder) if folder.is_dir() => analyse(folder).map(drop),
        Some(path) => Ok(table::read(path).map(|table| sweep(&table.rows))?),
        None => {
            sweep(&super::som::clusters(10_000, 16));
            for (count, seconds, sample_rate) in
                [(20, 40.0, 44_100), (1_000, 0.25, 22_050), (10_000, 0.25, 22_050)]
            {
                let folder = tempfile::tempdir()?;
                for clip in 0..count {
                    audio::write_wav(
                        &folder.path().join(format!("{clip}.wav")),
                        &beeps(clip, seconds, sample_rate),
                    )?;
                }
                sort(&analyse(folder.path())?);
            }
            Ok(())
        }
    }
}

fn analyse(folder: &Path) -> anyhow::Result<Library> {
    let scan = |cache| Library::scan(&[folder.to_owned()], cache, &Progress::default());
    let kept = tempfile::tempdir()?;
    let cache = Cache::new(kept.path().to_owned());
    let library = scan(Some(&cache))?;
    let count = library.tracks.len();
    for (work, cache) in [("analyse", None), ("recall from the cache", Some(&cache))] {
        print(
            &format!("library: {work} {count} files, each"),
            1e3 * best_seconds(2, || scan(cache)) / count as f64,
            "ms",
        );
    }
    Ok(library)
}

fn sort(library: &Library) {
    let progress = &Progress::default();
    let seconds = best_seconds(1, || {
        let space = FeatureSpace::new(&library.tracks, FeatureSet::Full);
        let map = GrowingMap::grow(space.rows(), Growth::default(), progress);
        (map, Clusters::find(space.rows(), Method::Mixture { seed: 0 }, None, progress))
    });
    print(&format!("library: map {} files, and choose their clusters", library.tracks.len()), seconds, "s");
}

fn sweep(rows: &Array2<f32>) {
    // One start is scikit-learn's default; `cluster` makes four on so many rows.
    for restarts in [1, 4] {
        let seconds = best_seconds(2, || {
            let fit = |components| {
                Mixture::fit(rows.view(), &Fitting { components, restarts, prior_rows: 0.0, seed: 0 })
            };
            silhouettes(rows.view(), &(4..=8).map(|components| fit(components).labels).collect::<Vec<_>>())
        });
        let (count, columns) = rows.dim();
        print(&format!("library: 4 to 8 clusters of {count} × {columns}, starts: {restarts}"), seconds, "s");
    }
}

/// A noisy tone, struck over and over, with a pitch, pace and decay of its own.
fn beeps(seed: u64, seconds: f32, sample_rate: u32) -> Audio {
    let mut rng = fastrand::Rng::with_seed(seed);
    let [pitch, pace, decay, noise] = [(); 4].map(|()| rng.f32());
    let sample = |index| {
        let time = index as f32 / sample_rate as f32;
        let tone = (time * 400.0 * (5.0 * pitch).exp2()).sin() + noise * (rng.f32() - 0.5);
        0.5 * tone * (-(time % (0.3 + pace)) * 40.0 * decay).exp()
    };
    Audio { samples: (0..(seconds * sample_rate as f32) as usize).map(sample).collect(), sample_rate }
}

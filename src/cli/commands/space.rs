//! `tonotope space`: a timbre space of some sounds, as a tree, a page and a sound map.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};
use ndarray::Array2;
use serde::Serialize;

use crate::cli::Options;
use crate::cli::report::{table, with_progress};
use crate::cli::size::Size;
use crate::files::audio::{self, Unused};
use crate::files::{self, FileError};
use crate::preset::Preset;
use crate::som::{Lattice, Ruler};
use crate::sounds::{self, Listen};
use crate::timbre::{self, Averaging, FrontEnd, feature_distances, read_sound};

/// Lay sounds out in a timbre space, and print their tree
#[derive(clap::Args)]
pub struct Space {
    /// Files of one sound each, or folders of them
    #[arg(required = true, value_name = "AUDIO")]
    paths: Vec<PathBuf>,
    /// Place these in the space without training on them
    #[arg(long, num_args = 1.., value_name = "AUDIO")]
    place: Vec<PathBuf>,
    /// How a sound is described
    #[arg(long, value_enum, default_value_t)]
    front_end: FrontEnd,
    /// The lattice's sides in nodes [default: 8x8x8, or 6x6x6 for the reduced front end]
    #[arg(long, value_name = "WxHxD")]
    size: Option<Size>,
    /// Join the lattice's opposite faces
    #[arg(long)]
    torus: bool,
    /// Measure the lattice in steps from node to node, not in straight lines
    #[arg(long)]
    path_length: bool,
    /// Random starts to average over
    #[arg(long, default_value_t = Averaging::DEFAULT_RUNS, value_name = "N")]
    runs: usize,
    /// Save the space as a sound map. One that exists keeps its motifs
    #[arg(long, value_name = "MAP")]
    map: Option<PathBuf>,
    /// What the sound map listens for [default: hits if most of the sounds are struck, else flow]
    #[arg(long, value_enum, requires = "map")]
    listen: Option<Listen>,
    /// Write a page on which to turn the space and hear its sounds
    #[arg(short, long, value_name = "SPACE.html")]
    output: Option<PathBuf>,
}

/// The trained sounds, and then those to place.
#[derive(Default)]
struct Sounds {
    files: Vec<PathBuf>,
    features: Vec<Vec<f32>>,
    trained: usize,
}

#[derive(Serialize)]
struct Report<'a> {
    names: Vec<String>,
    files: Vec<String>,
    /// How many of the first sounds were trained on.
    trained: usize,
    feature_distances: Vec<&'a [f32]>,
    map_distances: Vec<&'a [f32]>,
    relative_error: Option<f32>,
    places: Vec<&'a [f32]>,
    tree: &'a str,
}

impl Space {
    pub(crate) fn run(self, options: &Options) -> Result<()> {
        let averaging = self.averaging(options.seed);
        let preset = self.map.as_deref().map(Preset::load_or_new).transpose()?;
        let Sounds { files, features, trained } = self.listen_to_all(&averaging)?;
        let space = with_progress("Training", |progress| {
            timbre::Space::train(&features, trained, &averaging, progress)
        })?;
        let labels = labels(&files);
        let map = preset.as_ref().map(|_| {
            with_progress("Teaching the map", |progress| -> Result<_> {
                let (draft, unheard) = space.draft(
                    &files,
                    &labels,
                    averaging.lattice,
                    self.listen,
                    &progress.stage(0.0, 0.3),
                )?;
                unheard.iter().for_each(|file| eprintln!("warning: {file}, so the sound map leaves it out"));
                Ok(Arc::new(sounds::train(&draft, None, options.seed, &progress.stage(0.3, 1.0))?))
            })
        });
        let (map, summary) = (map.transpose()?, self.summary(&space, &averaging));
        if let Some(path) = &self.output {
            with_progress("Writing the page", |progress| {
                crate::cli::page::space::save(path, &space, &files, &labels, &summary, progress)
            })?;
        }
        if let Some((preset, path)) = preset.zip(self.map.as_ref()) {
            preset.with_sounds(map).save(path)?;
        }
        let tree = space.tree.brackets(&labels);
        let feature_distances = feature_distances(if options.json { &features } else { &[] });
        let report = Report {
            names: files.iter().map(|file| files::stem(file)).collect(),
            files: files.iter().map(|file| file.display().to_string()).collect(),
            trained,
            feature_distances: rows(&feature_distances),
            map_distances: rows(&space.distances),
            relative_error: space.relative_error,
            places: rows(&space.places),
            tree: &tree,
        };
        Ok(options.report(&report, || format!("{tree}\n\n{}\n{summary}", neighbours(&space, &labels)))?)
    }

    fn averaging(&self, seed: u64) -> Averaging {
        let sized = |Size { width, height, depth }| Lattice::rectangular(width, height).with_depth(depth);
        let lattice = self.size.map_or(self.front_end.lattice(), sized);
        Averaging {
            lattice: if self.torus { lattice.toroidal() } else { lattice },
            ruler: if self.path_length { Ruler::PathLength } else { Ruler::Euclidean },
            runs: self.runs,
            seed,
        }
    }

    fn listen_to_all(&self, averaging: &Averaging) -> Result<Sounds> {
        let (to_train, to_place) = (find_all(&self.paths)?, find_all(&self.place)?);
        let trainable = to_train.len();
        averaging.check(trainable, to_place.len())?;
        let files = [to_train, to_place].concat();
        let describe = |file: &PathBuf| -> Result<_, Unused> {
            let cause = |cause| FileError::new(file, format!("{cause} (--front-end ear)"));
            Ok(self.front_end.describe(&read_sound(file)?).map_err(cause)?)
        };
        let heard = with_progress("Listening", |progress| progress.over(&files, |file, _| describe(file)));
        let (mut sounds, mut failures) = (Sounds::default(), Vec::new());
        for (index, (file, heard)) in files.into_iter().zip(heard).enumerate() {
            match heard {
                Ok(features) => {
                    sounds.files.push(file);
                    sounds.features.push(features);
                    sounds.trained += usize::from(index < trainable);
                }
                // A library may hold a silent file, but one that was asked for by name is a mistake.
                Err(silent @ Unused::Silent(_))
                    if !self.paths.contains(&file) && !self.place.contains(&file) =>
                {
                    eprintln!("warning: {silent}");
                }
                Err(failure) => failures.push(failure.to_string()),
            }
        }
        ensure!(failures.is_empty(), failures.join("\n"));
        Ok(sounds)
    }

    fn summary(&self, space: &timbre::Space, Averaging { lattice, runs, .. }: &Averaging) -> String {
        let size = format!("{}×{}×{}", lattice.width(), lattice.height(), lattice.depth());
        let shape = if self.torus { "torus" } else { "lattice" };
        let averaged = space.relative_error.map_or("one run".to_owned(), |error| {
            format!("averaged over {runs} runs, standard error {:.1}%", 100.0 * error)
        });
        let front_end = format!("{:?}", self.front_end);
        format!("{front_end} front end, {} sounds, {size} {shape}, {averaged}", space.trained())
    }
}

fn find_all(paths: &[PathBuf]) -> Result<Vec<PathBuf>, FileError> {
    Ok(files::find_all(paths, audio::EXTENSIONS, "audio")?.files)
}

/// The files' stems. If any clash, all get their folder, and those that still clash a number.
fn labels(files: &[PathBuf]) -> Vec<String> {
    let clash = files.iter().map(|file| files::stem(file)).collect::<HashSet<_>>().len() < files.len();
    let mut given = HashSet::new();
    let label = |file: &PathBuf| {
        let stem = files::stem(file);
        let folder = file.parent().and_then(Path::file_name).filter(|_| clash);
        let name = folder.map_or(stem.clone(), |folder| format!("{}/{stem}", folder.display()));
        let mut choices = std::iter::once(name.clone()).chain((2..).map(|number| format!("{name}#{number}")));
        choices.find(|choice| given.insert(choice.clone())).unwrap_or(name)
    };
    files.iter().map(label).collect()
}

fn neighbours(space: &timbre::Space, labels: &[String]) -> String {
    let row = |(sound, label): (usize, &String)| {
        let nearest = space.nearest(sound).into_iter().take(3);
        let nearest =
            nearest.map(|other| format!("{} ({:.2})", labels[other], space.distances[[sound, other]]));
        let placed = if sound < space.trained() { "" } else { " (placed)" };
        std::iter::once(format!("{label}{placed}")).chain(nearest).collect()
    };
    table(&["Sound", "Nearest", "Second", "Third"], labels.iter().enumerate().map(row))
}

fn rows(matrix: &Array2<f32>) -> Vec<&[f32]> {
    matrix.rows().into_iter().map(|row| row.to_slice().expect("standard layout")).collect()
}

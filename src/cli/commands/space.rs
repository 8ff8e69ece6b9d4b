//! `tonotope space`: a timbre space of some sounds, as a tree, a page and a sound map.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};
use ndarray::Array2;
use serde::Serialize;

use crate::cli::Options;
use crate::cli::maps::{self, Half, Training};
use crate::cli::outputs::{Files, Kind};
use crate::cli::report::{name_skipped, say, table, with_progress};
use crate::cli::size::Size;
use crate::files::audio::{self, Unused};
use crate::files::{self, Batch, FileError};
use crate::som::{Lattice, Ruler};
use crate::sounds::{self, Listen, Sound, SoundMap};
use crate::timbre::{self, Averaging, FrontEnd, feature_distances, read_sound};

/// Lay sounds out in a timbre space, and print their tree
#[derive(clap::Args)]
pub struct LayOutSpace {
    /// Files of one sound each, or folders of them
    #[arg(required = true, value_name = "AUDIO")]
    paths: Vec<PathBuf>,
    /// Place these in the space without training on them
    #[arg(long, num_args = 1.., value_name = "AUDIO")]
    place: Vec<PathBuf>,
    /// How a sound is described
    #[arg(long, value_enum, default_value_t)]
    front_end: FrontEnd,
    /// The lattice's sides in nodes [default: those of the space in --map; 8x8x8, or 6x6x6 for the reduced front end]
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
    /// Start the map's sounds afresh, though it has some that the space lacks
    #[arg(long, requires = "map")]
    replace: bool,
    /// What the sound map listens for [default: as the existing map does; hits if most of the sounds are struck, else flow]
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

impl LayOutSpace {
    pub(in crate::cli) fn files(&self) -> Files {
        Files::default()
            .searching(self.paths.iter().chain(&self.place), audio::EXTENSIONS)
            .writing(&self.output, Kind::Page)
            .writing(&self.map, Kind::Preset)
    }

    pub(crate) fn run(self, options: &Options) -> Result<()> {
        let training = self.map.as_deref().map(|map| Training::begin(map, Half::Sounds)).transpose()?;
        let previous =
            training.as_ref().and_then(|map| map.before.sounds.as_deref()).filter(|_| !self.replace);
        let listen = training.as_ref().map(|map| map.listen(previous, self.listen)).transpose()?.flatten();
        let averaging = self.averaging(options.seed, previous);
        if training.is_some() {
            // A map of flow may be the larger.
            maps::check_size(averaging.lattice, listen.unwrap_or(Listen::Flow))?;
        }
        let Sounds { files, features, trained } = self.listen_to_all(&averaging)?;
        let labels = labels(&files);
        self.check_none_is_lost(previous, &labels[..trained])?;
        let space = with_progress("Training", |progress| {
            timbre::Space::train(&features, trained, &averaging, progress)
        })?;
        let (batch, summary) = (Batch::default(), self.summary(&space, &averaging));
        if let Some(path) = &self.output {
            with_progress("Writing the page", |progress| {
                crate::cli::page::space::save(&batch, path, &space, &files, &labels, &summary, progress)
            })?;
        }
        if let Some(training) = &training {
            let map = with_progress("Teaching the map", |progress| -> Result<_> {
                let (mut draft, unheard) =
                    space.draft(&files, &labels, averaging.lattice, listen, &progress.stage(0.0, 0.3))?;
                unheard
                    .iter()
                    .for_each(|file| say(format!("warning: {file}, so the sound map leaves it out")));
                // On a crowded map, neighbours now share a name.
                self.check_none_is_lost(
                    previous,
                    &Vec::from_iter(draft.sounds.iter().map(|sound| sound.name.clone())),
                )?;
                keep_settings(&mut draft.sounds, previous.map_or(&[], SoundMap::sounds));
                Ok(sounds::train(&draft, None, averaging.seed, &progress.stage(0.3, 1.0))?)
            })?;
            training.save(batch, |preset| preset.set_sounds(Some(Arc::new(map))))?;
        } else {
            batch.commit()?;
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

    fn averaging(&self, seed: Option<u64>, previous: Option<&SoundMap>) -> Averaging {
        let sized = |Size { width, height, depth }| Lattice::rectangular(width, height).with_depth(depth);
        let previous_space = previous.filter(|map| map.sounds().iter().any(|sound| sound.place.is_some()));
        let lattice = self
            .size
            .map(sized)
            .or(previous_space.map(SoundMap::lattice))
            .unwrap_or(self.front_end.lattice());
        Averaging {
            lattice: if self.torus { lattice.toroidal() } else { lattice },
            ruler: if self.path_length { Ruler::PathLength } else { Ruler::Euclidean },
            runs: self.runs,
            seed: seed.or(previous.map(SoundMap::seed)).unwrap_or_default(),
        }
    }

    /// A space places its sounds by their audio, which a map does not keep, so it cannot take in a map's others.
    fn check_none_is_lost(&self, previous: Option<&SoundMap>, names: &[String]) -> Result<()> {
        let Some((path, previous)) = self.map.as_ref().zip(previous) else { return Ok(()) };
        let lost = previous.sounds().iter().filter(|sound| !names.contains(&sound.name));
        let lost: Vec<_> = lost.map(|sound| sound.name.as_str()).collect();
        ensure!(
            lost.is_empty(),
            "{}: would lose {}; give their files too, choose another --map, or start its sounds afresh with --replace",
            path.display(),
            lost.join(", ")
        );
        Ok(())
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
                // A library may hold a bad or silent file, but one that was asked for by name is a mistake.
                Err(cause) if !self.paths.contains(&file) && !self.place.contains(&file) => {
                    name_skipped(&[cause])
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

/// Sounds that the previous map had keep their settings, and new ones take notes that are left.
fn keep_settings(sounds: &mut [Sound], previous: &[Sound]) {
    let mut settled = previous.to_vec();
    for sound in sounds {
        let known = previous.iter().find(|known| known.name == sound.name).cloned();
        let settings = known.unwrap_or_else(|| Sound::named(&sound.name, &settled));
        *sound = Sound { examples: sound.examples.clone(), place: sound.place, ..settings };
        settled.push(sound.clone());
    }
}

fn find_all(paths: &[PathBuf]) -> Result<Vec<PathBuf>, FileError> {
    let found = files::find_all(paths, audio::EXTENSIONS, "audio")?;
    name_skipped(&found.skipped);
    Ok(found.files)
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

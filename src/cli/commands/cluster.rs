//! `tonotope cluster`: sorts a collection into clusters, playlists and a page.

use std::path::PathBuf;

use anyhow::ensure;
use clap::builder::RangedU64ValueParser;
use serde_json::{Value, json};

use crate::cli::Options;
use crate::cli::collection::{Collection, listed};
use crate::cli::outputs::{Files, Kind};
use crate::cli::page::library::LibraryPage;
use crate::cli::report::{say, table, with_progress};
use crate::files::{self, Batch, audio};
use crate::library::{
    Character, Characters, Clusters, FeatureSpace, Library, MOST_CLUSTERS, Method, Playlists, Track,
};
use crate::som::{GrowingMap, Growth};

/// Sort a music or sample library by how it sounds
#[derive(clap::Args)]
pub struct Cluster {
    /// Audio files and folders; they are only read
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[arg(long, value_enum, default_value_t = MethodName::Gmm)]
    method: MethodName,
    /// How many clusters [default: the number with the best silhouette]
    #[arg(long, value_name = "K", value_parser = RangedU64ValueParser::<usize>::new().range(1..=MOST_CLUSTERS as u64))]
    clusters: Option<usize>,
    /// Write this page, and a playlist for each cluster beside it
    #[arg(short, long, value_name = "LIBRARY.html")]
    output: Option<PathBuf>,
    #[command(flatten)]
    collection: Collection,
    /// Breadth of the growing map: lower gives each map more units
    #[arg(long, default_value_t = Growth::default().breadth, value_parser = share, value_name = "SHARE")]
    tau1: f32,
    /// Depth of the growing map: lower opens more units into child maps
    #[arg(long, default_value_t = Growth::default().depth, value_parser = share, value_name = "SHARE")]
    tau2: f32,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum MethodName {
    /// A Gaussian mixture
    Gmm,
    /// A growing hierarchical self-organising map
    Ghsom,
}

fn share(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|share| (0.0..=1.0).contains(share)).ok_or("expected a number from 0 to 1")
}

impl Cluster {
    pub(in crate::cli) fn files(&self) -> Files {
        let files = Files::default().searching(&self.paths, audio::EXTENSIONS);
        let Some(page) = &self.output else { return files };
        let playlists = Playlists::beside(page);
        let playlists = (0..self.clusters.unwrap_or(MOST_CLUSTERS)).map(|cluster| playlists.path(cluster));
        files.writing([page], Kind::Page).writing(playlists, Kind::Playlist)
    }

    pub(crate) fn run(self, options: &Options) -> anyhow::Result<()> {
        let library = self.collection.scan(&self.paths)?;
        let (count, source) = (library.tracks.len(), listed(&self.paths));
        ensure!(count > 0, "{source}: holds no audio that can be read");
        ensure!(
            self.clusters <= Some(count),
            "{source}: too few tracks; ask for --clusters {count} or fewer"
        );

        let space = FeatureSpace::new(&library.tracks, self.collection.features);
        let growth = Growth { breadth: self.tau1, depth: self.tau2, seed: options.seed() };
        let (map, clusters) = with_progress("Sorting", |progress| -> anyhow::Result<_> {
            let needs_map = self.method == MethodName::Ghsom || self.output.is_some();
            let map = needs_map.then(|| GrowingMap::grow(space.rows(), growth, progress)).transpose()?;
            let method = match (self.method, &map) {
                (MethodName::Ghsom, Some(map)) => Method::Units(map),
                _ => Method::Mixture { seed: options.seed() },
            };
            let clusters = Clusters::find(space.rows(), method, self.clusters, progress)?;
            Ok((map, clusters))
        })?;
        let describer = Characters::new(&library.tracks);
        let sorted = Sorted {
            characters: clusters.members.iter().map(|tracks| describer.of(tracks)).collect(),
            agreement: library.agreement_with_folders(&clusters.labels),
            library: &library,
            clusters: &clusters,
        };
        if let (Some(output), Some(map)) = (&self.output, &map) {
            let playlists = Playlists::beside(output);
            let batch = Batch::default();
            let page = LibraryPage { library: &library, clusters: &clusters, map };
            page.save(&batch, output, &self.title(), &sorted.summary())?;
            playlists.save(&batch, &sorted.playlists())?;
            batch.commit()?;
            say(format!("wrote {} and, beside it, a playlist for each cluster", output.display()));
        }
        Ok(options.report(&sorted.document(), || sorted.readable())?)
    }

    fn title(&self) -> String {
        let name =
            |path: &PathBuf| path.canonicalize().ok().and_then(|path| path.file_name().map(PathBuf::from));
        listed(&self.paths.iter().map(|path| name(path).unwrap_or_else(|| path.clone())).collect::<Vec<_>>())
    }
}

struct Sorted<'a> {
    library: &'a Library,
    clusters: &'a Clusters,
    characters: Vec<Character>,
    agreement: Option<f64>,
}

impl Sorted<'_> {
    fn summary(&self) -> String {
        let counted = |count: usize, noun| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
        let mut parts = vec![format!(
            "{} in {}",
            counted(self.library.tracks.len(), "track"),
            counted(self.characters.len(), "cluster")
        )];
        parts.extend(
            Some(self.library.skipped.len())
                .filter(|&count| count > 0)
                .map(|count| format!("{count} skipped")),
        );
        parts.extend(self.clusters.silhouette.map(|score| format!("silhouette {score:.2}")));
        parts.extend(self.clusters.calinski_harabasz.map(|score| format!("Calinski–Harabasz {score:.1}")));
        parts.extend(self.agreement.map(|score| format!("agreement with folders {score:.2}")));
        parts.join(" · ")
    }

    fn playlists(&self) -> Vec<(String, Vec<&Track>)> {
        let tracks =
            |members: &Vec<usize>| members.iter().map(|&track| &self.library.tracks[track]).collect();
        self.characters
            .iter()
            .map(Character::to_string)
            .zip(self.clusters.members.iter().map(tracks))
            .collect()
    }

    fn document(&self) -> Value {
        let tracks = self.library.tracks.iter().zip(&self.clusters.labels).map(|(track, cluster)| {
            let tempo_bpm = track.analysis.tempo_bpm().map(|bpm| bpm.round() as u32);
            json!({"file": track.path.to_string_lossy(), "cluster": cluster, "tempo_bpm": tempo_bpm})
        });
        let skipped = self
            .library
            .skipped
            .iter()
            .map(|error| json!({"file": error.path.to_string_lossy(), "cause": error.cause}));
        json!({
            "tracks": tracks.collect::<Vec<_>>(),
            "clusters": self.characters,
            "silhouette": self.clusters.silhouette,
            "calinski_harabasz": self.clusters.calinski_harabasz,
            "adjusted_rand_index": self.agreement,
            "skipped": skipped.collect::<Vec<_>>(),
        })
    }

    /// Every track under its cluster, and then the overview, where the terminal leaves it in sight.
    fn readable(&self) -> String {
        let lists = self.playlists();
        let tracks = lists.iter().zip(1..).flat_map(|((_, tracks), number)| {
            tracks.iter().map(move |track| {
                let bpm = track.analysis.tempo_bpm().map(|bpm| format!("{bpm:.0}")).unwrap_or_default();
                vec![format!("{number}"), bpm, track.path.display().to_string()]
            })
        });
        let overview = lists.iter().zip(1..).map(|((character, tracks), number)| {
            vec![
                format!("{number}"),
                tracks.len().to_string(),
                character.clone(),
                files::stem(&tracks[0].path),
            ]
        });
        let overview = table(&["Cluster", "Tracks", "Character", "Most typical"], overview);
        [table(&["Cluster", "BPM", "File"], tracks), overview, self.summary()].join("\n")
    }
}

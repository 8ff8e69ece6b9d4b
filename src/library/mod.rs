//! Track collections: what each track sounds like, which belong together and which are alike.
//!
//! Runs on worker threads, never the audio thread. Imports `hearing`, `files`, `som` and `stats`.

mod analysis;
mod cache;
mod character;
mod clusters;
mod envelope;
mod features;
mod halving;
mod means;
mod octave;
mod onsets;
mod playlist;
mod resolution;
mod rhythm;
mod scan;
mod space;
mod stretches;
mod tempo;

pub use analysis::Analysis;
pub use cache::Cache;
pub use character::{Character, Characters};
pub use clusters::{Clusters, MOST_CLUSTERS, Method};
pub use playlist::Playlists;
pub use scan::{Library, ScanError, Track};
pub use space::{FeatureSet, FeatureSpace};

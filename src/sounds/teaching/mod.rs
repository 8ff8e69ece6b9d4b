//! From recordings and examples to a trained map. Never on the audio thread. Imports the rest of `sounds`.

mod check;
mod cluster_names;
mod clusters;
mod draft;
mod finder;
mod recordings;
#[cfg(feature = "cli")]
mod space;
mod strokes;
mod training;

pub use check::{CheckError, Room};
pub use draft::Draft;
pub use finder::ExampleFinder;
pub use recordings::listen_to_file;
pub use strokes::Found;
pub use training::{TrainError, train, train_in_stages};

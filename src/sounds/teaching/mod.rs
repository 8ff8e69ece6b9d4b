//! From recordings and examples to a trained map. Never on the audio thread.

mod cluster_names;
mod clusters;
mod draft;
mod recordings;
#[cfg(feature = "cli")]
mod space;
mod training;

pub use draft::Draft;
pub use recordings::{examples_in, listen_to_file};
pub use training::{TrainError, train};

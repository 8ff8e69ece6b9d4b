//! Sound maps: teaching them, and naming what is heard by them.
//!
//! [`Listener`] runs on the audio thread, and [`SoundMap`] may be read there. Drafts and [`train`]
//! never do. Imports `hearing`, `files`, `som` and `stats`.

mod bounds;
mod clusters;
mod discernment;
mod draft;
mod example;
mod fit;
mod listener;
mod map;
mod plan;
mod recordings;
mod scores;
mod sound;
#[cfg(feature = "cli")]
mod space;
mod training;

pub use crate::hearing::Response;
pub use draft::Draft;
pub use example::{Example, Listen};
pub use listener::{Heard, Listener, Listening};
pub use map::SoundMap;
pub use recordings::{examples_in, listen_to_file};
pub use scores::Score;
pub use sound::Sound;
pub use training::{TrainError, train};

// What a preset saves.
pub(crate) use {
    bounds::Bounds,
    discernment::Discernment,
    example::{Kept, Packed},
    fit::Fit,
    map::Parts,
};

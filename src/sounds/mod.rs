//! Sound maps: teaching them, and naming what is heard by them.
//!
//! `hits` and `flow` are the two classifiers, and the files beside them hold what they share.
//! [`Listener`] runs on the audio thread, and [`SoundMap`] may be read there; `teaching` never does.
//! Imports `hearing`, `files`, `timbre`, `music`, `som` and `stats`.

mod classifier;
mod drum;
mod example;
mod excerpt;
pub(crate) mod flow;
mod heard;
pub(crate) mod hits;
mod layout;
mod listener;
mod map;
mod nodes;
mod packed;
mod scores;
mod sound;
mod teaching;

pub use crate::hearing::Response;
pub use drum::Drum;
pub use example::{Example, Features, Listen};
pub use excerpt::Excerpt;
pub use heard::{Heard, Label, Listening};
pub use listener::Listener;
pub use map::SoundMap;
pub use scores::Score;
pub use sound::{BlendEnd, Sound};
pub use teaching::{
    CheckError, Draft, ExampleFinder, Found, Room, TrainError, listen_to_file, train, train_in_stages,
};

// What a preset saves.
pub(crate) use {classifier::Scored, map::Model, nodes::Nodes, packed::Packed};

//! Timbre spaces after De Poli and Tonella, and the descriptions of whole sounds that they are made from.
//!
//! Built only with the command line, and never on the audio thread. Imports `hearing`, `files` and the
//! layers below.

mod bubbles;
mod ear;
mod front_end;
mod heterodyne;
mod sound;
mod space;

pub use ear::Timbre;
pub use front_end::FrontEnd;
pub use heterodyne::{HARMONICS, Harmonics, Unpitched};
pub use sound::read_sound;
pub use space::{Averaging, Space, SpaceError, feature_distances};

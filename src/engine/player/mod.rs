//! Keeps time, lands changes on their steps, and routes what is heard and received.
//! Runs on the audio thread. Imports `band`, `steering`, `time` and `output`.

mod input;
mod state;
mod steps;
mod transport;

pub(super) use state::Player;

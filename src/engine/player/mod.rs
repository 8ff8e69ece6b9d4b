//! Keeps time, lands changes on their steps, and routes what is heard and received.

mod input;
mod state;
mod steps;
mod transport;

pub(super) use state::Player;

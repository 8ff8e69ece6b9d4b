//! Bharucha's networks: they hear keys, complete scales and expect chords. `triad_net` is not his.
//! Only their training allocates, so they run on the audio thread. Imports keys, scales and triads.

mod chord_net;
mod history;
mod key_finder;
mod musact;
mod progressions;
mod scale_net;
mod triad_net;

pub use chord_net::{ChordNet, NoChords};
pub use history::History;
pub use musact::Musact;
pub use scale_net::{Completion, ScaleNet};
pub use triad_net::{Layers, Traces, TriadNet};

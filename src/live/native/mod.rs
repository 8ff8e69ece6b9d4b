//! ALSA, Core Audio and WASAPI, where the input, the output and the MIDI ports each come and go alone.
//!
//! The engine runs in the input's callback, so that a hit is heard as soon as it can be. With no input it
//! runs in the output's, and with neither on a timer, so the band plays on whatever is unplugged.

mod bridge;
mod cards;
mod ports;
mod priority;
mod rig;
mod runner;
mod sender;
mod slot;
mod stream;
mod timer;
mod wall_clock;

pub use bridge::{Bridge, bridge};
pub(super) use rig::{Native, offered};
pub use runner::Runner;
pub use sender::Sender;
pub use wall_clock::WallClock;

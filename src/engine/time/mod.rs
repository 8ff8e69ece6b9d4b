//! The engine's time: the host's transport, or a clock of its own. Runs on the audio thread.

mod clock;
mod transport;

pub use clock::Motion;
pub(super) use clock::{Break, Clock, FreeRun, SLACK_BEATS, Step, Time};
pub use transport::Transport;

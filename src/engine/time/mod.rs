//! The engine's time: the host's transport, a clock of its own, or the player's beat. Runs on the audio thread.
//! Imports `controls`, `hearing` and `music`.

mod clock;
mod followed;
mod player_clock;
mod transport;

pub use clock::Motion;
pub(super) use clock::{Break, Clock, FreeRun, SAME_BEAT, SLACK_BEATS, Step, Time};
pub use followed::{Followed, Pace};
pub use player_clock::Count;
pub(super) use player_clock::PlayerClock;
pub use transport::Transport;

//! The audio thread: audio, transport and MIDI in; MIDI and the preview out.
//!
//! [`Engine::process`] never allocates, frees, locks or waits, and sends the same MIDI at any block
//! size. Other threads reach it through its [`Remote`]. Imports `preset` and the layers below.
//!
//! ```
//! use tonotope::engine::{Block, Engine, Program, Transport};
//! use tonotope::controls::Controls;
//! use tonotope::preset::factory;
//!
//! let (mut engine, _remote) = Engine::new(Program::new(factory::default_preset()), 48_000.0);
//! let transport = Transport::steady(120.0, 0, 48_000.0);
//! let block = Block { audio: &[0.0; 48_000], transport, controls: &Controls::default(), midi: &[] };
//! let mut sent = 0;
//! engine.process(&block, &mut vec![[0.0; 2]; 48_000], &mut |_message| {
//!     sent += 1;
//!     true
//! });
//! assert!(sent > 0);
//! ```

mod band;
mod block;
mod chord_log;
mod cue;
mod ears;
mod following;
mod output;
mod panel;
mod player;
mod process;
mod program;
mod ranks;
mod recording;
mod remote;
mod status;
mod steering;
mod time;

pub use band::{Pass, Phrase};
pub use block::{Block, Frame, Received, Sent};
pub use chord_log::ChordLog;
pub use cue::Cue;
pub use following::Tonality;
pub use output::capture::Grid;
pub use process::Engine;
pub use program::Program;
pub use remote::{Flash, Overheard, Remote, TapePosition};
pub use status::{Input, Status};
pub use steering::Course;
pub use time::{Count, Followed, Motion, Pace, Transport};

//! Everything that a musician can set or automate: one table for hosts, the editor and `--set`.
//!
//! Any thread; only [`Settings`] and text allocate. Imports the maps' layers and those below.

mod choices;
mod overrides;
mod parts;
mod table;

pub use choices::{ChainMode, ClockSource, KeyMode, Microtones, Output, PathMode, Quantise, ScaleChoice};
pub use overrides::{HOST_ECHO_SECONDS, Layer, Overrides, SAME_VALUE};
pub use parts::PartState;
pub use table::{Control, Controls, Range, Settings, Spec};

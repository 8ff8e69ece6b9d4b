//! Where notes go: the host, the capture tape and the preview synth. Runs on the audio thread, except
//! for `capture`, which reads the tape from any other. Imports `time`.

pub(super) mod capture;
mod delivery;
mod held;
mod labels;
mod outlet;
mod synth;
mod tape;

pub(super) use held::{HeldNote, Holder, Port};
pub(super) use labels::Labels;
pub(super) use outlet::{Outlet, Outputs};
pub(super) use tape::{LoopBar, Mark, Tape};

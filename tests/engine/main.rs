//! The engine as a host drives it, judged by the MIDI that it sends.

#[path = "../common/allocations.rs"]
mod allocations;
mod capture;
mod controls;
mod harmony;
mod listening;
mod realtime;
mod remembering;
mod rig;
mod steering;
mod synth;
mod timing;

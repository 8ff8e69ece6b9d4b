//! The engine as a host drives it, judged by the MIDI that it sends.

#[path = "../common/allocations.rs"]
mod allocations;
mod band;
mod capture;
mod chain;
mod controls;
mod harmony;
mod listening;
mod matching;
mod player_clock;
mod realtime;
mod remembering;
mod rig;
mod steering;
mod synth;
mod timing;

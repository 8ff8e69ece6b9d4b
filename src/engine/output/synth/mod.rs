//! The preview synth: a sound for each pitched role and a drum kit, in a small room, so that a map can be heard at once.
//! Runs on the audio thread, and allocates only when built. Imports `music`.

mod bus;
mod drum;
mod envelope;
mod filter;
mod kit;
mod mixer;
mod room;
mod voice;

pub(crate) use mixer::Synth;

//! The preview synth: one plucked voice and a small drum kit, so that a map can be heard at once.

mod drum;
mod envelope;
mod mixer;
mod voice;

pub(crate) use mixer::Synth;

//! Audio features. Everything streams, runs on the audio thread, and allocates only when it is built.
//! Imports `music`.

mod bands;
mod beat;
mod character;
mod comparison;
mod delay;
mod echo;
mod filter_bank;
mod growth;
mod hit;
mod input;
mod mix_down;
mod onset;
mod spectral;
mod template;

pub use bands::{BANDS, BandHistory, Bands, FRAMES_PER_SECOND, decibels, power, sum, vectorised};
pub use beat::{Accent, Accents, BeatTracker, Belief, Hints};
pub use character::Character;
pub use comparison::Comparison;
pub use echo::Echo;
pub use filter_bank::FilterBank;
pub use growth::{growth, loudest, loudness};
pub use hit::{Hit, Response, SLICES, Slices, delayed, each, slice_freedoms};
pub use mix_down::MixDown;
pub use onset::{Onset, Onsets};
pub use spectral::{
    Chroma, Description, Descriptors, Flow, Frame, MEL_BANDS, MFCCS, Spectrum, Texture, cepstrum,
};
pub use template::Template;

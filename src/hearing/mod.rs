//! Audio features. Everything streams, runs on the audio thread, and allocates only when it is built.
//! Imports `stats`.

mod bands;
mod character;
mod filter_bank;
mod hit;
mod mix_down;
mod onset;
mod spectral;

pub use bands::{BANDS, BandHistory, Bands, decibels, power, sum, vectorised};
pub use character::Character;
pub use filter_bank::FilterBank;
pub use hit::{Comparison, Hit, Response, SLICES};
pub use mix_down::MixDown;
pub use onset::{ONE_STROKE_FRAMES, Onset, Onsets};
pub use spectral::{
    Chroma, Description, Descriptors, Flow, Frame, MEL_BANDS, MFCCS, Spectrum, Texture, cepstrum,
};

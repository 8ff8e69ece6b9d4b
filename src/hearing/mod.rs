//! Audio features. Everything streams, and allocates only when it is built. Imports `stats`.
//!
//! The exceptions are [`Timbre`] and [`Harmonics`], which take whole sounds, off the audio thread.

mod bands;
mod character;
mod chroma;
mod descriptors;
mod ear;
mod filter_bank;
mod flow;
mod heterodyne;
mod hit;
mod hum;
mod mel;
mod onsets;
mod pulse;
mod rise;
mod search;
mod spectrum;
mod sums;
mod surprise;
mod waveform;

pub use bands::{BANDS, Bands, History, decibels, power, vectorised};
pub use character::Character;
pub use chroma::Chroma;
pub use descriptors::{Description, Descriptors};
pub use ear::Timbre;
pub use filter_bank::FilterBank;
pub use flow::{Flow, Texture};
pub use heterodyne::{HARMONICS, Harmonics, Unpitched};
pub use hit::{Comparison, Hit, Response, SLICES};
pub use mel::{MEL_BANDS, MFCCS, cepstrum};
pub use onsets::{ONE_STROKE, Onset, Onsets};
pub use spectrum::{Frame, Spectrum};

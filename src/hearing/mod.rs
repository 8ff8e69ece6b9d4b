//! Audio features. Everything streams, and allocates only when it is built. Imports `stats`.

mod bands;
mod character;
mod chroma;
mod descriptors;
mod filter_bank;
mod flow;
mod hit;
mod mel;
mod onsets;
mod rise;
mod spectrum;
mod sums;
mod surprise;

pub use bands::{BANDS, Bands, History, decibels, power};
pub use character::Character;
pub use chroma::Chroma;
pub use descriptors::{Description, Descriptors};
pub use filter_bank::FilterBank;
pub use flow::{Flow, Texture};
pub use hit::{Hit, Response, SLICES};
pub use mel::{MEL_BANDS, MFCCS, cepstrum};
pub use onsets::{Onset, Onsets};
pub use spectrum::{Frame, Spectrum};

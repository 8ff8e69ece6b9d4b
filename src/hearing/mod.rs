//! Audio features. Everything streams, and allocates only when it is built. Imports `stats`.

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

pub use character::Character;
pub use chroma::Chroma;
pub use descriptors::{Description, Descriptors};
pub use filter_bank::{BANDS, Bands, FilterBank, centres_hz, decibels, freedoms, power};
pub use flow::{Flow, Texture};
pub use hit::{Hit, Response, SLICE_EDGES, SLICES};
pub use mel::{MEL_BANDS, MFCCS, cepstrum};
pub use onsets::{Onset, Onsets};
pub use spectrum::{Frame, Spectrum};

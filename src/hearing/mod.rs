//! Audio features. Everything streams, and allocates only when it is built. Imports `stats`.

mod descriptors;
mod mel;
mod spectrum;
mod sums;

pub use descriptors::{Description, Descriptors};
pub use mel::{MEL_BANDS, MFCCS, cepstrum};
pub use spectrum::{Frame, Spectrum};

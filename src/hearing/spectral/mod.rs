//! What is heard through the FFT: descriptors, chroma and sustained timbre. Runs on the audio thread.

mod chroma;
mod descriptors;
mod flow;
mod hum;
mod mel;
mod spectrum;
mod sums;

pub use chroma::Chroma;
pub use descriptors::{Description, Descriptors};
pub use flow::{Flow, Texture};
pub use mel::{MEL_BANDS, MFCCS, cepstrum};
pub use spectrum::{Frame, Spectrum};

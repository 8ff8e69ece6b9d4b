//! What stays in view on every page: the header, the parts and their piano roll, the MIDI output, the large knobs,
//! the scenes and their chain, the key, and messages.

mod capture;
mod chain;
mod chords;
pub mod deck;
mod duet;
mod fifths;
pub mod header;
mod notice;
mod parts;
mod roll;

pub use capture::Capture;
pub use chain::ChainStrip;
pub use fifths::Fifths;
pub use notice::Toast;
pub use roll::Roll;

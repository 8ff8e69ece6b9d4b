//! What stays in view on every page: the header, the piano roll, the MIDI output, the large knobs and the
//! scenes, the key, and messages.

mod capture;
mod chords;
pub mod deck;
mod fifths;
pub mod header;
mod notice;
mod roll;

pub use capture::Capture;
pub use fifths::Fifths;
pub use notice::Toast;
pub use roll::Roll;

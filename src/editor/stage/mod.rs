//! What stays in view round the maps: the header, the large knobs, the scenes and their chain, the key, and messages.

mod chain;
pub mod deck;
mod duet;
mod fifths;
pub mod header;
mod notice;
mod scenes;

pub use chain::ChainStrip;
pub use fifths::Fifths;
pub use notice::Toast;

//! What Tonotope hears: the Listen map, its links to the Play map, and the page on which sounds are taught.

pub mod folded;
pub mod links;
mod map;
mod meter;
mod sound_list;
mod teach;

pub use folded::wants_audio;
pub use map::ListenMap;
pub use sound_list::SoundList;

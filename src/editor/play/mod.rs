//! What Tonotope plays: the Play map with its puck and path, and the page of the motifs that it is made of.

mod captions;
mod map;
mod motif_list;
mod path;
mod song;
mod source_rows;
mod sources;

pub use map::PlayMap;
pub use motif_list::MotifList;

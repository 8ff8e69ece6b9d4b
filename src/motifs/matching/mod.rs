//! Match: which node of a map has a part most like the bar that a musician has just played.

mod index;
mod matcher;
mod profile;

pub use index::BarIndex;
pub use matcher::Matcher;
pub use profile::{Profile, Strike};

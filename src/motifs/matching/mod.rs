//! Match: which node of a map has a part most like the bar that a musician has just played.

mod index;
mod matcher;
mod profile;

pub use index::BarIndex;
pub use matcher::Matcher;
pub use profile::{Profile, Strike};

pub fn tune(name: &str, default: f32) -> f32 {
    TUNED.read().unwrap().iter().find(|(n, _)| n == name).map_or(default, |x| x.1)
}
pub static TUNED: std::sync::RwLock<Vec<(String, f32)>> = std::sync::RwLock::new(Vec::new());

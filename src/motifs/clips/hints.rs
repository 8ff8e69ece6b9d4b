//! What is known of a file from outside it.

use crate::music::{Kind, Role};
use crate::tonal::Key;

/// What the musician says, which outranks all other evidence.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Corrections {
    pub role: Option<Role>,
    pub kind: Option<Kind>,
    pub key: Option<Key>,
    /// The tempo at which it was played, whatever the file says.
    pub bpm: Option<f64>,
    /// The bar of the file on which the clip begins, counted from 0.
    pub first_bar: Option<usize>,
    pub bars: Option<usize>,
}

/// The folder that a file lies in, and what most clips there have. These only settle a doubt.
#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct Neighbours {
    pub folder_name: String,
    pub role: Option<Role>,
    pub key: Option<Key>,
    pub bars: Option<usize>,
}

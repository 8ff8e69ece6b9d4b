//! Audio, MIDI and tables in and out. Never on the audio thread; imports `music` and `hearing`.

pub mod audio;
mod disk;
mod error;
mod find;
pub mod listing;
pub mod midi;
#[cfg(feature = "cli")]
pub mod table;
mod url;

pub use disk::{Batch, read_at_most, remove_old_drafts, write_atomically};
#[cfg(feature = "cli")]
pub use disk::{discard_drafts, folder_of, resolved};
pub use error::FileError;
pub use find::{Found, find, find_all, find_some, has_extension, seems_to_hold, stem};
pub use url::{file_url, relative_url};

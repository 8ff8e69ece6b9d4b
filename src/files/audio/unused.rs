//! Why a recording was passed over.

use std::path::PathBuf;

use crate::files::FileError;

/// A recording that could not be used.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Unused {
    #[error(transparent)]
    Unreadable(#[from] FileError),
    #[error("{}: nothing was heard in it", .0.display())]
    Silent(PathBuf),
}

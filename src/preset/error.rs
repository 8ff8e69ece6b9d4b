//! Why a preset is refused.

/// For the file and for its unpacked text; the largest motif map, with an earlier one for each scene, fits.
pub(super) const LIMIT_MB: u64 = 320;

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum PresetError {
    #[error("not a Tonotope preset")]
    Foreign,
    #[error("damaged ({0}); restore it from a backup")]
    Damaged(String),
    #[error("saved in format {0} by a newer Tonotope; update this one to open it")]
    Newer(u32),
    #[error("saved with the control {0:?} by a newer Tonotope; update this one to open it")]
    NewerControl(String),
    #[error("larger than the limit of {LIMIT_MB} MB")]
    TooLarge,
}

impl PresetError {
    pub(super) fn damaged(cause: impl ToString) -> Self {
        Self::Damaged(cause.to_string())
    }
}

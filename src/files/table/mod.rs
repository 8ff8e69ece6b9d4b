//! Tables of numbers in and out, as CSV or NumPy files. Never on the audio thread; imports `files` only.

mod contents;
mod layout;
mod npy;
mod text;

use std::io::{self, Write};
use std::path::Path;

use super::{FileError, write_atomically};
pub use contents::Table;
pub use npy::write_npy;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Csv,
    Npy,
}

impl Format {
    /// The format that the path's ending names.
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "csv" => Some(Self::Csv),
            "npy" => Some(Self::Npy),
            _ => None,
        }
    }
}

/// Reads a `.npy` file as NumPy's format, and any other as text.
pub fn read(path: &Path) -> Result<Table, FileError> {
    let table = match Format::of(path) {
        Some(Format::Npy) => npy::read(path).map(|rows| Table { rows, ..Table::default() }),
        _ => text::parse(&String::from_utf8_lossy(&super::read_at_most(path, contents::MOST_MEGABYTES)?)),
    };
    table.map_err(|cause| FileError::new(path, cause))
}

/// Writes the `count` rows that `next_row` gives, holding only one at a time. NumPy files keep no names.
pub fn write<const COLUMNS: usize>(
    path: &Path,
    format: Format,
    names: [&str; COLUMNS],
    count: usize,
    mut next_row: impl FnMut() -> io::Result<[f32; COLUMNS]>,
) -> Result<(), FileError> {
    write_atomically(path, |file| match format {
        Format::Npy => {
            npy::write_header(file, &[count, COLUMNS])?;
            (0..count).try_for_each(|_| file.write_all(bytemuck::cast_slice(&next_row()?)))
        }
        Format::Csv => {
            writeln!(file, "{}", names.join(","))?;
            let mut digits = zmij::Buffer::new();
            for _ in 0..count {
                for (column, value) in next_row()?.into_iter().enumerate() {
                    file.write_all(digits.format(value).as_bytes())?;
                    file.write_all(if column + 1 < COLUMNS { b"," } else { b"\n" })?;
                }
            }
            Ok(())
        }
    })
}

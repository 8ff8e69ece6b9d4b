//! Tables of numbers in and out, as CSV or NumPy files. Never on the audio thread; imports `files` only.

mod cells;
mod npy;
mod text;

use std::io::{self, Write};
use std::path::Path;

use ndarray::Array2;

use super::{FileError, write_atomically};
pub use npy::write_npy;

const MOST_MEGABYTES: u64 = 1024;
/// 512 MB once read.
const MOST_VALUES: usize = 1 << 27;
const MOST_COLUMNS: usize = 4096;
/// The squared distance between two rows must fit an `f32`.
const LARGEST_VALUE: f32 = 1e15;

/// At least one row and one column of finite numbers.
#[derive(Debug, Clone, PartialEq)]
pub struct Table {
    pub rows: Array2<f32>,
    /// The file's columns that hold text, row numbers or nothing, by name or else by number.
    pub columns_left_out: Vec<String>,
}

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
        Some(Format::Npy) => npy::read(path).map(|rows| Table { rows, columns_left_out: Vec::new() }),
        _ => text::parse(&super::read_at_most(path, MOST_MEGABYTES)?),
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

fn check_size(rows: usize, columns: usize) -> Result<(), String> {
    if columns > MOST_COLUMNS {
        Err(format!("more than the limit of {MOST_COLUMNS} columns; each row should be one example"))
    } else if rows.saturating_mul(columns) > MOST_VALUES {
        Err(format!("more than the limit of {MOST_VALUES} numbers; keep a sample of the rows"))
    } else {
        Ok(())
    }
}

fn is_usable(value: f32) -> bool {
    value.abs() <= LARGEST_VALUE
}

const UNUSABLE: &str = "is not a plain number, such as -1234.5, within ±1e15; correct it or remove the row";

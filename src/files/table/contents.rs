//! A table as it is read, and what it may hold.

use ndarray::Array2;

pub const MOST_MEGABYTES: u64 = 1024;
pub const MOST_COLUMNS: usize = 4096;
/// 512 MB once read.
const MOST_VALUES: usize = 1 << 27;
/// The squared distance between two rows must fit an `f32`.
const LARGEST_VALUE: f32 = 1e15;

/// At least one row and one column of finite numbers.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Table {
    pub rows: Array2<f32>,
    /// How many lines above the rows were taken for titles, names and units.
    pub heading_lines: usize,
    /// The file's columns that hold text, row numbers or nothing, by name or else by number.
    pub columns_left_out: Vec<String>,
}

pub fn check_size(rows: usize, columns: usize) -> Result<(), String> {
    if columns > MOST_COLUMNS {
        Err(format!("more than the limit of {MOST_COLUMNS} columns; each row should be one example"))
    } else if rows.saturating_mul(columns) > MOST_VALUES {
        Err(format!("more than the limit of {MOST_VALUES} numbers; keep a sample of the rows"))
    } else {
        Ok(())
    }
}

pub fn is_usable(value: f32) -> bool {
    value.abs() <= LARGEST_VALUE
}

pub const UNUSABLE: &str =
    "is not a plain number, such as -1234.5, within ±1e15; correct it or remove the row";

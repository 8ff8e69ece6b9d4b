//! NumPy's `.npy` files.

use std::fs::File;
use std::io::{self, Seek, Write};
use std::path::Path;

use ndarray::{Array2, ShapeBuilder};
use ndarray_npy::ReadableElement;
use ndarray_npy::npy::header::{Header, Layout};
use ndarray_npy::{ReadDataError, WritableElement};

use super::contents::{UNUSABLE, check_size, is_usable};
use crate::files::{FileError, write_atomically};

/// Saves `values`, last axis fastest, as a float32 array of this shape.
pub fn write_npy(path: &Path, shape: &[usize], values: &[f32]) -> Result<(), FileError> {
    write_atomically(path, |file| {
        write_header(file, shape)?;
        file.write_all(bytemuck::cast_slice(values))
    })
}

pub(super) fn write_header(file: &mut impl Write, shape: &[usize]) -> io::Result<()> {
    let header =
        Header { type_descriptor: f32::type_descriptor(), layout: Layout::Standard, shape: shape.to_vec() };
    header.write(file).map_err(io::Error::other)
}

pub(super) fn read(path: &Path) -> Result<Array2<f32>, String> {
    let mut file = File::open(path).map_err(|error| error.to_string())?;
    let header =
        Header::from_reader(&mut file).map_err(|error| format!("not a NumPy array file: {error}"))?;
    let (count, columns) = match header.shape[..] {
        [count] => (count, 1),
        [count, columns] => (count, columns),
        _ => return Err(format!("the array has shape {:?}; reshape it to rows and columns", header.shape)),
    };
    if count == 0 || columns == 0 {
        return Err("the array is empty".into());
    }
    check_size(count, columns)?;
    let values = read_values(&mut file, &header, count * columns).map_err(|error| match error {
        ReadDataError::WrongDescriptor(kind) => {
            format!("the array's type is {kind}, not plain numbers; save it with .astype('float32')")
        }
        ReadDataError::MissingData => "the file is cut short; save it again".into(),
        error => error.to_string(),
    })?;
    let shape = (count, columns).set_f(header.layout.is_fortran());
    let rows = Array2::from_shape_vec(shape, values).map_err(|error| error.to_string())?;
    if !rows.fold(true, |usable, &value| usable & is_usable(value))
        && let Some(((row, column), value)) = rows.indexed_iter().find(|&(_, &value)| !is_usable(value))
    {
        return Err(format!("element [{row}, {column}]: {value:e} {UNUSABLE}"));
    }
    Ok(if rows.is_standard_layout() { rows } else { rows.as_standard_layout().into_owned() })
}

fn read_values(file: &mut File, header: &Header, count: usize) -> Result<Vec<f32>, ReadDataError> {
    fn convert<T: ReadableElement>(
        (file, header, count): (&mut File, &Header, usize),
        to_float: impl Fn(T) -> f32,
    ) -> Result<Vec<f32>, ReadDataError> {
        // Memory is set aside for all that the header promises, so see first that it is there.
        if file.metadata()?.len() - file.stream_position()? < (count * size_of::<T>()) as u64 {
            return Err(ReadDataError::MissingData);
        }
        Ok(T::read_to_end_exact_vec(file, &header.type_descriptor, count)?
            .into_iter()
            .map(to_float)
            .collect())
    }
    let source = (file, header, count);
    // The first character is the byte order.
    match header.type_descriptor.as_string().and_then(|kind| kind.get(1..)) {
        Some("f4") => convert(source, |value: f32| value),
        Some("f8") => convert(source, |value: f64| value as f32),
        Some("i1") => convert::<i8>(source, f32::from),
        Some("i2") => convert::<i16>(source, f32::from),
        Some("i4") => convert(source, |value: i32| value as f32),
        Some("i8") => convert(source, |value: i64| value as f32),
        Some("u1") => convert::<u8>(source, f32::from),
        Some("u2") => convert::<u16>(source, f32::from),
        Some("u4") => convert(source, |value: u32| value as f32),
        Some("u8") => convert(source, |value: u64| value as f32),
        Some("b1") => convert::<bool>(source, f32::from),
        _ => Err(ReadDataError::WrongDescriptor(header.type_descriptor.clone())),
    }
}

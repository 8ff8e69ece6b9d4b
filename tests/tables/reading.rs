use std::fs;

use ndarray::{Array2, Array3, array};
use ndarray_npy::WriteNpyExt;
use tonotope::files::table::{self, Table};

fn read(name: &str, content: impl AsRef<[u8]>) -> Result<Table, String> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    fs::write(&path, content).unwrap();
    table::read(&path).map_err(|error| error.to_string())
}

fn npy(array: &impl WriteNpyExt) -> Vec<u8> {
    let mut bytes = Vec::new();
    array.write_npy(&mut bytes).unwrap();
    bytes
}

#[test]
fn a_table_as_spreadsheets_and_scripts_save_it_reads_like_a_clean_one() {
    let texts = [
        "1.5,-2,30\n4,5.25,6\n",
        "\u{feff}1.5,-2,30\r\n4,5.25,6",
        "a,b,c\r1.5, -2, 30\r\r  \r4, 5.25, 6\r,,\r",
        "a;b;c;\n1,5;−2;30;\n;;;\n4;5,25;6;\n",
        "sep=;\nTake 3, left hand\nYear;2024\n\na;b;c\nHz;dB;s\n1.5;-2;30\n4;5.25;6\n",
        "a\tb\tc\n1,5\t-2\t30\n4\t5,25\t6\n",
        "\"a\",\"b\",\"c\"\n\"1,5\",\"-2\",\"30\"\n\"4\",\"5,25\",\"6\"\n",
        "# a b c\n1.5e+00 -2.0e+00 3.0e+01\n4.0e+00 5.25e+00 6.0e+00\n",
        "0,1,2\n1.5,-2.0,30.0\n4.0,5.25,6.0\n",
        ",0,1,2\n0,1.5,-2,30\n1,4,5.25,6\n",
        "\"\",\"a\",\"b\",\"c\"\n\"1\",1.5,-2,30\n\"2\",4,5.25,6\n",
        "name,2019,2020,2021\nx,1.5,-2,30\ny,4,5.25,6\n",
        "Sales\n\n2020;2015;2010\n1,5;-2;30\n4;5,25;6\n",
        "name,a,b,c\n909 hat,1.5,-2,30\n808 tom,4,5.25,6\n",
        "1.5 -2 30\n4 5.25 6\n",
        "file,a,b,kind,c\n01 kick.wav,1.5,-2,low,30\n\"snare, rim\",4,5.25,,6\n",
    ];
    for text in texts {
        let rows = read("table.CSV", text).map(|table| table.rows);
        assert_eq!(rows, Ok(array![[1.5, -2.0, 30.0], [4.0, 5.25, 6.0]]), "{text:?}");
    }
}

#[test]
fn one_column_of_decimal_commas_is_not_split_at_them() {
    assert_eq!(read("table.csv", "kick;1,5\nsnare;2,25\n").unwrap().rows, array![[1.5], [2.25]]);
    assert!(read("table.csv", "size\n1,5\n2,25\n").unwrap_err().contains("commas may mark decimals"));
}

#[test]
fn columns_that_are_left_out_are_named() {
    let table = read("table.csv", ",size,kind,notes\n0,1.5,low,\n1,2.5,high,\n").unwrap();
    assert_eq!(table.columns_left_out, ["1", "\"kind\"", "\"notes\""]);
}

#[test]
fn a_cell_that_is_no_plain_number_is_named_and_never_guessed() {
    let cases = [
        ("a,b\noops,2\n3,4\n5,6\n", "line 2, column \"a\": \"oops\""),
        ("name,a\nx,#DIV/0!\ny,2\nz,3\n", "line 2, column \"a\""),
        ("name,a\nx,1\ny,2\nTotal,3\n", "\"Total\" sums other rows"),
        ("1,2\n3,1e30\n", "\"1e30\" is not a plain number"),
        (&("1,2\n".repeat(99) + "3,4,5\n"), "line 100, column 3"),
        ("a;b\n1;1 234,5\n2;2 000,5\n", "\"1 234,5\""),
        ("a,b\n1,12 Hz\n2,15 Hz\n", "\"12 Hz\""),
        ("a,b\n1,\"1,234\"\n2,\"2,000\"\n", "may mark decimals or thousands"),
        ("a;b\n1,5;1.234\n", "\"1.234\" has a point or comma that may mark"),
        ("a,b\n1,5,2,25\n3,5,4,75\n", "commas may mark decimals"),
        ("a,b\n", "no rows of numbers"),
        ("", "no rows of numbers"),
        (&"1,".repeat(5000), "limit of 4096 columns"),
    ];
    for (text, cause) in cases {
        let error = read("table.csv", text).unwrap_err();
        assert!(error.contains("table.csv") && error.contains(cause), "{error}");
    }
}

#[test]
fn names_that_begin_with_digits_or_are_numbers_are_still_names() {
    let table = read("table.csv", "name,a\nkick 1,1\nkick 2,2\n2 step,3\n909 hat,4\n808,5\n").unwrap();
    assert_eq!(table.rows, array![[1.0], [2.0], [3.0], [4.0], [5.0]]);
}

#[test]
fn incomplete_rows_are_named_wherever_they_stand() {
    let cases = [
        ("a,b,c\n1,2,\n2,3,\nNA,NA,NA\n3,4,5\n5,6,7\n6,7,8\n", "(3 in all): line 2, line 3, line 4;"),
        ("1,2,\nnull,null,null\n3,4,5\n5,6,7\n", "(2 in all): line 1, line 2;"),
        ("name,a,b\nx,,\ny,1,2\nz,3,4\n", "(1 in all): line 2;"),
        ("NA,NA\n1,2\n3,NaN\n3,4\n", "(2 in all): line 1, line 3;"),
        ("a,b\r\n1,2\r\n\r\n3,\r\n5,6\r\n", "(1 in all): line 4;"),
        ("a,b\n1,2\n3,4\n5,\n6,\n7,\n", "(3 in all): line 4, line 5, line 6;"),
        (&format!("a,b\n1,2\n{}", "3,?\n".repeat(500)), "(500 in all): line 3, line 4"),
    ];
    for (text, lines) in cases {
        let error = read("table.csv", text).unwrap_err();
        assert!(error.contains("incomplete rows") && error.contains(lines) && error.len() < 250, "{error}");
    }
}

#[test]
fn a_first_line_of_numbers_is_a_row_if_it_is_like_the_rest_and_is_asked_about_if_in_doubt() {
    for text in ["x,1990,2020\ny,1985,2001\n", "0,1,2\n3,4,5\n", "1,2\n3.5,4.5\n", "x,1,2,3\ny,4,5,6\n"] {
        let table = read("table.csv", text).unwrap();
        assert_eq!((table.heading_lines, table.rows.nrows()), (0, 2), "{text:?}");
    }
    let error = read("table.csv", "room,125,250,500\nhall,1.9,1.8,1.6\nbooth,0.3,0.2,0.2\n").unwrap_err();
    assert!(error.contains("\"room 125 250\" may be a heading or a row"), "{error}");
}

#[test]
fn any_mix_of_csv_pieces_is_read_or_refused_without_a_panic() {
    let pieces = ["1", "0", "2.5", "-", ",", ",", ";", "\t", " ", "\n", "\n", "\r", "\"", "a", "é", "nan"];
    let mut rng = fastrand::Rng::with_seed(0);
    for _ in 0..500 {
        let text: String = (0..rng.usize(..14)).map(|_| pieces[rng.usize(..pieces.len())]).collect();
        if let Ok(Table { rows, .. }) = read("table.csv", &text) {
            assert!(!rows.is_empty() && rows.iter().all(|value| value.is_finite()), "{text:?}");
        }
    }
}

#[test]
fn numpy_arrays_of_any_plain_type_and_order_read_alike() {
    let rows: Array2<f32> = array![[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]];
    let fortran = rows.t().as_standard_layout().into_owned().reversed_axes();
    let files = [
        npy(&rows),
        npy(&fortran),
        npy(&rows.mapv(f64::from)),
        npy(&fortran.mapv(|value| value as i64)),
        npy(&rows.mapv(|value| value as u8)),
    ];
    for file in files {
        assert_eq!(read("table.npy", file).unwrap().rows, rows);
    }
    assert_eq!(read("table.npy", npy(&array![1i16, -2])).unwrap().rows, array![[1.0], [-2.0]]);
}

#[test]
fn an_unusable_numpy_file_is_refused_with_the_cause() {
    let whole = npy(&Array2::<f32>::zeros((9, 9)));
    let cases = [
        (whole[..whole.len() - 1].to_vec(), "cut short"),
        (npy(&array![[1.0, f64::NAN]]), "element [0, 1]"),
        (npy(&Array3::<f32>::zeros((2, 2, 2))), "shape [2, 2, 2]"),
        (npy(&Array2::<f32>::zeros((0, 3))), "empty"),
        (npy(&Array2::<u8>::zeros((1, 5000))), "limit of 4096 columns"),
        (b"1,2,3\n4,5,6\n".to_vec(), "not a NumPy array file"),
    ];
    for (file, cause) in cases {
        let error = read("table.npy", file).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}

use std::fs;
use std::path::Path;

use ndarray::{Array2, ArrayD, s};
use ndarray_npy::read_npy;
use tonotope::files::audio::{Audio, write_wav};
use tonotope::files::table;

use crate::command::tonotope;

fn folder_with_take(samples: impl Iterator<Item = f32>) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    write_wav(&folder.path().join("take.wav"), &Audio { samples: samples.collect(), sample_rate: 8000 })
        .unwrap();
    folder
}

/// A square wave of 500 Hz.
fn buzz(length: usize) -> impl Iterator<Item = f32> {
    (0..length).map(|n| if n % 16 < 8 { 0.5 } else { -0.5 })
}

fn features(folder: &Path) -> Array2<f32> {
    tonotope(folder, "features take.wav -o out.npy").unwrap();
    read_npy(folder.join("out.npy")).unwrap()
}

#[test]
fn features_writes_the_same_table_as_csv_and_as_npy() {
    let folder = folder_with_take(buzz(8000));
    let rows = features(folder.path());
    assert_eq!(tonotope(folder.path(), "features take.wav -o out.csv").unwrap()["frames"], 28);
    let csv = folder.path().join("out.csv");
    assert_eq!(table::read(&csv).unwrap().rows, rows);
    assert!(
        fs::read_to_string(csv)
            .unwrap()
            .starts_with("time_s,rms,zcr,centroid_hz,bandwidth_hz,rolloff_hz,flux,mfcc_0,")
    );
    assert_eq!(rows.dim(), (28, 20));
    assert_eq!(rows.slice(s![..2, 0]).to_vec(), [0.064, 0.096]);
    assert!((rows[[5, 1]] - 0.5).abs() < 1e-3);
}

#[test]
fn the_loudest_band_of_the_whole_file_sets_the_floor_of_earlier_mfccs() {
    let silence_before = |gain: f32| {
        let take = std::iter::repeat_n(0.0, 2048).chain(buzz(2048).map(|sample| sample * gain));
        features(folder_with_take(take).path())[[0, 7]]
    };
    // The first MFCC is the sum of the 40 levels over the root of 40.
    let rise_db = (silence_before(1.0) - silence_before(0.1)) / 40f32.sqrt();
    assert!((rise_db - 20.0).abs() < 0.01, "{rise_db}");
}

#[test]
fn a_sound_shorter_than_a_frame_gets_one_row() {
    let rows = features(folder_with_take(buzz(256)).path());
    assert_eq!(rows.nrows(), 1);
    assert!((rows[[0, 1]] - 0.25).abs() < 1e-3);
}

#[test]
fn som_lays_its_weights_out_as_layers_rows_and_columns() {
    let folder = tempfile::tempdir().unwrap();
    let strip: String = (0..400).map(|point| format!("{},{}\n", point % 40, point / 40)).collect();
    fs::write(folder.path().join("strip.csv"), strip).unwrap();
    let weights = |options: &str| -> ArrayD<f32> {
        let report = tonotope(folder.path(), &format!("som strip.csv -o map.npy {options}")).unwrap();
        assert_eq!(report["rows"], 400);
        read_npy(folder.path().join("map.npy")).unwrap()
    };
    let flat = weights("--size 12x4");
    assert_eq!(flat.shape(), [4, 12, 2]);
    assert!(flat[[0, 11, 0]] - flat[[0, 0, 0]] > 30.0, "the long side follows the strip");
    assert!(flat[[3, 0, 1]] - flat[[0, 0, 1]] > 3.0);
    assert_eq!(weights("--size 12x4 --threads 3"), flat);
    assert_eq!(weights("--size 5x4x3 --hexagonal --torus --random-start").shape(), [3, 4, 5, 2]);
}

#[test]
fn a_failure_names_its_cause_and_leaves_every_file_as_it_was() {
    let folder = folder_with_take(buzz(8000));
    let rows = features(folder.path());
    fs::write(folder.path().join("bad.csv"), "1,2\n3,x\n5,6\n").unwrap();
    let cases = [
        ("features bad.csv -o out.npy", "bad.csv"),
        ("features take.wav -o take.wav", ".csv or .npy"),
        ("features take.wav -o missing/out.csv", "out.csv"),
        ("som bad.csv --size 4x4 -o out.npy", "bad.csv: line 2"),
        ("som out.npy --size 4x4 -o ./out.npy", "one of the inputs"),
        ("som out.npy --size 4x4 -o bad.csv", "must end in .npy"),
        ("som out.npy --size 999x999 -o map.npy", "256 nodes a side"),
    ];
    for (arguments, cause) in cases {
        let error = tonotope(folder.path(), arguments).unwrap_err();
        assert!(error.contains(cause), "{arguments}: {error}");
    }
    assert_eq!(read_npy::<_, Array2<f32>>(folder.path().join("out.npy")).unwrap(), rows);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 3);
}

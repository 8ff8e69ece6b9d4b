use std::collections::BTreeSet;
use std::fs;

use tonotope::files::audio::Audio;

use crate::{RATE, STYLES, Studio, column, groove};

fn cluster_count(report: &serde_json::Value) -> usize {
    column(report, "cluster").iter().map(|label| label.as_u64()).collect::<BTreeSet<_>>().len()
}

#[test]
fn both_methods_find_styles_that_differ_only_in_rhythm_or_tempo() {
    let studio = Studio::with_grooves(6, 16.0);
    for method in ["gmm", "ghsom"] {
        let report = studio.json(&format!("cluster music --clusters 3 --method {method}"));
        assert_eq!(report["adjusted_rand_index"], 1.0, "{method}: {report}");
        assert!(
            report["silhouette"].as_f64() > Some(0.3) && report["calinski_harabasz"].as_f64() > Some(10.0)
        );
    }
    let plain = studio.json("cluster music --clusters 3 --features thesis");
    assert!(plain["adjusted_rand_index"].as_f64().unwrap() < 0.9, "{plain}");
}

#[test]
fn neither_threads_nor_the_cache_nor_folder_names_change_the_result() {
    let studio = Studio::with_grooves(5, 2.0);
    for method in ["gmm", "ghsom"] {
        let command = format!("cluster music --clusters 5 --seed 7 --method {method}");
        let first = studio.json(&format!("{command} --threads 1 --no-cache"));
        for _ in 0..2 {
            assert_eq!(studio.json(&format!("{command} --threads 3")), first);
        }
    }
    let in_folders = studio.json("cluster music");
    for (name, take) in STYLES.iter().flat_map(|style| (0..5).map(|take| (style.0, take))) {
        fs::rename(
            studio.path(&format!("music/{name}/{take}.wav")),
            studio.path(&format!("music/{name}{take}.wav")),
        )
        .unwrap();
    }
    let loose = studio.json("cluster music");
    assert_eq!(column(&loose, "cluster"), column(&in_folders, "cluster"));
    assert!(loose["adjusted_rand_index"].is_null());
}

#[test]
fn agreement_with_folders_is_reported_only_when_most_files_are_in_them() {
    let studio = Studio::with_grooves(1, 1.0);
    for take in 1..=3 {
        assert!(studio.json("cluster music")["adjusted_rand_index"].is_number());
        studio.add(&format!("loose{take}.wav"), &groove(0, take, 1.0));
    }
    assert!(studio.json("cluster music")["adjusted_rand_index"].is_null());
}

#[test]
fn few_silent_or_duplicate_sounds_give_as_many_clusters_as_were_asked_for() {
    let studio = Studio::with_grooves(0, 0.0);
    studio.add("a.wav", &groove(0, 0, 0.3));
    assert!(studio.json("cluster music -o one.html")["silhouette"].is_null());
    ["b.wav", "c.wav"].iter().for_each(|name| studio.add(name, &groove(0, 0, 0.3)));
    assert_eq!(cluster_count(&studio.json("cluster music")), 1);
    studio.add("silence.wav", &Audio { samples: vec![0.0; 9 * RATE as usize], sample_rate: RATE });
    studio.add("tick.wav", &Audio { samples: vec![1.0], sample_rate: 96_000 });
    for method in ["gmm", "ghsom"] {
        for count in 1..=5 {
            let report = studio.json(&format!("cluster music --method {method} --clusters {count}"));
            let labels = column(&report, "cluster");
            assert_eq!(cluster_count(&report), count, "{method}");
            assert_eq!(labels[0] == labels[1] && labels[1] == labels[2], count <= 3, "{method}: {labels:?}");
        }
    }
    assert!(studio.refusal("cluster music --clusters 6").contains("--clusters 5 or fewer"));
}

#[test]
fn an_unreadable_file_is_named_and_skipped_and_sidecars_are_passed_over() {
    let studio = Studio::with_grooves(1, 1.0);
    for name in ["broken.MP3", "._0.wav", ".DS_Store", "0.wav.asd", "0.wav.reapeaks"] {
        fs::write(studio.path("music").join(name), "not a sound").unwrap();
    }
    let messages = String::from_utf8(studio.run("cluster music").stderr).unwrap();
    assert!(messages.lines().count() == 1 && messages.contains("broken.MP3"), "{messages}");
    assert_eq!(column(&studio.json("cluster music music/house"), "file").len(), 3);
    assert!(studio.refusal("cluster music/broken.MP3").contains("no audio"));
    assert!(studio.refusal("similar music/broken.MP3 music").contains("broken.MP3"));
}

#[test]
fn the_cache_spares_unchanged_files() {
    let studio = Studio::with_grooves(2, 1.0);
    let before = studio.json("cluster music");
    // Same size, same time: only a run that reads the file again could tell.
    let path = studio.path("music/house/0.wav");
    let (bytes, stamp) = (fs::read(&path).unwrap(), fs::metadata(&path).unwrap().modified().unwrap());
    let set_time = |time| fs::File::options().write(true).open(&path).unwrap().set_modified(time).unwrap();
    fs::write(&path, vec![0; bytes.len()]).unwrap();
    set_time(stamp);
    assert_eq!(studio.json("cluster music"), before);
    set_time(stamp + std::time::Duration::from_secs(2));
    assert_eq!(
        studio.json("cluster music")["skipped"][0]["file"],
        ["music", "house", "0.wav"].join(std::path::MAIN_SEPARATOR_STR)
    );
}

/// On Windows no variable moves the cache, and this would spoil the user's own.
#[test]
#[cfg(unix)]
fn the_cache_mends_itself() {
    let studio = Studio::with_grooves(2, 1.0);
    let before = studio.json("cluster music");
    for entry in walkdir::WalkDir::new(studio.path(".")).into_iter().flatten() {
        if entry.path().parent().unwrap().ends_with("tonotope/tracks") {
            fs::write(entry.path(), fs::read_to_string(entry.path()).unwrap().replace("0.", "7.")).unwrap();
        }
    }
    assert_eq!(studio.json("cluster music"), before);
}

#[test]
fn the_nearest_track_is_a_copy_at_another_rate_and_level_and_then_its_own_style() {
    let studio = Studio::with_grooves(4, 16.0);
    for sample_rate in [48_000, 44_100] {
        let mut copy = groove(1, 2, 16.0).resampled(sample_rate);
        copy.samples.iter_mut().for_each(|sample| *sample *= 0.5);
        studio.add("copy.wav", &copy);
        let report = studio.json("similar music/copy.wav music --count 4");
        let files: Vec<String> =
            column(&report, "file").iter().map(|file| file.as_str().unwrap().replace('\\', "/")).collect();
        assert!(files.len() == 4 && files.iter().all(|file| file.contains("trance")), "{files:?}");
        assert_eq!(files[0], "music/trance/2.wav");
    }
}

#[test]
fn clusters_are_described_by_what_sets_them_apart() {
    let studio = Studio::with_grooves(0, 0.0);
    let mut rng = fastrand::Rng::with_seed(0);
    for take in 0..4 {
        let hum = (0..20_000).map(|index| (index as f32 * (0.03 + 0.001 * take as f32)).sin() * 0.1);
        studio.add(&format!("hum{take}.wav"), &Audio { samples: hum.collect(), sample_rate: RATE });
        let hiss = (0..20_000).map(|_| (rng.f32() - 0.5) * 0.25);
        studio.add(&format!("noise{take}.wav"), &Audio { samples: hiss.collect(), sample_rate: RATE });
    }
    let text = String::from_utf8(studio.run("cluster music").stdout).unwrap();
    let described = |word, name| text.lines().any(|line| line.contains(word) && line.contains(name));
    assert!(
        described("dark", "hum") && described("bright", "noise") && text.contains("2 clusters"),
        "{text}"
    );
}

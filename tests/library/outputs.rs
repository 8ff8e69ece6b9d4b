use std::fs;
use std::path::Path;

use crate::{Studio, column};

pub const AWKWARD_NAME: &str = "#1 <img src=x onerror=alert(1)> <!--<script> 100% & \"ä\"?";

fn entries(studio: &Studio, playlist: &str) -> Vec<String> {
    let text = fs::read_to_string(studio.path(playlist)).unwrap();
    assert!(text.starts_with("#EXTM3U\n"));
    text.lines().filter(|line| !line.starts_with('#')).map(String::from).collect()
}

#[test]
fn each_playlist_holds_its_cluster_and_stale_ones_go() {
    let studio = Studio::with_grooves(3, 1.0);
    studio.json("cluster music --clusters 4 -o set.html");
    assert!(studio.path("set-04.m3u").exists());
    let report = studio.json("cluster music --clusters 3 -o set.html");
    assert!(!studio.path("set-04.m3u").exists());
    for (file, cluster) in column(&report, "file").into_iter().zip(column(&report, "cluster")) {
        for list in 0..3 {
            let entries = entries(&studio, &format!("set-0{}.m3u", list + 1));
            let listed = entries
                .iter()
                .map(Path::new)
                .any(|entry| entry.is_file() && entry.ends_with(file.as_str().unwrap()));
            assert_eq!(listed, cluster == list, "{file}");
        }
    }
}

#[test]
fn no_file_of_the_users_is_replaced() {
    let studio = Studio::with_grooves(1, 1.0);
    for name in ["set-02.m3u", "set-03.m3u", "set.html"] {
        fs::write(studio.path(name), "mine").unwrap();
    }
    assert!(studio.refusal("cluster music --clusters 2 -o set.html").contains("set-02.m3u"));
    assert_eq!(fs::read(studio.path("set.html")).unwrap(), b"mine");
    studio.json("cluster music --clusters 1 -o set.html");
    assert_eq!(fs::read(studio.path("set-03.m3u")).unwrap(), b"mine");
    assert!(studio.refusal("cluster music -o music/house/0.wav").contains("names a web page"));
}

#[test]
fn a_playlist_that_was_edited_is_neither_replaced_nor_removed() {
    let studio = Studio::with_grooves(1, 1.0);
    studio.json("cluster music --clusters 2 -o set.html");
    let edited = fs::read_to_string(studio.path("set-02.m3u")).unwrap() + "encore.wav\n";
    fs::write(studio.path("set-02.m3u"), &edited).unwrap();
    assert!(studio.refusal("cluster music --clusters 2 -o set.html").contains("set-02.m3u"));
    studio.json("cluster music --clusters 1 -o set.html");
    assert_eq!(fs::read_to_string(studio.path("set-02.m3u")).unwrap(), edited);
}

#[test]
#[cfg(unix)]
fn a_name_adds_no_line_to_a_playlist_and_no_tag_to_the_page() {
    let studio = Studio::with_grooves(0, 0.0);
    studio.add(&format!("{AWKWARD_NAME}\nsecond line.wav"), &crate::groove(0, 0, 1.0));
    studio.json("cluster music -o set.html");
    let entries = entries(&studio, "set-01.m3u");
    assert!(
        entries.len() == 1
            && entries[0].starts_with("file:///")
            && entries[0].ends_with("%0Asecond%20line.wav")
    );
    assert!(!fs::read_to_string(studio.path("set.html")).unwrap().contains("<img"));
}

//! The page, in a real browser.

use std::fs;
use std::path::Path;

use tonotope::files::audio::Audio;

use crate::browser::Browser;
use crate::outputs::AWKWARD_NAME;
use crate::{RATE, Studio, column, groove};

/// As AIFF, or as a WAV of 64-bit floats. Browsers play neither.
fn add_unplayable(studio: &Studio, name: &str, sound: &Audio) {
    let frames = sound.samples.len() as u32;
    let bytes = if name.ends_with(".aiff") {
        let data: Vec<u8> =
            sound.samples.iter().flat_map(|x| ((x * 32_000.0) as i16).to_be_bytes()).collect();
        // The rate is an 80-bit float, here from 2^14 to 2^15.
        let rate = [&[0x40, 0x0d][..], &(u64::from(RATE) << 49).to_be_bytes()].concat();
        let common = [&b"COMM\0\0\0\x12\0\x01"[..], &frames.to_be_bytes(), &[0, 16], &rate].concat();
        let samples = [&b"SSND"[..], &(2 * frames + 8).to_be_bytes(), &[0; 8], &data].concat();
        [&b"FORM"[..], &(2 * frames + 46).to_be_bytes(), b"AIFF", &common, &samples].concat()
    } else {
        let data: Vec<u8> = sound.samples.iter().flat_map(|&x| f64::from(x).to_le_bytes()).collect();
        let rates = [RATE, 8 * RATE].map(u32::to_le_bytes).concat();
        let format = [&b"fmt \x10\0\0\0\x03\0\x01\0"[..], &rates, &[8, 0, 64, 0]].concat();
        let samples = [&b"data"[..], &(8 * frames).to_le_bytes(), &data].concat();
        [&b"RIFF"[..], &(8 * frames + 36).to_le_bytes(), b"WAVE", &format, &samples].concat()
    };
    fs::create_dir_all(studio.path(name).parent().unwrap()).unwrap();
    fs::write(studio.path(name), bytes).unwrap();
}

/// Moves what a file manager shows of these names into the folder `moved`.
fn move_away(studio: &Studio, names: &[&str]) {
    fs::create_dir(studio.path("moved")).unwrap();
    for name in names {
        fs::rename(studio.path(name), studio.path("moved").join(name)).unwrap();
    }
}

fn seconds_playing(page: &mut Browser) -> f64 {
    page.evaluate("document.querySelector('audio').duration").as_f64().unwrap()
}

/// How many tracks the units on show say that they hold. Each must have a dot for each, up to twenty.
fn tracks_on_map(page: &mut Browser) -> usize {
    let count = |text: &String| text.trim_matches(|c: char| !c.is_ascii_digit()).parse::<usize>().unwrap();
    let counts: Vec<usize> = page.texts(".unit .foot > :last-child").iter().map(count).collect();
    assert_eq!(page.texts(".dot").len(), counts.iter().map(|&count| count.min(20)).sum::<usize>());
    counts.iter().sum()
}

fn find(page: &mut Browser, query: &str) -> String {
    page.click("#search");
    page.type_text(query);
    page.press("Enter");
    page.heard()
}

#[test]
#[ignore = "needs chromium"]
fn the_page_opens_child_maps_and_plays_what_is_clicked() {
    let studio = Studio::with_grooves(10, 3.0);
    studio.add(&format!("{AWKWARD_NAME}.wav"), &groove(0, 99, 3.0));
    studio.json("cluster music --clusters 3 --tau1 0.5 -o music/house/set.html");

    let mut page = Browser::open(&studio.path("music/house/set.html"));
    assert_eq!((page.texts("#clusters .row").len(), page.texts(".dot").len()), (3, 31));
    page.click(".dot[title^='#1']");
    assert_eq!(page.heard(), AWKWARD_NAME);

    page.click("#clusters .name");
    let size = page.texts("#clusters .row .index")[1].clone();
    assert_eq!(page.texts("#tracks .row").len().to_string(), size);
    page.click("#tracks .row:last-child");
    assert_eq!(page.heard(), page.texts("#tracks .row:last-child .title")[0]);

    let offer = page.texts(".open")[0].clone();
    page.click(".open");
    assert_eq!(format!("Open {} ›", page.texts(".dot").len()), offer);
    page.click("#trail button");
    assert_eq!(page.texts(".dot").len(), 31);
}

#[test]
#[ignore = "needs chromium"]
fn a_search_goes_to_the_track_in_its_child_map_and_back_leaves_that_map() {
    const NAME: &str = "Røyksopp - Déjà Vu";
    let studio = Studio::with_grooves(10, 3.0);
    studio.add(&format!("house/{NAME}.wav"), &groove(0, 99, 3.0));
    studio.json("cluster music --clusters 3 --tau1 0.5 -o set.html");
    let mut page = Browser::open(&studio.path("set.html"));
    assert_eq!(find(&mut page, "vu DEJA royksopp house"), NAME);
    assert!(page.texts("#trail button").len() > 1);
    assert_eq!(page.readable(".unit.chosen .name.found"), [NAME]);
    assert_eq!(page.readable("#tracks .chosen .title"), [NAME]);

    page.evaluate("history.back()");
    page.wait_for("document.querySelectorAll('#trail button').length == 1");
    assert_eq!(tracks_on_map(&mut page), 31);
    page.click("#search");
    page.type_text("deja");
    assert_eq!(page.texts("#tracks .title"), [NAME]);
    page.click("#clusters .name");
    assert_eq!(page.texts("#tracks .row").len().to_string(), page.texts("#clusters .index")[1]);
}

#[test]
#[ignore = "needs chromium"]
fn a_page_that_has_moved_with_its_music_plays_every_file_and_lists_where_it_is() {
    let studio = Studio::with_grooves(1, 1.0);
    studio.add(&format!("{AWKWARD_NAME}.wav"), &groove(0, 9, 1.0));
    add_unplayable(&studio, "music/vinyl.aiff", &groove(1, 9, 1.0));
    add_unplayable(&studio, "music/master.wav", &groove(2, 9, 1.0));
    studio.json("cluster music --clusters 1 -o set.html");
    move_away(&studio, &["music", "set.html"]);

    let mut page = Browser::open(&studio.path("moved/set.html"));
    let names = page.texts("#tracks .title");
    assert_eq!(names.len(), 6);
    page.click("#search");
    for name in names {
        page.press("ArrowDown");
        assert_eq!(page.heard(), name);
    }
    let playlist = page.download("#clusters a", "set-01.m3u8");
    let files: Vec<_> = playlist.lines().filter(|line| !line.starts_with('#')).map(Path::new).collect();
    assert!(playlist.starts_with("#EXTM3U\n") && files.len() == 6, "{playlist}");
    assert!(files.iter().all(|file| file.is_file()), "{playlist}");
}

#[test]
#[ignore = "needs chromium"]
fn a_name_that_is_used_again_never_plays_another_librarys_audio() {
    let studio = Studio::with_grooves(0, 0.0);
    add_unplayable(&studio, "first/song.aiff", &groove(0, 0, 1.0));
    add_unplayable(&studio, "second/song.aiff", &groove(1, 0, 2.0));
    studio.json("cluster first -o set.html");
    fs::rename(studio.path("set.html"), studio.path("kept.html")).unwrap();
    studio.json("cluster second -o set.html");
    for (name, seconds, folder) in [("kept.html", 1.0, "/first/"), ("set.html", 2.0, "/second/")] {
        let mut page = Browser::open(&studio.path(name));
        assert_eq!(find(&mut page, "song"), "song");
        assert_eq!(seconds_playing(&mut page), seconds);
        assert!(page.download("#clusters a", "set-01.m3u8").contains(folder));
    }
}

#[test]
#[ignore = "needs chromium"]
fn previews_that_outgrow_the_page_lie_in_a_folder_and_are_never_taken_for_others() {
    let studio = Studio::with_grooves(0, 0.0);
    let fill = |style: usize| {
        let sound = groove(style, 0, 8.0);
        (0..140).for_each(|take| add_unplayable(&studio, &format!("music/take {take}.aiff"), &sound));
    };
    fill(0);
    studio.json("cluster music --clusters 1 -o music/set.html");
    assert!(fs::metadata(studio.path("music/set.html")).unwrap().len() < 1 << 20);
    move_away(&studio, &["music"]);
    let mut page = Browser::open(&studio.path("moved/music/set.html"));
    assert_eq!(find(&mut page, "take 77"), "take 77");
    assert_eq!(seconds_playing(&mut page), 8.0);

    fs::rename(studio.path("moved/music"), studio.path("music")).unwrap();
    fs::rename(studio.path("music/set.html"), studio.path("music/kept.html")).unwrap();
    fill(1);
    let report = studio.json("cluster music --clusters 1 -o music/set.html");
    assert_eq!(column(&report, "file").len(), 140, "previews are not tracks");
    assert_eq!(fs::read_dir(studio.path("music/set-previews")).unwrap().count(), 1);
    let mut page = Browser::open(&studio.path("music/kept.html"));
    assert!(find(&mut page, "take 77").contains("cannot be played"));
}

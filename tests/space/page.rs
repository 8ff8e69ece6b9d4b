//! The page, in a real browser.

use std::collections::HashSet;
use std::fs;

use tonotope::files::audio::Audio;

use crate::browser::Browser;
use crate::command::{report, save, studio};
use crate::noise_burst;

/// A ping whose pitch and length follow from its number.
fn ping(number: usize, seconds: f32) -> Audio {
    let (step, decay) = (0.03 * 1.03f32.powi(number as i32), 1.0 + (number % 7) as f32);
    let length = (seconds * 22_050.0) as usize;
    let sample = |n: usize| 0.5 * (step * n as f32).sin() * (-decay * n as f32 / length as f32).exp();
    Audio { samples: (0..length).map(sample).collect(), sample_rate: 22_050 }
}

#[test]
#[ignore = "needs chromium"]
fn the_page_turns_and_plays_without_its_files() {
    const NAME: &str = "<img src=x onerror=a()>";
    let studio = studio();
    save(&studio, &format!("tones/{NAME}"), &noise_burst(1));
    report(&studio, "space tones --runs 20 -o space.html");
    fs::remove_dir_all(studio.path().join("tones")).unwrap();
    let mut page = Browser::open(&studio.path().join("space.html"));
    let leaves = page.texts("#tree text");
    assert!(leaves.len() == 7 && leaves.contains(&NAME.to_owned()), "{leaves:?}");

    let frame = "document.querySelector('#view path').getAttribute('d')";
    page.wait_for(frame);
    let before = page.evaluate(frame);
    page.drag("#view", [120.0, 40.0]);
    assert_ne!(page.evaluate(frame), before);

    let nearest = page.texts("#view .hearable:last-child text").remove(0);
    page.click("#view .hearable:last-child circle");
    assert_eq!(page.heard(), nearest);
    page.click("[role=tab]:nth-child(2)");
    page.click("#tree text:last-child");
    assert_eq!(page.heard(), leaves[6]);
    page.click("[role=tab]:nth-child(3)");
    page.click("#matrix canvas");
    assert_eq!(page.heard(), leaves[3]);
    assert_eq!(page.texts("#reading"), [format!("{0} to {0}: 0.00", leaves[3])]);
}

#[test]
#[ignore = "needs chromium"]
fn one_sound_among_127_is_found_by_keyboard_and_its_nearest_can_be_read() {
    let studio = tempfile::tempdir().unwrap();
    for number in 0..127 {
        save(&studio, &format!("Vintage Pack Vol 2 - Café {number} - one shot, dry"), &ping(number, 0.2));
    }
    let space = report(&studio, "space . --runs 3 -o space.html");
    let names: Vec<String> = serde_json::from_value(space["names"].clone()).unwrap();
    let wanted = names.iter().position(|name| name.contains("Café 7 ")).unwrap();
    let row: Vec<f32> = serde_json::from_value(space["map_distances"][wanted].clone()).unwrap();

    let mut page = Browser::open(&studio.path().join("space.html"));
    page.press("/");
    page.type_text("7 cafe");
    page.press("Enter");
    assert_eq!(page.heard(), names[wanted]);
    assert_eq!(page.readable("#chosen .name"), names[wanted..=wanted]);
    let (nearest, distances) = (page.readable("#nearest .list .name"), page.readable("#nearest .number"));
    assert!(nearest.len() >= 8, "{nearest:?}");
    let mut least = row.clone();
    least.sort_by(f32::total_cmp);
    for ((name, shown), least) in nearest.iter().zip(&distances).zip(&least[1..]) {
        let (shown, other) =
            (shown.parse::<f32>().unwrap(), names.iter().position(|own| own == name).unwrap());
        assert!(
            other != wanted && (shown - row[other]).abs() < 0.006 && (shown - least).abs() < 0.006,
            "{name}"
        );
    }

    // The choice lasts while its neighbours are tried.
    page.click("#nearest .list .hearable");
    assert_eq!(page.heard(), nearest[0]);
    page.press("ArrowDown");
    assert_eq!(page.heard(), nearest[1]);
    page.wait_for("document.querySelector('audio').ended");
    assert_eq!(page.texts("#chosen .name"), names[wanted..=wanted]);
    assert_eq!(page.texts("#view .chosen title"), names[wanted..=wanted]);
    page.click("#nearest .choose");
    assert_eq!(page.texts("#chosen .name"), nearest[..1]);

    let labels: HashSet<_> = page.texts("#view text").into_iter().collect();
    assert!(labels.len() == 127 && labels.iter().all(|label| label.chars().count() <= 28), "{labels:?}");
}

#[test]
#[ignore = "needs chromium"]
fn a_pair_plays_in_turn_unless_a_second_click_cancels_it() {
    let studio = tempfile::tempdir().unwrap();
    save(&studio, "low", &ping(10, 4.0));
    save(&studio, "high", &ping(100, 4.0));
    report(&studio, "space . --runs 3 -o space.html");
    let mut page = Browser::open(&studio.path().join("space.html"));
    page.click("[role=tab]:nth-child(3)");
    let click_pair = |page: &mut Browser| page.drag("#matrix canvas", [60.0, -60.0]);
    let play_to_the_end = "{ const a = document.querySelector('audio'); a.currentTime = a.duration - 0.05 }";

    click_pair(&mut page);
    let first = page.heard();
    page.evaluate(play_to_the_end);
    page.wait_for(&format!("document.querySelector('#now').textContent != '{first}'"));
    page.heard();
    click_pair(&mut page);
    assert_eq!(page.evaluate("document.querySelector('audio').paused"), true);

    // So does a click on any sound, even the first of the pair.
    click_pair(&mut page);
    page.click("#chosen button");
    page.heard();
    page.evaluate(play_to_the_end);
    page.wait_for("document.querySelector('audio').paused");
    assert_eq!(page.texts("#now"), [first]);
}

//! Folders as people have them: with files that cannot be read and sub-folders that cannot be entered.

#[expect(dead_code, reason = "the editor's tests use the rest")]
#[path = "common/material.rs"]
mod material;
#[path = "common/command.rs"]
mod tool;

use std::fs::{self, File};
use std::path::Path;
use std::time::Duration;

use material::RATE;
use tempfile::TempDir;
use tonotope::files::audio::{Audio, write_wav};
use tonotope::preset::factory;
use tonotope::session::{Job, Session};
use tonotope::sounds::Listen;

/// Permissions do not stop a test that runs as root, but a path that is too long stops anybody.
#[cfg(unix)]
fn add_closed_folder(parent: &Path) -> Option<File> {
    let (deep, outer) = (parent.join("deep"), parent.join("outer"));
    fs::create_dir(&deep).unwrap();
    for _ in 0..20 {
        fs::create_dir(&outer).unwrap();
        fs::rename(&deep, outer.join("x".repeat(250))).unwrap();
        fs::rename(&outer, &deep).unwrap();
    }
    None
}

/// No path is too long on Windows, but nobody may enter a folder while it is held like this.
#[cfg(windows)]
fn add_closed_folder(parent: &Path) -> Option<File> {
    use std::os::windows::fs::OpenOptionsExt;
    const FILE_FLAG_BACKUP_SEMANTICS: u32 = 0x0200_0000;
    let deep = parent.join("deep");
    fs::create_dir(&deep).unwrap();
    Some(
        File::options().read(true).share_mode(0).custom_flags(FILE_FLAG_BACKUP_SEMANTICS).open(deep).unwrap(),
    )
}

/// Two bars each of C, F, G and C, as a standard MIDI file.
fn cadence() -> Vec<u8> {
    let chord = |root: u8| {
        let pitches = [root, root + 4, root + 7];
        let starts = pitches.map(|pitch| [0, 0x90, pitch, 100]);
        let ends = pitches.map(|pitch| [if pitch == root { 96 } else { 0 }, 0x80, pitch, 0]);
        [starts, ends].concat().concat()
    };
    let track = [[60, 65, 67, 60].map(chord).concat().repeat(2), vec![0, 0xff, 0x2f, 0]].concat();
    [&b"MThd\0\0\0\x06\0\0\0\x01\0\x18MTrk"[..], &(track.len() as u32).to_be_bytes(), &track].concat()
}

/// `kit` and `clips`, each with good files, a bad one and a sub-folder that cannot be entered.
fn pack() -> (TempDir, [Option<File>; 2]) {
    let pack = tempfile::tempdir().unwrap();
    let path = |name: &str| pack.path().join(name);
    for folder in ["kit/low", "kit/high", "kit/odd", "clips"] {
        fs::create_dir_all(path(folder)).unwrap();
    }
    for (name, step) in [("low/1", 0.01), ("low/2", 0.012), ("high/1", 0.3), ("high/2", 0.33)] {
        let samples = (0..20_000).map(|at| 0.5 * (step * at as f32).sin() * (at as f32 / -2000.0).exp());
        let hit = Audio { samples: samples.collect(), sample_rate: RATE as u32 };
        write_wav(&path(&format!("kit/{name}.wav")), &hit).unwrap();
    }
    for name in ["a.ape", "b.wv", "bad.wma", "c.mp3"] {
        fs::write(path("kit/odd").join(name), "no sound that can be read").unwrap();
    }
    fs::write(path("clips/good.mid"), cadence()).unwrap();
    fs::write(path("clips/bad.mid"), "not music").unwrap();
    let held = ["kit", "clips"].map(|folder| add_closed_folder(&path(folder)));
    (pack, held)
}

#[test]
fn every_command_names_what_it_skips_and_goes_on() {
    let (pack, _held) = pack();
    for command in [
        "train sounds kit -o map.tonotope",
        "label map.tonotope kit",
        "label map.tonotope kit/low/1.wav kit/odd/bad.wma kit/deep",
        "space kit --runs 1",
        "cluster kit",
        "similar kit/low/1.wav kit",
        "train motifs clips -o map.tonotope",
        "harmony clips/good.mid --learn clips",
    ] {
        let output = tool::run(pack.path(), command.split(' '));
        let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(
            output.status.success() && said.contains("bad.") && said.contains("deep"),
            "{command}: {said}"
        );
    }
}

#[test]
fn a_bad_file_that_was_named_stops_a_training() {
    let (pack, _held) = pack();
    for command in [
        "train sounds kit/low kit/high kit/odd/bad.wma -o map.tonotope",
        "space kit kit/odd/bad.wma --runs 1",
        "train motifs clips/good.mid clips/bad.mid -o map.tonotope",
        "harmony clips/good.mid --learn clips/good.mid --learn clips/bad.mid",
    ] {
        assert!(tool::tonotope(pack.path(), command).unwrap_err().contains("bad."), "{command}");
    }
    assert!(!pack.path().join("map.tonotope").exists());
}

#[test]
fn the_editors_jobs_skip_and_stop_as_the_commands_do() {
    let (pack, _held) = pack();
    let (_engine, session) = Session::new(factory::default_preset(), RATE);
    let paths = |names: &[&str]| names.iter().map(|name| pack.path().join(name)).collect();
    let recordings = |names| Job::add_recordings(None, paths(names), Listen::Hits, true);
    for (job, succeeds) in [
        (recordings(&["kit"]), true),
        (recordings(&["kit/low", "kit/high", "kit/odd/bad.wma"]), false),
        (Job::add_clips(paths(&["clips"]), true), true),
        (Job::add_clips(paths(&["clips/good.mid", "clips/bad.mid"]), true), false),
        (Job::learn_chords(paths(&["clips"])), true),
        (Job::learn_chords(paths(&["clips/good.mid", "clips/bad.mid"])), false),
    ] {
        let edits = session.edits();
        session.dismiss_notice();
        session.run(job);
        while session.work().is_some() {
            std::thread::sleep(Duration::from_millis(1));
        }

        let said = format!("{:?}", session.notice());
        assert!(said.contains("bad.") && said.contains("deep") == succeeds, "{said}");
        assert_eq!(session.edits() > edits, succeeds, "{said}");
    }
}

/// Windows lets few users make links.
#[test]
#[cfg(unix)]
fn links_are_followed_but_not_in_circles() {
    let top = tempfile::tempdir().unwrap();
    let path = |name: &str| top.path().join(name);
    fs::create_dir(path("b")).unwrap();
    for file in ["b/1.mid", "b/.2.mid", "c.mid"] {
        fs::write(path(file), "").unwrap();
    }
    for (link, target) in [("a", "b"), ("b/back", ".."), ("broken", "nowhere")] {
        std::os::unix::fs::symlink(target, path(link)).unwrap();
    }
    let found = tonotope::files::find(top.path(), &["mid"]).unwrap();
    assert_eq!(found.files, ["a/1.mid", "b/1.mid", "c.mid"].map(path));
    assert!(matches!(&found.skipped[..], [link] if link.to_string().contains("broken")));
}

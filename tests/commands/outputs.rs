//! What an output may replace.

use std::fs;

use crate::Studio;

/// Commands that write, each with a name for its output.
const WRITERS: [(&str, &str); 11] = [
    ("train sounds kit --size 4x4 -o", "out.tonotope"),
    ("train motifs riffs --size 4x4 -o", "out.tonotope"),
    ("space kit --runs 2 --size 3x3x2 --replace --map", "out.tonotope"),
    ("label drums take.wav -o", "out.mid"),
    ("play take.wav -o", "out.mid"),
    ("play take.wav -o out.mid --wav", "out.wav"),
    ("show drums -o", "out.svg"),
    ("space kit --runs 2 -o", "out.html"),
    ("cluster kit --no-cache -o", "out.html"),
    ("features take.wav -o", "out.csv"),
    ("features take.wav -o", "out.npy"),
];

#[test]
fn an_output_replaces_its_own_kind_and_no_other_whatever_the_ending() {
    let studio = Studio::new();
    for (command, output) in WRITERS.into_iter().chain([("som out.csv --size 2x2 -o", "out.npy")]) {
        studio.run(&format!("{command} {output}"));
        studio.run(&format!("{command} {output}"));
        let own = fs::read(studio.path(output)).unwrap();
        let other_kind = if output == "out.mid" { "take.wav" } else { "riffs/riff 0.mid" };
        fs::copy(studio.path(other_kind), studio.path(output)).unwrap();
        studio.assert_refuses(&format!("{command} {output}"), "so it is kept");
        fs::write(studio.path(output), own).unwrap();
    }
    studio.assert_refuses("cluster kit --no-cache -o out.tonotope", "is not a web page");
    studio.assert_refuses("show drums -o out.html", "is not an SVG picture");
    studio.assert_refuses("morph out.tonotope --from a --to b -o out.svg", "is not a MIDI file");
    studio.assert_refuses("space -o take.wav kit/kick/kick.wav kit/hat/hat.wav", "names a web page");
}

#[test]
fn no_output_replaces_an_input_by_any_name() {
    let studio = Studio::new();
    studio.run("train sounds kit -o map");
    fs::write(studio.path("riffs/unsaved.mid"), "").unwrap();
    fs::hard_link(studio.path("take.wav"), studio.path("twin.wav")).unwrap();
    for arguments in [
        "play take.wav -o out.mid --wav take.wav",
        "play take.wav -o out.mid --wav kit/../take.wav",
        "play take.wav -o out.mid --wav twin.wav",
        "play --preset map -o map",
        "train motifs riffs -o riffs/unsaved.mid",
    ] {
        studio.assert_refuses(arguments, "is one of the inputs");
    }
    studio.assert_refuses("label map take.wav -o take.wav", "names a MIDI file");
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("take.wav", studio.path("link.wav")).unwrap();
        studio.assert_refuses("play link.wav -o out.mid --wav take.wav", "is one of the inputs");
        studio.assert_refuses("play take.wav -o out.mid --wav link.wav", "is one of the inputs");
    }
    for _ in 0..2 {
        studio.run("label map kit -o kit/labels.mid");
    }
}

#[test]
fn a_command_with_two_outputs_writes_both_or_neither() {
    let studio = Studio::new();
    studio.assert_refuses("play take.wav --wav out.wav -o missing/out.mid", "its folder does not exist");
    studio.assert_refuses("space kit --runs 2 -o out.html --map missing/map", "its folder does not exist");
    studio.assert_refuses("play take.wav --wav out -o ./out", "two outputs");
    studio.assert_refuses("space kit --runs 2 -o out --map kit/../out", "two outputs");
    // Only once the page is drafted do these sounds turn out to be hits, for which the map is too large.
    studio.record("struck/a.wav", crate::taps([crate::Tap::Thump], 1));
    studio.record("struck/b.wav", crate::taps([crate::Tap::Knock], 1));
    studio.assert_refuses("space struck --runs 1 --size 11x11x11 -o out.html --map map", "1024 nodes");
}

#[test]
fn an_output_past_its_limit_is_refused_before_it_is_begun() {
    let studio = Studio::new();
    studio.assert_refuses("play --bars 20000 -o out.mid --wav out.wav", "at most 4 GB, or 186 minutes");
}

#[test]
fn a_map_with_too_many_nodes_is_refused_before_any_file_is_heard() {
    let studio = Studio::new();
    fs::write(studio.path("kit/hat/broken.wav"), "RIFF").unwrap();
    studio.assert_refuses("train sounds kit --size 40x40 -o map", "1024 nodes");
    studio.assert_refuses("space kit --size 17x17x17 --map map", "4096 nodes");
}

#[test]
fn closed_pipes_lose_no_training_and_cause_no_panic() {
    let studio = Studio::new();
    studio.record("kit/kick/silence.wav", vec![0.0; 4800]);
    fs::write(studio.path("riffs/broken.mid"), "MThd").unwrap();
    let closed = || std::io::pipe().unwrap().1;
    let code =
        |arguments| studio.command(arguments).stdout(closed()).stderr(closed()).status().unwrap().code();
    assert_eq!(
        ["train sounds kit -o map", "train motifs riffs -o map", "show nothing"].map(code),
        [0, 0, 1].map(Some)
    );
    let preset = studio.preset("map");
    assert!(preset.sounds.is_some() && preset.motifs.is_some());
}

use std::fs;
use std::path::Path;

use serde_json::Value;
use tempfile::TempDir;
use tonotope::files::audio::{Audio, write_wav};
use tonotope::files::midi;

use crate::command::tonotope;
use crate::synth::{Drum, LEAD_S, RATE, silence, take, tone};
use crate::{KIT, flow, lesson};

fn write(folder: &Path, name: &str, samples: &[f32]) {
    let path = folder.join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    write_wav(&path, &Audio { samples: samples.to_vec(), sample_rate: RATE as u32 }).unwrap();
}

fn field<'a>(list: &'a Value, name: &str) -> Vec<&'a Value> {
    list.as_array().unwrap().iter().map(|item| &item[name]).collect()
}

/// A take of kicks, single snares from sample 0, and hats and toms cut out from under other drums.
fn lessons() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "kit/kick/take.wav", &lesson(Drum::Kick));
    let sample_at = |seconds: f32| ((LEAD_S + seconds) * RATE) as usize;
    for index in 0..8_u8 {
        let gap_s = 0.12 + 0.001 * f32::from(index);
        let snare = take([(Drum::Snare, -f32::from(index))], gap_s, RATE);
        write(folder.path(), &format!("kit/snare/{index}.wav"), &snare[sample_at(0.0)..sample_at(0.1)]);
        for (before, drum) in [(Drum::Kick, Drum::Hat), (Drum::Snare, Drum::Tom)] {
            let pair = take([(before, 0.0), (drum, -3.0)], gap_s, RATE);
            let cut = &pair[sample_at(gap_s - 0.01 * f32::from(index + 1))..sample_at(gap_s + 0.1)];
            write(folder.path(), &format!("kit/{}/{index}.wav", drum.name()), cut);
        }
    }
    fs::write(folder.path().join("kit/notes.txt"), "not audio").unwrap();
    write(folder.path(), "groove.wav", &take(KIT.map(|drum| (drum, -4.0)), 0.25, RATE));
    folder
}

#[test]
fn takes_single_hits_and_cuts_all_teach_and_labels_land_on_their_onsets() {
    let folder = lessons();
    let report = tonotope(folder.path(), "train sounds kit -o kit.tonotope").unwrap();
    assert_eq!(field(&report["sounds"], "name"), ["hat", "kick", "snare", "tom"]);
    assert_eq!(field(&report["sounds"], "examples"), [8, 20, 8, 8]);

    let labels = tonotope(folder.path(), "label kit.tonotope groove.wav kit/snare/3.wav -o out.mid").unwrap();
    assert_eq!(field(&labels["files"][0]["events"], "label"), KIT.map(Drum::name));
    assert_eq!(labels["files"][1]["label"], "snare");
    let song = midi::read(&folder.path().join("out.mid")).unwrap();
    assert_eq!(song.notes().map(|note| note.pitch).collect::<Vec<_>>(), [36, 38, 42, 45, 38]);
    for (note, played_s) in song.notes().zip([0.1, 0.35, 0.6, 0.85]) {
        assert!((song.seconds_at(note.beat) - played_s).abs() < 0.002);
    }
}

#[test]
fn the_same_seed_gives_the_same_map_on_any_threads_and_over_itself() {
    let folder = lessons();
    let train = |threads: &str| {
        tonotope(folder.path(), &format!("train sounds kit -o kit.tonotope --threads {threads}")).unwrap();
        fs::read(folder.path().join("kit.tonotope")).unwrap()
    };
    let first = train("1");
    assert!(train("2") == first);
    fs::remove_file(folder.path().join("kit.tonotope")).unwrap();
    assert!(train("3") == first);
}

#[test]
fn an_unreadable_file_or_a_silent_sound_is_named_and_changes_nothing() {
    let folder = lessons();
    let train = || tonotope(folder.path(), "train sounds kit -o kit.tonotope");
    write(folder.path(), "kit/kick/room.wav", &silence(1.0));
    train().unwrap();
    let before = fs::read(folder.path().join("kit.tonotope")).unwrap();
    write(folder.path(), "kit/clap/room.wav", &silence(1.0));
    assert!(train().unwrap_err().contains("nothing was heard of \"clap\""));
    fs::write(folder.path().join("kit/hat/broken.wav"), "RIFF").unwrap();
    let named = "train sounds kit/kick kit/hat/broken.wav -o kit.tonotope";
    assert!(tonotope(folder.path(), named).unwrap_err().contains("broken.wav"));
    assert!(fs::read(folder.path().join("kit.tonotope")).unwrap() == before);
    assert!(
        tonotope(folder.path(), "label kit.tonotope kit/hat/broken.wav").unwrap_err().contains("broken.wav")
    );
}

#[test]
fn folders_given_side_by_side_are_sounds_and_one_folder_is_clustered() {
    let folder = lessons();
    let report = tonotope(folder.path(), "train sounds kit/kick kit/snare/ -o a.tonotope").unwrap();
    assert_eq!(field(&report["sounds"], "name"), ["kick", "snare"]);
    let report = tonotope(folder.path(), "train sounds kit/kick --clusters 2 -o b.tonotope").unwrap();
    assert_eq!(field(&report["sounds"], "name"), ["dark", "dark 2"]);
}

#[test]
fn a_flow_is_labelled_by_what_held_longest_and_held_as_notes() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "tones/soft/a.wav", &flow::phrase(3.0));
    write(folder.path(), "tones/buzzy/a.wav", &flow::phrase(0.7));
    let notes = [tone(196.0, 0.5, |_| 3.0), silence(0.5), tone(196.0, 1.0, |_| 0.7)].concat();
    write(folder.path(), "notes.wav", &notes);
    tonotope(folder.path(), "train sounds tones --listen flow -o tones.tonotope").unwrap();
    let labels = tonotope(folder.path(), "label tones.tonotope notes.wav -o out.mid").unwrap();
    assert_eq!(labels["files"][0]["label"], "buzzy");
    let song = midi::read(&folder.path().join("out.mid")).unwrap();
    let spans_s =
        song.notes().flat_map(|note| [note.beat, note.beat + note.length].map(|b| song.seconds_at(b)));
    let errors_s: Vec<f64> =
        spans_s.zip([0.0, 0.5, 1.0, 2.0]).map(|(heard, played)| heard - played).collect();
    assert!(errors_s.len() == 4 && errors_s.iter().all(|error| error.abs() < 0.04), "{errors_s:?}");
}

#[test]
fn a_sound_check_and_a_blend_are_saved_in_the_map_and_a_failed_check_changes_nothing() {
    let folder = lessons();
    let run = |arguments: &str| tonotope(folder.path(), arguments);
    run("train sounds kit -o kit.tonotope").unwrap();
    assert!(
        run("train sounds -o kit.tonotope --blend snare rim").unwrap_err().contains("hat, kick, snare, tom")
    );
    assert_eq!(run("train sounds -o kit.tonotope --blend snare tom").unwrap()["together"], true);
    write(folder.path(), "band.wav", &take([(Drum::Snare, -22.0); 8], 0.3, RATE));
    write(folder.path(), "playing.wav", &lesson(Drum::Kick));
    let events =
        |file: &str| run(&format!("label kit.tonotope {file}")).unwrap()["files"][0]["events"].clone();
    assert_eq!(field(&events("band.wav"), "label"), ["snare"; 8]);

    let before = fs::read(folder.path().join("kit.tonotope")).unwrap();
    assert!(run("check kit.tonotope band.wav band.wav").unwrap_err().contains("stood out from the room"));
    assert!(run("check drums band.wav playing.wav").unwrap_err().contains("with -o"));
    assert_eq!(fs::read(folder.path().join("kit.tonotope")).unwrap(), before);
    run("check kit.tonotope band.wav playing.wav").unwrap();
    assert_eq!(events("band.wav"), Value::Array(Vec::new()));
    let groove = events("groove.wav");
    let blends: Vec<_> = field(&groove, "blend").iter().map(|blend| blend.as_f64().map(f64::round)).collect();
    assert_eq!(blends, [None, Some(0.0), None, Some(1.0)]);
}

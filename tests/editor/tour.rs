//! A walk through every page and dialog, for the screenshots and for the checks on layout.

use egui::{PointerButton, Vec2};
use tonotope::controls::{Control, KeyMode};
use tonotope::editor::DeviceRow;
use tonotope::music::Message;
use tonotope::preset::{Preset, factory};
use tonotope::session::Job;
use tonotope::som::Lattice;
use tonotope::sounds::Listen;

use super::material::{self, Tap, riff, riffs, strum, taps};
use super::rig::{BAR, FLOOR, Rig};

const LONG: &str = "A very long name that somebody typed in the small hours, and never shortened afterwards";
const FOREIGN: [&str; 4] = ["Бочка и малый барабан", "太鼓のリズム", "Τύμπανο", "장구 가락"];

/// Calls `stop` with the name of each place that it reaches.
pub fn walk(size: Vec2, scale: f32, mut stop: impl FnMut(&str, &Rig)) {
    first_minute(&mut Rig::sized(factory::default_preset(), size, scale), &mut stop);
    pack(&mut Rig::sized(factory::default_preset(), size, scale), &mut stop);
    drummer(&mut Rig::sized(factory::default_preset(), size, scale), &mut stop);
    standalone(&mut Rig::sized(factory::default_preset(), size, scale), &mut stop);
    let mut rig = Rig::sized(Preset::default(), size, scale);
    rig.playing = false;
    rig.wait(BAR / 8);
    stop("empty", &rig);
    rig.playing = true;
    own_material(&mut rig, &mut stop);
    awkward_names(&mut rig, &mut stop);
}

fn first_minute(rig: &mut Rig, stop: &mut impl FnMut(&str, &Rig)) {
    rig.click("Preview");
    rig.bars(4);
    rig.wait(BAR + BAR / 3);
    stop("band", rig);
    rig.window.input_mut().hovered_files = vec![Default::default()];
    rig.window.step();
    stop("drop", rig);
    rig.window.input_mut().hovered_files.clear();
    ["Piano roll", "Drums part"].into_iter().for_each(|name| rig.click(name));
    stop("drum-notes", rig);
    ["Bass part", "Notes of the bass"].into_iter().for_each(|name| rig.click(name));
    rig.wait(BAR / 3);
    stop("notes", rig);
    ["Undo", "Back to the maps", "Locks"].into_iter().for_each(|name| rig.click(name));
    stop("locks-menu", rig);
    ["Locks", "Open Listen"].into_iter().for_each(|name| rig.click(name));
    ["Chain", "Hold bass", "Mute lead", "Bass part"].into_iter().for_each(|name| rig.click(name));
    rig.wait(7 * BAR);
    stop("part-menu", rig);
    ["Bass part", "Edit the chain"].into_iter().for_each(|name| rig.click(name));
    stop("chain-menu", rig);
    ["Chain mode: Off", "Edit the chain", "Hold bass", "Mute lead"]
        .into_iter()
        .for_each(|name| rig.click(name));
    rig.automate(Control::KeyMode, KeyMode::FollowMidi);
    rig.midi.extend([57, 60, 64].map(|pitch| Message::NoteOn { channel: 0, pitch, velocity: 90 }));
    rig.wait(BAR);
    rig.automate(Control::X, 0.62);
    rig.automate(Control::Y, 0.3);

    rig.automate(Control::Glide, 0.5);
    rig.hear(&taps([Tap::Thump, Tap::Tick, Tap::Knock, Tap::Tick, Tap::Thump], 0)[..53_000]);
    stop("editor", rig);
    for (button, page, back) in
        [("Presets", "presets", "Close"), ("Help", "help", "Close"), ("Advanced", "advanced", "Advanced")]
    {
        rig.click(button);
        stop(page, rig);
        rig.click(back);
    }
    rig.click("Chords");
    rig.enter("Progression", "Am7 H");
    stop("chords-menu", rig);
    rig.click("Capture what was followed");
    rig.enter("Progression", "Dm9 . . G13 | Cmaj9 Bbmaj7/D");
    rig.wait(2 * BAR);
    stop("chords", rig);
    rig.click_with(PointerButton::Secondary, "Scene 2");
    stop("scene-menu", rig);
    rig.click("Store here");

    let song = rig.folder.path().join("My long song title.mid");
    rig.automate(Control::KeyMode, KeyMode::Fixed);
    rig.session.set_progression(None);
    for section in ["Doors", "Deep", "Call", "Groove", "Float", "Build", "Peak", "Turn", "Pulse"] {
        rig.click(&format!("{section} on the map"));
        rig.wait(1);
        rig.wait_for_multiple(4 * BAR);
    }
    rig.session.remote().capture(36, false).unwrap().save(&song).unwrap();
    rig.session.run(Job::add_clips(vec![song], true));
    rig.click("Edit motifs");
    rig.wait(BAR);
    stop("song", rig);
    ["Dismiss", "Tracks of My long song title bar 1"].into_iter().for_each(|name| rig.click(name));
    stop("tracks", rig);
    rig.click("Back to the list");
    rig.click("Back to the maps");

    rig.click("Presets");
    ["Club drums", "Timbre", "Close"].into_iter().for_each(|name| rig.click(name));
    rig.automate(Control::KeyMode, KeyMode::Fixed);
    rig.click("Scene 3");
    rig.bars(1);
    rig.window.hover_at(rig.rect("Puck").lerp_inside(Vec2::new(0.4, 0.4)));
    rig.hear(&[strum(0.1, 1), strum(0.8, 1)].concat()[..70_000]);
    stop("drums", rig);

    rig.window.remove_cursor();
    let deep = Lattice::rectangular(8, 8).with_depth(8);
    rig.session.run(Job::edit_sounds("Make a timbre space", Listen::Flow, move |draft| draft.lattice = deep));
    rig.settle();
    rig.hear(&strum(0.5, 2));
    assert!(rig.shows("Depth"));
    stop("depth", rig);
}

fn pack(rig: &mut Rig, stop: &mut impl FnMut(&str, &Rig)) {
    let folder = material::pack(rig.folder.path());
    rig.drop_files(&[&folder]);
    rig.wait(2 * BAR);
    stop("clips", rig);
}

fn drummer(rig: &mut Rig, stop: &mut impl FnMut(&str, &Rig)) {
    rig.playing = false;
    ["Duet", "I play the drums"].into_iter().for_each(|name| rig.click(name));
    rig.wait(BAR / 8);
    stop("waiting", rig);
    rig.click("Duet");
    rig.drum(&FLOOR.repeat(5)[..70]);
    stop("duet-menu", rig);
    rig.click("Duet");
    stop("drummer", rig);
}

fn standalone(rig: &mut Rig, stop: &mut impl FnMut(&str, &Rig)) {
    let row = |name, entries: &[&str]| DeviceRow {
        name,
        entries: entries.iter().map(|&entry| entry.to_owned()).collect(),
        chosen: 0,
        problem: None,
    };
    let problem = Some("Stage synth is not there. It will be connected as soon as it is.".to_owned());
    rig.daw.lock().unwrap().devices = Some(vec![
        row("Audio system", &["JACK if it is running, or else ALSA"]),
        row("Audio input", &["None", "USB interface"]),
        row("Input channel", &["1 and 2"]),
        row("Audio output", &["The system's default"]),
        row("MIDI input", &["None"]),
        DeviceRow { problem, ..row("MIDI output", &["Stage synth"]) },
        row("Buffer", &["256 samples"]),
    ]);
    rig.playing = false;
    rig.wait(BAR / 8);
    rig.click("Play");
    rig.wait(BAR);
    stop("standalone", rig);
    ["Duet", "I play the drums"].into_iter().for_each(|name| rig.click(name));
    rig.drum(&FLOOR.repeat(4));
    stop("standalone-duet", rig);
    ["Devices", "Audio input", "USB interface"].into_iter().for_each(|name| rig.click(name));
    assert_eq!(rig.daw.lock().unwrap().devices.as_ref().unwrap()[1].chosen, 1);
    rig.window.remove_cursor();
    rig.wait(BAR / 8);
    stop("devices", rig);
}

fn own_material(rig: &mut Rig, stop: &mut impl FnMut(&str, &Rig)) {
    let folder = riffs(rig.folder.path(), 10);
    rig.click("Add clips");
    rig.browse_to(&folder);
    stop("files", rig);
    rig.click("Add this folder");
    stop("unfolding", rig);
    rig.click("Record");
    rig.bars(0);
    for note in riff(99) {
        rig.midi.push(Message::NoteOn { channel: 0, pitch: note.pitch, velocity: 90 });
        rig.wait(BAR / 16);
        rig.midi.push(Message::NoteOff { channel: 0, pitch: note.pitch });
        rig.wait(BAR / 16);
    }
    stop("recording", rig);
    rig.click("Done");
    rig.click("Tool: Draw path");
    let map = rig.rect("Puck");
    let turn =
        |step: u8| Vec2::angled(f32::from(step) / 7.0) * (0.34 - f32::from(step) / 260.0) + Vec2::splat(0.5);
    rig.drag(&(0..52).map(|step| map.lerp_inside(turn(step))).collect::<Vec<_>>());
    rig.wait(4 * BAR + BAR / 3);
    stop("motifs", rig);
    ["Clear the path", "Back to the maps", "Open Listen", "Teach sounds"]
        .into_iter()
        .for_each(|name| rig.click(name));
    stop("no-sounds", rig);

    for (name, tap) in [("kick", Tap::Thump), ("snare", Tap::Knock), ("hat", Tap::Tick)] {
        rig.teach(name, tap);
    }
    rig.enter("Sound name", "ignore clink");
    rig.hear(&taps([Tap::Ring; 13], 2));
    stop("teaching", rig);
    rig.click("Done");
    rig.hear(&taps([Tap::Thump, Tap::Tick, Tap::Knock, Tap::Tick, Tap::Thump, Tap::Knock], 3)[..64_000]);
    stop("sounds", rig);
    rig.click("Sound check");
    rig.hear(&[0.0; 96_000]);
    stop("sound-check", rig);
    rig.hear(&[vec![0.0; 160_000], taps([Tap::Thump; 8], 5)].concat());
    [
        "Done",
        "More for snare",
        "Blend from this sound",
        "More for hat",
        "Blend to this sound",
        "More for hat",
    ]
    .into_iter()
    .for_each(|name| rig.click(name));
    stop("sound-menu", rig);
    let map = rig.session.preset().sounds.unwrap();
    assert!(map.bleed().is_some() && map.sounds().iter().filter(|sound| sound.blend.is_some()).count() == 2);
    ["Blend to this sound", "Forget check"].into_iter().for_each(|name| rig.click(name));
    assert!(rig.session.preset().sounds.unwrap().bleed().is_none());
    rig.click("Back to the maps");
    for (sound, motif) in [("kick", "riff 1"), ("snare", "riff 4"), ("hat", "riff 7")] {
        rig.drag(&[sound, motif].map(|name| rig.rect(&format!("{name} on the map")).center()));
    }
    rig.wait(3 * BAR);
    rig.hear(&taps([Tap::Thump, Tap::Tick, Tap::Knock], 4)[..32_000]);
    stop("duet", rig);
}

fn awkward_names(rig: &mut Rig, stop: &mut impl FnMut(&str, &Rig)) {
    rig.click("Teach sounds");
    for (name, awkward) in [("kick", FOREIGN[0]), ("snare", LONG), ("hat", FOREIGN[1])] {
        rig.enter(&format!("Rename {name}"), awkward);
    }
    stop("names-of-sounds", rig);
    ["Back to the maps", "Edit motifs"].into_iter().for_each(|name| rig.click(name));
    for (index, awkward) in FOREIGN.into_iter().chain([LONG]).enumerate() {
        rig.enter(&format!("Rename riff {index}"), awkward);
    }
    ["Back to the maps", "Scene 1"].into_iter().for_each(|name| rig.click(name));
    rig.click_with(PointerButton::Secondary, "Scene 1");
    rig.enter("Scene name", LONG);
    ["Store here", "Edit motifs", "Presets"].into_iter().for_each(|name| rig.click(name));
    rig.enter("Preset name", &format!("{} {LONG}", FOREIGN[1]));
    rig.wait(3 * BAR);
    stop("names-of-motifs", rig);

    let damaged = rig.folder.path().join("damaged.tonotope");
    std::fs::write(&damaged, &factory::default_preset().to_bytes()[..999]).unwrap();
    ["Back to the maps", "Presets", "Import"].into_iter().for_each(|name| rig.click(name));
    rig.browse_to(damaged.parent().unwrap());
    ["damaged.tonotope", "Open"].into_iter().for_each(|name| rig.click(name));
    stop("problem", rig);
}

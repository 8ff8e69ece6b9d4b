//! The editor among other windows: drops, drags, file dialogs, the host's keys and scaled screens.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tonotope::controls::Control;
use vst3_host::plugin::ParameterEditKind;
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{AtomEnum, ChangeWindowAttributesAux, ConnectionExt, EventMask, PropMode};
use x11rb::wrapper::ConnectionExt as _;
use xtask::bundle::bundled;
use xtask::host::{Clap, Cycle, Setup};

use super::embedded::{CHORD_LANE, IMPORT, LOOP, PRESETS, loop_written};
use super::screen::{BACKDROP_BGR, Embedded, PUCK_BGR, SIZE, Screen, TARGETS, until, xdotool};
use super::vst3::Vst3;
use super::{Running, material};

// Places on the screen.
const NEXT_PRESET: [i16; 2] = [389, 25];
const FILE_MANAGER: [i16; 2] = [1450, 150];
/// Key codes of the X server.
const SPACE: u8 = 65;
const M: u8 = 58;

/// Makes a test for each format, of a function that takes the plugin's loader.
macro_rules! in_both_formats {
    ($($test:ident),* $(,)?) => {$(
        mod $test {
            use super::*;

            #[test]
            #[ignore = "needs Xvfb, xdotool, Mesa and GTK"]
            fn clap() {
                super::$test(|| Clap::load(&bundled("clap"), Setup::effect(48_000)).unwrap());
            }

            #[test]
            #[ignore = "needs Xvfb, xdotool, Mesa and GTK"]
            fn vst3() {
                super::$test(load_vst3);
            }
        }
    )*};
}

in_both_formats!(
    a_drop_from_another_window_trains_the_map,
    an_idle_editor_wakes_when_the_host_moves_the_puck,
    a_drag_delivers_a_file_that_equals_the_loop,
    space_reaches_the_host_after_a_click_unless_it_is_typed,
    at_144_dpi_the_first_opening_is_whole_and_fits_a_laptop,
    the_desktops_file_dialog_opens_a_preset_and_ends_with_the_editor,
);

fn load_vst3() -> Vst3 {
    Vst3::load(&bundled("vst3"), Setup::effect(48_000)).unwrap()
}

/// Returns the host's frame, once the editor is drawn in it.
fn open(plugin: &mut impl Embedded, screen: &Screen) -> u32 {
    let frame = screen.frame_at(0, SIZE);
    plugin.open(frame);
    until("the editor is drawn", || plugin.run(), || screen.shows([3, 300], BACKDROP_BGR));
    frame
}

fn file_manager(screen: &Screen, offered: &[PathBuf]) -> Running {
    let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/hosts/file_manager.py");
    let before = screen.windows_in(screen.root).len();
    let program =
        Running::start(Command::new("/usr/bin/python3").arg(script).args(offered).stdout(Stdio::piped()));
    until("the file manager opens", || {}, || screen.windows_in(screen.root).len() > before);
    program
}

fn click([x, y]: [i16; 2]) {
    xdotool(&format!("mousemove {x} {y} sleep 0.3 click 1 sleep 0.7"));
}

/// Presses the button and moves, but leaves it down.
fn carry([x, y]: [i16; 2], [to_x, to_y]: [i16; 2]) {
    xdotool(&format!("mousemove {x} {y} sleep 0.5 mousedown 1 sleep 0.5 mousemove_relative 30 30 sleep 1"));
    xdotool(&format!("mousemove {to_x} {to_y} sleep 0.5 mousemove_relative 2 2 sleep 0.5"));
}

fn a_drop_from_another_window_trains_the_map<P: Embedded>(load: fn() -> P) {
    let Some(screen) = Screen::of_this_test() else { return };
    let (mut plugin, folder) = (load(), tempfile::tempdir().unwrap());
    let (riffs, frame) = (material::riffs(folder.path(), 4), open(&mut plugin, &screen));
    let _file_manager = file_manager(&screen, &[0, 1, 2].map(|seed| riffs.join(format!("riff {seed}.mid"))));

    carry(FILE_MANAGER, TARGETS[0]);
    until("the editor offers to take them", || plugin.run(), || screen.shows([5, 300], PUCK_BGR));
    xdotool("mouseup 1");
    let mut riffs_on_the_map = || {
        let map = plugin.preset().motifs.unwrap();
        Vec::from_iter((0..4).filter(|seed| map.source_named(&format!("riff {seed}")).is_some()))
    };
    until("they are on the map", || {}, || riffs_on_the_map() == [0, 1, 2]);

    plugin.close();
    let properties = screen.x11.list_properties(frame).unwrap().reply().unwrap().atoms;
    assert!(properties.is_empty(), "the frame is left as it was");
}

fn an_idle_editor_wakes_when_the_host_moves_the_puck<P: Embedded>(load: fn() -> P) {
    let Some(screen) = Screen::of_this_test() else { return };
    let mut plugin = load();
    open(&mut plugin, &screen);
    screen.steer(0, TARGETS[0], || plugin.run());
    until("the host has the new X", || {}, || plugin.x() < 0.4);
    // Every animation ends meanwhile.
    xdotool("mousemove 2000 1000 sleep 4");
    plugin
        .process(&Cycle { audio: &[0.0; 512], automation: &[(0, Control::X, 0.9)], ..Cycle::default() })
        .unwrap();
    until("the puck has left", || {}, || !screen.shows(TARGETS[0], PUCK_BGR));
    plugin.close();
}

fn a_drag_delivers_a_file_that_equals_the_loop<P: Embedded>(load: fn() -> P) {
    let Some(screen) = Screen::of_this_test() else { return };
    let mut plugin = load();
    open(&mut plugin, &screen);
    let mut file_manager = file_manager(&screen, &[]);
    let lines = BufReader::new(file_manager.0.stdout.take().unwrap()).lines();
    let delivery = std::thread::spawn(move || lines.map_while(Result::ok).next().unwrap());
    screen.steer(0, TARGETS[1], || plugin.run());
    until("the host has the new X", || {}, || plugin.x() > 0.6);

    let played = plugin.loop_played();

    carry(LOOP, FILE_MANAGER);
    xdotool("mouseup 1");
    until("the file is delivered", || plugin.run(), || delivery.is_finished());
    assert_eq!(loop_written(Path::new(&delivery.join().unwrap())), played);
    // The editor has seen the button go up.
    screen.steer(0, TARGETS[0], || plugin.run());
    plugin.close();
}

fn space_reaches_the_host_after_a_click_unless_it_is_typed<P: Embedded>(load: fn() -> P) {
    let Some(screen) = Screen::of_this_test() else { return };
    let mut plugin = load();
    let frame = open(&mut plugin, &screen);
    let listening = ChangeWindowAttributesAux::new().event_mask(EventMask::KEY_PRESS);
    screen.x11.change_window_attributes(frame, &listening).unwrap().check().unwrap();
    // Up to the M that ends each turn.
    let keys_of_the_host = || {
        let mut keys = Vec::new();
        until(
            "the host has M",
            || {},
            || {
                if let Some(Event::KeyPress(key)) = screen.x11.poll_for_event().unwrap() {
                    keys.push(key.detail);
                }
                keys.last() == Some(&M)
            },
        );
        keys
    };

    screen.steer(0, TARGETS[0], || plugin.run());
    xdotool("key Right space m");
    assert_eq!(keys_of_the_host(), [SPACE, M]);

    click(CHORD_LANE);
    // The chords are cut and pasted twice, which tries the clipboard too.
    xdotool(
        "sleep 1 key --delay 200 ctrl+a shift+a m space shift+f space ctrl+a ctrl+x ctrl+v ctrl+v Return",
    );
    let mut bars = || plugin.preset().progression.map(|chords| chords.to_string());
    until("the chords are taken", || {}, || bars().as_deref() == Some("Am F Am F"));
    screen.steer(0, TARGETS[1], || plugin.run());
    xdotool("key m");
    assert_eq!(keys_of_the_host(), [M]);
    plugin.close();
}

fn at_144_dpi_the_first_opening_is_whole_and_fits_a_laptop<P: Embedded>(load: fn() -> P) {
    let Some(screen) = Screen::sized("1920x1080") else { return };
    let (resources, text) = (AtomEnum::RESOURCE_MANAGER, AtomEnum::STRING);
    let set =
        screen.x11.change_property8(PropMode::REPLACE, screen.root, resources, text, b"Xft.dpi:\t144\n");
    set.unwrap().check().unwrap();

    let (mut plugin, mut frame) = (load(), (0, [0; 2]));
    let size = plugin.open_in(|size| {
        frame = (screen.frame_at(0, size), size);
        frame.0
    });
    let [width, height] = size.map(|side| side as i16);
    until("the far corner is drawn", || plugin.run(), || screen.shows([width - 1, height - 1], BACKDROP_BGR));
    let window = screen.x11.get_geometry(screen.windows_in(frame.0)[0]).unwrap().reply().unwrap();
    assert_eq!([frame.1, [window.width, window.height].map(u32::from)], [size; 2]);
    assert!(width == 1800 && (900..=930).contains(&height), "{size:?}");
    assert!(
        (2..18).any(|inset| !screen.shows([width - inset, height - 6], BACKDROP_BGR)),
        "the grip is in view"
    );
    plugin.close();
}

fn the_desktops_file_dialog_opens_a_preset_and_ends_with_the_editor<P: Embedded>(load: fn() -> P) {
    let Some(screen) = Screen::of_this_test() else { return };
    let (mut plugin, folder) = (load(), tempfile::tempdir().unwrap());
    let file = folder.path().join("Chosen.tonotope");
    std::fs::write(&file, plugin.preset().to_bytes()).unwrap();
    let frame = open(&mut plugin, &screen);
    let dialog = || screen.windows_in(screen.root).into_iter().find(|&window| window != frame);
    let import = || {
        [PRESETS, IMPORT].into_iter().for_each(click);
        until("the dialog opens", || {}, || dialog().is_some());
    };

    import();
    xdotool(&format!("windowfocus {} sleep 1 type {}", dialog().unwrap(), file.display()));
    xdotool("sleep 1 key Return");
    until("the preset is open", || {}, || plugin.preset().name == "Chosen");

    import();
    plugin.close();
    until("the dialog is gone", || {}, || dialog().is_none());
}

#[test]
#[ignore = "needs Xvfb, xdotool and Mesa"]
fn vst3_gestures_wait_for_the_hosts_thread_and_none_is_left_open() {
    let Some(screen) = Screen::of_this_test() else { return };
    let mut plugin = load_vst3();
    open(&mut plugin, &screen);
    let [x, y] = TARGETS[0];
    xdotool(&format!("mousemove {x} {y} mousedown 1"));
    until("the puck arrives", || {}, || screen.shows([x, y], PUCK_BGR));
    assert_eq!(plugin.plugin.take_parameter_edits(), []);

    let count = |plugin: &mut Vst3, kind| {
        plugin.plugin.take_parameter_edits().iter().filter(|edit| edit.kind == kind).count()
    };
    plugin.idle();
    assert_eq!(count(&mut plugin, ParameterEditKind::BeginGesture), 2);
    plugin.close();
    assert_eq!(count(&mut plugin, ParameterEditKind::EndGesture), 2);
}

#[test]
#[ignore = "needs Xvfb, xdotool and Mesa"]
fn every_edit_is_a_change_to_a_vst3_host_that_hands_nothing_back() {
    let Some(screen) = Screen::of_this_test() else { return };
    let mut plugin = load_vst3();
    let edited =
        plugin.plugin.get_parameters().unwrap().into_iter().find(|param| param.name == "Edited").unwrap();
    assert!(!edited.is_read_only && !edited.can_automate);
    assert!(plugin.plugin.info().category.contains("Generator"), "or it may be suspended on a silent track");
    open(&mut plugin, &screen);
    let mut values = Vec::new();
    for count in 1..=3 {
        click(NEXT_PRESET);
        until(
            "the host is told",
            || {},
            || {
                plugin.idle();
                let edits = plugin.plugin.take_parameter_edits();
                values.extend(edits.iter().filter(|edit| edit.id == edited.id).filter_map(|edit| edit.value));
                values.len() >= count
            },
        );
    }
    assert_eq!(values, [1.0, 0.0, 1.0]);
    plugin.close();
}

//! The editor in real windows, under real clicks.

use std::process::{Command, Stdio};

use x11rb::protocol::xproto::{ConfigureWindowAux, ConnectionExt};
use xtask::bundle::bundled;
use xtask::host::{Clap, Setup};

use super::Running;
use super::screen::{BACKDROP_BGR, Embedded, SIZE, Screen, TARGETS, until, xdotool};
use super::vst3::Vst3;

const ROUNDS: usize = 20;
/// The left edges of the two instances' windows.
const LEFTS: [i16; 2] = [0, 1250];

fn open_steer_and_close<P: Embedded>(load: impl Fn(Setup) -> P) {
    let Some(screen) = Screen::of_this_test() else { return };
    let frames = LEFTS.map(|left| screen.frame_at(left, SIZE));
    let mut plugins = [false, true].map(|instrument| load(Setup { instrument, ..Setup::effect(48_000) }));
    for round in 0..ROUNDS {
        for (plugin, frame) in plugins.iter_mut().zip(frames) {
            assert_eq!(plugin.open(frame), SIZE);
        }
        for (index, left) in LEFTS.into_iter().enumerate() {
            let (side, other) = ((round + index) % 2, plugins[1 - index].x());
            screen.steer(left, TARGETS[side], || plugins.iter_mut().for_each(P::run));
            until("the host has the new X", || {}, || (plugins[index].x() - [0.25, 0.75][side]).abs() < 0.1);
            assert_eq!(plugins[1 - index].x(), other);
        }
        plugins.iter_mut().for_each(P::close);
        until(
            "the windows are gone",
            || {},
            || frames.iter().all(|&frame| screen.windows_in(frame).is_empty()),
        );
    }

    let [mut plugin, other] = plugins;
    drop(other);
    let mut state = press_edit_and_resize(&mut plugin, &screen, frames[0]);
    drop(plugin);
    // A new instance opens as it was saved, and may be removed the moment that its window has closed.
    for (zoomed, size) in
        [(None, [1100, 720]), (Some(r#"{"size":[1500.0,1020.0],"zoom":1.5}"#), [1500, 1020])]
    {
        zoomed.inspect(|&shape| state["fields"]["window"] = shape.into());
        let mut reopened = load(Setup::effect(48_000));
        reopened.load(&serde_json::to_vec(&state).unwrap()).unwrap();
        assert_eq!(reopened.open(frames[1]), size);
        until("it is drawn", || reopened.run(), || screen.shows([LEFTS[1] + 3, 300], BACKDROP_BGR));
        assert_eq!(reopened.state()["fields"]["window"], state["fields"]["window"]);
        reopened.close();
        drop(reopened);
        until("it is gone", || {}, || screen.windows_in(frames[1]).is_empty());
    }
}

/// Each reaches the host. Returns the state that it then saves.
fn press_edit_and_resize(plugin: &mut impl Embedded, screen: &Screen, frame: u32) -> serde_json::Value {
    plugin.open(frame);
    screen.steer(0, TARGETS[0], || plugin.run());
    until("the host has the new X", || {}, || plugin.x() < 0.4);
    let (x, before) = (plugin.x(), plugin.state());
    xdotool("key Right");
    until("the arrow key moves the puck", || {}, || plugin.x() > x + 0.03);
    xdotool("mousemove 389 25 click 1");
    until(
        "the next preset marks the project",
        || {},
        || plugin.state()["params"]["edited"] != before["params"]["edited"],
    );

    // A press that is drawn in one frame with the move after it lands where the move ends.
    let drag = || {
        xdotool("mousemove 1193 773 sleep 0.5 mousedown 1 sleep 0.5 mousemove 1092 712 sleep 0.5 mouseup 1")
    };
    until("the new size is saved", drag, || {
        plugin.state()["fields"]["window"].as_str().unwrap().contains("[1100.0,720.0]")
    });
    plugin.close();
    plugin.state()
}

#[test]
#[ignore = "needs Xvfb, xdotool and Mesa"]
fn two_clap_editors_open_steer_and_close_twenty_times() {
    open_steer_and_close(|setup| Clap::load(&bundled("clap"), setup).unwrap());
}

#[test]
#[ignore = "needs Xvfb, xdotool and Mesa"]
fn two_vst3_editors_open_steer_and_close_twenty_times() {
    open_steer_and_close(|setup| Vst3::load(&bundled("vst3"), setup).unwrap());
}

#[test]
#[ignore = "needs Xvfb, xdotool and Mesa"]
fn two_standalones_open_steer_and_close_twenty_times() {
    let Some(screen) = Screen::of_this_test() else { return };
    for round in 0..ROUNDS {
        let mut windows = Vec::new();
        let mut programs = LEFTS.map(|left| {
            let mut live = Command::new(xtask::target().join("release/tonotope-live"));
            let program = Running::start(live.args(["--backend", "dummy"]).stderr(Stdio::null()));
            let new = || screen.windows_in(screen.root).into_iter().find(|window| !windows.contains(window));
            until("its window opens", || {}, || new().is_some());
            let window = new().unwrap();
            screen
                .x11
                .configure_window(window, &ConfigureWindowAux::new().x(i32::from(left)).y(0))
                .unwrap()
                .check()
                .unwrap();
            windows.push(window);
            program
        });
        LEFTS
            .into_iter()
            .enumerate()
            .for_each(|(index, left)| screen.steer(left, TARGETS[(round + index) % 2], || {}));
        for (program, window) in programs.iter_mut().zip(windows) {
            screen.ask_to_close(window);
            until("it ends", || {}, || program.0.try_wait().unwrap().is_some());
            assert!(program.0.wait().unwrap().success());
        }
    }
}

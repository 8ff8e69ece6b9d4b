//! The standalone, in its window and on servers of the tests' own.

mod alsa;
mod jack;
mod probe;
mod quitting;

use std::path::PathBuf;
use std::process::Command;

use crate::Running;
use crate::screen::{BACKDROP_BGR, Screen, until};

/// Inside that button, and above its word.
const DEVICES: [i16; 2] = [990, 15];

fn command(words: &str) -> Command {
    let mut live = Command::new(xtask::target().join("release/tonotope-live"));
    live.args(words.split_whitespace());
    live
}

/// Returns the program and its window.
fn start(screen: &Screen, command: &mut Command) -> (Running, u32) {
    let program = Running::start(command);
    until("its window opens", || {}, || !screen.windows_in(screen.root).is_empty());
    (program, screen.windows_in(screen.root)[0])
}

/// Whether the button Devices is lit.
fn shows_a_problem(screen: &Screen) -> bool {
    screen.shows([3, 300], BACKDROP_BGR) && !screen.shows(DEVICES, BACKDROP_BGR)
}

fn signal(program: &Running, name: &str) {
    xtask::run(Command::new("kill").args(["-s", name, &program.0.id().to_string()])).unwrap();
}

fn exit_code(program: &mut Running) -> Option<i32> {
    until("it ends", || {}, || program.0.try_wait().unwrap().is_some());
    program.0.wait().unwrap().code()
}

fn project(file: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("XDG_DATA_HOME").unwrap()).join("Tonotope/Standalone 1").join(file)
}

fn settings() -> serde_json::Value {
    serde_json::from_slice(&std::fs::read(project("settings.json")).unwrap_or_default()).unwrap_or_default()
}

/// Leaves a project that sends what it hears, and plays nothing of its own.
fn save_a_project_that_only_listens(screen: &Screen) {
    let (mut program, window) = start(screen, &mut command("--backend dummy"));
    screen.ask_to_close(window);
    assert_eq!(exit_code(&mut program), Some(0));
    let mut settings = settings();
    settings["controls"]["output"] = f32::from(tonotope::controls::Output::Labels).into();
    std::fs::write(project("settings.json"), settings.to_string()).unwrap();
}

fn click() -> Vec<f32> {
    let mut dice = fastrand::Rng::with_seed(1);
    (0..4800).map(|frame| (dice.f32() - 0.5) * (-frame as f32 / 600.0).exp()).collect()
}

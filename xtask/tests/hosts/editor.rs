//! The editor in real windows, under real clicks.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use clack_extensions::gui::{GuiApiType, GuiConfiguration, PluginGui, Window};
use tonotope::engine::Transport;
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{
    ClientMessageEvent, ConfigureWindowAux, ConnectionExt, CreateWindowAux, EventMask, ImageFormat, MapState,
    WindowClass,
};
use x11rb::rust_connection::RustConnection;
use xtask::bundle::bundled;
use xtask::host::{Clap, Cycle, Host, Setup};

use super::vst3::Vst3;
use super::{Running, bundle, xvfb};

const ROUNDS: usize = 20;
const SIZE: [u32; 2] = [1200, 780];
/// The left edges of the two instances' windows.
const LEFTS: [i16; 2] = [0, 1250];
/// Places on the Play map that lie under no source, to the left and the right of its middle.
const TARGETS: [[i16; 2]; 2] = [[700, 250], [1010, 300]];
const PUCK_BGR: [u8; 3] = [0x54, 0xb4, 0xff];
const BACKDROP_BGR: [u8; 3] = [0x15, 0x10, 0x0e];
/// Set in the copy of the test that runs on the test's own screen.
const ON_OWN_SCREEN: &str = "TONOTOPE_TEST_SCREEN";

struct Screen {
    x11: RustConnection,
    root: u32,
}

impl Screen {
    /// A plugin finds its screen in the environment, so the test runs again in a process that has it
    /// there. `None` means that it has done so, and passed.
    fn of_this_test() -> Option<Self> {
        if std::env::var_os(ON_OWN_SCREEN).is_some() {
            let (x11, screen) = x11rb::connect(None).unwrap();
            return Some(Self { root: x11.setup().roots[screen].root, x11 });
        }
        // Here and not there, since the other tests of this process may have the bundles loaded.
        bundle("clap");
        let ((_screen, display), thread) = (xvfb(), std::thread::current());
        let mut again = Command::new(std::env::current_exe().unwrap());
        again
            .args(["--exact", thread.name().unwrap(), "--include-ignored"])
            .env("DISPLAY", display)
            .env(ON_OWN_SCREEN, "1");
        let output = again.output().unwrap();
        let said =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned()).concat();
        assert!(output.status.success() && said.contains("1 passed"), "{}: {said}", output.status);
        None
    }

    fn frame_at(&self, left: i16) -> u32 {
        let (window, [width, height]) = (self.x11.generate_id().unwrap(), SIZE.map(|side| side as u16));
        let plain = CreateWindowAux::new().background_pixel(0);
        self.x11
            .create_window(
                0,
                window,
                self.root,
                left,
                0,
                width,
                height,
                0,
                WindowClass::INPUT_OUTPUT,
                0,
                &plain,
            )
            .unwrap();
        self.x11.map_window(window).unwrap().check().unwrap();
        window
    }

    fn windows_in(&self, parent: u32) -> Vec<u32> {
        let shown = |window: &u32| {
            let attributes = self.x11.get_window_attributes(*window).unwrap().reply();
            attributes.is_ok_and(|attributes| attributes.map_state == MapState::VIEWABLE)
        };
        self.x11.query_tree(parent).unwrap().reply().unwrap().children.into_iter().filter(shown).collect()
    }

    fn shows(&self, [x, y]: [i16; 2], bgr: [u8; 3]) -> bool {
        self.x11.get_image(ImageFormat::Z_PIXMAP, self.root, x, y, 1, 1, !0).unwrap().reply().unwrap().data
            [..3]
            == bgr
    }

    /// Clicks the Play map of the window at `left`, and waits for the puck to come there.
    fn steer(&self, left: i16, [x, y]: [i16; 2], mut meanwhile: impl FnMut()) {
        until("the editor is drawn", &mut meanwhile, || self.shows([left + 3, 300], BACKDROP_BGR));
        xdotool(&format!("mousemove {} {y} click 1", left + x));
        until("the puck arrives", &mut meanwhile, || self.shows([left + x, y], PUCK_BGR));
    }

    /// As a window manager's close button does.
    fn ask_to_close(&self, window: u32) {
        let atom = |name: &str| self.x11.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom;
        let request =
            ClientMessageEvent::new(32, window, atom("WM_PROTOCOLS"), [atom("WM_DELETE_WINDOW"), 0, 0, 0, 0]);
        self.x11.send_event(false, window, EventMask::NO_EVENT, request).unwrap().check().unwrap();
    }
}

fn xdotool(words: &str) {
    assert!(Command::new("xdotool").args(words.split(' ')).status().unwrap().success());
}

fn until(what: &str, mut meanwhile: impl FnMut(), mut done: impl FnMut() -> bool) {
    let start = Instant::now();
    while !done() {
        assert!(start.elapsed() < Duration::from_secs(60), "gave up waiting until {what}");
        meanwhile();
        std::thread::sleep(Duration::from_millis(10));
    }
}

trait Embedded: Host {
    /// Returns the size that the plugin asks for.
    fn open(&mut self, parent: u32) -> [u32; 2];
    fn close(&mut self);
    fn idle(&mut self) {}

    fn run(&mut self) {
        self.idle();
        self.process(&Cycle { audio: &[0.0; 512], transport: Transport::default(), ..Cycle::default() })
            .unwrap();
    }

    fn state(&mut self) -> serde_json::Value {
        self.run();
        serde_json::from_slice(&self.save().unwrap()).unwrap()
    }

    fn x(&mut self) -> f64 {
        self.state()["params"]["x"]["f32"].as_f64().unwrap()
    }
}

impl Embedded for Clap {
    fn open(&mut self, parent: u32) -> [u32; 2] {
        let plugin = self.main.0.plugin_handle();
        let gui: PluginGui = plugin.get_extension().unwrap();
        gui.create(&plugin, GuiConfiguration { api_type: GuiApiType::X11, is_floating: false }).unwrap();
        // A DAW builds its frame meanwhile, and a window that is drawn before it is shown stays black.
        std::thread::sleep(Duration::from_millis(60));
        // SAFETY: the test's frames live as long as its connection, which outlives the plugins.
        #[expect(unsafe_code, reason = "the plugin is given a raw window")]
        unsafe { gui.set_parent(&plugin, Window::from_x11_handle(parent.into())) }.unwrap();
        gui.show(&plugin).unwrap();
        gui.get_size(&plugin).map(|size| [size.width, size.height]).unwrap()
    }

    fn close(&mut self) {
        let plugin = self.main.0.plugin_handle();
        plugin.get_extension::<PluginGui>().unwrap().destroy(&plugin);
    }
}

impl Embedded for Vst3 {
    fn open(&mut self, parent: u32) -> [u32; 2] {
        self.plugin.open_editor(vst3_host::WindowHandle::from_x11(parent)).unwrap();
        self.plugin
            .attached_editor_size()
            .unwrap()
            .map(|(width, height)| [width as u32, height as u32])
            .unwrap()
    }

    fn close(&mut self) {
        self.plugin.close_editor().unwrap();
    }

    fn idle(&mut self) {
        self.plugin.service_run_loop();
    }
}

fn open_steer_and_close<P: Embedded>(load: impl Fn(Setup) -> P) {
    let Some(screen) = Screen::of_this_test() else { return };
    let frames = LEFTS.map(|left| screen.frame_at(left));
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

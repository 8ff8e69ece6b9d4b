//! An X11 screen of the test's own, and frames for the plugins' editors on it.

use std::process::Command;

use x11rb::connection::Connection;
use x11rb::protocol::xproto::{
    ClientMessageEvent, ConnectionExt, CreateWindowAux, EventMask, ImageFormat, MapState, WindowClass,
};
use x11rb::rust_connection::RustConnection;

pub use super::embedded::{BACKDROP_BGR, Embedded, PUCK_BGR, SIZE, TARGETS, until};
use super::{bundle, xvfb};

/// Set in the copy of the test that runs on the test's own screen.
const ON_OWN_SCREEN: &str = "TONOTOPE_TEST_SCREEN";

pub struct Screen {
    pub x11: RustConnection,
    pub root: u32,
}

impl Screen {
    /// A plugin finds its screen in the environment, so the test runs again in a process that has it
    /// there. `None` means that it has done so, and passed.
    pub fn of_this_test() -> Option<Self> {
        Self::sized("2600x1700")
    }

    pub fn sized(pixels: &str) -> Option<Self> {
        if std::env::var_os(ON_OWN_SCREEN).is_some() {
            let (x11, screen) = x11rb::connect(None).unwrap();
            return Some(Self { root: x11.setup().roots[screen].root, x11 });
        }
        // Here and not there, since the other tests of this process may have the bundles loaded.
        bundle("clap");
        let ((_screen, display), thread) = (xvfb(pixels), std::thread::current());
        let data = tempfile::tempdir().unwrap();
        let mut again = Command::new(std::env::current_exe().unwrap());
        again
            .args(["--exact", thread.name().unwrap(), "--include-ignored"])
            .env("DISPLAY", display)
            .env("XDG_DATA_HOME", data.path())
            // JACK has room for eight servers, and frees the place of one that died only for another of its name.
            .env("JACK_DEFAULT_SERVER", "tonotope-test")
            .env(ON_OWN_SCREEN, "1");
        let output = again.output().unwrap();
        let said =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned()).concat();
        assert!(output.status.success() && said.contains("1 passed"), "{}: {said}", output.status);
        None
    }

    pub fn frame_at(&self, left: i16, size: [u32; 2]) -> u32 {
        let (window, [width, height]) = (self.x11.generate_id().unwrap(), size.map(|side| side as u16));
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

    pub fn windows_in(&self, parent: u32) -> Vec<u32> {
        let shown = |window: &u32| {
            let attributes = self.x11.get_window_attributes(*window).unwrap().reply();
            attributes.is_ok_and(|attributes| attributes.map_state == MapState::VIEWABLE)
        };
        self.x11.query_tree(parent).unwrap().reply().unwrap().children.into_iter().filter(shown).collect()
    }

    pub fn shows(&self, [x, y]: [i16; 2], bgr: [u8; 3]) -> bool {
        self.x11.get_image(ImageFormat::Z_PIXMAP, self.root, x, y, 1, 1, !0).unwrap().reply().unwrap().data
            [..3]
            == bgr
    }

    /// Clicks the Play map of the window at `left`, and waits for the puck to come there.
    pub fn steer(&self, left: i16, [x, y]: [i16; 2], mut meanwhile: impl FnMut()) {
        until("the editor is drawn", &mut meanwhile, || self.shows([left + 3, 300], BACKDROP_BGR));
        xdotool(&format!("mousemove {} {y} click 1", left + x));
        until("the puck arrives", &mut meanwhile, || self.shows([left + x, y], PUCK_BGR));
    }

    /// As a window manager's close button does.
    pub fn ask_to_close(&self, window: u32) {
        let atom = |name: &str| self.x11.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom;
        let request =
            ClientMessageEvent::new(32, window, atom("WM_PROTOCOLS"), [atom("WM_DELETE_WINDOW"), 0, 0, 0, 0]);
        self.x11.send_event(false, window, EventMask::NO_EVENT, request).unwrap().check().unwrap();
    }
}

pub fn xdotool(words: &str) {
    assert!(Command::new("xdotool").args(words.split(' ')).status().unwrap().success());
}

//! The plugins' editors in a host's frames, on X11 and on Windows, whose handles both fit in 32 bits.

use std::path::Path;
use std::time::{Duration, Instant};

use base64::prelude::{BASE64_STANDARD, Engine as _};
use clack_extensions::gui::{GuiApiType, GuiConfiguration, PluginGui, Window};
use tonotope::controls::{Control, Controls};
use tonotope::engine::Transport;
use tonotope::files::audio::Audio;
use tonotope::files::midi;
use tonotope::music::Message;
use tonotope::preset::Preset;
use vst3_host::WindowHandle;
use xtask::host::{Clap, Cycle, Host};

use super::vst3::Vst3;

pub const SIZE: [u32; 2] = [1200, 780];
/// Places on the Play map that lie under no source, to the left and the right of its middle.
pub const TARGETS: [[i16; 2]; 2] = [[365, 200], [880, 200]];
pub const PUCK_BGR: [u8; 3] = [0x54, 0xb4, 0xff];
pub const BACKDROP_BGR: [u8; 3] = [0x15, 0x10, 0x0e];
// Places in the editor at its default size.
pub const LOOP: [i16; 2] = [270, 631];
pub const CHORD_LANE: [i16; 2] = [500, 445];
pub const PRESETS: [i16; 2] = [280, 25];
pub const IMPORT: [i16; 2] = [278, 648];

pub fn until(what: &str, mut meanwhile: impl FnMut(), mut done: impl FnMut() -> bool) {
    let start = Instant::now();
    while !done() {
        assert!(start.elapsed() < Duration::from_secs(60), "gave up waiting until {what}");
        meanwhile();
        std::thread::sleep(Duration::from_millis(10));
    }
}

pub trait Embedded: Host {
    /// Returns the size that the plugin asks for.
    fn open(&mut self, parent: u32) -> [u32; 2] {
        self.open_in(|_| parent)
    }

    /// `frame` makes the parent, from the size that the plugin asks for before it has one.
    fn open_in(&mut self, frame: impl FnOnce([u32; 2]) -> u32) -> [u32; 2];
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

    fn preset(&mut self) -> Preset {
        let bytes = BASE64_STANDARD.decode(self.state()["fields"]["preset"].as_str().unwrap()).unwrap();
        Preset::from_bytes(&bytes).unwrap()
    }

    /// Plays the loop once, with all its parts.
    fn loop_played(&mut self) -> Vec<Onset> {
        // At 120 beats a minute.
        let (sixteenth, beats) = (6000, self.preset().motifs.unwrap().beats());
        let silence = Audio { samples: vec![0.0; beats as usize * 4 * sixteenth], sample_rate: 48_000 };
        let onset = |&(sample, message): &(usize, Message)| match message {
            Message::NoteOn { channel, pitch, velocity } => {
                Some(((sample + sixteenth / 2) / sixteenth, channel, pitch, velocity))
            }
            _ => None,
        };
        let all_parts = [(Control::Send, Controls::default()[Control::Send])];
        let sent = self.perform(&silence, 120.0, 500, &all_parts).unwrap().midi;
        let mut played = Vec::from_iter(sent.iter().filter_map(onset));
        played.sort_unstable();
        assert!(played.len() > 30);
        played
    }
}

/// A sixteenth, a channel, a pitch and a velocity.
pub type Onset = (usize, u8, u8, u8);

pub fn loop_written(file: &Path) -> Vec<Onset> {
    let song = midi::read(file).unwrap();
    let mut written = Vec::from_iter(
        song.notes()
            .map(|note| ((note.beat * 4.0).round() as usize, note.channel, note.pitch, note.velocity)),
    );
    written.sort_unstable();
    written
}

impl Embedded for Clap {
    fn open_in(&mut self, frame: impl FnOnce([u32; 2]) -> u32) -> [u32; 2] {
        let plugin = self.main.0.plugin_handle();
        let gui: PluginGui = plugin.get_extension().unwrap();
        let api_type = GuiApiType::default_for_current_platform().unwrap();
        gui.create(&plugin, GuiConfiguration { api_type, is_floating: false }).unwrap();
        let parent = frame(gui.get_size(&plugin).map(|size| [size.width, size.height]).unwrap());
        // A DAW builds its frame meanwhile, and a window that is drawn before it is shown stays black.
        std::thread::sleep(Duration::from_millis(60));
        // SAFETY: the test's frames outlive the plugins' windows.
        #[expect(unsafe_code, reason = "the plugin is given a raw window")]
        unsafe {
            let parent = cfg_select! {
                windows => Window::from_win32_hwnd(parent as _),
                _ => Window::from_x11_handle(parent.into()),
            };
            gui.set_parent(&plugin, parent).unwrap();
        }
        gui.show(&plugin).unwrap();
        gui.get_size(&plugin).map(|size| [size.width, size.height]).unwrap()
    }

    fn close(&mut self) {
        let plugin = self.main.0.plugin_handle();
        plugin.get_extension::<PluginGui>().unwrap().destroy(&plugin);
    }
}

impl Embedded for Vst3 {
    fn open_in(&mut self, frame: impl FnOnce([u32; 2]) -> u32) -> [u32; 2] {
        let (width, height) = self.plugin.get_editor_size().unwrap();
        let parent = frame([width as u32, height as u32]);
        // SAFETY: the test's frames outlive the plugins' windows.
        #[cfg(windows)]
        #[expect(unsafe_code, reason = "the plugin is given a raw window")]
        let parent = unsafe { WindowHandle::from_hwnd(parent as _) };
        #[cfg(not(windows))]
        let parent = WindowHandle::from_x11(parent);
        self.plugin.open_editor(parent).unwrap();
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

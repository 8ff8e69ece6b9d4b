//! The built bundles and the standalone, in real hosts.

#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod allocations;
#[cfg(target_os = "linux")]
mod ardour;
mod band;
#[cfg(target_os = "linux")]
mod desktop;
#[cfg(target_os = "linux")]
mod editor;
#[cfg(any(target_os = "linux", windows))]
mod embedded;
mod formats;
#[cfg(target_os = "linux")]
mod juce;
#[expect(dead_code, reason = "the library's tests use the rest")]
#[path = "../../../tests/common/material.rs"]
mod material;
#[cfg(target_os = "linux")]
mod screen;
mod songs;
#[cfg(all(target_os = "linux", feature = "standalone"))]
mod standalone;
mod state;
mod stress;
mod vst3;
#[cfg(windows)]
mod win32;

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::{LazyLock, Once};

use base64::prelude::{BASE64_STANDARD, Engine as _};
use tonotope::files::audio::Audio;
use tonotope::music::{Message, Song, take_of};
use tonotope::preset::Preset;
use xtask::bundle::{Bundle, bundled};
use xtask::host::{Clap, Host, Setup, drummer};

const FORMATS: [&str; 2] = ["clap", "vst3"];

/// Set `TONOTOPE_BUNDLES` to a folder, such as an unpacked archive, to try the plugins in it.
fn bundle(format: &str) -> PathBuf {
    static BUILT: Once = Once::new();
    if let Some(folder) = std::env::var_os("TONOTOPE_BUNDLES") {
        return xtask::layout::plugin_in(folder.as_ref(), format);
    }
    BUILT.call_once(|| Bundle::release(false).run().unwrap());
    bundled(format)
}

fn load(format: &str, setup: Setup) -> Box<dyn Host> {
    match format {
        "clap" => Box::new(Clap::load(&bundle(format), setup).unwrap()),
        _ => Box::new(vst3::Vst3::load(&bundle(format), setup).unwrap()),
    }
}

/// Two bars of drums, at a tempo that has nothing to do with any host's.
static DRUMS: LazyLock<Audio> =
    LazyLock::new(|| drummer(2, 103.0, &tempfile::tempdir().unwrap().path().join("drums.wav")).unwrap());

/// `state` with another preset's bytes in it.
fn with_preset_bytes(state: &[u8], preset: &[u8]) -> Vec<u8> {
    let mut state: serde_json::Value = serde_json::from_slice(state).unwrap();
    state["fields"]["preset"] = BASE64_STANDARD.encode(preset).into();
    serde_json::to_vec(&state).unwrap()
}

fn with_preset(state: &[u8], preset: &Preset) -> Vec<u8> {
    with_preset_bytes(state, &preset.to_bytes())
}

/// The notes that a synth downstream is playing. It fails on a doubled note or a stray note-off.
#[derive(Default)]
struct Sounding(HashSet<(u8, u8)>);

impl Sounding {
    fn follow(&mut self, midi: &[(usize, Message)]) {
        for (_, message) in midi {
            match *message {
                Message::NoteOn { channel, pitch, .. } => {
                    assert!(self.0.insert((channel, pitch)), "doubled {message:?}")
                }
                Message::NoteOff { channel, pitch } => {
                    assert!(self.0.remove(&(channel, pitch)), "stray {message:?}")
                }
                _ => {}
            }
        }
    }
}

fn onsets(midi: &[(usize, Message)], on_channel: u8) -> Vec<(usize, u8)> {
    let onset = |&(sample, message): &(usize, Message)| match message {
        Message::NoteOn { channel, pitch, .. } if channel == on_channel => Some((sample, pitch)),
        _ => None,
    };
    midi.iter().filter_map(onset).collect()
}

/// A plugin `sent` what is in the command line's `song`. A plugin sends on samples, and a file's ticks are
/// about a sample and a half apart.
fn assert_same_midi(song: &Song, sent: &[(usize, Message)], audio: &Audio, bpm: f64) {
    let beat_of = |sample: usize| sample as f64 / f64::from(audio.sample_rate) * bpm / 60.0;
    let timed = sent.iter().map(|&(sample, message)| (beat_of(sample), message));
    let sent = take_of(timed, beat_of(audio.samples.len()));

    let [written, expected] = [song.notes().copied().collect(), sent.notes].map(|mut notes| {
        notes.sort_by(|a, b| (a.channel, a.pitch).cmp(&(b.channel, b.pitch)).then(a.beat.total_cmp(&b.beat)));
        notes
    });
    assert_eq!(written.len(), expected.len());
    for (a, b) in written.iter().zip(&expected) {
        assert_eq!((a.channel, a.pitch, a.velocity), (b.channel, b.pitch, b.velocity));
        assert!(
            (a.beat - b.beat).abs() < beat_of(2) && (a.length - b.length).abs() < beat_of(3),
            "{a:?} {b:?}"
        );
    }

    let [written, expected] = [song.controls.clone(), sent.controls].map(|mut controls| {
        controls.sort_by_cached_key(|(_, message)| format!("{message:?}"));
        controls
    });
    assert_eq!(written.len(), expected.len());
    for (a, b) in written.iter().zip(&expected) {
        assert!(a.1 == b.1 && (a.0 - b.0).abs() < beat_of(2), "{a:?} {b:?}");
    }
}

/// A program that is asked to end when the test does.
#[cfg(target_os = "linux")]
struct Running(std::process::Child);

#[cfg(target_os = "linux")]
impl Running {
    fn start(command: &mut std::process::Command) -> Self {
        Self(command.spawn().unwrap())
    }
}

#[cfg(target_os = "linux")]
impl Drop for Running {
    fn drop(&mut self) {
        if let Ok(None) = self.0.try_wait() {
            _ = std::process::Command::new("kill").arg(self.0.id().to_string()).status();
        }
        _ = self.0.wait();
    }
}

/// A screen of the test's own, and its `DISPLAY`.
#[cfg(target_os = "linux")]
fn xvfb(pixels: &str) -> (Running, String) {
    use std::io::BufRead;
    let mut command = std::process::Command::new("Xvfb");
    command.args(["-displayfd", "1", "-screen", "0", &format!("{pixels}x24"), "-nolisten", "tcp"]);
    let mut screen = Running::start(command.stdout(std::process::Stdio::piped()));
    let number = std::io::BufReader::new(screen.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    (screen, format!(":{number}"))
}

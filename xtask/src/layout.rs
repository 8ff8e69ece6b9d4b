//! How each system wants a plugin or a program laid out.

use std::env::consts::ARCH;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, io};

use anyhow::Context;

use crate::run;

pub const FORMATS: [&str; 2] = ["clap", "vst3"];
pub const STANDALONE: &str = "tonotope-live";
const PLUGIN: &str = "Tonotope";
const APP: &str = "Tonotope Live";
/// The window library needs macOS 14.
const APP_KEYS: &str = "
    <key>LSMinimumSystemVersion</key><string>14.0</string>
    <key>NSMicrophoneUsageDescription</key><string>Tonotope listens to what you play, and answers in MIDI.</string>";

#[derive(Clone, Copy, PartialEq)]
pub enum System {
    Linux,
    MacOs,
    Windows,
}

impl System {
    pub const THIS: Self = cfg_select! {
        windows => Self::Windows,
        target_os = "macos" => Self::MacOs,
        _ => Self::Linux,
    };

    /// The name of a program's file.
    pub fn program(self, name: &str) -> String {
        if self == Self::Windows { format!("{name}.exe") } else { name.to_owned() }
    }

    /// Makes the plugin of a format in `folder`.
    pub fn add_plugin(self, library: &Path, format: &str, folder: &Path) -> anyhow::Result<()> {
        let bundle = plugin_in(folder, format);
        let place = match (self, format) {
            (Self::MacOs, _) => describe(&bundle, PLUGIN, format, "BNDL", "")?,
            (_, "clap") => bundle,
            (Self::Linux, _) => bundle.join(format!("Contents/{ARCH}-linux/{PLUGIN}.so")),
            (Self::Windows, _) => {
                bundle.join(format!("Contents/{}-win/{PLUGIN}.vst3", ARCH.replace("aarch", "arm")))
            }
        };
        copy_tree(library, &place)
    }

    /// On macOS only an app may ask for the microphone, so there the command is a link into one.
    pub fn add_standalone(self, program: &Path, folder: &Path) -> anyhow::Result<()> {
        if self != Self::MacOs {
            return copy_tree(program, &folder.join(self.program(STANDALONE)));
        }
        let place = describe(&app_in(folder), STANDALONE, "live", "APPL", APP_KEYS)?;
        copy_tree(program, &place)?;
        run(Command::new("ln").current_dir(folder).arg("-s").arg(place.strip_prefix(folder)?).arg(STANDALONE))
    }
}

pub fn plugin_in(folder: &Path, format: &str) -> PathBuf {
    folder.join(PLUGIN).with_extension(format)
}

pub fn app_in(folder: &Path) -> PathBuf {
    folder.join(APP).with_extension("app")
}

/// Writes what macOS reads of a bundle, and returns where its executable belongs.
fn describe(bundle: &Path, executable: &str, id: &str, kind: &str, more_keys: &str) -> io::Result<PathBuf> {
    let (contents, name) = (bundle.join("Contents"), bundle.file_stem().unwrap_or_default().display());
    // Apple allows three numbers and no suffix.
    let version = env!("CARGO_PKG_VERSION").split(['-', '+']).next().unwrap_or_default();
    let plist = format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<plist version="1.0">
  <dict>
    <key>CFBundleExecutable</key><string>{executable}</string>
    <key>CFBundleIdentifier</key><string>org.tonotope.{id}</string>
    <key>CFBundleInfoDictionaryVersion</key><string>6.0</string>
    <key>CFBundleName</key><string>{name}</string>
    <key>CFBundlePackageType</key><string>{kind}</string>
    <key>CFBundleShortVersionString</key><string>{version}</string>
    <key>CFBundleVersion</key><string>{version}</string>
    <key>NSHighResolutionCapable</key><true/>{more_keys}
  </dict>
</plist>
"#
    );
    fs::create_dir_all(&contents)?;
    fs::write(contents.join("Info.plist"), plist)?;
    fs::write(contents.join("PkgInfo"), format!("{kind}????"))?;
    Ok(contents.join("MacOS").join(executable))
}

/// Copies a file or a folder. Each file is renamed into place: writing into a library would crash a host
/// that has it loaded.
pub fn copy_tree(from: &Path, to: &Path) -> anyhow::Result<()> {
    if from.is_dir() {
        return fs::read_dir(from)?.try_for_each(|entry| {
            let entry = entry?;
            copy_tree(&entry.path(), &to.join(entry.file_name()))
        });
    }
    let draft = to.with_added_extension("new");
    fs::create_dir_all(to.parent().unwrap_or(to))
        .and_then(|()| fs::copy(from, &draft))
        .and_then(|_| fs::rename(draft, to))
        .with_context(|| format!("could not copy {} to {}", from.display(), to.display()))
}

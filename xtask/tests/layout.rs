//! Every system's bundles, laid out on this one.

use std::fs;
use std::path::Path;

use xtask::layout::{FORMATS, System};

/// Stands for a library or a program.
fn built() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/Cargo.toml"))
}

fn assert_is_built(file: &Path) {
    assert!(fs::read(file).is_ok_and(|bytes| bytes == fs::read(built()).unwrap()), "{}", file.display());
}

/// Checks what every Mac bundle must have, and returns its `Info.plist`.
fn assert_is_mac_bundle(bundle: &Path, id: &str, kind: &str) -> String {
    let plist = fs::read_to_string(bundle.join("Contents/Info.plist")).unwrap();
    assert_is_built(&bundle.join("Contents/MacOS").join(text_of(&plist, "CFBundleExecutable")));
    assert_eq!(text_of(&plist, "CFBundleIdentifier"), id);
    assert_eq!(text_of(&plist, "CFBundlePackageType"), kind);
    for key in ["CFBundleVersion", "CFBundleShortVersionString"] {
        assert_eq!(Some(text_of(&plist, key)), env!("CARGO_PKG_VERSION").split('-').next());
    }
    assert!(plist.contains("<key>NSHighResolutionCapable</key><true/>"));
    plist
}

fn text_of<'a>(plist: &'a str, key: &str) -> &'a str {
    plist.split_once(&format!("<key>{key}</key><string>")).unwrap().1.split_once("</string>").unwrap().0
}

#[test]
#[cfg(target_arch = "x86_64")]
fn linux_and_windows_have_a_bare_clap_and_a_vst3_in_the_folder_of_its_processor() {
    for (system, vst3, standalone) in [
        (System::Linux, "Tonotope.vst3/Contents/x86_64-linux/Tonotope.so", "tonotope-live"),
        (System::Windows, "Tonotope.vst3/Contents/x86_64-win/Tonotope.vst3", "tonotope-live.exe"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        for format in FORMATS {
            system.add_plugin(built(), format, folder.path()).unwrap();
        }
        system.add_standalone(built(), folder.path()).unwrap();
        for file in ["Tonotope.clap", vst3, standalone] {
            assert_is_built(&folder.path().join(file));
        }
    }
}

#[test]
fn each_mac_plugin_has_its_own_identifier_and_loads_on_older_systems() {
    let folder = tempfile::tempdir().unwrap();
    for format in FORMATS {
        System::MacOs.add_plugin(built(), format, folder.path()).unwrap();
        let bundle = folder.path().join(format!("Tonotope.{format}"));
        let plist = assert_is_mac_bundle(&bundle, &format!("org.tonotope.{format}"), "BNDL");
        assert!(!plist.contains("LSMinimumSystemVersion"));
    }
}

#[test]
#[cfg(unix)]
fn the_mac_standalone_is_an_app_that_may_listen_and_its_command_moves_with_it() {
    let folder = tempfile::tempdir().unwrap();
    let [staged, moved] = ["staged", "moved"].map(|name| folder.path().join(name));
    System::MacOs.add_standalone(built(), &staged).unwrap();
    fs::rename(staged, &moved).unwrap();

    let plist = assert_is_mac_bundle(&moved.join("Tonotope Live.app"), "org.tonotope.live", "APPL");
    assert_eq!(text_of(&plist, "LSMinimumSystemVersion"), "14.0");
    assert!(text_of(&plist, "NSMicrophoneUsageDescription").contains("listens"));
    assert_is_built(&moved.join("tonotope-live"));
}

//! The release archive: both bundles, both programs, the manual and the licences.

mod notices;

use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Context;
use xtask::bundle::{Bundle, MAC_TARGETS, bundled, copy_tree};
use xtask::{cargo, root, run, target};

const FORMATS: [&str; 2] = ["clap", "vst3"];
const PROGRAMS: [&str; 2] = ["tonotope", "tonotope-live"];
const TEXTS: [&str; 4] = ["README.md", "docs", "LICENSE-MIT", "LICENSE-APACHE"];
/// On macOS one archive serves both kinds of processor.
const UNIVERSAL: bool = cfg!(target_os = "macos");

pub fn make() -> anyhow::Result<()> {
    let name =
        format!("tonotope-{}-{OS}-{}", env!("CARGO_PKG_VERSION"), if UNIVERSAL { "universal" } else { ARCH });
    let staging = tempfile::tempdir()?;
    stage(&staging.path().join(&name))?;

    let folder = target().join("dist");
    let archive = folder.join(&name).with_added_extension(if cfg!(windows) { "zip" } else { "tar.gz" });
    fs::create_dir_all(folder)?;
    run(tar(staging.path()).args(["--create", "--auto-compress", "--file"]).arg(&archive).arg(&name))?;
    try_out(&archive, &name).context("the unpacked archive does not work")?;
    println!("Packaged {}", archive.display());
    Ok(())
}

fn stage(release: &Path) -> anyhow::Result<()> {
    let platforms: Vec<String> =
        MAC_TARGETS.iter().filter(|_| UNIVERSAL).map(|mac| format!("--target={mac}")).collect();
    let copy = |from: PathBuf| {
        copy_tree(&from, &release.join(from.file_name().unwrap_or_default()))
            .with_context(|| from.display().to_string())
    };
    TEXTS.into_iter().try_for_each(|text| copy(root().join(text)))?;
    fs::write(release.join("THIRD-PARTY-NOTICES.txt"), notices::text(&platforms)?)?;

    Bundle::release(UNIVERSAL).run()?;
    FORMATS.into_iter().try_for_each(|format| copy(bundled(format)))?;

    // One at a time: built together, `tonotope` would need the standalone's audio libraries too.
    for (program, features) in PROGRAMS.into_iter().zip(["--no-default-features", "--features=standalone"]) {
        run(cargo("build --locked --release --package tonotope --bin")
            .args([program, features])
            .args(&platforms))?;
        if UNIVERSAL {
            let halves = MAC_TARGETS.map(|mac| target().join(mac).join("release").join(program));
            run(Command::new("lipo").arg("-create").args(halves).arg("-output").arg(release.join(program)))?;
        } else {
            copy(target().join("release").join(format!("{program}{EXE_SUFFIX}")))?;
        }
    }
    if UNIVERSAL {
        // The bundler signs its bundles too, but passes over a failure.
        let bundles = FORMATS.map(|format| format!("Tonotope.{format}"));
        run(Command::new("codesign")
            .current_dir(release)
            .args(["--force", "--sign", "-"])
            .args(PROGRAMS)
            .args(bundles))?;
    }
    Ok(())
}

/// Unpacks the archive away from the checkout, and plays a bar of the built-in preset there.
fn try_out(archive: &Path, name: &str) -> anyhow::Result<()> {
    let elsewhere = tempfile::tempdir()?;
    run(tar(elsewhere.path()).args(["--extract", "--file"]).arg(archive))?;
    let mut tonotope = Command::new(elsewhere.path().join(name).join("tonotope"));
    run(tonotope.current_dir(elsewhere.path()).args(["play", "--bars", "1", "-o", "take.mid"]))
}

fn tar(folder: &Path) -> Command {
    // Windows' own tar writes zip files; that of Git, which may come first on the path, does not.
    let windows = std::env::var_os("SystemRoot").filter(|_| cfg!(windows));
    let mut tar =
        Command::new(windows.map_or("tar".into(), |windows| Path::new(&windows).join("System32/tar.exe")));
    // Without this, macOS adds a sidecar for each file's attributes.
    tar.current_dir(folder).env("COPYFILE_DISABLE", "1");
    tar
}

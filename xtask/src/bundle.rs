//! Builds the plugin bundles, and installs them.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Context;

use crate::layout::{FORMATS, System, copy_tree, plugin_in};
use crate::{cargo, run, target};

pub const MAC_TARGETS: [&str; 2] = ["x86_64-apple-darwin", "aarch64-apple-darwin"];

/// Build Tonotope.clap and Tonotope.vst3 into target/bundled
#[derive(clap::Args)]
pub struct Bundle {
    #[arg(value_parser = ["tonotope"])]
    package: Option<String>,
    /// Build as for a release
    #[arg(long)]
    release: bool,
    /// Build for both kinds of Mac
    #[arg(long)]
    universal: bool,
}

impl Bundle {
    pub fn release(universal: bool) -> Self {
        Self { package: None, release: true, universal }
    }

    pub fn run(self) -> anyhow::Result<()> {
        let build =
            Build { profile: if self.release { "release" } else { "dev" }, universal: self.universal };
        // Beside xtask, every library gets the features that it had for this very program, and none compiles again.
        let library = build.plugin(if self.release && !self.universal {
            "--package xtask --features tasks"
        } else {
            ""
        })?;
        for format in FORMATS {
            System::THIS.add_plugin(&library, format, &target().join("bundled"))?;
            sign(&bundled(format))?;
            eprintln!("Bundled {}", bundled(format).display());
        }
        Ok(())
    }
}

pub struct Build {
    pub profile: &'static str,
    pub universal: bool,
}

impl Build {
    /// Builds the library that both formats share, with these further words to cargo.
    pub fn plugin(&self, words: &str) -> anyhow::Result<PathBuf> {
        self.file(
            &format!("--lib --package tonotope-plugin {words}"),
            &format!("{DLL_PREFIX}tonotope_plugin{DLL_SUFFIX}"),
        )
    }

    /// Runs `cargo build` with these words, and returns the file of this name that it makes.
    pub fn file(&self, words: &str, file: &str) -> anyhow::Result<PathBuf> {
        let build = || cargo(&format!("build --profile {} {words}", self.profile));
        let file = Path::new(if self.profile == "dev" { "debug" } else { self.profile }).join(file);
        if !self.universal {
            return run(&mut build()).map(|()| target().join(file));
        }
        MAC_TARGETS.into_iter().try_for_each(|mac| run(build().args(["--target", mac])))?;
        let halves = MAC_TARGETS.map(|mac| target().join(mac).join(&file));
        let whole = target().join("universal").join(file);
        fs::create_dir_all(whole.with_file_name(""))?;
        run(Command::new("lipo").arg("-create").args(halves).arg("-output").arg(&whole)).map(|()| whole)
    }
}

/// The bundle of a format: `clap` or `vst3`.
pub fn bundled(format: &str) -> PathBuf {
    plugin_in(&target().join("bundled"), format)
}

/// Signs ad hoc on macOS, which runs nothing unsigned on Apple's processors.
pub fn sign(path: &Path) -> anyhow::Result<()> {
    if System::THIS == System::MacOs {
        run(Command::new("codesign").args(["--force", "--sign", "-"]).arg(path))?;
    }
    Ok(())
}

/// Builds the bundles and copies them to the user's own plugin folders.
pub fn install() -> anyhow::Result<()> {
    Bundle::release(false).run()?;
    for format in FORMATS {
        let folder =
            match System::THIS {
                System::Windows => dirs::data_local_dir()
                    .map(|data| data.join(r"Programs\Common").join(format.to_uppercase())),
                System::MacOs => dirs::home_dir()
                    .map(|home| home.join("Library/Audio/Plug-Ins").join(format.to_uppercase())),
                System::Linux => dirs::home_dir().map(|home| home.join(format!(".{format}"))),
            };
        let installed = plugin_in(&folder.context("this user has no home folder")?, format);
        copy_tree(&bundled(format), &installed)?;
        println!("Installed {}", installed.display());
    }
    Ok(())
}

//! Builds the plugin bundles, and installs them.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Context;

use crate::{cargo, root, run, target};

/// Build Tonotope.clap and Tonotope.vst3 into target/bundled
#[derive(clap::Args)]
pub struct Bundle {
    #[arg(default_value = "tonotope")]
    package: String,
    /// Build for both kinds of Mac
    #[arg(long)]
    universal: bool,
    /// Passed on to cargo, such as --release
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    cargo_args: Vec<String>,
}

pub const MAC_TARGETS: [&str; 2] = ["x86_64-apple-darwin", "aarch64-apple-darwin"];

impl Bundle {
    pub fn release(universal: bool) -> Self {
        Self { package: "tonotope".into(), universal, cargo_args: vec!["--release".into()] }
    }

    pub fn run(self) -> anyhow::Result<()> {
        let macs = MAC_TARGETS.map(|mac| Some(format!("--target={mac}")));
        for platform in if self.universal { &macs[..] } else { &[None] } {
            let mut build =
                cargo("rustc --lib --crate-type cdylib --no-default-features --features plugin --package");
            run(build.arg(&self.package).args(&self.cargo_args).args(platform))?;
        }
        // The bundler reads bundler.toml from the current folder.
        std::env::set_current_dir(root())?;
        nice_plug_xtask::bundle(&target(), &self.package, &self.cargo_args, self.universal)
    }
}

/// The bundle of a format: `clap` or `vst3`.
pub fn bundled(format: &str) -> PathBuf {
    target().join("bundled/Tonotope").with_extension(format)
}

/// Builds the bundles and copies them to the user's own plugin folders.
pub fn install() -> anyhow::Result<()> {
    Bundle::release(false).run()?;
    for format in ["clap", "vst3"] {
        let folder =
            match std::env::consts::OS {
                "windows" => dirs::data_local_dir()
                    .map(|data| data.join("Programs/Common").join(format.to_uppercase())),
                "macos" => dirs::home_dir()
                    .map(|home| home.join("Library/Audio/Plug-Ins").join(format.to_uppercase())),
                _ => dirs::home_dir().map(|home| home.join(format!(".{format}"))),
            };
        let installed =
            folder.context("this user has no home folder")?.join("Tonotope").with_extension(format);
        copy_tree(&bundled(format), &installed).with_context(|| installed.display().to_string())?;
        println!("Installed {}", installed.display());
    }
    Ok(())
}

/// Each file is renamed into place: writing into a library would crash a host that has it loaded.
pub fn copy_tree(from: &Path, to: &Path) -> std::io::Result<()> {
    if from.is_dir() {
        return fs::read_dir(from)?.try_for_each(|entry| {
            let entry = entry?;
            copy_tree(&entry.path(), &to.join(entry.file_name()))
        });
    }
    fs::create_dir_all(to.parent().unwrap_or(to))?;
    let draft = to.with_added_extension("new");
    fs::copy(from, &draft)?;
    fs::rename(draft, to)
}

//! The release archive: both bundles, both programs, the manual and the licences.

mod notices;
mod windows;

use std::env::consts::ARCH;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::Context;
use xtask::bundle::{Build, MAC_TARGETS, sign};
use xtask::layout::{FORMATS, STANDALONE, System, app_in, copy_tree, plugin_in};
use xtask::{root, run, target};

const COMMAND_LINE: &str = "tonotope";
const TEXTS: [&str; 4] = ["README.md", "docs", "LICENSE-MIT", "LICENSE-APACHE"];

/// Make the release archive for this system, in target/dist
#[derive(clap::Args)]
pub struct Package {
    /// Instead, pack the Windows build that .ci/wine has left in this folder, and try it under Wine
    #[arg(long, value_name = "FOLDER")]
    wine: Option<PathBuf>,
}

/// What the compiler has made.
struct Built {
    system: System,
    /// Empty for this machine's own.
    targets: &'static [&'static str],
    library: PathBuf,
    command_line: PathBuf,
    standalone: PathBuf,
}

impl Package {
    pub fn run(self) -> anyhow::Result<()> {
        let built = self.wine.as_deref().map_or_else(Built::here, |folder| Ok(Built::for_wine(folder)))?;
        let (platform, ending) = match built.system {
            System::Linux => (format!("linux-{ARCH}"), "tar.gz"),
            System::MacOs => ("macos-universal".into(), "tar.gz"),
            System::Windows => (format!("windows-{ARCH}"), "zip"),
        };
        let name = format!("tonotope-{}-{platform}", env!("CARGO_PKG_VERSION"));
        let staging = tempfile::tempdir()?;
        built.stage(&staging.path().join(&name))?;

        let folder = target().join("dist");
        let archive = folder.join(&name).with_added_extension(ending);
        fs::create_dir_all(folder)?;
        let mut tar = tar(built.system, staging.path());
        run(tar.args(["--create", "--auto-compress", "--file"]).arg(&archive).arg(&name))?;
        try_out(built.system, &archive, &name).context("the unpacked archive does not work")?;
        println!("Packaged {}", archive.display());
        Ok(())
    }
}

impl Built {
    fn here() -> anyhow::Result<Self> {
        let system = System::THIS;
        let build = Build { profile: "archive", universal: system == System::MacOs };
        // One at a time: built together, `tonotope` would need the standalone's audio libraries too.
        let program = |name, features| {
            build.file(&format!("--locked --package tonotope --bin {name} {features}"), &system.program(name))
        };
        Ok(Self {
            system,
            targets: if system == System::MacOs { &MAC_TARGETS } else { &[] },
            command_line: program(COMMAND_LINE, "--no-default-features --features cli")?,
            standalone: program(STANDALONE, "--features standalone")?,
            library: build.plugin("--locked")?,
        })
    }

    fn for_wine(folder: &Path) -> Self {
        let system = System::Windows;
        Self {
            system,
            targets: &["x86_64-pc-windows-gnu"],
            library: folder.join("tonotope_plugin.dll"),
            command_line: folder.join(system.program(COMMAND_LINE)),
            standalone: folder.join(system.program(STANDALONE)),
        }
    }

    fn stage(&self, release: &Path) -> anyhow::Result<()> {
        if self.system == System::Windows {
            windows::check(&self.library, &self.command_line, &self.standalone)?;
        }
        TEXTS.into_iter().try_for_each(|text| copy_tree(&root().join(text), &release.join(text)))?;
        fs::write(release.join("THIRD-PARTY-NOTICES.txt"), notices::text(self.targets)?)?;
        for format in FORMATS {
            self.system.add_plugin(&self.library, format, release)?;
            sign(&plugin_in(release, format))?;
        }
        let command_line = release.join(self.system.program(COMMAND_LINE));
        copy_tree(&self.command_line, &command_line)?;
        self.system.add_standalone(&self.standalone, release)?;
        sign(&command_line)?;
        sign(&app_in(release))
    }
}

/// Unpacks the archive away from the checkout, plays a bar of the built-in preset, and starts the standalone.
fn try_out(system: System, archive: &Path, name: &str) -> anyhow::Result<()> {
    let elsewhere = tempfile::tempdir()?;
    run(tar(system, elsewhere.path()).args(["--extract", "--file"]).arg(archive))?;
    for (program, words) in [(COMMAND_LINE, "play --bars 1 -o take.mid"), (STANDALONE, "--help")] {
        let program = elsewhere.path().join(name).join(system.program(program));
        let is_foreign = system != System::THIS;
        let mut command = Command::new(if is_foreign { Path::new("wine") } else { &program });
        command.args(is_foreign.then_some(&program)).args(words.split(' '));
        run(command.current_dir(elsewhere.path()).stdout(Stdio::null()))?;
    }
    Ok(())
}

fn tar(system: System, folder: &Path) -> Command {
    // Windows' own tar is bsdtar, which writes zip files. Git's, which may come first on the path, does not.
    let mut tar = Command::new(match (system, std::env::var_os("SystemRoot")) {
        (System::Windows, Some(windows)) => Path::new(&windows).join(r"System32\tar.exe"),
        (System::Windows, None) => "bsdtar".into(),
        _ => "tar".into(),
    });
    // Without this, macOS adds a sidecar for each file's attributes.
    tar.current_dir(folder).env("COPYFILE_DISABLE", "1");
    tar
}

//! What the tasks and the tests of the built plugins share.

pub mod bundle;
pub mod host;
pub mod layout;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, ensure};
use clap::Parser;
use tonotope::cli::Cli;

/// The top of the checkout.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask lies inside the checkout")
}

pub fn target() -> PathBuf {
    root().join(std::env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))
}

/// Cargo, in the checkout, with these words as its first arguments.
pub fn cargo(words: &str) -> Command {
    let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.current_dir(root()).args(words.split_whitespace());
    // Build scripts that watch these would otherwise run again under every task.
    for (name, _) in std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("CARGO_PKG_"))
    {
        cargo.env_remove(name);
    }
    cargo
}

pub fn run(command: &mut Command) -> anyhow::Result<()> {
    let status = command.status().with_context(|| format!("could not start {:?}", command.get_program()))?;
    ensure!(status.success(), "{command:?} failed");
    Ok(())
}

/// Runs the command-line tool in this process, with `words` and then `paths` as its arguments.
pub fn tonotope(words: &str, paths: &[(&str, &Path)]) -> anyhow::Result<()> {
    let words = ["tonotope"].into_iter().chain(words.split_whitespace()).map(AsRef::as_ref);
    let paths = paths.iter().flat_map(|(flag, path)| [flag.as_ref(), path.as_os_str()]);
    Cli::try_parse_from(words.chain(paths.filter(|argument| !argument.is_empty())))?.run()
}

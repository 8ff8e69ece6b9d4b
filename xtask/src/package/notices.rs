//! The licences of the libraries and fonts that a release contains.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, ensure};
use serde_json::Value;
use xtask::cargo;

const PREFACE: &str = include_str!("preface.txt");
const NOTICE_NAMES: [&str; 5] = ["licen", "unlicen", "copying", "copyright", "notice"];

/// The notices for a build for these targets, or for this machine if there are none.
pub fn text(targets: &[&str]) -> anyhow::Result<String> {
    let mut tree = cargo("tree --locked --package tonotope --all-features --edges normal --prefix none");
    let tree = output(tree.args(targets.iter().map(|target| format!("--target={target}"))))?;
    let linked: BTreeSet<Vec<&str>> = tree.lines().map(|line| line.split(' ').take(2).collect()).collect();
    let metadata: Value =
        serde_json::from_str(&output(&mut cargo("metadata --locked --all-features --format-version 1"))?)?;

    let mut notices = format!("{PREFACE}\nLibraries\n---------\n");
    let mut holders_by_text: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for package in metadata["packages"].as_array().context("cargo listed no packages")? {
        let field = |name: &str| package[name].as_str().unwrap_or_default();
        let (name, version) = (field("name"), field("version"));
        if package["source"].is_null() || !linked.contains([name, format!("v{version}").as_str()].as_slice())
        {
            continue;
        }
        let files = notice_files(&Path::new(field("manifest_path")).with_file_name(""))?;
        ensure!(!field("license").is_empty() || !files.is_empty(), "{name} {version} states no licence");
        writeln!(notices, "\n{name} {version}: {}", field("license"))?;
        let authors = package["authors"].as_array().into_iter().flatten().filter_map(Value::as_str);
        for line in authors.chain(package["repository"].as_str()) {
            writeln!(notices, "  {line}")?;
        }
        for file in files {
            let text = fs::read_to_string(&file).with_context(|| file.display().to_string())?;
            let holder = format!("{name} {version} ({})", file.file_name().unwrap_or_default().display());
            holders_by_text.entry(text.replace('\r', "").trim().to_owned()).or_default().push(holder);
        }
    }
    for (text, holders) in holders_by_text {
        writeln!(notices, "\n{rule}\n{}\n{rule}\n\n{text}", holders.join("\n"), rule = "-".repeat(80))?;
    }
    Ok(notices)
}

/// A package's licence files, and the text files beside any fonts that it embeds.
fn notice_files(package: &Path) -> anyhow::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(package)? {
        let (path, name) =
            entry.map(|entry| (entry.path(), entry.file_name().to_string_lossy().to_lowercase()))?;
        let is_notice = NOTICE_NAMES.iter().any(|start| name.starts_with(start));
        if path.is_dir() && (is_notice || name == "fonts") {
            let inside =
                fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<anyhow::Result<Vec<_>>>()?;
            files.extend(
                inside
                    .into_iter()
                    .filter(|file| is_notice || file.extension().is_some_and(|ending| ending == "txt")),
            );
        } else if is_notice {
            files.push(path);
        }
    }
    files.sort();
    Ok(files)
}

fn output(command: &mut Command) -> anyhow::Result<String> {
    let output = command.stderr(Stdio::inherit()).output()?;
    ensure!(output.status.success(), "{command:?} failed");
    Ok(String::from_utf8(output.stdout)?)
}

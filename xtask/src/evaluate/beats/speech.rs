//! Synthetic voices reading a long text.

use std::process::Command;

use anyhow::{Context, Result, ensure};
use tonotope::files::audio;

use crate::evaluate::stage::Input;

const TEXT: &str = "/usr/share/common-licenses/GFDL-1.3";
/// About half a minute's worth.
const WORDS_PER_TALK: usize = 80;
/// Each program, its options for the voice and for the file to write, and some of its voices.
const SPEAKERS: [(&str, &str, &str, [&str; 4]); 2] = [
    ("espeak-ng", "-v", "-w", ["en+m1", "en-us+f2", "en-gb-scotland+m3", "de+f4"]),
    ("flite", "-voice", "-o", ["kal16", "awb", "rms", "slt"]),
];

pub fn talks() -> Result<Vec<Input>> {
    let (text, folder) = (std::fs::read_to_string(TEXT).context(TEXT)?, tempfile::tempdir()?);
    let (script, wav) = (folder.path().join("talk.txt"), folder.path().join("talk.wav"));
    let words: Vec<_> = text.split_whitespace().collect();
    let talk = |(index, words): (usize, &[&str])| {
        let (program, voice, output, voices) = SPEAKERS[index % 2];
        std::fs::write(&script, words.join(" "))?;
        let mut command = Command::new(program);
        command.args([voice, voices[index / 2 % voices.len()], "-f"]).arg(&script).arg(output).arg(&wav);
        let status = command.status().with_context(|| format!("install Debian's {program}"))?;
        ensure!(status.success(), "{program} failed");
        Ok(Input::Audio(audio::read(&wav)?))
    };
    words.chunks_exact(WORDS_PER_TALK).enumerate().map(talk).collect()
}

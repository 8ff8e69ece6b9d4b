//! The check that a command's outputs will cost no file, made before any work.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use crate::files::{self, Batch, FileError, audio};
use crate::library::Playlists;

/// Enough for the declarations and comments ahead of an SVG's or a page's first element.
const HEAD_BYTES: u64 = 4096;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Preset,
    Midi,
    Wav,
    Svg,
    Page,
    Csv,
    Npy,
    /// One that `cluster` wrote.
    Playlist,
}

/// What a command reads and writes.
#[derive(Default)]
pub(super) struct Files {
    /// Files and folders, with the endings that are read in the folders.
    inputs: Vec<(PathBuf, &'static [&'static str])>,
    outputs: Vec<(PathBuf, Kind)>,
}

impl Files {
    pub fn reading(self, files: impl IntoIterator<Item: AsRef<Path>>) -> Self {
        self.searching(files, &[])
    }

    pub fn searching(
        mut self,
        paths: impl IntoIterator<Item: AsRef<Path>>,
        extensions: &'static [&'static str],
    ) -> Self {
        self.inputs.extend(paths.into_iter().map(|path| (path.as_ref().to_owned(), extensions)));
        self
    }

    pub fn writing(mut self, paths: impl IntoIterator<Item: AsRef<Path>>, kind: Kind) -> Self {
        self.outputs.extend(paths.into_iter().map(|path| (path.as_ref().to_owned(), kind)));
        self
    }

    pub fn check(&self) -> Result<()> {
        self.outputs.iter().try_for_each(|(path, kind)| kind.check_ending(path))?;
        self.check_against_inputs()?;
        let mut places: Vec<PathBuf> = Vec::new();
        for (path, kind) in &self.outputs {
            let may_write =
                !path.exists() || kind.may_replace(path).map_err(|error| FileError::new(path, error))?;
            ensure!(
                may_write,
                "{}: is not {}, so it is kept; move it, or choose another name",
                path.display(),
                kind.noun()
            );
            let place = files::resolved(path);
            // Many disks tell no letter case apart.
            let is_taken = places.iter().any(|other| other.as_os_str().eq_ignore_ascii_case(&place));
            ensure!(!is_taken, "{}: is named for two outputs; give each a name of its own", path.display());
            places.push(place);
            // A draft that is dropped at once shows whether the real one can be written.
            Batch::default().write(path, |_| Ok(()))?;
        }
        Ok(())
    }

    fn check_against_inputs(&self) -> Result<()> {
        let size = |path: &Path| fs::metadata(path).ok().filter(fs::Metadata::is_file).map(|file| file.len());
        // A missing input is for the command to report.
        let found = |path: &Path, extensions| files::find(path, extensions).unwrap_or_default().files;
        let mut replaced: HashMap<u64, Vec<PathBuf>> = HashMap::new();
        for (path, _) in &self.outputs {
            if let Some(size) = size(path) {
                replaced.entry(size).or_default().push(path.clone());
            }
        }
        if replaced.is_empty() {
            return Ok(());
        }
        for input in self.inputs.iter().flat_map(|(path, extensions)| found(path, extensions)) {
            let mut as_large = size(&input).and_then(|size| replaced.get(&size)).into_iter().flatten();
            if let Some(output) =
                as_large.find(|output| same_file::is_same_file(output, &input).unwrap_or(false))
            {
                bail!("{}: is one of the inputs; give the output another name", output.display());
            }
        }
        Ok(())
    }
}

impl Kind {
    fn noun(self) -> &'static str {
        match self {
            Self::Preset => "a Tonotope preset",
            Self::Midi => "a MIDI file",
            Self::Wav => "a WAV file",
            Self::Svg => "an SVG picture",
            Self::Page => "a web page",
            Self::Csv => "a CSV table",
            Self::Npy => "a NumPy table",
            Self::Playlist => "one of Tonotope's playlists",
        }
    }

    /// The next run over its folder would take a file with such a name for music.
    fn check_ending(self, path: &Path) -> Result<()> {
        let is_named_as_music = self != Self::Wav && files::has_extension(path, audio::EXTENSIONS)
            || self != Self::Playlist && files::has_extension(path, &["m3u"]);
        ensure!(
            !is_named_as_music,
            "{}: the option names {} to write; choose a name with its ending",
            path.display(),
            self.noun()
        );
        Ok(())
    }

    fn may_replace(self, path: &Path) -> io::Result<bool> {
        if !path.is_file() {
            return Ok(false);
        }
        let mut head = Vec::new();
        File::open(path)?.take(HEAD_BYTES).read_to_end(&mut head)?;
        Ok(head.is_empty() || Self::of(path, &head) == Some(self))
    }

    /// Text with no mark of its own is what its ending says.
    fn of(path: &Path, head: &[u8]) -> Option<Self> {
        let text = String::from_utf8_lossy(head).to_lowercase();
        let is_markup = text.trim_start_matches('\u{feff}').trim_start().starts_with('<');
        match head {
            // Training reads it next, and refuses what only looks like one.
            [0x1f, 0x8b, ..] => Some(Self::Preset),
            [b'M', b'T', b'h', b'd', ..] => Some(Self::Midi),
            [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'A', b'V', b'E', ..] => Some(Self::Wav),
            [0x93, b'N', b'U', b'M', b'P', b'Y', ..] => Some(Self::Npy),
            _ if head.iter().any(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace()) => None,
            _ if text.starts_with("#extm3u") => Playlists::is_ours(path).then_some(Self::Playlist),
            _ if is_markup && text.contains("<html") => Some(Self::Page),
            _ if is_markup && text.contains("<svg") => Some(Self::Svg),
            _ if files::has_extension(path, &["html", "htm"]) => Some(Self::Page),
            _ if files::has_extension(path, &["csv"]) && !is_markup => Some(Self::Csv),
            _ => None,
        }
    }
}

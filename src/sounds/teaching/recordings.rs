//! Hearing files, through the same listener as live sound.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::strokes::EDGE_SECONDS;
use super::{Draft, ExampleFinder, Room};
use crate::files::audio::Unused;
use crate::files::audio::{AudioReader, EXTENSIONS};
use crate::files::{self, FileError};
use crate::som::Progress;
use crate::sounds::{Example, Heard, Listen, Listener, Listening, SoundMap};

/// Silence heard after a file, so that its last hit is named.
const AFTER_SECONDS: f64 = 0.06;
/// The files of one training share this many examples, which bounds the audio that is held,
const EXAMPLES_OF_ALL_FILES: usize = 16_000;
/// though each may give this many.
const FEWEST_OF_A_FILE: usize = 16;

/// Streams a file through a listener. `heard` gets each event with the second at which it is sent
/// and the second at which its sound began. Returns the file's length in seconds.
pub fn listen_to_file(
    path: &Path,
    map: Option<&SoundMap>,
    listening: &Listening,
    progress: &Progress,
    mut heard: impl FnMut(f64, f64, Heard),
) -> Result<f64, FileError> {
    let mut reader = AudioReader::open(path)?;
    let rate = f64::from(reader.sample_rate());
    let (mut listener, mut is_past_end) = (Listener::new(rate as f32), false);
    let mut hear = |block: &[f32], start: usize, end: usize| {
        listener.hear(block, map, listening, |offset, event| {
            let late = match event {
                Heard::Hit { samples_since_onset, .. } => samples_since_onset as usize,
                _ => 0,
            };
            let began = start + offset - late;
            // A file that stops dead makes a click, which is no hit.
            is_past_end |= late > 0 && began as f64 + EDGE_SECONDS * rate > end as f64;
            if !is_past_end {
                heard((start + offset) as f64 / rate, began as f64 / rate, event);
            }
        });
    };
    let (mut samples, mut last) = (0, 0.0);
    each_block(&mut reader, path, progress, |block| {
        hear(block, samples, usize::MAX);
        samples += block.len();
        last = block.last().copied().unwrap_or(last);
    })?;
    if map.map(SoundMap::listen) != Some(Listen::Flow) {
        hear(&vec![last; (AFTER_SECONDS * rate) as usize], samples, samples);
    }
    Ok(samples as f64 / rate)
}

fn each_block(
    reader: &mut AudioReader,
    path: &Path,
    progress: &Progress,
    mut hear: impl FnMut(&[f32]),
) -> Result<(), FileError> {
    let (length, mut samples) = (reader.stated_length(), 0);
    while let Some(block) = reader.next_block()? {
        hear(block);
        samples += block.len();
        let done = length.map_or(0.0, |length| (samples as f32 / length.max(1) as f32).min(1.0));
        progress.report(done).map_err(|cancelled| FileError::new(path, cancelled))?;
    }
    Ok(())
}

impl ExampleFinder {
    /// Having heard a file, which is one of so many.
    pub fn of_file(
        path: &Path,
        listen: Listen,
        files: usize,
        progress: &Progress,
    ) -> Result<Self, FileError> {
        let mut reader = AudioReader::open(path)?;
        let enough = (EXAMPLES_OF_ALL_FILES / files.max(1)).clamp(FEWEST_OF_A_FILE, Self::ENOUGH);
        let mut finder = Self::new(listen, reader.sample_rate() as f32, enough);
        each_block(&mut reader, path, progress, |block| finder.hear(block, &Listening::default()))?;
        finder.finish();
        Ok(finder)
    }
}

impl Room {
    pub fn of_file(path: &Path, progress: &Progress) -> Result<Self, FileError> {
        let mut reader = AudioReader::open(path)?;
        let mut room = Self::new(reader.sample_rate() as f32);
        each_block(&mut reader, path, progress, |block| room.hear(block))?;
        Ok(room)
    }
}

/// The examples in one of so many files: a take of many hits, a single hit, or a cut out of a performance.
pub(super) fn examples_in(
    path: &Path,
    listen: Listen,
    files: usize,
    progress: &Progress,
) -> Result<Vec<Example>, Unused> {
    let examples = ExampleFinder::of_file(path, listen, files, progress)?.examples(true);
    if examples.is_empty() { Err(Unused::Silent(path.to_owned())) } else { Ok(examples) }
}

impl Draft {
    /// Learns from files and folders, and returns the files that taught nothing. A file that was
    /// named and cannot be read is an error.
    ///
    /// All of it teaches the sound `name`. Without one, a sub-folder's name is the label of what is
    /// in it, and loose files are unlabelled. Folders that are given side by side, as by `kit/*`,
    /// count as sub-folders unless a number of clusters is set.
    pub fn teach_files(
        &mut self,
        name: Option<&str>,
        paths: &[PathBuf],
        progress: &Progress,
    ) -> Result<Vec<Unused>, FileError> {
        let (mut sources, mut unused) = (Vec::new(), Vec::new());
        let are_siblings = self.clusters.is_none() && paths.iter().filter(|path| path.is_dir()).count() > 1;
        for path in paths {
            let own_name = path.file_name().filter(|_| are_siblings && path.is_dir());
            let label =
                |file: &Path| Some(sub_folder(path, file).or(own_name)?.to_string_lossy().into_owned());
            let found = files::find_some(path, EXTENSIONS, "audio")?;
            sources.extend(found.files.into_iter().map(|file| (label(&file), file)));
            unused.extend(found.skipped.into_iter().map(Unused::from));
        }
        let heard = progress
            .over(&sources, |(_, file), progress| examples_in(file, self.listen, sources.len(), progress));
        for ((label, file), examples) in sources.iter().zip(heard) {
            progress.report(1.0).map_err(|cancelled| FileError::new(file, cancelled))?;
            match examples {
                Err(Unused::Unreadable(error)) if error.is_of_a_file_in(paths) => return Err(error),
                Err(unreadable @ Unused::Unreadable(_)) => unused.push(unreadable),
                heard => {
                    let examples = heard.map_err(|silent| unused.push(silent)).unwrap_or_default();
                    self.teach(name.or(label.as_deref()), &examples);
                }
            }
        }
        Ok(unused)
    }
}

/// The name of the folder directly below `root` that holds `file`.
fn sub_folder<'a>(root: &Path, file: &'a Path) -> Option<&'a OsStr> {
    file.strip_prefix(root).ok()?.parent()?.iter().next()
}

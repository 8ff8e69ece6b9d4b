//! What becomes of files that are dropped on the window.

use std::path::{Path, PathBuf};

use super::job::{Job, Subject};
use super::{Notice, Session};
use crate::controls::{Controls, Settings};
use crate::files::{self, audio, midi};
use crate::preset::{self, factory};

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Preset,
    Midi,
    Audio,
}

/// A pack with both MIDI and audio is taken for its clips.
fn kind_of(path: &Path) -> Option<Kind> {
    let kinds = [(Kind::Midi, midi::EXTENSIONS), (Kind::Audio, audio::EXTENSIONS)];
    if files::has_extension(path, &[preset::EXTENSION]) {
        return Some(Kind::Preset);
    }
    kinds.into_iter().find(|(_, extensions)| files::seems_to_hold(path, extensions)).map(|(kind, _)| kind)
}

impl Session {
    /// The musician's own material takes the place of a factory map, and is added to any other.
    ///
    /// Returns the controls that the caller is to move, and the map that is being trained.
    pub fn take_dropped(&self, paths: Vec<PathBuf>, controls: &Controls) -> (Settings, Option<Subject>) {
        let kinds: Vec<_> = paths.iter().map(|path| kind_of(path)).collect();
        let of_kind = |kind: Option<Kind>| -> Vec<PathBuf> {
            paths.iter().zip(&kinds).filter(|(_, own)| **own == kind).map(|(path, _)| path.clone()).collect()
        };
        let [presets, clips, recordings] =
            [Kind::Preset, Kind::Midi, Kind::Audio].map(|kind| of_kind(Some(kind)));
        // Clips come with covers and read-me files, which are no news.
        if kinds.iter().all(Option::is_none) {
            let names: Vec<_> = paths
                .iter()
                .map(|path| format!("{} holds no MIDI, audio or preset.", path.display()))
                .collect();
            self.tell(Notice::problem("Nothing was added", names.join("\n")));
        }
        let settings = presets.last().map(|path| self.load(path, controls)).unwrap_or_default();
        let (program, mut subject) = (self.program(), None);
        let preset = program.preset();
        if !recordings.is_empty() {
            let is_factory = |factory: &factory::Factory| {
                factory
                    .preset()
                    .sounds
                    .zip(preset.sounds.as_ref())
                    .is_some_and(|(its, own)| its.sounds() == own.sounds())
            };
            self.run(Job::add_dropped_recordings(recordings, factory::SOUNDS.iter().any(is_factory)));
            subject = Some(Subject::Sounds);
        }
        if !clips.is_empty() {
            let namesake = factory::find(&preset.name).and_then(|factory| factory.preset().motifs);
            let is_factory = namesake.zip(preset.motifs.as_ref()).is_some_and(|(its, own)| its.plays_as(own));
            self.run(Job::add_clips(clips, is_factory));
            subject = Some(Subject::Motifs);
        }
        (settings, subject)
    }
}

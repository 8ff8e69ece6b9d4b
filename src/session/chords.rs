//! The progression that the motifs are played over, and the network that expects the next chord.

use std::path::PathBuf;

use super::Session;
use super::job::{Job, Outcome, Subject, explained};
use crate::motifs::{self, Corrections, Reading};
use crate::tonal::{ChordNet, Progression};

impl Job {
    /// Trains the network that expects the next chord on these MIDI files and folders.
    pub fn learn_chords(paths: Vec<PathBuf>) -> Self {
        Self::new("Learn chords", Subject::Chords, move |_, progress| {
            let (readings, unread) =
                motifs::read_all(&paths, &Corrections::default(), &progress.stage(0.0, 0.5))?;
            let songs: Vec<_> = readings.iter().map(Reading::music).collect();
            let chords = ChordNet::of_songs(&songs).map_err(|error| explained(error, &unread))?;
            Ok(Outcome::new(|preset| preset.chords = Some(chords.into())).leaving_out(&unread))
        })
    }
}

impl Session {
    /// With none, each place on the map plays its own chords.
    pub fn set_progression(&self, progression: Option<Progression>) {
        let title = if progression.is_some() { "Set chords" } else { "Clear chords" };
        self.edit(title, |preset| preset.progression = progression);
        self.remote().touch_chords();
    }

    /// Takes the progression from a MIDI file.
    pub fn import_progression(&self, path: PathBuf) {
        self.remote().touch_chords();
        self.run(Job::new("Import chords", Subject::Chords, move |_, _| {
            let progression = motifs::read_progression(&path)?;
            Ok(Outcome::new(|preset| preset.progression = Some(progression)))
        }));
    }
}

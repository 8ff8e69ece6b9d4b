//! Reading a file that is kept with its clips.

use std::path::Path;
use std::sync::Arc;

use super::{ClipFile, Corrections, Excerpt, Reading, Section, TrackUse};
use crate::files::FileError;
use crate::files::midi::{self, MidiError};
use crate::motifs::options::MOST_BARS;
use crate::music::Song;

impl ClipFile {
    /// The sections of a `reading` of the file at `path`, each of which remembers it.
    pub fn sections_of(path: &Path, reading: &Reading) -> Result<Vec<Section>, FileError> {
        let (name, bytes, (corrections, choice)) =
            (reading.name.clone(), midi::bytes_of(path)?.into(), Default::default());
        Ok(Self { name, bytes, corrections, choice, first_bar: 0, bars: 0 }.sections_from(reading))
    }

    /// Reads it again, with its corrections and its choice of tracks.
    pub fn sections(self) -> Result<Vec<Section>, MidiError> {
        let reading = self.reading()?;
        Ok(self.sections_from(&reading))
    }

    pub fn tracks(&self) -> Result<Vec<TrackUse>, MidiError> {
        Ok(self.reading()?.tracks(&self.choice))
    }

    /// Whether the two are readings of one file.
    pub fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.bytes, &other.bytes)
    }

    fn reading(&self) -> Result<Reading, MidiError> {
        Ok(Reading::new(&self.name, &Song::parse(&self.bytes)?, &self.corrections))
    }

    fn sections_from(mut self, reading: &Reading) -> Vec<Section> {
        let decision = reading.decision();
        self.first_bar = decision.first_bar;
        self.bars = decision.bars;
        let mut sections = reading.sections_of(&self.choice);
        if self.bars <= MOST_BARS && sections.len() == 1 {
            let role = decision.roles.first().copied().filter(|_| decision.roles.len() == 1);
            let (first_bar, bars) = (Some(self.first_bar), Some(self.bars));
            self.corrections = Corrections { role, key: decision.key, first_bar, bars, ..self.corrections };
        }
        let file = Arc::new(self);
        for section in &mut sections {
            let excerpt =
                Excerpt { file: file.clone(), first_bar: section.origin.first_bar.unwrap_or(file.first_bar) };
            section.clips.iter_mut().for_each(|clip| clip.excerpt = Some(excerpt.clone()));
        }
        sections
    }
}

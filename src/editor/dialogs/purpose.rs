//! What files are chosen for: the words, the kinds of file, and what is then done with them.

use std::path::PathBuf;

use egui::{Color32, Rect, Ui};

use crate::editor::hand::Hand;
use crate::editor::navigation::FilePurpose;
use crate::editor::snapshot::Snapshot;
use crate::editor::theme::{LISTEN, PLAY};
use crate::editor::widgets::{self, Cut};
use crate::files::{self, audio, midi};
use crate::preset;
use crate::session::{Job, Notice, Session};

impl FilePurpose {
    /// The dialog's title, its verb, and the extensions that it lists, the usual one first.
    pub(super) fn wording(&self) -> (&'static str, &'static str, &'static [&'static str]) {
        match self {
            Self::Clips { .. } => ("Add MIDI clips or songs", "Add", midi::EXTENSIONS),
            Self::Recordings { .. } => ("Add recordings", "Add", audio::EXTENSIONS),
            Self::Chords => ("Learn chords from MIDI", "Learn", midi::EXTENSIONS),
            Self::Progression => ("Take the chords from a MIDI file", "Open", midi::EXTENSIONS),
            Self::Import => ("Import a preset", "Open", &[preset::EXTENSION]),
            Self::Export => ("Export this preset", "Save", &[preset::EXTENSION]),
            Self::SaveMidi(_) => ("Save as MIDI", "Save", midi::EXTENSIONS),
        }
    }

    pub(super) fn takes_one_file(&self) -> bool {
        matches!(self, Self::Import | Self::Progression)
    }

    pub(super) fn writes(&self) -> bool {
        matches!(self, Self::Export | Self::SaveMidi(_))
    }

    pub(super) fn colour(&self) -> Color32 {
        if matches!(self, Self::Recordings { .. }) { LISTEN } else { PLAY }
    }

    pub(super) fn advice(&self) -> &'static str {
        match self {
            Self::Clips { .. } | Self::Chords => "Pick files, or a whole folder",
            Self::Recordings { name: None, .. } => "Each sub-folder is one sound",
            Self::Recordings { .. } => "All of them teach this one sound",
            _ => "",
        }
    }

    pub(super) fn with_extension(&self, mut path: PathBuf) -> PathBuf {
        let extensions = self.wording().2;
        if !files::has_extension(&path, extensions) {
            path.add_extension(extensions[0]);
        }
        path
    }

    /// Where there is a map that the files could join, asks at the right of `row` whether they do.
    pub(super) fn choose_map(&mut self, ui: &mut Ui, row: &mut Rect, snapshot: &Snapshot) {
        let colour = self.colour();
        let afresh = match self {
            Self::Clips { afresh } if snapshot.motifs().is_some() => afresh,
            Self::Recordings { name: None, afresh, .. } if snapshot.sounds().is_some() => afresh,
            _ => return,
        };
        let (rect, choices) = (row.cut_right(240.0, 8.0), ["Add to this map", "Start a new map"]);
        let (_, choice) = widgets::segmented(ui, rect, "Map", &choices, usize::from(*afresh), colour);
        *afresh = choice.map_or(*afresh, |choice| choice == 1);
    }

    pub(super) fn run(&self, paths: Vec<PathBuf>, session: &Session, hand: &mut Hand) {
        match self {
            Self::Clips { afresh } => session.run(Job::add_clips(paths, *afresh)),
            Self::Recordings { name, listen, afresh } => {
                session.run(Job::add_recordings(name.clone(), paths, *listen, *afresh))
            }
            Self::Chords => session.run(Job::learn_chords(paths)),
            Self::Progression => session.import_progression(paths[0].clone()),
            Self::Import => hand.apply(&session.load(&paths[0], &hand.controls)),
            Self::Export => session.save(&paths[0], &hand.controls),
            Self::SaveMidi(take) => session.tell(match take.save(&paths[0]) {
                Ok(()) => Notice::Done(format!("Saved {}", paths[0].display())),
                Err(error) => Notice::problem("The MIDI file was not saved", error),
            }),
        }
    }
}

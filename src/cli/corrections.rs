//! The options that correct how MIDI files are read.

use crate::motifs;
use crate::music::{Kind, Role};
use crate::tonal::Key;

#[derive(clap::Args)]
#[command(next_help_heading = "Corrections, for every file given")]
pub(super) struct Corrections {
    /// Take every part in this role [default: told by channel, names, program and notes]
    #[arg(long, value_enum, conflicts_with = "kind")]
    role: Option<Role>,
    /// Take every part as this kind, and tell the role of a pitched one from its notes
    #[arg(long, value_enum)]
    kind: Option<Kind>,
    /// The key that the notes are in, as in Am or "Eb major"
    #[arg(long)]
    key: Option<Key>,
    /// The tempo at which the notes were played, where the file's is wrong
    #[arg(long, value_name = "N", value_parser = tempo)]
    bpm: Option<f64>,
    /// The bar of the file on which the clip begins [default: the first after empty bars and a count-in]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    first_bar: Option<u16>,
    /// The clip's own length in bars
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    length: Option<u16>,
}

impl From<&Corrections> for motifs::Corrections {
    fn from(&Corrections { role, kind, key, bpm, first_bar, length }: &Corrections) -> Self {
        Self {
            role,
            kind,
            key,
            bpm,
            first_bar: first_bar.map(|bar| usize::from(bar) - 1),
            bars: length.map(usize::from),
        }
    }
}

pub(super) fn tempo(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|bpm| (10.0..=999.0).contains(bpm)).ok_or("a tempo is from 10 to 999")
}

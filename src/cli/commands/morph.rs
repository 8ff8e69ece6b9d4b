//! `tonotope morph`

use std::path::PathBuf;

use anyhow::{Context, ensure};
use serde_json::json;

use crate::cli::outputs::{Files, Kind};
use crate::cli::{Options, maps};
use crate::motifs;
use crate::music::{DEFAULT_BPM, Take};

const DEFAULT_MOTIFS: usize = 8;

/// Write a MIDI take that turns one source into another, note by note
#[derive(clap::Args)]
pub struct Morph {
    /// A file, or the name of a factory preset
    map: PathBuf,
    /// The source to begin on, as `show` names it
    #[arg(long, value_name = "NAME")]
    from: String,
    /// The source to end on
    #[arg(long, value_name = "NAME")]
    to: String,
    /// The length of the take [default: eight motifs]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=4096))]
    bars: Option<u16>,
    #[arg(short, long, value_name = "OUT.mid")]
    output: PathBuf,
}

impl Morph {
    pub(in crate::cli) fn files(&self) -> Files {
        Files::default().reading([&self.map]).writing([&self.output], Kind::Midi)
    }

    pub(crate) fn run(self, options: &Options) -> anyhow::Result<()> {
        let file = self.map.display();
        let map = maps::load(&self.map)?.motifs;
        let map = map.with_context(|| format!("{file}: holds no motif map; make one with `train motifs`"))?;
        let source = |name: &str| {
            map.source_named(name).with_context(|| {
                let names: Vec<&str> = map.sources().iter().map(|source| source.name.as_str()).collect();
                format!("{file}: no source is named \"{name}\"; choose from {}", names.join(", "))
            })
        };
        let bars = self.bars.map_or(DEFAULT_MOTIFS * map.bars(), usize::from);
        let least = 2 * map.bars();
        ensure!(bars >= least, "{file}: the two sources alone take {least} bars; raise --bars");

        let stages = motifs::morph(&map, source(&self.from)?, source(&self.to)?, bars / map.bars());
        // Bars that are left over stay on the target.
        let stages = stages.iter().chain(stages.last()).enumerate();
        let beats = bars as f64 * map.metre().beats_per_bar();
        let (metres, tempos) = (vec![(0.0, map.metre())], vec![(0.0, DEFAULT_BPM)]);
        let mut take = Take { metres, tempos, beats, ..Take::default() };
        for &role in map.roles() {
            let passes = stages.clone().map(|(index, band)| (index as f64 * map.beats(), &band[role]));
            let notes = passes.flat_map(|(start, motif)| motif.midi_notes(start, map.channel(role)));
            take.add(
                Some(role),
                Take { notes: notes.filter(|note| note.beat < beats).collect(), ..Take::default() },
            );
        }
        take.save(&self.output)?;
        let (count, output) = (take.notes.len(), self.output.display());
        let document = json!({"from": self.from, "to": self.to, "bars": bars, "notes": count});
        Ok(options.report(&document, || format!("{output}: {count} notes in {bars} bars"))?)
    }
}

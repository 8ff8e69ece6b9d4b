//! `tonotope check`

use std::path::PathBuf;
use std::sync::Arc;

use serde_json::json;

use crate::cli::Options;
use crate::cli::maps::{self, Half, Training};
use crate::cli::outputs::{Files, Kind};
use crate::cli::report::{table, with_progress};
use crate::files::{Batch, FileError};
use crate::hearing::{decibels, sum};
use crate::sounds::{ExampleFinder, Response, Room};

/// Run a sound check: shut out the bleed, and fit the velocities to your playing
#[derive(clap::Args)]
pub struct Check {
    /// A preset that holds a sound map: a file, or with -o the name of a factory preset
    map: PathBuf,
    /// About five seconds of the room and the band, while you rest
    room: PathBuf,
    /// Each of your sounds, soft and loud, at the same gain
    playing: PathBuf,
    /// The preset that gets the checked sound map [default: MAP itself]
    #[arg(short, long, value_name = "MAP")]
    output: Option<PathBuf>,
}

impl Check {
    pub(in crate::cli) fn files(&self) -> Files {
        Files::default().reading([&self.room, &self.playing]).writing([self.output()], Kind::Preset)
    }

    fn output(&self) -> &PathBuf {
        self.output.as_ref().unwrap_or(&self.map)
    }

    pub(crate) fn run(self, options: &Options) -> anyhow::Result<()> {
        let (map, file) = (maps::load_sounds(&self.map)?, self.map.display());
        anyhow::ensure!(
            self.output.is_some() || self.map.is_file(),
            "{file}: is a factory preset; name a file for the checked map with -o"
        );
        let training = Training::begin(self.output(), Half::Sounds)?;
        let (room, playing) = with_progress("Listening", |progress| {
            let room = Room::of_file(&self.room, &progress.stage(0.0, 0.3))?;
            Ok::<_, FileError>((
                room,
                ExampleFinder::of_file(&self.playing, map.listen(), 1, &progress.stage(0.3, 1.0))?,
            ))
        })?;
        let bleed = room.bleed().map_err(|error| FileError::new(&self.room, error))?;
        let map = Arc::new(
            map.checked(bleed, playing.played()).map_err(|error| FileError::new(&self.playing, error))?,
        );
        training.save(Batch::default(), |preset| preset.set_sounds(Some(map.clone())))?;

        let bleed_db = decibels(sum(&bleed));
        let levels = || {
            map.sounds()
                .iter()
                .enumerate()
                .map(|(index, sound)| (&sound.name, map.levels_db(index, Response::Ms25)))
        };
        let sounds: Vec<_> = levels()
            .map(|(name, [soft, loud])| json!({"name": name, "soft_db": soft, "loud_db": loud}))
            .collect();
        Ok(options.report(&json!({"bleed_db": bleed_db, "sounds": sounds}), || {
            let rows = levels()
                .map(|(name, [soft, loud])| vec![name.clone(), format!("{soft:.0}"), format!("{loud:.0}")]);
            format!(
                "{}\nThe bleed reaches {bleed_db:.0} dB.",
                table(&["Sound", "Soft (dB)", "Loud (dB)"], rows)
            )
        })?)
    }
}

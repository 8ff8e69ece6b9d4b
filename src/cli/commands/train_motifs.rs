//! `tonotope train motifs`

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::ensure;
use serde_json::json;

use super::show;
use crate::cli::Options;
use crate::cli::maps::{Half, Training};
use crate::cli::outputs::{self, Files};
use crate::cli::report::{say, with_progress};
use crate::cli::size::Size;
use crate::files::{Batch, midi};
use crate::motifs::{self, Kind, Metric, Trained};

/// Train a motif map from MIDI clips or songs
#[derive(clap::Args)]
pub struct TrainMotifs {
    /// MIDI files, or folders of them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The map to write. One that exists keeps its sounds, and clips that it knows keep their places
    #[arg(short, long, value_name = "MAP")]
    output: PathBuf,
    /// The length of a motif, 1 to 8 [default: that of the longest clip, or 2 for songs]
    #[arg(long, value_name = "N")]
    bars: Option<usize>,
    /// The map's sides in nodes [default: 16x16, and larger for many clips]
    #[arg(long, value_name = "WxH")]
    size: Option<Size>,
    /// How motifs are compared
    #[arg(long, value_enum, default_value_t)]
    metric: Metric,
    /// Place each motif together with those before and after it
    #[arg(long)]
    context: bool,
    /// Transpose the clips to one key signature
    #[arg(long)]
    align_keys: bool,
    /// Take every part as this kind [default: told by channel, name and notes]
    #[arg(long, value_enum)]
    kind: Option<Kind>,
}

impl TrainMotifs {
    pub(in crate::cli) fn files(&self) -> Files {
        Files::default()
            .searching(&self.paths, midi::EXTENSIONS)
            .writing([&self.output], outputs::Kind::Preset)
    }

    pub(crate) fn run(self, options: &Options) -> anyhow::Result<()> {
        let Self { paths, output, bars, size, metric, context, align_keys, kind } = self;
        ensure!(size.is_none_or(|size| size.depth == 1), "a motif map is flat; give --size as WxH");
        let size = size.map(|size| [size.width, size.height]);
        let wishes = motifs::Options { bars, size, metric, context, align_keys, seed: options.seed() };
        wishes.check()?;
        let training = Training::begin(&output, Half::Motifs)?;
        let (clips, unread) =
            with_progress("Reading", |progress| motifs::read_clips(&paths, kind, progress))?;
        unread.iter().for_each(|file| say(format!("left out {file}")));
        let previous = training.before.motifs.as_deref();
        let Trained { map, left_out } =
            with_progress("Training", |progress| motifs::train(&clips, &wishes, previous, progress))?;
        left_out.iter().for_each(|clip| say(format!("left out {clip}")));
        let map = Arc::new(map);
        training.save(Batch::default(), |preset| preset.with_motifs(Some(map.clone())))?;
        let mut document = show::motif_summary(&map);
        document["left_out"] = json!([unread, left_out].concat());
        Ok(options.report(&document, || show::motif_table(&map))?)
    }
}

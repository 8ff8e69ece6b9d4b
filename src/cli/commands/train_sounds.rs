//! `tonotope train sounds`

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{bail, ensure};
use serde_json::json;

use super::show::note_sent;
use crate::cli::Options;
use crate::cli::maps::{self, Half, Training};
use crate::cli::outputs::{Files, Kind};
use crate::cli::report::{name_skipped, table, with_progress};
use crate::cli::size::Size;
use crate::files::{Batch, audio};
use crate::som::Lattice;
use crate::sounds::{self, BlendEnd, Draft, Listen, Response, Score, Sound, SoundMap};

/// Teach a sound map from recordings
#[derive(clap::Args)]
pub struct TrainSounds {
    /// Files or folders. A sub-folder's name is the label of what is in it; loose files are clustered
    #[arg(required_unless_present = "blend", value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The map to write. If it exists, the sounds are added to it, and replace those of the same name
    #[arg(short, long, value_name = "MAP")]
    output: PathBuf,
    /// Start the map's sounds afresh. Its motifs are kept
    #[arg(long)]
    replace: bool,
    /// What to listen for [default: hits, or that of the existing map]
    #[arg(long, value_enum)]
    listen: Option<Listen>,
    /// The map's sides in nodes, WxH or WxHxD [default: 16x16, or that of the existing map]
    #[arg(long, value_name = "WxH")]
    size: Option<Size>,
    /// How many timbres to cut loose files into [default: chosen from the sound]
    #[arg(long, value_name = "K")]
    clusters: Option<usize>,
    /// Two sounds between which Blend CC runs from 0 to 127
    #[arg(long, num_args = 2, value_names = ["FROM", "TO"])]
    blend: Option<Vec<String>>,
}

impl TrainSounds {
    pub(in crate::cli) fn files(&self) -> Files {
        Files::default().searching(&self.paths, audio::EXTENSIONS).writing([&self.output], Kind::Preset)
    }

    pub(crate) fn run(self, options: &Options) -> anyhow::Result<()> {
        let training = Training::begin(&self.output, Half::Sounds)?;
        let previous = training.before.sounds.as_deref().filter(|_| !self.replace);
        let listen = training.listen(previous, self.listen)?.unwrap_or_default();
        let mut draft = previous.map_or_else(|| Draft::new(listen), SoundMap::draft);
        if let Some(Size { width, height, depth }) = self.size {
            draft.lattice = Lattice::hexagonal(width, height).with_depth(depth);
        }
        maps::check_size(draft.lattice, listen)?;
        let mut new = Draft { clusters: self.clusters, ..Draft::new(listen) };
        if !self.paths.is_empty() {
            self.teach(&mut new)?;
            draft.add(new, self.lone_folder().as_deref());
        }
        self.set_blend(&mut draft)?;
        let seed = options.seed.or(previous.map(SoundMap::seed)).unwrap_or_default();
        let map =
            Arc::new(with_progress("Training", |progress| sounds::train(&draft, previous, seed, progress))?);
        training.save(Batch::default(), |preset| preset.set_sounds(Some(map.clone())))?;
        Ok(options.report(&document(&map), || readable(&map))?)
    }

    fn set_blend(&self, draft: &mut Draft) -> anyhow::Result<()> {
        let Some([from, to]) = self.blend.as_deref() else { return Ok(()) };
        ensure!(from != to, "--blend needs two different sounds");
        for (name, end) in [(from, BlendEnd::Low), (to, BlendEnd::High)] {
            let names: Vec<_> = draft.sounds.iter().map(|sound| sound.name.as_str()).collect();
            ensure!(
                names.contains(&name.as_str()),
                "--blend: no sound is called \"{name}\"; the map has: {}",
                names.join(", ")
            );
            draft.set_blend_end(name, end);
        }
        Ok(())
    }

    /// The name of the only path, if that is a folder.
    fn lone_folder(&self) -> Option<String> {
        let [path] = &self.paths[..] else { return None };
        Some(path.file_name().filter(|_| path.is_dir())?.to_string_lossy().into_owned())
    }

    fn teach(&self, draft: &mut Draft) -> anyhow::Result<()> {
        let unused = with_progress("Listening", |progress| draft.teach_files(None, &self.paths, progress))?;
        if draft.unlabelled.is_empty() && draft.sounds.iter().all(|sound| sound.examples.is_empty()) {
            bail!(unused.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n"));
        }
        name_skipped(&unused);
        Ok(())
    }
}

fn confusions<'a>(map: &'a SoundMap, score: &'a Score) -> impl Iterator<Item = (&'a str, usize)> {
    score.taken_for.iter().map(|&(other, times)| (map.sounds()[other].name.as_str(), times))
}

fn document(map: &SoundMap) -> serde_json::Value {
    let sound = |(sound, score): (&Sound, &Score)| {
        let confused: Vec<_> =
            confusions(map, score).map(|(name, times)| json!({"name": name, "times": times})).collect();
        json!({
            "name": sound.name, "note": sound.note, "channel": sound.channel + 1, "ignore": sound.ignore,
            "examples": sound.examples.len(), "accuracy": score.accuracy(), "confused_with": confused,
        })
    };
    let sounds: Vec<_> = map.sounds().iter().zip(map.scores(Response::default())).map(sound).collect();
    json!({"listen": map.listen(), "together": map.is_kit(), "sounds": sounds})
}

fn readable(map: &SoundMap) -> String {
    let (titles, responses): (&[&str], &[Response]) = match map.listen() {
        Listen::Hits => (&["Right at 6 ms", "10 ms", "25 ms"], &Response::ALL),
        Listen::Flow => (&["Right"], &[Response::Ms10]),
    };
    let row = |(index, sound): (usize, &Sound)| {
        let mut row = vec![sound.name.clone(), note_sent(sound), sound.examples.len().to_string()];
        let percent = |share: f32| format!("{:.0}%", 100.0 * share);
        row.extend(
            responses.iter().map(|&r| map.scores(r)[index].accuracy().map_or("-".to_owned(), percent)),
        );
        let confused = confusions(map, &map.scores(Response::default())[index]).take(3);
        row.push(confused.map(|(name, times)| format!("{name} ({times})")).collect::<Vec<_>>().join(", "));
        row
    };
    let header = [&["Sound", "Note", "Examples"], titles, &["Taken for"]].concat();
    let manner = match map.listen() {
        Listen::Hits if map.is_kit() => "\nDrums that are struck together are all sent.",
        Listen::Hits if map.is_voice() => {
            "\nThese sounds swell or trigger twice, as a voice's do, and are sent one at a time."
        }
        _ => "",
    };
    table(&header, map.sounds().iter().enumerate().map(row)) + manner
}
